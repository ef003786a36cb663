"""The node that moves a scenario's people and lets them hear and answer."""

from functools import cached_property, partial

import numpy as np
from nav_msgs.msg import Path
from visualization_msgs.msg import MarkerArray

from tandem_core.frames import Array, Pose2, matrix_of, moved_by, pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.world import Part
from tandem_geometry.arms.installed import installed_arm
from tandem_geometry.figure import Segment
from tandem_geometry.robot_shapes import link_spheres
from tandem_human.behaviour.crowd import LEAD, segment_rows
from tandem_human.behaviour.objects import Offer
from tandem_human.body.pose import BodyPose
from tandem_human.body.segments import body_segments
from tandem_human.display import body_frames, body_markers
from tandem_human.figures import crowd_of
from tandem_human.handling.warm_up import warm_up
from tandem_human.motion.pose_queue import Frame
from tandem_human.task_server import TaskServer
from tandem_interfaces.msg import (
    ArmEvent,
    HeldObject,
    ObjectChange,
    People,
    PersonState,
    Speech,
    WorldState,
)
from tandem_ros import qos
from tandem_ros.convert import floats, header
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.world_changes import OBJECT_CHANGES
from tf2_msgs.msg import TFMessage

PERIOD = 0.04
DISPLAY_PERIOD = 0.1
# Loose things move seldom and slowly.
_FURNITURE_PERIOD = 0.4
_HOLDING_OUT = (ArmEvent.HOLDING_OUT, ArmEvent.OFFERING)


