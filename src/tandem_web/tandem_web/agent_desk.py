"""The web node's dealings with agents: their resources, requests for them, and their calls."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from pyoxigraph import RdfFormat, parse

from tandem_rdf.http import CANCEL, EXCHANGE, Message, Refusal
from tandem_rdf.vocabulary import AGENTS, AJAN, BEHAVIOURS
from tandem_ros.http_link import DESCRIBE, Envelope, HttpLink
from tandem_web import ldp
from tandem_web.gate import Gate
from tandem_web.journal import Answer
from tandem_web.outbound import Outbound
from tandem_web.resources import Resource, Respond
from tandem_web.server import Server
from tandem_web.sparql_changes import apply_change
from tandem_web.sparql_endpoint import Endpoints, scope_of
from tandem_web.sparql_operation import CHANGE
from tandem_web.world.site import CLOCK, PROCESS, REPORTS, VIEWS, RunSite

MAX_CALLS = 1000
_METHODS = (*ldp.READS, "PUT", "POST", "DELETE", "PATCH", EXCHANGE)


def is_for_agents(path: str) -> bool:
    """Whether the agents' node answers it: their trees, and everything below an agent."""
    return path == BEHAVIOURS or (path.startswith(AGENTS) and "/" in path.removeprefix(AGENTS))


class _Forwarded(Resource):
    """Read here, and changed by the agents' node."""

    forward: Callable[[Message, Respond], None]

    def post(self, request: Message, respond: Respond) -> None:
        self.forward(request, respond)

    def delete(self, respond: Respond) -> None:
        self.forward(Message("DELETE", self.iri.value), respond)


class AgentDesk:
    def __init__(
        self,
        site: RunSite,
        link: HttpLink,
        gate: Gate,
        outside: tuple[Server, Outbound],
        endpoints: Endpoints,
    ) -> None:
        self._site, self._link, self._gate, self._endpoints = site, link, gate, endpoints
        self._server, self._outbound = outside
        self._agents = self._resource(_Forwarded(site, AGENTS), "POST")
        self._forwarded: dict[int, Respond] = {}
        self._count = 0
        # The calls that are out, with their addresses. A replay has no futures.
        self._calls: dict[int, tuple[str, Future[None] | None]] = {}

    def serve(self, request: Message, respond: Respond, view: str = "") -> None:
        """Any request to this run that is no SPARQL. `view` confines it."""
        if request.method == CHANGE:
            apply_change(self._site, request, respond, partial(_is_in_view, view))
        elif is_for_agents(request.path):
            self._forward(request, respond)
        else:
            ldp.handle(self._site, request, respond)

    def take_turn(self, seconds: float) -> None:
        """`seconds` is the time since midnight."""
        for envelope in self._link.take():
            message = envelope.message
            if message.status:
                self._forwarded.pop(envelope.number, lambda _: None)(message)
            elif message.method == DESCRIBE:
                self._describe(message)
            elif message.method == CANCEL:
                if future := self._calls.pop(envelope.number, ("", None))[1]:
                    future.cancel()
            else:
                try:
                    self._call(envelope, seconds)
                except Refusal as refusal:
                    self._link.send(envelope.number, refusal.response())

    def deliver(self, answer: Answer) -> bool:
        """False if it belongs to another call than the one with its number."""
        address, _ = self._calls.pop(answer.call, (answer.address, None))
        if address == answer.address:
            self._link.send(answer.call, answer.response)
        else:
            cause = "the run has left the course of the one that it replays"
            self._link.send(answer.call, Refusal(502, cause).response())
        return address == answer.address

    def _call(self, envelope: Envelope, seconds: float) -> None:
        number, request = envelope.number, envelope.message
        if request.method not in _METHODS:
            raise Refusal(405, f"{request.method[:40]!r} is no HTTP method")
        if not request.is_own:
            self._call_out(number, request)
            return
        is_event = request.method == "POST" and request.path in {
            agent.path for agent in self._agents.children.values()
        }
        if not (is_event or _is_in_view(envelope.view, request.path)):
            raise Refusal(403, f"{request.path[:200]} is outside {VIEWS}{envelope.view}/")
        respond = partial(self._link.send, number)
        if scope_of(self._site, request.path) is not None:
            operation = self._endpoints.read(request)
            if operation.remotes:
                raise Refusal(400, "an agent's SERVICE and LOAD belong in a query on its own base")
            request = self._endpoints.answer(operation, (), seconds)
            if request.status:
                respond(request)
                return
        self.serve(request, respond, envelope.view)

    def _call_out(self, number: int, request: Message) -> None:
        self._outbound.check(request.address)
        if len(self._calls) >= MAX_CALLS:
            raise Refusal(429, f"{MAX_CALLS:,} calls are already under way")

        async def call() -> None:
            response = await self._outbound.call(request)
            self._gate.put(answer=Answer(call=number, address=request.address, response=response))

        self._calls[number] = (
            request.address,
            self._server.start(call()) if self._gate.is_live else None,
        )

    def _forward(self, request: Message, respond: Respond) -> None:
        self._count += 1
        self._forwarded[self._count] = respond
        self._link.send(self._count, request)

    def _describe(self, message: Message) -> None:
        """An empty description says that the agent is gone."""
        name = message.path.removeprefix(AGENTS)
        agent = self._agents.children.get(name)
        if message.body:
            agent = agent or self._resource(
                _Forwarded(self._agents, name, AJAN.Agent), "POST", "DELETE"
            )
            agent.set_state([quad.triple for quad in parse(message.body, RdfFormat.N_TRIPLES)])
        elif agent is not None:
            agent.remove()

    def _resource(self, resource: _Forwarded, *writes: str) -> Resource:
        resource.writes, resource.forward = writes, self._forward
        return resource


def _is_in_view(view: str, path: str) -> bool:
    return not view or path in (CLOCK, PROCESS) or path.startswith((f"{VIEWS}{view}/", REPORTS))
