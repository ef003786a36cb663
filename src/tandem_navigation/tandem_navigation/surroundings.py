"""All that a robot's sensors say about what is around it, in one fixed frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.world import Zone
from tandem_geometry.zones import fence
from tandem_navigation.camera_memory import BODY_LENGTH, CameraMemory
from tandem_navigation.leg_tracker import LegTracker
from tandem_navigation.obstacles import (
    LEG_MARGIN,
    LIMB_MARGIN,
    STRIDE_MARGIN,
    THING_MARGIN,
    ZONE_MARGIN,
    Obstacles,
    nearest_point,
)
from tandem_navigation.scan import Scan

BUMP_MEMORY = 20.0  # seconds
SIGHTING_MEMORY = 3.0  # seconds
FALLEN_MEMORY = 600.0  # seconds
UNDER_HEAD = 0.35  # metres from below a standing person's head to their ankles
# Seconds for which legs that stand still remain legs. A camera sees the rest of the body anyway.
LEG_MEMORY, LEG_MEMORY_WITH_CAMERA = 60.0, 8.0


@dataclass(frozen=True, eq=False)
class SeenPerson:
    """Somebody whom the camera saw, with the floor position of their head."""

    place: Array
    upright: bool
    fallen: bool


class Surroundings:
    """The latest scan, the camera's memory, the people in view and the bumper's contacts."""

    def __init__(self, robot: Robot, zones: Sequence[Zone] = ()) -> None:
        self._heeds_zones = robot.navigation is None or robot.navigation.keep_out
        self.set_zones(zones)
        self.lidar = LegTracker(LEG_MEMORY_WITH_CAMERA if robot.camera else LEG_MEMORY)
        self.camera = CameraMemory()
        self._patience = 2.5 / robot.lidar.rate + 0.1 if robot.lidar else math.inf
        self._radius = robot.radius
        self._scan_time, self._pose = -math.inf, Pose2()
        self._people: Sequence[SeenPerson] = ()
        self._people_time = -math.inf
        self._bumps = np.empty((0, 2))
        self._bump_times = np.empty(0)

    def set_zones(self, zones: Sequence[Zone]) -> None:
        self.zones = zones if self._heeds_zones else ()
        posts = np.vstack([np.empty((0, 2)), *(fence(zone, 0.1) for zone in self.zones)])
        self._fences = Obstacles(posts, np.full(len(posts), ZONE_MARGIN))

    def blind(self, time: float) -> bool:
        """Whether usable scans have stopped coming."""
        return time - self._scan_time > self._patience

    def add_scan(self, scan: Scan, pose: Pose2) -> None:
        if np.count_nonzero(scan.reach) < len(scan.ranges) / 2:
            return
        self._scan_time, self._pose = scan.time, pose
        self.lidar.update(scan, pose)
        self.camera.check_footings(scan, pose, self.lidar.points)

    def add_cloud(self, time: float, cloud: Array, pose: Pose2) -> None:
        self.camera.add(time, cloud, pose, self.lidar.points)
        self._apply_people()

    def add_people(self, time: float, people: Sequence[SeenPerson]) -> None:
        if people:
            self._people, self._people_time = people, time
            self._apply_people()

    def add_bumps(self, time: float, places: Array) -> None:
        kept = (nearest_point(self._bumps, places)[0] > 0.03) & self._recent_bumps(time)
        self._bumps = np.concatenate([self._bumps[kept], places])
        self._bump_times = np.concatenate([self._bump_times[kept], np.full(len(places), time)])

    def people(self, time: float) -> Array:
        """Points (n, 2) on everybody who is known to be near."""
        seen = self._people if time - self._people_time < SIGHTING_MEMORY else ()
        return np.vstack([self.lidar.points[self.lidar.legs], *(person.place for person in seen)])

    def walkers(self) -> Array:
        """The returns (n, 2) from things that move."""
        return np.asarray(self.lidar.points[self.lidar.moving])

    def scanned(self) -> Obstacles:
        lidar = self.lidar
        margins = np.where(lidar.alive, LIMB_MARGIN, THING_MARGIN)
        if self._scan_time - self._people_time < FALLEN_MEMORY:
            for head in (person.place for person in self._people if person.fallen):
                margins[np.hypot(*(lidar.points - head).T) < BODY_LENGTH] = LIMB_MARGIN
        margins[lidar.legs] = LEG_MARGIN
        margins[lidar.moving] = STRIDE_MARGIN
        return Obstacles(lidar.points, margins)

    def remembered(self, time: float) -> Obstacles:
        """What the lidar does not see, keep-out zones included."""
        if not (len(self._bumps) or self.zones):
            return self.camera.obstacles()
        bumps = self._bumps[self._recent_bumps(time)]
        bumped = Obstacles(bumps, np.full(len(bumps), LIMB_MARGIN))
        return Obstacles.joined(self.camera.obstacles(), bumped, self._fences)

    def obstacles(self, time: float) -> Obstacles:
        return Obstacles.joined(self.scanned(), self.remembered(time))

    def _recent_bumps(self, time: float) -> Array:
        return self._bump_times > time - BUMP_MEMORY

    def _apply_people(self) -> None:
        """A frame's cloud and its sightings come in either order, so this runs after each."""
        if self._scan_time - self._people_time > SIGHTING_MEMORY:
            return
        for person in self._people:
            if person.fallen:
                self.camera.spare_fallen_person(person.place)
                self.camera.suspect_limbs(self._people_time, person.place, self._pose, self._radius)
            elif person.upright and self._scan_time - self._people_time < 0.3:
                self.camera.forget_upright_person(self._people_time, person.place)
                self.lidar.mark(np.hypot(*(self.lidar.points - person.place).T) < UNDER_HEAD)
