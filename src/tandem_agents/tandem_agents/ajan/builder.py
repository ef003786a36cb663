"""Turns a tree's description into py_trees behaviours."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from py_trees.behaviour import Behaviour
from pyoxigraph import NamedNode

from tandem_agents.ajan.job import failing
from tandem_agents.ajan.knowledge import read_sparql
from tandem_agents.ajan.queries import OWN_BASE, TreeQuery
from tandem_agents.ajan.routine import Routine
from tandem_core.errors import InputError
from tandem_core.own_code import TREE_NODES
from tandem_rdf.graph import Graph
from tandem_rdf.sparql.update import Update
from tandem_rdf.vocabulary import ACTN, BT, RDF, Term, local_name, text_of

if TYPE_CHECKING:
    from tandem_agents.ajan.agent import Agent

MAX_NODES, MAX_DEPTH = 10_000, 100
Factory = Callable[["Builder", Term], Behaviour]
_BUILT_IN = ("branches", "leaves", "event_nodes", "messages", "action")


@cache
def node_types() -> Mapping[str, Factory]:
    """By IRI: AJAN's own, and those of every installed plug-in."""
    known: dict[str, Factory] = {}
    for module in _BUILT_IN:
        known |= import_module(f"{__package__}.{module}").NODE_TYPES
    for entry in sorted(entry_points(group=TREE_NODES), key=lambda entry: entry.name):
        try:
            known |= entry.load()
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(
                f"the plug-in {entry.name} ({entry.value}) does not load: {cause}"
            ) from None
    return known


def unsupported_types(graph: Graph) -> list[str]:
    """The types of those children that have none that we know."""
    parents = [(it, key) for key in (BT.hasChild, BT.hasChildren) for it in graph.subjects(key)]
    kinds = [
        [text_of(kind) for kind in graph.all(child, RDF.type)]
        for parent in parents
        for child in graph.items(*parent)
    ]
    return sorted({it for each in kinds if not node_types().keys() & each for it in each})


class Builder:
    """`graph` holds the descriptions. `depth` is that of the node under which it builds."""

    def __init__(self, graph: Graph, routine: Routine, depth: int = 0) -> None:
        self.graph, self.routine, self._depth = graph, routine, depth
        self._above: list[Term] = []
        self._count = 0

    @property
    def agent(self) -> "Agent":
        return self.routine.agent

    @property
    def depth(self) -> int:
        return self._depth + len(self._above)

    def node(self, subject: Term) -> Behaviour:
        """One of a type that nobody knows, or that no file describes, fails when it is reached."""
        graph = self.graph
        self._count += 1
        if not self._above:
            self.routine.sources.add(subject)
        if subject in self._above:
            raise graph.error(subject, "lies below itself; bt:LoadBehavior can do that at run time")
        if self._count > MAX_NODES or self.depth >= MAX_DEPTH:
            raise graph.error(
                subject, f"takes its tree past {MAX_NODES:,} nodes or {MAX_DEPTH} levels"
            )
        kinds = graph.all(subject, RDF.type)
        kind = next((it for it in kinds if text_of(it) in node_types()), None)
        self._above.append(subject)
        built = (
            node_types()[text_of(kind)](self, subject) if kind else self._stranger(subject, kinds)
        )
        self._above.pop()
        built.kind = local_name(kind or next(iter(kinds), BT.Unknown))  # type: ignore[attr-defined]
        return built

    def child(self, subject: Term) -> Behaviour:
        return self.node(self.graph.required(subject, BT.hasChild))

    def children(self, subject: Term) -> list[Behaviour]:
        return [self.node(child) for child in self.graph.items(subject, BT.hasChildren)]

    def query(self, subject: Term, key: NamedNode, form: str) -> TreeQuery:
        """`form` is ASK, SELECT, CONSTRUCT or UPDATE."""
        if (query := self.optional_query(subject, key, form)) is None:
            raise self.graph.error(subject, f"has no query for {local_name(key)}")
        return query

    def optional_query(self, subject: Term, key: NamedNode, form: str) -> TreeQuery | None:
        holder = self.graph.first(subject, key)
        return None if holder is None else self._query(subject, holder, form)

    def queries(self, subject: Term, key: NamedNode, form: str) -> list[TreeQuery]:
        found = (self._query(subject, holder, form) for holder in self.graph.items(subject, key))
        return [query for query in found if query is not None]

    def target(self, subject: Term) -> Term:
        return self._base(subject, BT.targetBase)

    def context(self, subject: Term) -> NamedNode | None:
        """The graph that a node's bt:context names."""
        name = self.graph.first(subject, BT.context)
        return name if isinstance(name, NamedNode) else None

    def of_library(self) -> "Builder":
        """One for what the scenario's files describe, wherever this tree came from."""
        return Builder(self.agent.host.library.graph, self.routine, self.depth)

    def _query(self, owner: Term, holder: Term, form: str) -> TreeQuery | None:
        """AJAN's editor leaves an empty text where there is no query."""
        graph = self.graph
        key = BT.sparql if graph.text(holder, BT.sparql) else ACTN.sparql
        if not (text := graph.text(holder, key)).strip():
            return None
        origin = self._base(holder, BT.originBase)
        try:
            sparql = read_sparql(text, form)
            for query in sparql.queries if isinstance(sparql, Update) else [sparql]:
                self.agent.host.trials.check(query)
        except InputError as error:
            place = graph.place(holder, key) or ()
            raise InputError(f"{graph.label(owner)[:80]}: {error.cause}", *place) from None
        return TreeQuery(self.routine, sparql, origin, self.target(holder))

    def _base(self, subject: Term, key: NamedNode) -> Term:
        name = self.graph.first(subject, key)
        return name if name is not None and text_of(name) else OWN_BASE

    def _stranger(self, subject: Term, kinds: list[Term]) -> Behaviour:
        remark = f"no plug-in has {kinds[0]}" if kinds else f"{subject} has no type"
        return failing(self.graph.label(subject), remark)
