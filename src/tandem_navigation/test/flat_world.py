"""A flat world of cells and discs, in which the navigation algorithms run without ROS."""

import math
from dataclasses import dataclass, field

import numpy as np
from numba import njit

from tandem_core.frames import Pose2
from tandem_core.scenario.robot import Robot
from tandem_geometry.floor_plan import FloorPlan
from tandem_geometry.occupancy_map import OccupancyMap
from tandem_navigation.guard import Guard
from tandem_navigation.navigator import Navigator, Trip
from tandem_navigation.obstacles import Velocity
from tandem_navigation.scan import Scan
from tandem_navigation.slam import Slam

DRIVE = {"left_joint": "l", "right_joint": "r", "wheel_radius": 0.07, "wheel_separation": 0.3}
CAMERA = {"link": "camera", "pan_joint": "pan", "tilt_joint": "tilt"}
ANGLES = np.linspace(-math.pi, math.pi, 360, endpoint=False)


def make_robot(**changes):
    keys = {"urdf": "r.urdf", "radius": 0.22, "height": 1.25, "drive": DRIVE}
    return Robot.model_validate(keys | {"lidar": {"link": "lidar"}, "navigation": {}} | changes)


def room(width, depth, *boxes):
    """A walled room from (0, 0), with boxes given as (x0, y0, x1, y1)."""
    cells = np.zeros((round(depth / 0.05), round(width / 0.05)), np.int8)
    for box in boxes:
        x0, y0, x1, y1 = (round(value / 0.05) for value in box)
        cells[y0:y1, x0:x1] = 100
    return OccupancyMap(np.pad(cells, 2, constant_values=100), 0.05, Pose2(-0.1, -0.1))


@njit(cache=True)
def _cast(occupied, x, y, angles, limit):
    ranges = np.full(len(angles), np.inf)
    for beam in range(len(angles)):
        dx, dy = math.cos(angles[beam]), math.sin(angles[beam])
        for step in range(int(limit * 8)):
            column, row = x + dx * step / 8, y + dy * step / 8
            if not (0 <= row < occupied.shape[0] and 0 <= column < occupied.shape[1]):
                break
            if occupied[int(row), int(column)]:
                ranges[beam] = step / 8
                break
    return ranges


def scan_at(grid, pose, time=0.0, legs=(), noise=0.0):
    x, y = grid.coordinates(pose.xy)
    angles = ANGLES + pose.yaw - grid.origin.yaw
    ranges = _cast(grid.occupied, x, y, angles, 12 / grid.resolution) * grid.resolution
    for leg in legs:
        x, y = pose.inverse().apply(np.array(leg))
        along, across = (
            x * np.cos(ANGLES) + y * np.sin(ANGLES),
            y * np.cos(ANGLES) - x * np.sin(ANGLES),
        )
        met = (np.abs(across) < 0.05) & (along > 0)
        ranges[met] = np.minimum(ranges[met], along[met] - np.sqrt(0.05**2 - across[met] ** 2))
    return Scan(time, ranges + noise, -math.pi, math.tau / 360, 12.0)


@dataclass
class Walker:
    """Walks through `route` and stops only for a robot that is right ahead."""

    place: np.ndarray
    route: list = field(default_factory=list)
    speed: float = 1.0
    heading: float = 0.0
    walked: float = 0.0

    def step(self, robot, dt):
        if not self.route:
            return
        way = self.route[0] - self.place
        self.heading = math.atan2(way[1], way[0])
        x, y = Pose2(*self.place, self.heading).inverse().apply(robot.xy)
        if 0 < x < 0.9 and abs(y) < 0.5:
            return
        length = math.hypot(*way)
        if length <= self.speed * dt:
            self.place = np.array(self.route.pop(0), dtype=float)
        else:
            self.place = self.place + way / length * self.speed * dt
        self.walked += self.speed * dt

    def legs(self):
        swing = 0.2 * math.sin(self.walked * 5)
        return Pose2(*self.place, self.heading).apply(np.array([(swing, 0.1), (-swing, -0.1)]))


