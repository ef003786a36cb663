"""The assembly's node: runs the loops, and is their face in ROS."""

from functools import partial

import numpy as np
from geometry_msgs.msg import PoseStamped, Vector3, Wrench, WrenchStamped
from std_srvs.srv import SetBool
from visualization_msgs.msg import MarkerArray

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import matrix_of, pose_row_of
from tandem_core.resources import own_command
from tandem_core.scenario.assembly import SUPPORTS
from tandem_geometry.cad.layout import lay_out
from tandem_geometry.cad.seating import seated
from tandem_haptics.live import Live
from tandem_haptics.markers import Markers, frame_of
from tandem_haptics.operator.eyes import Frame
from tandem_haptics.pushes import Pushes
from tandem_haptics.station import Snapshot, Tally
from tandem_haptics.stepped import Stepped
from tandem_interfaces.msg import AssemblyCue, AssemblyEvent, AssemblyState, Supports, WorldState
from tandem_ros import qos
from tandem_ros.convert import floats, header, pose_row, pose_stamped, seconds, transform_message
from tandem_ros.node import NodeSetup, TandemNode
from tf2_msgs.msg import TFMessage

SETTLED = 0.5  # seconds for which all parts are in and let go, after which a user's work is done
FARTHEST_TARGET = 10_000.0  # metres


