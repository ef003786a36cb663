"""The web node: a run's Linked Data, its server, and its only way to and from the outside."""

import sys

from tandem_core.feed import feed_for
from tandem_ros.http_link import TO_AGENTS, TO_WEB, HttpLink
from tandem_ros.node import NodeSetup, TandemNode
from tandem_web.agent_desk import AgentDesk
from tandem_web.gate import Gate
from tandem_web.linked_data_api import LinkedDataApi
from tandem_web.outbound import Outbound
from tandem_web.people_api import PeopleApi
from tandem_web.people_tasks import PeopleTasks
from tandem_web.relay import relay_topics
from tandem_web.server import Server
from tandem_web.sparql_endpoint import Endpoints
from tandem_web.subscriptions import Hub
from tandem_web.webhooks import WebHooks
from tandem_web.world.site import RunSite


class WebNode(TandemNode):
    """Whatever changes the run does so in this node's turn, once a tick."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        spec = self.scenario.web
        self._midnight = 3600 * self.scenario.hour_at()
        self._gate = gate = Gate(spec, setup.out, setup.lockstep)
        self._site = site = RunSite(self)
        self._server = server = Server()
        self._outbound = outbound = Outbound(spec.allow, lambda: server.host)
        self._hub = Hub(site)
        WebHooks(site.root, self._hub, server, outbound, gate.is_live)
        # Agents and outsiders query apart, so that outsiders can neither delay nor affect a run.
        seeds = self.random("sparql").integers(2**62, size=2).tolist()
        self._endpoints, for_outsiders = (
            Endpoints(site, *it) for it in zip(seeds, "io", strict=True)
        )
        self._link = HttpLink(self, TO_AGENTS, TO_WEB)
        self._desk = AgentDesk(site, self._link, gate, (server, outbound), self._endpoints)
        self._api = LinkedDataApi(
            site, gate, self._hub, outbound, for_outsiders, lambda: self._midnight + site.seconds
        )
        segments = {each.name: [part.name for part in each.segments] for each in setup.figures()}
        self._people_api = PeopleApi(self.scenario, segments, gate)
        self._people = PeopleTasks(
            self, self._people_api, site.goals, server.loop.call_soon_threadsafe
        )
        server.start(self._hub.keep_looking())
        if (feed := feed_for(setup.out)) is not None:
            relay_topics(self, feed)
        if spec.port is not None:
            server.listen(spec, [*self._people_api.routes(), *self._api.routes()])
            if feed is None:
                print(f"tandem: serving http://{server.host}/", file=sys.stderr, flush=True)
            else:
                feed.tell("linked_data", server.host)
        self.create_timer(self.scenario.physics.tick, self._take_turn)

    def close(self) -> None:
        async def farewell() -> None:
            self._gate.close()
            await self._hub.farewell()
            await self._people_api.farewell()
            await self._outbound.close()

        self._server.close(farewell)
        self._api.close()
        self._endpoints.close()

    def _take_turn(self) -> None:
        now = round(self.now(), 6)
        with self._site.lock:
            self._site.seconds = now
            self._desk.take_turn(self._midnight + now)
            for entry, respond in self._gate.take(round(now / self.scenario.physics.tick)):
                if entry.request is not None:
                    self._desk.serve(entry.request, respond)
                elif entry.order is not None:
                    self._people.carry_out(entry.order)
                elif entry.answer is not None and not self._desk.deliver(entry.answer):
                    self.get_logger().warning("this run differs from the one it replays", once=True)
            if self._site.process is not None:
                self._site.process.take_turn(now)
            self._site.goals.flush()
            self._link.flush()
