"""What holds a base back besides obstacles: people at a distance, and an arm that is not folded."""

from collections.abc import Callable
from functools import partial

from std_msgs.msg import Bool

from tandem_core.frames import Pose2
from tandem_geometry.people_watch import PeopleWatch
from tandem_interfaces.msg import TrackedObjects
from tandem_navigation.obstacles import NO_OBSTACLES, Obstacles, Velocity
from tandem_navigation.separation import berths, share_among_people, share_in_sight
from tandem_ros import qos
from tandem_ros.node import TandemNode
from tandem_ros.tracking import sighting_of, tracker_topic


class Restraint:
    """`pose_at` gives the robot's pose in the map. `on_news` follows its own tracker's reports."""

    def __init__(
        self,
        node: TandemNode,
        pose_at: Callable[[float], Pose2],
        on_news: Callable[[], None] = lambda: None,
    ) -> None:
        scenario, robot, name = node.scenario, node.robot, str(node.setup.robot)
        self._node, self._pose_at, self._on_news = node, pose_at, on_news
        self._watch = PeopleWatch(scenario, name) if robot.keeps_distance else None
        for carrier, tracker in ((name, robot.tracker), (None, scenario.tracker)):
            if tracker and robot.keeps_distance:
                listener = partial(self._on_tracked, carrier is not None)
                node.create_subscription(
                    TrackedObjects, tracker_topic(carrier), listener, qos.STREAM
                )
        arm = scenario.arm_on(name)
        self.waits_for_arm = arm is not None and scenario.arms[arm].folds
        if self.waits_for_arm:
            node.create_subscription(Bool, f"/{arm}/folded", self._on_folded, qos.LATCHED)

    def limit(
        self, now: float, wanted: Velocity, facing: Pose2 | None = None
    ) -> tuple[Velocity, float]:
        """What is safe, and the share of the speed that the people in sight leave.

        `facing` is the robot's pose, turned to where it travels if that is not ahead.
        """
        if self.waits_for_arm or self._watch is None:
            return Velocity() if self.waits_for_arm else wanted, 1.0
        situation = self._watch, now, facing or self._pose_at(now), self._node.robot.radius
        wanted = wanted.times(share_in_sight(*situation, wanted))
        share = share_among_people(*situation, wanted)
        return wanted.times(share), share

    def berths(self, now: float) -> Obstacles:
        return berths(self._watch, now, self._pose_at(now)) if self._watch else NO_OBSTACLES

    def _on_folded(self, folded: Bool) -> None:
        self.waits_for_arm = not folded.data

    def _on_tracked(self, is_own: bool, message: TrackedObjects) -> None:
        seen = sighting_of(message, self._node.now(), with_objects=False)
        if seen is None or self._watch is None:
            return
        if is_own and seen.people:
            seen = seen.moved(self._pose_at(seen.time).matrix())
        self._watch.take_in(seen, is_own)
        if is_own or self._node.robot.tracker is None:
            self._on_news()
