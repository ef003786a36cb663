"""The behaviours that go from viewpoint to viewpoint."""

import numpy as np
from py_trees.common import Status

from tandem_agents.head import DRIVING
from tandem_agents.mission import Mission, Step
from tandem_agents.ports import VIEWPOINT, Look, Progress
from tandem_agents.travel_map import TravelMap
from tandem_agents.viewpoints import Viewpoint
from tandem_core.frames import Array
from tandem_geometry.solids import inside

NOBODY = "nobody"
_SETTLED = 0.1  # radians from the commanded look
_THERE = 0.3  # metres from a goal within which the robot does not set off
_LONGEST_SHIFT = 1.5  # metres by which a viewpoint is moved out of furniture
_MAP_WAIT = 2.0  # seconds from the start; after that the robot plans without a map


class Sense(Step):
    """Takes in the pose and the new frames. Runs until the robot knows where it is."""

    def update(self) -> Status:
        pose = self.robot.pose()
        if pose is None:
            return Status.RUNNING
        self.mission.sense(pose)
        return Status.SUCCESS


class ChooseViewpoint(Step):
    """Solves for the next viewpoint. Fails when the last round is over."""

    def update(self) -> Status:
        if self.robot.now() < _MAP_WAIT and self.robot.map() is None:
            return Status.RUNNING
        mission, itinerary = self.mission, self.mission.itinerary
        travel, round_before = mission.travel_map(), itinerary.round
        viewpoint = itinerary.choose(mission.pose.xy, mission.hour_at(self.robot.now()), travel)
        if viewpoint is None:
            return Status.FAILURE
        if itinerary.round != round_before:
            mission.tracker.forget_dismissals()
        mission.viewpoint, mission.goal = viewpoint, _standing_place(viewpoint, travel)
        self.feedback_message = viewpoint.room
        self.robot.report(VIEWPOINT, viewpoint.room, viewpoint.xy)
        return Status.SUCCESS


def _standing_place(viewpoint: Viewpoint, travel: TravelMap) -> Array:
    """The viewpoint or, if the map shows something there, the nearest free place in its room."""
    places = np.vstack([viewpoint.xy, viewpoint.floor])
    shifts = np.linalg.norm(places - viewpoint.xy, axis=1)
    usable = travel.can_stand(places) & (shifts <= _LONGEST_SHIFT)
    return np.asarray(places[np.where(usable, shifts, np.inf).argmin()])


class Drive(Step):
    """Brings the head to the driving pose, then gets as near to the goal as it can."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name, mission)
        self._deadline: float | None = None

    def update(self) -> Status:
        mission, goal = self.mission, self.mission.goal
        if goal is None or self.near_enough():
            return Status.SUCCESS
        if self._deadline is not None:
            driving = self.robot.progress() is Progress.DRIVING
            return Status.RUNNING if driving and self.elapsed < self._deadline else Status.SUCCESS
        if mission.distance_to(goal) < _THERE:
            return Status.SUCCESS
        driving_pose = mission.head.limited(DRIVING)
        mission.aim(driving_pose)
        if self.robot.look().near(driving_pose, _SETTLED) or self.elapsed > mission.head.patience:
            # Room for detours and recoveries, yet no endless wait for a navigator that is gone.
            self._deadline = 30 + 5 * mission.distance_to(goal) / mission.body.drive.max_speed
            self.robot.drive_to(goal)
        return Status.RUNNING

    def near_enough(self) -> bool:
        """Whether to stop short of the goal."""
        return False

    def terminate(self, new_status: Status) -> None:
        if self._deadline is not None:
            self._deadline = None
            self.robot.stop()


class Scan(Step):
    """Sweeps the head over the room, holding each look until a frame from it has come."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name, mission)
        self._looks: list[Look] = []

    def initialise(self) -> None:
        super().initialise()
        mission = self.mission
        assert mission.viewpoint is not None
        outline = mission.rooms[mission.viewpoint.room].outline
        # From outside, the walls hid most of what the camera pointed at.
        recent = [frame for frame in mission.recent_frames if inside(outline, frame.pose.xy)]
        self._looks = mission.head.scan(mission.pose, mission.viewpoint.floor, recent)

    def update(self) -> Status:
        mission = self.mission
        for frame in mission.new_frames:
            if any(frame.look.near(look, _SETTLED) for look in self._looks):
                self._looks = [look for look in self._looks if not frame.look.near(look, _SETTLED)]
                self.restart_clock()
        # With no frames, or a head that is stuck, the other looks would fare no better.
        if self._looks and self.elapsed < mission.head.patience:
            mission.aim(self._looks[0])
            return Status.RUNNING
        assert mission.viewpoint is not None
        mission.itinerary.mark_seen(mission.viewpoint)
        return Status.SUCCESS


class ReportNobody(Step):
    """Ends a search that found the home empty."""

    def update(self) -> Status:
        self.mission.finish(NOBODY)
        return Status.SUCCESS
