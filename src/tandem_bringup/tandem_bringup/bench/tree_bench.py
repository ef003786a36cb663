"""The cost of a tick of a 100-node tree, beside that of its queries on a bare store."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse

from tandem_agents.ajan.agent import Agent
from tandem_agents.ajan.host import Host
from tandem_agents.ajan.library import Library
from tandem_agents.ajan.routine import START, Event
from tandem_bringup.bench.score import Score
from tandem_core.errors import RunError
from tandem_rdf.sparql.trials import Trials

TARGET = 1 / 1.5
# With the root and the sequence over them, 14 groups of a sequence and six leaves are 100 nodes.
GROUPS, PARTS = 14, 200
# The bare store is built anew for each round, since it slows down as it is changed.
TICKS_A_ROUND = 20
_PREFIX = "PREFIX : <urn:bench:> "


def bench_tree(name: str, seconds: float) -> Score:
    """Rounds of the two take turns, for a third of `seconds` of processor time."""
    groups = [_leaves(number) for number in range(GROUPS)]
    knowledge = list(parse(_knowledge(), RdfFormat.TURTLE))
    with tempfile.TemporaryDirectory() as folder, closing(Trials()) as trials:
        (path := Path(folder, "tree.ttl")).write_text(_tree(groups))
        library = Library([path])
        agent = Agent(Host(library, trials=trials), name)
        agent.knowledge.base.add(knowledge)
        routine = agent.start_tree(library.tree("urn:bench:tree")).routine
        agent.tick()
        ours = bare = ticks = 0.0
        while ours + bare < seconds / 3:
            began = time.thread_time()
            for _ in range(TICKS_A_ROUND):
                delivery = routine.notify(Event(START))
                agent.tick()
                routine.watch.take()
            ours += time.thread_time() - began
            if not delivery.succeeded:
                raise RunError(f"the benchmark's tree failed at {routine.remark}")
            bare += _bare_round(knowledge, [leaf for group in groups for leaf in group])
            ticks += TICKS_A_ROUND
    measured = {"tick_ms": 1000 * ours / ticks, "bare_ms": 1000 * bare / ticks, "cost": ours / bare}
    return Score(f"{name}.tick", bare / ours, TARGET, measured)


def _bare_round(knowledge: list[Quad], leaves: list[tuple[str, str]]) -> float:
    store = Store()
    store.extend(knowledge)
    began = time.thread_time()
    for kind, text in leaves * TICKS_A_ROUND:
        if kind == "Update":
            store.update(text)
        elif kind == "Write":
            store.extend([Quad(*triple) for triple in store.query(text)])  # type: ignore[union-attr]
        else:
            bool(store.query(text))
    return time.thread_time() - began


def _knowledge() -> str:
    parts = (
        f":part{n} a :Part ; :at :shelf{n % GROUPS} ; :kg {n % 7} ; :uses 0 ." for n in range(PARTS)
    )
    shelves = (f":shelf{n} a :Shelf ; :x {n} ; :y 2 ." for n in range(GROUPS))
    return " ".join([_PREFIX, *parts, *shelves, ":robot :x 3 ; :y 1 ; :battery 80 ."])


def _leaves(number: int) -> list[tuple[str, str]]:
    part, shelf = f":part{number}", f":shelf{number}"
    counted = f"DELETE {{ {part} :uses ?n }} INSERT {{ {part} :uses ?m }}"
    leaves = [
        ("Condition", "ASK { :robot :battery ?charge FILTER(?charge > 20) }"),
        ("Condition", f"ASK {{ ?part a :Part ; :at {shelf} ; :kg ?kg FILTER(?kg < 7) }}"),
        ("Condition", f"ASK {{ {part} :at ?shelf FILTER NOT EXISTS {{ ?shelf :blockedBy ?it }} }}"),
        ("Condition", f"ASK {{ {shelf} :x ?a . :robot :x ?b FILTER(ABS(?a - ?b) < 20) }}"),
        ("Update", f"{counted} WHERE {{ {part} :uses ?n BIND(?n + 1 AS ?m) }}"),
        ("Write", f"CONSTRUCT {{ {shelf} :lastUse ?n }} WHERE {{ {part} :uses ?n }}"),
    ]
    return [(kind, _PREFIX + text) for kind, text in leaves]


def _tree(groups: list[list[tuple[str, str]]]) -> str:
    def sequence(children: list[str]) -> str:
        return f"[ a bt:Sequence ; bt:hasChildren ( {' '.join(children)} ) ]"

    leaves = [
        [f'[ a bt:{kind} ; bt:query [ bt:sparql "{text}" ] ]' for kind, text in it] for it in groups
    ]
    root = f":tree a bt:BehaviorTree ; bt:hasChild {sequence(list(map(sequence, leaves)))} ."
    return f"{_PREFIX} PREFIX bt: <http://www.ajan.de/behavior/bt-ns#> {root}"