class AssemblyNode(TandemNode):
    """Has no timer: each state of the world takes the loops up to its time."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        assert self.scenario.assembly is not None
        self._assembly, self._items = self.scenario.assembly, lay_out(self.scenario)
        self._markers, self._pushes = Markers(self._items), Pushes(self._items)
        self._words = self._spoken_words()
        self._frame: Frame | None = None
        self._switches: dict[str, bool] = {}
        self._wireframes: set[str] = set()
        self._unfinished_at, self._time = 0.0, 0.0
        self._state = self.create_publisher(AssemblyState, "/assembly/state", qos.COMPLETE)
        self._supports = self.create_publisher(Supports, "/assembly/supports", qos.LATCHED)
        self._parts = self.create_publisher(MarkerArray, "/assembly/markers", qos.LATCHED)
        self._cues = self.create_publisher(MarkerArray, "/assembly/cues", qos.NEWEST)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.COMPLETE)
        self._parts.publish(self._markers.parts())
        self._hands = {}
        for hand in self._assembly.hands_in_use():
            self._hands[hand] = (
                self.create_publisher(PoseStamped, f"/hands/{hand}/pose", qos.STREAM),
                self.create_publisher(WrenchStamped, f"/hands/{hand}/wrench", qos.STREAM),
            )
            on_target = partial(self._on_target, hand)
            self.create_subscription(PoseStamped, f"/hands/{hand}/target", on_target, qos.STREAM)
            self.create_service(
                SetBool, f"/hands/{hand}/grab", partial(self._set, "close_hand", hand)
            )
        for support in SUPPORTS:
            self.create_service(
                SetBool, f"/assembly/{support}", partial(self._set, "switch", support)
            )
        self.create_subscription(ContactsState, "/contacts", self._pushes.hear, qos.COMPLETE)
        self.create_subscription(WorldState, "/world_layout", self._on_layout, qos.LATCHED)
        self.create_subscription(WorldState, "/world_state", self._on_state, qos.COMPLETE)
        self._loops = self._start_loops()

    def close(self) -> None:
        self._loops.close()

    def _start_loops(self) -> Stepped | Live:
        if self._assembly.operator.present:
            return Stepped(self.scenario, self._show)
        if self.setup.lockstep:
            self.get_logger().info("the hands follow ROS topics; a device needs --processes")
            return Stepped(self.scenario, self._show)
        loops = Live(self.scenario, self._show)
        for hand, port in loops.ports.items():
            self.get_logger().info(f"the {hand} hand awaits: {own_command()} device --port {port}")
        return loops

    def _spoken_words(self) -> list[tuple[float, str]]:
        if self._assembly.speech is None:
            return []
        from tandem_haptics.speech import heard_in

        return [(it.time, it.word) for it in heard_in(self._assembly.speech)]

    def _set(
        self, method: str, name: str, request: SetBool.Request, response: SetBool.Response
    ) -> SetBool.Response:
        self._loops.ask(method, name, request.data)
        response.success = True
        return response

    def _on_target(self, hand: str, target: PoseStamped) -> None:
        row = pose_row(target.pose)
        is_usable = np.abs(row).max() < FARTHEST_TARGET and np.linalg.norm(row[3:]) > 1e-6
        if is_usable and target.header.frame_id in ("", "map"):
            self._loops.ask("steer", hand, matrix_of(row))
        else:
            self.get_logger().warning("a hand's target must be a whole pose in map", once=True)

    def _on_layout(self, layout: WorldState) -> None:
        rows = zip(layout.names, np.reshape(layout.poses, (-1, 7)), strict=True)
        self._loops.ask("move_furniture", {name: matrix_of(row) for name, row in rows})

    def _on_state(self, state: WorldState) -> None:
        self._time = now = seconds(state.header.stamp)
        while self._words and self._words[0][0] <= now:
            self._loops.ask("say", self._words.pop(0)[1])
        if (pushes := self._pushes.at(state)) is not None:
            self._loops.ask("push", pushes, self.scenario.physics.tick)
        snapshot, tally = self._loops.advance(now)
        self._state.publish(self._state_message(snapshot, tally))
        if snapshot.switches != self._switches:
            self._switches = snapshot.switches
            self._supports.publish(Supports(**snapshot.switches))
        for name, (pose, wrench) in self._hands.items():
            hand = snapshot.hands[name]
            if pose.get_subscription_count():
                pose.publish(pose_stamped(pose_row_of(hand.pose), now))
            if wrench.get_subscription_count():
                force, torque = (
                    Vector3(x=x, y=y, z=z) for x, y, z in hand.wrench.reshape(2, 3).tolist()
                )
                felt = Wrench(force=force, torque=torque)
                wrench.publish(WrenchStamped(header=header(now), wrench=felt))

    def _state_message(self, snapshot: Snapshot, tally: Tally) -> AssemblyState:
        events = [AssemblyEvent(**vars(event)) for event in tally.events]
        if self._has_just_finished(snapshot):
            events.append(AssemblyEvent(time=self._time, kind="done"))
        cues = [
            AssemblyCue(
                kind=it.kind, part=it.part, pose=pose_row_of(it.pose), size=it.size, scale=it.scale
            )
            for it in (self._frame.cues if self._frame else ())
        ]
        return AssemblyState(
            header=header(self._time),
            names=list(snapshot.poses),
            poses=floats(np.array([pose_row_of(pose) for pose in snapshot.poses.values()])),
            statuses=list(snapshot.statuses.values()),
            contacts=floats(snapshot.contacts),
            cues=cues,
            events=events,
            force_max=tally.force_max,
            depth_max=tally.depth_max,
            contact_updates=tally.updates,
            force_ticks=tally.force_ticks,
            longest_update=tally.longest,
        )

    def _has_just_finished(self, snapshot: Snapshot) -> bool:
        """The simulated operator says so itself."""
        tasks = sum(item.into is not None for item in self._items.values())
        if self._assembly.operator.present or not tasks:
            return False
        is_held = "held" in snapshot.statuses.values()
        if is_held or len(seated(self._items, snapshot.poses, self._assembly.supports)) < tasks:
            self._unfinished_at = self._time
        if is_due := self._time >= self._unfinished_at + SETTLED:
            self._unfinished_at = np.inf
        return is_due

    def _show(self, frame: Frame) -> None:
        self._frame, time = frame, frame.snapshot.time
        if (
            colliding := {it.part for it in frame.cues if it.kind == "colliding"}
        ) != self._wireframes:
            self._wireframes = colliding
            self._parts.publish(self._markers.parts(colliding))
        if self._cues.get_subscription_count():
            self._cues.publish(self._markers.of_frame(frame))
        if self._tf.get_subscription_count():
            frames = [
                transform_message(pose_row_of(pose), time, "map", frame_of(name))
                for name, pose in frame.snapshot.poses.items()
            ]
            self._tf.publish(TFMessage(transforms=frames))
