"""Puts changed descriptions in force while agents run."""

from collections.abc import Iterable

from py_trees.behaviour import Behaviour
from pyoxigraph import NamedNode, Quad

from tandem_agents.ajan.agent import Agent
from tandem_agents.ajan.builder import node_types
from tandem_agents.ajan.host import Host
from tandem_agents.ajan.routine import Routine
from tandem_core.errors import InputError
from tandem_rdf.vocabulary import RDF, text_of


def revise(host: Host, agents: Iterable[Agent], quads: list[Quad]) -> None:
    """Each tree that leads to a revised subject starts over. On an error, nothing changes."""
    subjects = list(dict.fromkeys(it.subject for it in quads if isinstance(it.subject, NamedNode)))
    if not subjects:
        raise InputError("describe at least one tree or node by its IRI")
    before = host.library
    routines = [
        routine
        for agent in agents
        for routine in agent.routines
        if not before.graph.reached_from(routine.sources).isdisjoint(subjects)
    ]
    host.library = after = before.revised(quads)
    try:
        trial = Agent(host, "check")
        for subject in subjects:
            if any(text_of(kind) in node_types() for kind in after.graph.all(subject, RDF.type)):
                trial.start_tree(subject)
        roots: dict[Routine, Behaviour] = {routine: routine.grow(routine) for routine in routines}
    except InputError:
        host.library = before
        raise
    for routine, root in roots.items():
        routine.start_over(root)
