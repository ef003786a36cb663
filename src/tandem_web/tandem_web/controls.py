"""/controls/: what a person at a screen steers by hand. A PUT becomes a message or a request."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Pose, PoseStamped, Twist
from pyoxigraph import Triple
from std_msgs.msg import String
from std_srvs.srv import SetBool

from tandem_core.scenario.assembly import SUPPORTS
from tandem_rdf.graph import Graph
from tandem_rdf.http import Refusal
from tandem_rdf.vocabulary import TD
from tandem_ros import qos
from tandem_ros.convert import header
from tandem_ros.node import TandemNode
from tandem_ros.rdf_messages import from_rdf, to_rdf
from tandem_web.resources import DONE, Commit, Resource, Respond, Site
from tandem_web.world.entities import component
from tandem_web.world.poses import checked_values

CONTROLS = "/controls/"
Send = Callable[[Any, Respond], None]


class Control(Resource):
    """Its state is the message that was last put, or else an example."""

    writes = ("PUT",)

    def __init__(self, parent: Resource, name: str, kind: Any, send: Send) -> None:
        super().__init__(parent, name, TD.Attribute, TD.Control)
        self._kind, self._send = kind, send
        self.set_state(to_rdf(kind(), self.iri))

    def check_put(self, state: list[Triple]) -> Commit:
        message = from_rdf(self._kind, Graph(state), self.iri)
        if isinstance(message, Pose):
            checked_values(message.position)
            checked_values(message.orientation)
        elif isinstance(message, Twist):
            checked_values(message.linear)
            checked_values(message.angular)

        def commit(respond: Respond) -> None:
            self._send(message, respond)
            self.set_state(to_rdf(message, self.iri))

        return commit


def add_controls(site: Site, node: TandemNode) -> None:
    scenario, controls = node.scenario, Resource(site, CONTROLS)
    robots, hands, supports = (Resource(controls, it) for it in ("robots/", "hands/", "supports/"))
    for name, robot in scenario.robots.items():
        own = component(robots, name)
        Control(own, "velocity", Twist, _topic(node, Twist, f"/{name}/cmd_vel"))
        if robot.search is not None:
            Control(own, "speech", String, _topic(node, String, f"/{name}/caregiver/to_resident"))
    if scenario.assembly is None:
        return
    for name in scenario.assembly.hands_in_use():
        own = component(hands, name)
        Control(own, "target", Pose, _stamped(node, f"/hands/{name}/target"))
        Control(own, "grab", SetBool.Request, _switch(node, f"/hands/{name}/grab"))
    for name in SUPPORTS:
        Control(supports, name, SetBool.Request, _switch(node, f"/assembly/{name}"))


def _topic(node: TandemNode, kind: Any, topic: str) -> Send:
    publisher = node.create_publisher(kind, topic, qos.STREAM)

    def send(message: Any, respond: Respond) -> None:
        publisher.publish(message)
        respond(DONE)

    return send


def _stamped(node: TandemNode, topic: str) -> Send:
    send = _topic(node, PoseStamped, topic)
    return lambda pose, respond: send(PoseStamped(header=header(node.now()), pose=pose), respond)


def _switch(node: TandemNode, service: str) -> Send:
    client = node.create_client(SetBool, service)

    def send(request: Any, respond: Respond) -> None:
        if not client.service_is_ready():
            raise Refusal(503, "this run has no node for the assembly")
        client.call_async(request).add_done_callback(lambda _: respond(DONE))

    return send
