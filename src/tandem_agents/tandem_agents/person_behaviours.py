"""The behaviours that make sure of a sighting, and get a good look at the person."""

import math

import numpy as np
from py_trees.common import Status

from tandem_agents.mission import Mission, Step
from tandem_agents.ports import FALLEN, LYING, STANDING, UNKNOWN
from tandem_agents.search_behaviours import Drive
from tandem_agents.viewpoints import distance_to_outline, nearest_room
from tandem_core.frames import Array, Pose2
from tandem_geometry.solids import inside

TALKING_DISTANCE = 3.5  # metres; people answer within about 4
_GOOD_VIEW = 2.5  # metres
_KEEP_AWAY = 1.2  # metres from the sighting, because a lying body is long
_BRAKING = 0.3  # metres
_STAND_OFFS = (1.6, 1.9, 2.2)  # metres
_WALL_GAP = 0.25  # metres by which a good line of sight clears a wall's edge
_OFF_THE_LINE = 0.2  # metres
_LONGEST_SIDESTEP = 3.0  # metres driven only for a better angle
_MOST_APPROACHES = 3  # to one spot
_WALKING = 0.3  # metres per second
_LOOK_AHEAD = 2.0  # seconds
_MISSES_TO_DISMISS = 3
_FEWEST_LOOKS, _MOST_LOOKS = 3, 8


def may_approach(mission: Mission) -> bool:
    """Whether the robot has tries left to get near the place where the person now is."""
    spot = mission.track.latest.xy
    tries = sum(np.linalg.norm(spot - earlier) < 1.0 for earlier in mission.approaches)
    return bool(tries < _MOST_APPROACHES)


class SomebodySeen(Step):
    """Succeeds while there is a track. A new one stops the robot at once."""

    def update(self) -> Status:
        track = self.mission.tracker.track
        if track is None:
            return Status.FAILURE
        if track.confirmed_at is None:
            self.robot.stop()
        return Status.SUCCESS


class Confirm(Step):
    """Aims at a sighting until further frames bear it out, or fails."""

    def update(self) -> Status:
        mission, track = self.mission, self.mission.track
        if track.confirmed_at is not None:
            # A shape with neither face nor posture is announced only after a closer look.
            if track.recognised:
                mission.announce()
            return Status.SUCCESS
        if track.misses >= _MISSES_TO_DISMISS or self.elapsed > 2 * mission.head.patience:
            return Status.FAILURE
        mission.watch()
        return Status.RUNNING


class ChooseVantage(Step):
    """Sets a goal if the person is far off, half behind a wall, or was not made out from here."""

    def update(self) -> Status:
        mission, track = self.mission, self.mission.track
        walking = track.posture == STANDING and np.linalg.norm(track.velocity) > _WALKING
        # A walker cannot be caught up with, and is better asked while still near.
        ask_now = walking and mission.distance_to(track.latest.xy) < TALKING_DISTANCE
        mission.goal = None if ask_now or not may_approach(mission) else self._better_place()
        mission.approaches.append(track.latest.xy)
        return Status.SUCCESS

    def _better_place(self) -> Array | None:
        mission, target = self.mission, self.mission.track.latest.xy
        here, travel = mission.pose.xy, mission.travel_map()
        far = mission.distance_to(target) > _GOOD_VIEW
        puzzled = mission.track.posture == UNKNOWN and bool(mission.approaches)
        if not (far or puzzled or travel.wall_gaps(here[None], target)[0] < _WALL_GAP):
            return None
        angles = np.linspace(0, math.tau, 36, endpoint=False)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        places = np.vstack([target + radius * ring for radius in _STAND_OFFS])
        ways = travel.distances(here, places, shun=np.append(target, _KEEP_AWAY))
        gaps = travel.wall_gaps(places, target)
        usable = travel.can_stand(places) & np.isfinite(ways) & (gaps > 0)
        usable &= self._may_see_from(places)
        if puzzled:
            usable &= ways > 0.8
        if not far:
            usable &= (gaps >= _WALL_GAP) & (ways <= _LONGEST_SIDESTEP)
        costs = np.where(usable, ways + _LONGEST_SIDESTEP * (gaps < _WALL_GAP), np.inf)
        return places[costs.argmin()] if usable.any() else None

    def _may_see_from(self, places: Array) -> Array:
        """In the person's room, or on the present line of sight: the map may lack a wall."""
        mission, target = self.mission, self.mission.track.latest.xy
        room = mission.rooms[nearest_room(mission.rooms, target)]
        dx, dy = mission.pose.xy - target
        along, across = Pose2(target[0], target[1], math.atan2(dy, dx)).inverse().apply(places).T
        on_the_line = (along > 0) & (np.abs(across) < _OFF_THE_LINE)
        off_the_walls = distance_to_outline(room, places) > mission.body.radius + _WALL_GAP
        return np.asarray((inside(room.outline, places) & off_the_walls) | on_the_line)


class Approach(Drive):
    """Drives to the vantage, and stops short if the way leads close to the person."""

    def near_enough(self) -> bool:
        return self.mission.distance_to(self.mission.track.latest.xy) < _KEEP_AWAY + _BRAKING


class SettlePosture(Step):
    """Watches until fresh frames agree on the posture. Fails if the person is gone."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name, mission)
        self._hits_before = 0

    def initialise(self) -> None:
        super().initialise()
        self._hits_before = self.mission.track.hits
        self.mission.track.misses = 0

    def update(self) -> Status:
        mission, track = self.mission, self.mission.track
        looks = track.hits - self._hits_before
        timed_out = self.elapsed > 3 * mission.head.patience
        if mission.lost or (timed_out and not looks):
            # Somebody who lies has not walked off: furniture hides them from here.
            if track.posture not in (FALLEN, LYING):
                track.gone = True
                return Status.FAILURE
        elif not (timed_out or looks >= (_FEWEST_LOOKS if track.steady else _MOST_LOOKS)):
            mission.watch()
            return Status.RUNNING
        if track.posture == UNKNOWN and may_approach(mission):
            return Status.FAILURE
        mission.announce()
        return Status.SUCCESS


class Reconsider(Step):
    """After a setback: lets go of a phantom or of somebody who is gone, else starts over."""

    def update(self) -> Status:
        mission, track = self.mission, self.mission.track
        if track.confirmed_at is None or track.gone:
            heading_for = track.latest.xy + _LOOK_AHEAD * track.velocity
            certain = track.recognised and track.confirmed_at is not None
            mission.itinerary.follow_lead(heading_for, even_if_seen=certain)
            mission.tracker.dismiss(mission.pose.xy)
            mission.approaches.clear()
            mission.unanswered = 0
        return Status.SUCCESS
