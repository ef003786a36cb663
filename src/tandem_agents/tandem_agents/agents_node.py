"""The node in which all agents of a run live."""

from tandem_agents.ajan.agent import Agent
from tandem_agents.ajan.calls import Calls
from tandem_agents.ajan.host import Host
from tandem_agents.ajan.library import Library, shipped_files
from tandem_agents.ajan.society import Society
from tandem_agents.ros_actions import RosActions
from tandem_agents.tree_snapshots import TreeSnapshots
from tandem_agents.tree_topic import TreeTopic
from tandem_interfaces.msg import AgentResult
from tandem_rdf import syntax
from tandem_rdf.http import Message
from tandem_ros import convert, qos
from tandem_ros.goals import Goals
from tandem_ros.http_link import DESCRIBE, TO_AGENTS, TO_WEB, HttpLink
from tandem_ros.node import NodeSetup, TandemNode


class AgentsNode(TandemNode):
    """Each busy tree is ticked once a tick. All that it sends goes through the web node."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        scenario = self.scenario
        self._link, self._goals = HttpLink(self, TO_WEB, TO_AGENTS), Goals(self)
        self._host = Host(
            Library([*shipped_files(), *scenario.behaviours]),
            seed=scenario.seed,
            start=3600 * scenario.hour_at(),
            calls=Calls(self._link.send),
            ros_action=RosActions(scenario, self._goals),
            node=self,
        )
        self._society = Society(self._host, scenario)
        for name in scenario.agents:
            self._society.add_from_scenario(name)
        self._trees, self._snapshots = TreeTopic(self), TreeSnapshots(self)
        self._results = self.create_publisher(AgentResult, "/agents/results", qos.LONG)
        self._shown: dict[Agent, object] = {}
        self.create_timer(scenario.physics.tick, self._take_turn)

    def close(self) -> None:
        self._host.trials.close()

    def _take_turn(self) -> None:
        self._host.now = round(self.now(), 6)
        society, responses = self._society, []
        for envelope in self._link.take():
            if envelope.message.status:
                self._host.calls.take_in(envelope.number, envelope.message)
            else:
                responses.append((envelope.number, society.answer(envelope.message)))
        outcomes = list(society.tick())
        routines = (it for agent in society.agents.values() for it in agent.routines)
        watches = [watch for it in routines for watch in it.take_watches()]
        self._trees.publish(watches)
        self._snapshots.publish(watches)
        for outcome in outcomes:
            header = convert.header(self.now())
            self._results.publish(AgentResult(header=header, **vars(outcome)))
        # Whoever has the response finds the agent's resource as it says.
        self._describe_agents()
        for response in responses:
            self._link.send(*response)
        self._goals.flush()
        self._link.flush()

    def _describe_agents(self) -> None:
        for agent in self._society.remove_gone():
            self._shown.pop(agent, None)
            self._link.send(0, Message(DESCRIBE, agent.iri.value))
        for agent in self._society.agents.values():
            state = [(routine.root.status, routine.runs) for routine in agent.routines]
            if self._shown.get(agent) != state:
                self._shown[agent] = state
                body = syntax.serialise(agent.description(), syntax.N_TRIPLES)
                self._link.send(0, Message(DESCRIBE, agent.iri.value, body=body))
