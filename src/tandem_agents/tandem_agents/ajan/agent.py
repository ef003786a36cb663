"""An agent: its knowledge, behaviours, events and endpoints."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from py_trees.behaviour import Behaviour
from pyoxigraph import Literal, NamedNode, Quad, Triple

from tandem_agents.ajan.builder import Builder
from tandem_agents.ajan.host import Host
from tandem_agents.ajan.job import Steps
from tandem_agents.ajan.knowledge import Knowledge
from tandem_agents.ajan.routine import START, Delivery, Event, Routine
from tandem_core.errors import suggestion
from tandem_core.random_streams import random_stream
from tandem_rdf.graph import Graph
from tandem_rdf.http import Message, Refusal
from tandem_rdf.sparql.circumstances import Circumstances
from tandem_rdf.vocabulary import AGENTS, AJAN, OWN, RDF, RDFS, TD, Term

# Simulated seconds that a deleted agent's final behaviour may take.
LAST_SECONDS = 10.0


@dataclass(frozen=True)
class Body:
    """What an agent acts for. A robot or an arm `has_view`."""

    name: str
    has_view: bool


class Agent:
    def __init__(self, host: Host, name: str, body: Body | None = None) -> None:
        self.host, self.name, self.body = host, name, body
        self.iri = NamedNode(f"{OWN}{AGENTS}{name}")
        self.view = body.name if body and body.has_view else ""
        self.entry_point = f"{OWN}/views/{self.view}/" if self.view else f"{OWN}/"
        self.random = random_stream(host.seed, f"agents/{name}")
        seed = int(self.random.integers(2**62))
        self.circumstances = Circumstances(seed, f"a{seed:x}", host.start + host.now)
        self.knowledge = Knowledge(self.circumstances, host.trials, self._self_knowledge())
        self.template: Term | None = None
        self.routines: list[Routine] = []
        self.capabilities: dict[str, list[Term]] = {}
        # The replies of asynchronous actions, by number; None while they are awaited.
        self.replies: dict[int, list[Quad] | None] = {}
        self.actions_begun = 0
        # For a tree in Python, which has no node that is told of events.
        self.inbox: deque[Event] = deque(maxlen=0)
        self._final: Routine | None = None
        self._gone_by: float | None = None

    @property
    def now(self) -> float:
        return self.host.now

    @property
    def node(self) -> Any:
        return self.host.node

    @property
    def is_leaving(self) -> bool:
        return self._gone_by is not None

    @property
    def is_gone(self) -> bool:
        return self.is_leaving and not any(routine.is_busy for routine in self.routines)

    def follow(self, template: Term) -> None:
        """Takes on a template's knowledge, behaviours and endpoints."""
        graph, self.template = self.host.library.graph, template
        self.learn_about_itself(graph, template)
        for endpoint in graph.all(template, AJAN.endpoint):
            graph.required(endpoint, AJAN.capability)
            events = self.capabilities.setdefault(graph.text(endpoint, AJAN.capability), [])
            events += graph.all(endpoint, AJAN.event)
        for behaviour in graph.all(template, AJAN.initialBehavior):
            self._add_behaviour(graph, behaviour).notify(Event(START))
        for behaviour in graph.all(template, AJAN.behavior):
            self._add_behaviour(graph, behaviour)
        for behaviour in graph.all(template, AJAN.finalBehavior)[:1]:
            self._final = self._add_behaviour(graph, behaviour)

    def learn_about_itself(self, graph: Graph, holder: Term) -> None:
        """What ajan:agentInitKnowledge leads to. Its own node stands for the agent."""
        starts = graph.all(holder, AJAN.agentInitKnowledge)
        reached, quads = dict.fromkeys(starts), []
        for subject in (queue := list(reached)):
            for predicate in graph.predicates(subject):
                for value in graph.all(subject, predicate):
                    terms = [self.iri if it in starts else it for it in (subject, predicate, value)]
                    quads.append(Quad(*terms))  # type: ignore[arg-type]
                    if value not in reached:
                        reached[value] = None
                        queue.append(value)
        self.knowledge.base.add(quads)

    def add_routine(self, label: str, grow: Callable[[Routine], Behaviour], *more: Any) -> Routine:
        """A second one with the same label gets a number."""
        if same := sum(it.label.partition(" (")[0] == label for it in self.routines):
            label = f"{label} ({same + 1})"
        self.routines.append(Routine(self, label, grow, *more))
        return self.routines[-1]

    def start_tree(self, tree: Term) -> Delivery:
        routine = self.add_routine(self.host.library.graph.label(tree), partial(self._grow, tree))
        return routine.notify(Event(START))

    def fire(
        self, kind: Term, statements: Sequence[Quad], document: Message | None = None
    ) -> list[Delivery]:
        graph = self.host.library.graph
        queued = any(graph.is_a(kind, it) for it in (AJAN.ModelQueueEvent, AJAN.Goal))
        event = Event(kind, statements, document, queued)
        self.inbox.append(event)
        listening = [] if self.is_leaving else self.routines
        return [
            it.notify(event) for it in listening if kind in it.triggers or AJAN.All in it.triggers
        ]

    def receive(self, capability: str, request: Message) -> list[Delivery]:
        """A request to one of its endpoints."""
        if capability not in self.capabilities:
            hint = suggestion(capability, self.capabilities)
            raise Refusal(404, f"{self.name} has no capability {capability[:80]!r}; {hint}")
        kinds, blanks = self.capabilities[capability], self.circumstances.blanks
        if any(self.host.library.graph.is_a(kind, AJAN.MappingEvent) for kind in kinds):
            return [each for kind in kinds for each in self.fire(kind, (), request)]
        # A node that looks for any statement at all finds one in an empty request too.
        statements = blanks.relabel(request.statements(self.iri.value))
        statements = statements or [Quad(blanks.new(), RDF.type, AJAN.RequestInformation)]
        return [each for kind in kinds for each in self.fire(kind, statements)]

    def call(self, request: Message) -> Steps[Message]:
        """Waits for the response. A failure to reach the other side is a response too."""
        return (yield from self.host.calls.ask([request], self.view))[0]

    def tick(self) -> None:
        self.circumstances.seconds = self.host.start + self.now
        for routine in self.routines:
            if self._gone_by is not None and self.now > self._gone_by:
                routine.interrupt()
            routine.tick()

    def leave(self) -> None:
        """Cancels what it does, and starts its final behaviour."""
        self._gone_by = self.now + LAST_SECONDS
        for routine in self.routines:
            routine.abandon()
        if self._final is not None:
            self._final.notify(Event(START))

    def description(self) -> list[Triple]:
        own = self.iri
        knowledge = NamedNode(f"{own.value}/knowledge")
        facts: list[tuple[NamedNode, Term]] = [*self._facts(), (AJAN.agentKnowledge, knowledge)]
        facts += [(AJAN.agentTemplate, self.template)] if self.template else []
        facts += [(AJAN.capability, Literal(name)) for name in self.capabilities]
        triples = [Triple(own, *fact) for fact in facts]
        for number, routine in enumerate(self.routines, 1):
            node = NamedNode(f"{own.value}#behaviour-{number}")
            triples.append(Triple(own, AJAN.behavior, node))
            state = {RDFS.label: routine.label, TD.status: routine.root.status.name}
            triples += [Triple(node, key, Literal(text)) for key, text in state.items()]
            triples.append(Triple(node, TD.runs, Literal(routine.runs)))
            triples += [Triple(node, TD.failedAt, Literal(routine.remark))] * bool(routine.remark)
        return triples

    def _add_behaviour(self, graph: Graph, behaviour: Term) -> Routine:
        tree = graph.required(behaviour, AJAN.bt)
        if tree not in graph:
            raise graph.error(behaviour, f"runs {tree}, which no file describes", AJAN.bt)
        triggers, forgets = graph.all(behaviour, AJAN.trigger), graph.flag(behaviour, AJAN.clearEKB)
        return self.add_routine(graph.label(tree), partial(self._grow, tree), triggers, forgets)

    def _grow(self, tree: Term, routine: Routine) -> Behaviour:
        return Builder(self.host.library.graph, routine).node(tree)

    def _facts(self) -> list[tuple[NamedNode, Term]]:
        facts: list[tuple[NamedNode, Term]] = [(AJAN.agentId, Literal(self.name))]
        facts.append((TD.entryPoint, NamedNode(self.entry_point)))
        if self.body is not None:
            path = "self/" if self.view else f"world/people/{self.body.name}/"
            facts.append((TD.body, NamedNode(self.entry_point + path)))
        return facts

    def _self_knowledge(self) -> list[Quad]:
        facts = [(RDF.type, AJAN.Agent), (RDF.type, AJAN.This), *self._facts()]
        return [Quad(self.iri, *fact) for fact in facts]