class PeopleNode(TandemNode):
    """Publishes on /people the poses that the simulator is to reach one period later."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._crowd = crowd_of(self.scenario)
        tick = self.scenario.physics.tick
        self._period = max(1, round(PERIOD / tick)) * tick
        self._played = self._furniture_due = self._display_due = 0.0
        for life in self._crowd.lives:
            if self.scenario.people[life.name].tasks is not None:
                warm_up(life.planner)
        self._tasks = TaskServer(self, self._crowd.lives)

        self._people = self.create_publisher(People, "/people", qos.COMPLETE)
        self._speech = self.create_publisher(Speech, "/speech", qos.COMPLETE)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.COMPLETE)
        self._markers = self.create_publisher(MarkerArray, "/people/markers", qos.STREAM)
        self.create_subscription(WorldState, "/world_state", self._on_world, qos.COMPLETE)
        self.create_subscription(Speech, "/speech", self._on_speech, qos.COMPLETE)
        self.create_subscription(WorldState, "/world_layout", self._on_layout, qos.LATCHED)
        self.create_subscription(ObjectChange, OBJECT_CHANGES, self._on_object, qos.COMPLETE)
        self._arms = _arms_on_robots(self.scenario)
        if self._arms:
            self.create_subscription(ArmEvent, "/arms/events", self._on_arm_event, qos.COMPLETE)
        self._held_out: dict[str, str] = {}
        for robot in self.scenario.robots:
            self.create_subscription(
                Path, f"/{robot}/plan", partial(self._on_plan, robot), qos.STREAM
            )

    def _on_world(self, world: WorldState) -> None:
        """The world's ticks drive the people, so they never act on an older state."""
        now = world.tick * self.scenario.physics.tick
        if now < self._played - 1e-6:
            return
        self._observe(world, now)
        self._played = target = now + self._period
        names = [life.name for life in self._crowd.lives]
        frames = dict(zip(names, self._crowd.play(target), strict=True))
        for name, text in self._crowd.replies():
            self._speech.publish(Speech(header=header(now), speaker=name, text=text))
        states = list(map(_state, names, frames.values(), segment_rows(list(frames.values()))))
        self._people.publish(People(header=header(target), people=states))
        for name, frame in frames.items():
            for progress in frame.progress:
                self._tasks.report(name, progress, target)
        if now >= self._display_due - 1e-6:
            self._display_due = max(self._display_due + DISPLAY_PERIOD, now)
            self._display({name: frame.pose for name, frame in frames.items()}, target)

    def _on_layout(self, layout: WorldState) -> None:
        rows = zip(layout.names, np.reshape(layout.poses, (-1, 7)), strict=True)
        self._crowd.scene.observe_layout({name: matrix_of(row) for name, row in rows})
        self._furniture_due = 0.0

    def _on_object(self, change: ObjectChange) -> None:
        if change.description:
            part = Part.model_validate_json(change.description)
            self._crowd.scene.observe_spawn(change.name, part, matrix_of(np.array(change.pose)))

    def _on_arm_event(self, event: ArmEvent) -> None:
        """What an arm holds out is there for anybody to take."""
        offers, is_out = self._crowd.scene.objects.offers, event.state in _HOLDING_OUT
        if is_out and event.arm not in self._held_out:
            self._held_out[event.arm], offers[event.target] = event.target, Offer(None)
            self._furniture_due = 0.0
        elif not is_out and event.action == "give" and event.arm in self._held_out:
            offers.pop(self._held_out.pop(event.arm), None)

    def _on_speech(self, speech: Speech) -> None:
        self._crowd.hear(speech.speaker)

    def _on_plan(self, robot: str, plan: Path) -> None:
        corners = np.array([(at.pose.position.x, at.pose.position.y) for at in plan.poses])
        # Somebody's own planner may publish anything here.
        if plan.header.frame_id in ("map", "") and (np.abs(corners) < 1e4).all():
            self._crowd.scene.observe_plan(robot, corners)

    def _observe(self, world: WorldState, now: float) -> None:
        scene, names = self._crowd.scene, world.names
        poses, robots = np.reshape(world.poses, (-1, 7)), []
        for number, (name, view) in enumerate(scene.robots.items()):
            at = Pose2(view.disc.x, view.disc.y, view.yaw)
            at = Pose2.from_row(poses[names.index(name)]) if name in names else at
            vx, vy = world.robot_twists[6 * number : 6 * number + 2] or (0.0, 0.0)
            # People work out their frames ahead of time, for where the robot will be by then.
            robots.append((at.x + LEAD * vx, at.y + LEAD * vy, at.yaw, vx, vy))
        scene.observe_robots(robots)
        if now >= self._furniture_due:
            self._furniture_due = now + _FURNITURE_PERIOD
            rows = dict(zip(names, poses, strict=True))
            present = [name for name in scene.objects.parts if name in rows]
            scene.objects.observe({name: matrix_of(rows[name]) for name in present}, scene.time)
            for robot, links in self._arms.items():
                placed = [_placed(it, matrix_of(rows[link])) for link, it in links.items()]
                scene.robots[robot].show_arm(np.vstack(placed))

    @cached_property
    def _segments(self) -> dict[str, tuple[Segment, ...]]:
        return {name: body_segments(spec) for name, spec in self.scenario.people_present().items()}

    def _display(self, poses: dict[str, BodyPose], time: float) -> None:
        if self._tf.get_subscription_count():
            frames = [frame for item in poses.items() for frame in body_frames(*item, time)]
            self._tf.publish(TFMessage(transforms=frames))
        if self._markers.get_subscription_count():
            markers = [
                marker
                for name, pose in poses.items()
                for marker in body_markers(name, self._segments[name], pose.rows(), time)
            ]
            self._markers.publish(MarkerArray(markers=markers))


def _arms_on_robots(scenario: Scenario) -> dict[str, dict[str, Array]]:
    """By robot and then by link, the spheres that cover it."""
    return {
        arm.attach_to: link_spheres(name, installed_arm(scenario, name).chain)
        for name, arm in scenario.arms.items()
        if arm.attach_to
    }


def _placed(spheres: Array, pose: Array) -> Array:
    return np.column_stack([moved_by(pose, spheres[:, :3]), spheres[:, 3]])


def _state(name: str, frame: Frame, rows: Array) -> PersonState:
    return PersonState(
        name=name,
        activity=str(frame.activity),
        room=frame.room,
        behind_furniture=frame.behind_furniture,
        far_from_data=frame.far_from_data,
        held=[
            HeldObject(name=it.name, hand=it.hand, mass=it.mass, pose=pose_row_of(it.pose(rows)))
            for it in frame.held
        ],
        segment_poses=floats(rows),
    )
