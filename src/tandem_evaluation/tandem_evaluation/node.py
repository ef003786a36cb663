"""The recorder's node: listens to a run, and says when it is over."""

import json
import math
from functools import partial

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
from tandem_evaluation import records
from tandem_evaluation.assembly.listening import AssemblyListener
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
_NOWHERE = (math.nan, math.nan, math.nan)


class RecorderNode(TandemNode):
    """Writes run.h5, and publishes /run/finished when the tasks are done or the time is up."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        for earlier_result in ("result.json", "report.html", "ergonomics.csv", "junit.xml"):
            (setup.out / earlier_result).unlink(missing_ok=True)
        self._recorder = Recorder(setup.out / "run.h5", self.scenario, setup.figures())
        self._end = RunEnd(self.scenario, self._recorder)
        robots = self.scenario.robots
        self._done = {name: False for name, robot in robots.items() if robot.search or robot.tour}
        self._done |= {
            name: False for name, it in self.scenario.people_present().items() if it.tasks
        }
        self._done |= {
            name: False for name, it in self.scenario.arms.items() if it.tasks or it.targets
        }
        self._at_work = {
            f"agents/{name}" for name, it in self.scenario.agents.items() if it.has_task
        }
        parts = self.scenario.assembly.parts.values() if self.scenario.assembly else ()
        if any(part.into for part in parts):
            self._done[ASSEMBLY] = False
        self._assembly = AssemblyListener()
        # With an arm controller, the run ends once that is done too.
        self._has_tasks = bool(self._done or self._at_work) and not self.scenario.arm_controller
        self._is_over = False
        self._time = self._last_action = 0.0
        self._moving: list[str] = []
        self._new_maps: dict[str, bytes] = {}
        self._maps_due = 0.0
        self._finished = self.create_publisher(String, "/run/finished", qos.LATCHED)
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
            listen(ProcessEvent, "/process/events", self._on_process_event, qos.LONG)
        if robots:
            listen(Slowdown, SLOWDOWNS, self._on_slowdown, qos.COMPLETE)
        world = self.scenario.world
        self._furniture = {it: world.objects[it].pose.matrix() for it in furniture_solids(world)}
        listen(WorldState, "/world_layout", self._on_layout, qos.LATCHED)
        listen(ObjectChange, OBJECT_CHANGES, self._on_object, qos.COMPLETE)
        listen(TreeChanges, "/trees", self._on_trees, qos.COMPLETE)
        if self.scenario.arms:
            listen(ArmEvent, "/arms/events", self._on_arm_event, qos.COMPLETE)
        for name, arm in self.scenario.arms.items():
            joints = [joint.name for joint in assembled_urdf(arm).movable_joints()]
            listen(
                JointState,
                f"/{name}/joint_states",
                partial(self._on_joints, name, joints),
                qos.COMPLETE,
            )
            for switch in (
                (SUCTION, SEALED, EXPECT_IMPACT, DONE) if self.scenario.arm_controller else ()
            ):
                listen(
                    Bool, f"/{name}/{switch}", partial(self._on_switch, name, switch), qos.COMPLETE
                )
            if name in self._done:
                listen(
                    TaskEvent,
                    f"/{name}/task_events",
                    partial(self._on_task_event, name),
                    qos.COMPLETE,
                )
        for name, robot in robots.items():
            if robot.navigation is not None:
                listen(PoseStamped, f"/{name}/pose", partial(self._on_pose, name), qos.COMPLETE)
                on_map = partial(self._new_maps.__setitem__, name)
                listen(OccupancyGrid, f"/{name}/map", on_map, qos.LATCHED, raw=True)
            if name in self._done:
                on_event = partial(self._on_task_event, name)
                listen(TaskEvent, f"/{name}/task_events", on_event, qos.COMPLETE)
            if robot.search is not None:
                listen(Finding, f"/{name}/finding", partial(self._on_finding, name), qos.LATCHED)
                listen(Alert, f"/{name}/alert", partial(self._on_alert, name), qos.LATCHED)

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
        all_done = all(self._done.values()) and not self._at_work
        all_done &= self._time >= self._last_action - 1e-9
        if self.scenario.stop_when_done and all_done and self._has_tasks:
            self._finish("done")
        elif reason := self._end.reason(state.tick, self._time, state.names, state.poses, all_done):
            self._finish(reason)

    def _on_assembly(self, state: AssemblyState) -> None:
        if not self._is_over:
            for record in self._assembly.records_of(state):
                self._recorder.add(record)
            if self._assembly.is_done:
                self._done[ASSEMBLY] = True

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
        time = seconds(people.header.stamp)
        for person in people.people:
            doing = (person.activity, person.room, person.behind_furniture)
            self._recorder.add_activity(records.Activity(time, person.name, *doing))
            held = " ".join(thing.name for thing in person.held)
            left, right = (
                float(sum(thing.mass for thing in person.held if thing.hand in (side, "both")))
                for side in ("left", "right")
            )
            self._recorder.add_activity(
                records.Effort(time, person.name, held, left, right, person.far_from_data)
            )

    def _on_action(self, event: ActionEvent) -> None:
        if self._is_over:
            return
        self._last_action = time = seconds(event.header.stamp)
        what = (event.person, event.task, event.index, event.action, event.state, event.ends_task)
        self._recorder.add(records.ActionEvent(time, *what, event.reason, event.missed))
        (self._at_work.discard if event.ends_task else self._at_work.add)(event.person)
        if event.ends_task and event.task == 0:
            self._done[event.person] = True

    def _on_arm_event(self, event: ArmEvent) -> None:
        if not self._is_over:
            what = event.arm, event.action, event.target, event.label, event.state, event.reason
            self._recorder.add(records.ArmEvent(seconds(event.header.stamp), *what))

    def _on_agent_result(self, result: AgentResult) -> None:
        time = seconds(result.header.stamp)
        if not self._is_over or time <= self._time:
            self._recorder.add(
                records.AgentResult(time, result.agent, result.success, result.reason)
            )
            self._at_work.discard(f"agents/{result.agent}")

    def _on_process_event(self, event: ProcessEvent) -> None:
        if not self._is_over:
            what = event.task, event.status, event.actor, event.reason
            self._recorder.add(records.ProcessEvent(seconds(event.header.stamp), *what))

    def _on_slowdown(self, it: Slowdown) -> None:
        if not self._is_over:
            self._recorder.add(
                records.Slowdown(seconds(it.header.stamp), it.robot, it.source, it.share)
            )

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

    def _on_zone(self, it: ZoneChange) -> None:
        outline = json.dumps(list(zip(it.outline[::2], it.outline[1::2], strict=False)))
        self._recorder.add(records.ZoneChange(seconds(it.header.stamp), it.name, outline))

    def _on_trees(self, changes: TreeChanges) -> None:
        time = seconds(changes.header.stamp)
        if self._is_over and time > self._time:
            return
        for it in changes.trees:
            for node in zip(it.added, it.parents, it.labels, it.kinds, strict=False):
                self._recorder.add(records.TreeNode(time, it.agent, it.tree, *node))
            for change in zip(it.changed, it.statuses, it.remarks, strict=False):
                self._recorder.add(records.TreeStatus(time, it.agent, it.tree, *change))

    def _on_joints(self, arm: str, joints: list[str], state: JointState) -> None:
        """Real hardware may have another order, and leave values out."""
        values = [*state.position, *state.velocity, *state.effort]
        if state.name != joints or len(values) != 3 * len(joints):
            named = [
                dict(zip(state.name, it, strict=False))
                for it in (state.position, state.velocity, state.effort)
            ]
            values = [known.get(joint, math.nan) for known in named for joint in joints]
        if not self._is_over:
            self._recorder.add_joints(arm, seconds(state.header.stamp), values)

    def _on_speech(self, speech: Speech) -> None:
        # `ros2 topic pub` leaves the stamp at zero.
        time = seconds(speech.header.stamp) or self._time
        self._recorder.add(records.Utterance(time, speech.speaker, speech.text))

    def _on_pose(self, robot: str, pose: PoseStamped) -> None:
        self._recorder.add_estimate(robot, seconds(pose.header.stamp), floor_pose(pose.pose))

    def _on_task_event(self, robot: str, event: TaskEvent) -> None:
        time, at = seconds(event.header.stamp) or self._time, event.position
        self._recorder.add(records.TaskEvent(time, robot, event.kind, event.text, at.x, at.y))
        self._done[robot] |= event.kind == TaskEvent.DONE

    def _on_finding(self, robot: str, finding: Finding) -> None:
        time, seen = seconds(finding.header.stamp) or self._time, finding.sighting
        record = records.Finding(
            time,
            max(time, self._time),
            robot,
            finding.room,
            seen.posture,
            seen.face,
            *(seen.position.x, seen.position.y, seen.position.z),
        )
        self._recorder.add(record, bytes(finding.picture.data))

    def _on_alert(self, robot: str, alert: Alert) -> None:
        time, at = seconds(alert.header.stamp) or self._time, alert.position
        record = records.Alert(
            time, robot, alert.reason, alert.room, alert.posture, at.x, at.y, at.z
        )
        self._recorder.add(record, bytes(alert.picture.data))
