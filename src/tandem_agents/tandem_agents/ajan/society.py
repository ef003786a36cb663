"""All agents of a run: those of the scenario, and those that come and go by request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tandem_agents.ajan.agent import Agent, Body
from tandem_agents.ajan.host import Host
from tandem_agents.ajan.library import read_statements
from tandem_agents.ajan.python_tree import start_python_tree
from tandem_agents.ajan.revision import revise
from tandem_agents.ajan.routine import Delivery
from tandem_core.errors import InputError, suggestion
from tandem_core.scenario import Scenario
from tandem_rdf import syntax
from tandem_rdf.blanks import Blanks
from tandem_rdf.graph import Graph
from tandem_rdf.http import Message, Refusal, rdf_response
from tandem_rdf.sparql.base import DEFAULT, in_graph
from tandem_rdf.vocabulary import AGENTS, AJAN, BEHAVIOURS, OWN, RDF, TD

MAX_AGENTS = 1000
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_BELOW = re.compile(rf"{AGENTS}([^/]+)(?:/(knowledge)|/actions/([0-9]{{1,18}}))?")


@dataclass(frozen=True)
class Outcome:
    """Of what the scenario gave an agent to do."""

    agent: str
    success: bool
    reason: str


class Society:
    def __init__(self, host: Host, scenario: Scenario) -> None:
        self._host, self._scenario = host, scenario
        self._blanks = Blanks("posted")
        self.agents: dict[str, Agent] = {}
        self._tasks: dict[str, list[Delivery]] = {}

    def add_from_scenario(self, name: str, runs_python: bool = True) -> None:
        spec, library = self._scenario.agents[name], self._host.library
        agent = Agent(self._host, name, self._body(spec.body))
        for path in spec.knowledge:
            agent.knowledge.base.add(
                quad for quad, _ in read_statements(path, agent.circumstances.blanks)
            )
        if spec.template:
            agent.follow(library.template(spec.template))
        task = [agent.start_tree(library.tree(spec.tree))] if spec.tree else []
        if spec.python and runs_python:
            task.append(start_python_tree(agent, spec.python))
        for capability, text in spec.events.items():
            try:
                task += agent.receive(
                    capability, Message(headers={"content-type": syntax.TRIG}, body=text.encode())
                )
            except Refusal as refusal:
                raise InputError(f"events.{capability[:80]}: {refusal}") from None
        self.agents[name] = agent
        if spec.has_task:
            self._tasks[name] = task

    def tick(self) -> Iterator[Outcome]:
        for agent in self.agents.values():
            agent.tick()
        for name, task in list(self._tasks.items()):
            if all(delivery.succeeded is not None for delivery in task):
                del self._tasks[name]
                failed = [it.routine for it in task if not it.succeeded]
                reasons = [f"{routine.label} failed at {routine.remark}" for routine in failed]
                yield Outcome(name, not failed, "; ".join(reasons))

    def remove_gone(self) -> list[Agent]:
        return [self.agents.pop(name) for name, it in list(self.agents.items()) if it.is_gone]

    def answer(self, request: Message) -> Message:
        """Reading changes nothing, so that it need not be recorded."""
        try:
            return self._answer(request)
        except Refusal as refusal:
            return refusal.response()
        except InputError as error:
            return Refusal(422, error.cause).response()

    def _answer(self, request: Message) -> Message:
        if request.path == AGENTS:
            return self._create(request)
        if request.path == BEHAVIOURS:
            return self._behaviours(request)
        parts = _BELOW.fullmatch(request.path)
        if parts is None or (agent := self.agents.get(parts[1])) is None:
            raise Refusal(404, f"there is no {request.path[:200]}")
        methods = ("GET", "HEAD") if parts[2] else ("POST",) if parts[3] else ("POST", "DELETE")
        if request.method not in methods:
            return _not_allowed(request, methods)
        if parts[2]:
            return rdf_response(
                request, sorted(agent.knowledge.base.quads(), key=str), syntax.FORMATS
            )
        if parts[3]:
            if agent.replies.get(int(parts[3]), []) is not None:
                raise Refusal(410, "no action waits for this reply")
            statements = request.statements(request.address)
            agent.replies[int(parts[3])] = agent.circumstances.blanks.relabel(statements)
        elif agent.is_leaving:
            raise Refusal(410, f"{agent.name} has been deleted")
        elif request.method == "DELETE":
            agent.leave()
        else:
            agent.receive(request.parameters.get("capability", ""), request)
            return _described(agent, request)
        return Message(status=204)

    def _behaviours(self, request: Message) -> Message:
        if request.method in ("GET", "HEAD"):
            return rdf_response(request, self._host.library.statements, syntax.FORMATS)
        if request.method != "POST":
            return _not_allowed(request, ("GET", "HEAD", "POST"))
        quads = self._blanks.relabel(request.statements(request.address))
        revise(self._host, self.agents.values(), [it for it in quads if it.object != TD.Revision])
        return Message(status=204)

    def _create(self, request: Message) -> Message:
        graph = Graph(self._blanks.relabel(request.statements(OWN + AGENTS)))
        if len(found := graph.subjects(RDF.type, AJAN.AgentInitialisation)) != 1:
            raise InputError("describe one ajan:AgentInitialisation")
        wish, library = found[0], self._host.library
        name = graph.text(wish, AJAN.agentId) or graph.text(wish, AJAN.agentName)
        if not _NAME.fullmatch(name):
            raise InputError("ajan:agentId must be up to 100 letters, digits and ._-")
        if name in self.agents:
            raise Refusal(409, f"there is already an agent {name}")
        if len(self.agents) >= MAX_AGENTS:
            raise Refusal(429, f"a run may have {MAX_AGENTS:,} agents")
        template, tree = graph.text(wish, AJAN.agentTemplate), graph.text(wish, TD.tree)
        if not (template or tree):
            raise InputError("give an ajan:agentTemplate or a td:tree")
        agent = Agent(self._host, name, self._body(graph.text(wish, TD.body) or None))
        agent.learn_about_itself(graph, wish)
        if template:
            agent.follow(library.template(template))
        if tree:
            agent.start_tree(library.tree(tree))
        self.agents[name] = agent
        response = _described(agent, request)
        return replace(
            response, status=201, headers=response.headers | {"location": agent.iri.value}
        )

    def _body(self, name: str | None) -> Body | None:
        scenario = self._scenario
        bodies = [*scenario.robots, *scenario.arms, *scenario.people_present()]
        if name is not None and name not in bodies:
            raise InputError(
                f"td:body {name[:80]!r} is no robot, arm or person; {suggestion(name, bodies)}"
            )
        return None if name is None else Body(name, name not in scenario.people)


def _not_allowed(request: Message, methods: tuple[str, ...]) -> Message:
    refusal = Refusal(405, f"{request.path} takes {', '.join(methods)}").response()
    return replace(refusal, headers=refusal.headers | {"allow": ", ".join(methods)})


def _described(agent: Agent, request: Message) -> Message:
    """The request has taken effect, so it gets Turtle if it accepts nothing that we have."""
    quads = in_graph(agent.description(), DEFAULT)
    try:
        return rdf_response(request, quads, syntax.FORMATS)
    except Refusal:
        return rdf_response(Message(), quads, syntax.FORMATS)
