"""The node that moves a scenario's people and lets them hear and answer."""

from functools import cached_property, partial

import numpy as np
from nav_msgs.msg import Path
from visualization_msgs.msg import MarkerArray

from tandem_core.frames import Pose2
from tandem_geometry.figure import Segment
from tandem_human.behaviour.crowd import Crowd
from tandem_human.behaviour.life import Life
from tandem_human.body.pose import BodyPose
from tandem_human.body.segments import body_segments
from tandem_human.display import body_frames, body_markers
from tandem_interfaces.msg import People, PersonState, Speech, WorldState
from tandem_ros import qos
from tandem_ros.convert import floats, header
from tandem_ros.node import NodeSetup, TandemNode
from tf2_msgs.msg import TFMessage

PERIOD = 0.04
DISPLAY_PERIOD = 0.1
# Furniture moves seldom and slowly.
_FURNITURE_PERIOD = 0.5


class PeopleNode(TandemNode):
    """Publishes on /people the poses that the simulator is to reach one period later."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._crowd = Crowd(self.scenario)
        tick = self.scenario.physics.tick
        self._period = max(1, round(PERIOD / tick)) * tick
        self._furniture_due = self._display_due = 0.0
        self._states: dict[str, tuple[BodyPose, PersonState]] = {}

        self._people = self.create_publisher(People, "/people", qos.COMPLETE)
        self._speech = self.create_publisher(Speech, "/speech", qos.COMPLETE)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.COMPLETE)
        self._markers = self.create_publisher(MarkerArray, "/people/markers", qos.STREAM)
        self.create_subscription(WorldState, "/world_state", self._on_world, qos.COMPLETE)
        self.create_subscription(Speech, "/speech", self._on_speech, qos.COMPLETE)
        for robot in self.scenario.robots:
            self.create_subscription(
                Path, f"/{robot}/plan", partial(self._on_plan, robot), qos.STREAM
            )

    def _on_world(self, world: WorldState) -> None:
        """The world's ticks drive the people, so they never act on an older state."""
        now = world.tick * self.scenario.physics.tick
        if now < self._crowd.scene.time - 1e-6:
            return
        self._observe(world, now)
        target = now + self._period
        for name, text in self._crowd.advance_to(target):
            self._speech.publish(Speech(header=header(now), speaker=name, text=text))
        states = [self._state(life) for life in self._crowd.lives]
        self._people.publish(People(header=header(target), people=states))
        if now >= self._display_due - 1e-6:
            self._display_due = max(self._display_due + DISPLAY_PERIOD, now)
            self._display(target)

    def _on_speech(self, speech: Speech) -> None:
        self._crowd.hear(speech.speaker)

    def _on_plan(self, robot: str, plan: Path) -> None:
        corners = np.array([(at.pose.position.x, at.pose.position.y) for at in plan.poses])
        # Somebody's own planner may publish anything here.
        if plan.header.frame_id in ("map", "") and (np.abs(corners) < 1e4).all():
            self._crowd.scene.observe_plan(robot, corners)

    def _observe(self, world: WorldState, now: float) -> None:
        scene, names, poses, twists = (
            self._crowd.scene,
            world.names,
            world.poses,
            world.robot_twists,
        )
        robots = []
        for number, (name, view) in enumerate(scene.robots.items()):
            start = 7 * names.index(name) if name in names else None
            place = (view.disc.x, view.disc.y) if start is None else poses[start : start + 2]
            robots.append((*place, *(twists[6 * number : 6 * number + 2] or (0.0, 0.0))))
        scene.observe_robots(robots)
        if now >= self._furniture_due:
            self._furniture_due = now + _FURNITURE_PERIOD
            rows = dict(zip(names, np.reshape(poses, (-1, 7)), strict=True))
            present = [name for name in scene.loose_names if name in rows]
            scene.observe_loose({name: Pose2.from_row(rows[name]) for name in present})

    def _state(self, life: Life) -> PersonState:
        """Built anew only when the body has moved."""
        pose, known = life.mover.pose, self._states.get(life.name)
        if known is not None and known[0] is pose:
            return known[1]
        state = PersonState(
            name=life.name,
            activity=life.mover.activity.value,
            room=life.room,
            behind_furniture=life.behind_furniture,
            segment_poses=floats(pose.rows()),
        )
        self._states[life.name] = pose, state
        return state

    @cached_property
    def _segments(self) -> dict[str, tuple[Segment, ...]]:
        return {name: body_segments(spec) for name, spec in self.scenario.people_present().items()}

    def _display(self, time: float) -> None:
        poses = {life.name: life.mover.pose for life in self._crowd.lives}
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
