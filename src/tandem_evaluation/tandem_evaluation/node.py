"""The recorder's node: listens to a run, and says when it is over."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String

from gazebo_msgs.msg import ContactsState
from tandem_core.frames import matrix_of
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_core.signals import DONE, EXPECT_IMPACT, SEALED, SUCTION
from tandem_evaluation import messages, records
from tandem_evaluation.assembly.listening import AssemblyListener
from tandem_evaluation.open_tasks import OpenTasks
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.run_end import RunEnd
from tandem_geometry.arms.assembly import assembled_urdf
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_geometry.solids import furniture_solids
from tandem_interfaces.msg import (
    ActionEvent,
    AgentResult,
    Alert,
    ArmEvent,
    AssemblyState,
    Finding,
    ObjectChange,
    People,
    ProcessEvent,
    Slowdown,
    Speech,
    TaskEvent,
    TreeChanges,
    WorldState,
    ZoneChange,
)
from tandem_ros import qos
from tandem_ros.convert import floor_pose, seconds
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.slowdowns import SLOWDOWNS
from tandem_ros.world_changes import OBJECT_CHANGES, ZONE_CHANGES

MAP_PERIOD = 10.0  # simulated seconds between stored maps: a large one is slow to compress
_SWITCHES = (SUCTION, SEALED, EXPECT_IMPACT, DONE)
_NOWHERE = (math.nan, math.nan, math.nan)


class RecorderNode(TandemNode):
    """Writes run.h5, and publishes /run/finished when the tasks are done or the time is up."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        for earlier_result in ("result.json", "report.html", "ergonomics.csv", "junit.xml"):
            (setup.out / earlier_result).unlink(missing_ok=True)
        self._recorder = Recorder(setup.out / "run.h5", self.scenario, setup.figures())
        self._end = RunEnd(self.scenario, self._recorder)
        self._tasks = OpenTasks(self.scenario)
        self._assembly = AssemblyListener()
        self._is_over = False
        self._time = 0.0
        self._moving: list[str] = []
        self._new_maps: dict[str, bytes] = {}
        self._maps_due = 0.0
        self._finished = self.create_publisher(String, "/run/finished", qos.LATCHED)
        world = self.scenario.world
        self._furniture = {it: world.objects[it].pose.matrix() for it in furniture_solids(world)}
        self._listen_to_world()
        for name in self.scenario.arms:
            self._listen_to_arm(name)
        for name in self.scenario.robots:
            self._listen_to_robot(name)

    def _listen_to_world(self) -> None:
        """In lockstep, a tick's messages are served in this order."""
        listen = self.create_subscription
        listen(ContactsState, "/contacts", self._on_contacts, qos.COMPLETE)
        if self.scenario.assembly:
            listen(AssemblyState, "/assembly/state", self._on_assembly, qos.COMPLETE)
        listen(WorldState, "/world_state", self._on_state, qos.COMPLETE)
        listen(Speech, "/speech", self._on_speech, qos.COMPLETE)
        if self.scenario.people_present():
            listen(People, "/people", self._on_people, qos.COMPLETE)
            listen(ActionEvent, "/people/events", self._on_action, qos.COMPLETE)
        if self.scenario.has_linked_data:
            listen(AgentResult, "/agents/results", self._on_agent_result, qos.LONG)
            listen(ZoneChange, ZONE_CHANGES, self._on_zone, qos.COMPLETE)
        if self.scenario.process:
            on_event = partial(self._on_event, messages.process_event)
            listen(ProcessEvent, "/process/events", on_event, qos.LONG)
        if self.scenario.robots:
            listen(Slowdown, SLOWDOWNS, partial(self._on_event, messages.slowdown), qos.COMPLETE)
        listen(WorldState, "/world_layout", self._on_layout, qos.LATCHED)
        listen(ObjectChange, OBJECT_CHANGES, self._on_object, qos.COMPLETE)
        listen(TreeChanges, "/trees", self._on_trees, qos.COMPLETE)
        if self.scenario.arms:
            on_event = partial(self._on_event, messages.arm_event)
            listen(ArmEvent, "/arms/events", on_event, qos.COMPLETE)

    def _listen_to_arm(self, name: str) -> None:
        listen = self.create_subscription
        joints = [joint.name for joint in assembled_urdf(self.scenario.arms[name]).movable_joints()]
        on_joints = partial(self._on_joints, name, joints)
        listen(JointState, f"/{name}/joint_states", on_joints, qos.COMPLETE)
        for switch in _SWITCHES if self.scenario.arm_controller else ():
            listen(Bool, f"/{name}/{switch}", partial(self._on_switch, name, switch), qos.COMPLETE)
        self._listen_to_task(name)

    def _listen_to_robot(self, name: str) -> None:
        listen, robot = self.create_subscription, self.scenario.robots[name]
        if robot.navigation is not None:
            listen(PoseStamped, f"/{name}/pose", partial(self._on_pose, name), qos.COMPLETE)
            on_map = partial(self._new_maps.__setitem__, name)
            listen(OccupancyGrid, f"/{name}/map", on_map, qos.LATCHED, raw=True)
        self._listen_to_task(name)
        if robot.search is not None:
            listen(Finding, f"/{name}/finding", partial(self._on_finding, name), qos.LATCHED)
            listen(Alert, f"/{name}/alert", partial(self._on_alert, name), qos.LATCHED)

    def _listen_to_task(self, name: str) -> None:
        if name in self._tasks.waiting:
            on_event = partial(self._on_task_event, name)
            self.create_subscription(TaskEvent, f"/{name}/task_events", on_event, qos.COMPLETE)

    def close(self) -> None:
        self._store_maps()
        self._recorder.close()

    def _on_state(self, state: WorldState) -> None:
        if self._is_over:
            return
        self._time, self._moving = seconds(state.header.stamp), state.names
        if self._new_maps and self._time >= self._maps_due:
            self._store_maps()
        self._recorder.add_state(
            state.tick, self._time, state.names, state.poses, state.robot_twists
        )
        all_done = self._tasks.are_done(self._time)
        if self.scenario.stop_when_done and all_done and self._tasks.end_the_run:
            self._finish("done")
        elif reason := self._end.reason(state.tick, self._time, state.names, state.poses, all_done):
            self._finish(reason)

    def _on_assembly(self, state: AssemblyState) -> None:
        if not self._is_over:
            for record in self._assembly.records_of(state):
                self._recorder.add(record)
            if self._assembly.is_done:
                self._tasks.waiting.discard(ASSEMBLY)

    def _on_switch(self, arm: str, name: str, message: Bool) -> None:
        if not self._is_over:
            self._end.hear(self._time, arm, name, message.data)

    def _finish(self, reason: str) -> None:
        self._is_over = True
        self._store_maps()
        self._recorder.finish(reason)
        self._finished.publish(String(data=reason))

    def _store_maps(self) -> None:
        for robot, data in self._new_maps.items():
            message = deserialize_message(data, OccupancyGrid)
            info = message.info
            cells = np.frombuffer(message.data, dtype=np.int8)
            if 0 < cells.size == info.height * info.width:
                cells = cells.reshape(info.height, info.width)
                grid = OccupancyMap(cells, info.resolution, floor_pose(info.origin))
                self._recorder.set_map(robot, grid)
        self._new_maps.clear()
        self._maps_due = self._time + MAP_PERIOD

    def _on_contacts(self, contacts: ContactsState) -> None:
        time = seconds(contacts.header.stamp)
        if self._is_over and time > self._time:
            return
        for contact in contacts.states:
            if self.scenario.arm_controller:
                names = contact.collision1_name, contact.collision2_name
                places, normals = (
                    np.array([(it.x, it.y, it.z) for it in vectors])
                    for vectors in (contact.contact_positions, contact.contact_normals)
                )
                self._recorder.add_faces(time, *names, places, normals)
                continue
            place = next(((at.x, at.y, at.z) for at in contact.contact_positions), _NOWHERE)
            self._recorder.add_contact(
                time, contact.collision1_name, contact.collision2_name, place
            )

    def _on_people(self, people: People) -> None:
        for record in messages.doings(people):
            self._recorder.add_activity(record)

    def _on_action(self, event: ActionEvent) -> None:
        if not self._is_over:
            self._recorder.add(record := messages.action(event))
            self._tasks.hear_action(record)

    def _on_event(self, as_record: Callable[[Any], records.Record], message: Any) -> None:
        if not self._is_over:
            self._recorder.add(as_record(message))

    def _on_agent_result(self, result: AgentResult) -> None:
        record = messages.agent_result(result)
        if not self._is_over or record.time <= self._time:
            self._recorder.add(record)
            self._tasks.hear_result(record.agent)

    def _on_layout(self, layout: WorldState) -> None:
        for name, row in zip(layout.names, np.reshape(layout.poses, (-1, 7)), strict=True):
            if name in self._furniture and not np.allclose(
                self._furniture[name], matrix_of(row), 0, 1e-4
            ):
                self._furniture[name] = matrix_of(row)
                self._recorder.add(records.Placement(seconds(layout.header.stamp), name, *row))

    def _on_object(self, it: ObjectChange) -> None:
        time = seconds(it.header.stamp)
        self._recorder.add(records.ObjectChange(time, it.name, it.present, it.description))
        if it.present:
            self._recorder.add(records.Placement(time, it.name, *it.pose))
        if it.present and it.name not in self._moving:
            self._furniture[it.name] = matrix_of(np.array(it.pose))

    def _on_zone(self, change: ZoneChange) -> None:
        self._recorder.add(messages.zone_change(change))

    def _on_trees(self, changes: TreeChanges) -> None:
        if not self._is_over or seconds(changes.header.stamp) <= self._time:
            for record in messages.tree_changes(changes):
                self._recorder.add(record)

    def _on_joints(self, arm: str, joints: list[str], state: JointState) -> None:
        if not self._is_over:
            values = messages.joint_values(state, joints)
            self._recorder.add_joints(arm, seconds(state.header.stamp), values)

    def _on_speech(self, speech: Speech) -> None:
        # `ros2 topic pub` leaves the stamp at zero.
        time = seconds(speech.header.stamp) or self._time
        self._recorder.add(records.Utterance(time, speech.speaker, speech.text))

    def _on_pose(self, robot: str, pose: PoseStamped) -> None:
        self._recorder.add_estimate(robot, seconds(pose.header.stamp), floor_pose(pose.pose))

    def _on_task_event(self, robot: str, event: TaskEvent) -> None:
        self._recorder.add(messages.task_event(event, robot, self._time))
        if event.kind == TaskEvent.DONE:
            self._tasks.waiting.discard(robot)

    def _on_finding(self, robot: str, it: Finding) -> None:
        self._recorder.add(messages.finding(it, robot, self._time), bytes(it.picture.data))

    def _on_alert(self, robot: str, it: Alert) -> None:
        self._recorder.add(messages.alert(it, robot, self._time), bytes(it.picture.data))