class FlatWorld:
    """The robot's whole stack in `grid`. `unseen` are points (x, y, z) that only a camera sees."""

    def __init__(self, grid, start, saved=None, walkers=(), unseen=None, seed=0, **robot):
        robot |= {"navigation": {"map": "world"}} if saved else {}
        robot |= {} if unseen is None else {"camera": CAMERA}
        self.robot = make_robot(**robot)
        self.grid, self.pose, self.walkers, self.unseen = grid, start, list(walkers), unseen
        self.slam = Slam(self.robot.drive, start, saved)
        self.navigator, self.guard = Navigator(self.robot), Guard(self.robot)
        self.time, self.odometry, self.wheels = 0.0, Pose2(), np.zeros(2)
        self.worst_error, self.least_gap, self.least_person_gap = 0.0, math.inf, math.inf
        self.trail = []
        self._floor = FloorPlan(
            OccupancyMap(grid.occupied * np.int8(100), grid.resolution, grid.origin)
        )
        self._random = np.random.default_rng(seed)
        self._saved, self._steps = saved, 0

    def go(self, x, y, yaw=None):
        trip = Trip(np.array([x, y], dtype=float), yaw, self.time)
        while trip.outcome is None:
            self.step(trip)
        return trip

    def step(self, order):
        """A tenth of a second on a trip, or under a driver's Velocity."""
        believed = self._sense()
        if isinstance(order, Trip):
            order = self.navigator.drive(order, self.time, believed)
        actual = Velocity(self.wheels.mean(), (self.wheels[1] - self.wheels[0]) / 0.3)
        safe = self.guard.limit(order, self.time, believed, actual)
        wanted = safe.speed + np.array([-0.15, 0.15]) * safe.turn
        for _ in range(2):
            change, most = wanted - self.wheels, self.robot.drive.acceleration * 0.05
            self.wheels = self.wheels + np.clip(change, -most, most)
            travel = self.wheels * 0.05
            slip = self._random.normal(0, self.robot.drive.odometry_noise * np.sqrt(abs(travel)))
            self.pose = self.pose @ _motion(travel)
            self.odometry = self.odometry @ _motion(travel + slip)
        for walker in self.walkers:
            walker.step(self.pose, 0.1)
        self._steps += 1
        self.time = self._steps / 10
        self._score()

    def _sense(self):
        legs = [leg for walker in self.walkers for leg in walker.legs()]
        scan = scan_at(self.grid, self.pose, self.time, legs, self._random.normal(0, 0.01, 360))
        believed = self.slam.update(scan, self.odometry)
        self.worst_error = max(self.worst_error, math.dist(believed.xy, self.pose.xy))
        if self._steps == 0 or (self._steps % 10 == 0 and not self._saved):
            self.navigator.set_map(self.slam.map())
        self.navigator.add_scan(scan, believed)
        self.guard.surroundings.add_scan(scan, believed)
        if self.unseen is not None and self._steps % 4 == 0:
            for surroundings in (self.navigator.surroundings, self.guard.surroundings):
                surroundings.add_cloud(self.time, cloud_at(self.pose, self.unseen), believed)
        return believed

    def _score(self):
        self.trail.append(self.pose.xy)
        gaps = [float(self._floor.clearance(self.pose.xy))]
        if self.unseen is not None and len(self.unseen):
            gaps.append(np.hypot(*(self.unseen[:, :2] - self.pose.xy).T).min())
        self.least_gap = min(self.least_gap, min(gaps) - self.robot.radius)
        if np.abs(self.wheels).max() > 0.02:
            for walker in self.walkers:
                gap = math.dist(walker.place, self.pose.xy) - 0.25 - self.robot.radius
                self.least_person_gap = min(self.least_person_gap, gap)


def _motion(wheels):
    turn = (wheels[1] - wheels[0]) / 0.3
    return Pose2(yaw=turn / 2) @ Pose2(wheels.mean(), 0, turn / 2)


def patch(x0, y0, x1, y1, height):
    """Points (n, 3) that fill a level rectangle."""
    xs, ys = np.meshgrid(np.arange(x0, x1 + 0.01, 0.02), np.arange(y0, y1 + 0.01, 0.02))
    return np.column_stack([xs.ravel(), ys.ravel(), np.full(xs.size, height)])


def cloud_at(pose, things):
    """The highest point in each 5 cm cell that a camera sees, from 0.8 m on."""
    heights = np.zeros((60, 120))
    cells = np.floor(pose.inverse().apply(things[:, :2]) / 0.05).astype(int) + np.array([0, 60])
    inside = ((cells >= 0) & (cells < heights.shape)).all(axis=1)
    np.maximum.at(heights, tuple(cells[inside].T), things[inside, 2])
    places = (np.argwhere(heights >= 0) - (0, 60) + 0.5) * 0.05
    in_view = (places[:, 0] > 0.8) & (np.abs(places[:, 1]) < 0.7 * places[:, 0])
    return np.column_stack([places, heights.ravel()])[in_view]
