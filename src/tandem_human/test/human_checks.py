"""Measures finished motion from the segments' poses alone, with none of the planner's geometry."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Pose2, matrix_of, transform
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_geometry.solids import wall_solids
from tandem_human.behaviour.crowd import Crowd
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of
from tandem_human.body.pose import BodyPose
from tandem_human.ik import solver
from tandem_human.ik.problem import standing_in
from tandem_human.motion.model import load_model
from tandem_human.motion.walker import standing_posture

DT = 0.04
CAPSULE_SEGMENTS, RADII = skeleton.BALL_SEGMENTS[::2], skeleton.BALL_RADII[::2]
SOLES = np.flatnonzero(np.isin(skeleton.BALL_SEGMENTS, skeleton.FEET))
# The workbench's cell, with more to get in the way.
CLUTTER = (
    "world.objects.table={model: table, pose: {x: 0.6, y: 0.7}}",
    "world.objects.bookshelf={model: bookshelf, pose: {x: 3.4, y: 3.75, yaw_deg: -90}}",
    "world.objects.beam={shapes: [{size: [0.2, 1.5, 0.1]}], pose: {x: 2.6, y: 0.8, z: 2.0}}",
    "world.objects.crate={shapes: [{size: [0.4, 0.5, 0.35]}], pose: {x: 0.5, y: 2.6, z: 0.175}}",
)


@dataclass
class Performance:
    """Everybody's frames while the scenario's tasks lasted, and how each action ended."""

    crowd: Crowd
    frames: dict = field(default_factory=dict)
    ends: list = field(default_factory=list)

    def poses(self, person="worker"):
        return BodyPose.series([frame.pose for frame in self.frames[person]])

    def go_on(self, seconds):
        for _ in range(round(seconds / DT)):
            time = self.crowd.scene.time + DT
            self.crowd.advance_to(time)
            for life in self.crowd.lives:
                frame = life.queue.play(time)
                self.frames.setdefault(life.name, []).append(frame)
                self.ends += [each for each in frame.progress if each.state != "started"]

    def until_ended(self, tasks=1):
        while sum(each.ends_task for each in self.ends) < tasks:
            assert self.crowd.scene.time < 400, self.ends
            self.go_on(DT)
        return self


def with_worker(scenario, seed=None, **keys):
    data = scenario.model_dump()
    data["people"]["worker"] |= keys
    return Scenario.model_validate(data | ({} if seed is None else {"seed": seed}))


def perform(scenario):
    tasks = sum(bool(person.tasks) for person in scenario.people.values())
    return Performance(Crowd(scenario)).until_ended(tasks)


def grip_frame(pose, side):
    """As docs/tasks.md defines it."""
    segment = skeleton.INDEX[f"{side[0]}_hand"]
    palm = -0.04 if side == "left" else 0.04
    offset = transform(pose.scale * np.array([0, palm, -0.09]), pitch=math.pi / 2)
    return matrix_of(pose.rows()[segment]) @ offset


def hand_error(pose, side, target):
    """Metres and degrees."""
    off = np.linalg.inv(target) @ grip_frame(pose, side)
    return np.linalg.norm(off[:3, 3]), math.degrees(Rotation.from_matrix(off[:3, :3]).magnitude())


def axis_points(poses, count=16):
    """Along each capsule: (frames, capsules, count, 3)."""
    ends = poses.balls().reshape(-1, len(RADII), 2, 3)
    return np.moveaxis(np.linspace(ends[:, :, 0], ends[:, :, 1], count), 0, 2)


def furniture_depth(poses, solids):
    """The deepest that any capsule goes into a solid. A round one counts as its inner box."""
    points, deepest = axis_points(poses), 0.0
    for solid in solids:
        half = np.multiply(solid.size, 0.5 if solid.kind == "box" else 0.28)
        apart = np.linalg.norm(points[:, 0, 0] - solid.pose[:3, 3], axis=-1)
        if solid.solid and (near := apart < np.linalg.norm(half) + 1.5).any():
            beyond = np.abs((points[near] - solid.pose[:3, 3]) @ solid.pose[:3, :3]) - half
            gaps = np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(-1), 0)
            deepest = max(deepest, (poses.scale * RADII - gaps.min(-1)).max())
    return deepest


def trunk_depth(poses):
    """The deepest that a forearm or a hand goes into the trunk or the head."""
    points = axis_points(poses, 10)
    limbs = np.isin(CAPSULE_SEGMENTS, [*skeleton.ARMS[0][1:], *skeleton.ARMS[1][1:]])
    trunk = CAPSULE_SEGMENTS <= skeleton.SKULL
    apart = points[:, limbs][:, :, None, :, None] - points[:, trunk][:, None, :, None]
    gaps = np.linalg.norm(apart, axis=-1).min(axis=(-1, -2))
    return max(0.0, (poses.scale * (RADII[limbs, None] + RADII[trunk]) - gaps).max())


def past_limits(poses):
    """Degrees by which the worst joint is past its limit, and its name."""
    angles = joints.posture_of(poses).reshape(-1, joints.SIZE)
    excess = np.degrees(np.maximum(angles - joints.HIGH, joints.LOW - angles)).max(0)
    # The pelvis's twist is the way that the person faces.
    excess[: joints.INDEX["pelvis_twist"] + 1] = 0
    return excess.max(), joints.NAMES[excess.argmax()]


def foot_slides(poses):
    """For each time that a foot is down, the metres that its point of contact slips."""
    balls, heights = poses.balls()[:, SOLES], poses.undersides()[:, SOLES]
    slides = []
    for number, foot in enumerate(skeleton.FEET):
        own = slice(2 * number, 2 * number + 2)
        turns = Rotation.from_quat(poses.turns[:, foot])
        lowest = (heights[1:, own] + heights[:-1, own]).argmin(1) + own.start
        frames = np.arange(len(lowest))
        # The bit of sole under the lowest ball, and where that same bit is a frame later.
        below = np.array([0, 0, -poses.scale * skeleton.SOLE_RADIUS])
        later = balls[frames + 1, lowest] + (turns[1:] * turns[:-1].inv()).apply(below)
        slips = np.linalg.norm((later - balls[frames, lowest] - below)[:, :2], axis=1)
        down = heights[:, own].min(1) < 0.004 * poses.scale
        down = down[1:] & down[:-1]
        slides += np.bincount(np.cumsum(~down)[down], slips[down]).tolist()
    return [slide for slide in slides if slide]


def off_path(poses, corners):
    """The farthest that the pelvis gets from a line of corners."""
    starts, legs = np.array(corners[:-1]), np.diff(corners, axis=0)
    away = poses.root[:, None, :2] - starts
    along = np.clip((away * legs).sum(-1) / (legs * legs).sum(-1), 0, 1)
    return np.linalg.norm(away - along[..., None] * legs, axis=-1).min(1).max()


def speed_and_stride(poses, frame_time):
    """Metres per second, strides per second and metres a stride, between the feet's crossings."""
    ankles, heading = poses.joints()[:, list(skeleton.FEET)], poses.heading()
    lead = (
        (ankles[:, 0] - ankles[:, 1]) * np.c_[np.cos(heading), np.sin(heading), 0 * heading]
    ).sum(1)
    crossings = np.flatnonzero(np.diff(np.sign(lead)))
    crossings = crossings[: len(crossings) - (len(crossings) + 1) % 2]
    strides, seconds = (len(crossings) - 1) / 2, np.ptp(crossings) * frame_time
    metres = math.dist(*poses.root[crossings[[0, -1]], :2])
    return metres / seconds, strides / seconds, metres / strides


def cluttered_cell():
    return load_scenario("workbench", CLUTTER)


def solids_of(scene):
    return [*scene.furniture(), *wall_solids(scene.scenario.world)]


def reachable_target(scene, height, random):
    """A hand and a grip frame: those of a drawn posture, which stands in balance on free floor and
    touches nothing. Three in four are within 25 cm of furniture or a wall."""
    scale, solids = height / skeleton.REFERENCE_HEIGHT, solids_of(scene)
    standing, arm = standing_posture(load_model().idle), joints.ARMS[joints.RIGHT]
    floor, near_things = scene.floor_for(height + 0.02), random.random() < 0.75
    while True:
        where = Pose2(*random.uniform((0.3, 0.3, -math.pi), (4.2, 3.7, math.pi)))
        if not 0.3 * scale < floor.clearance(where.xy) < (0.7 if near_things else 9):
            continue
        posture, bend = standing.copy(), random.random() ** 3
        posture[arm] = random.uniform(joints.LOW[arm], joints.HIGH[arm])
        posture[joints.TRUNK] = (
            random.uniform(joints.LOW[joints.TRUNK], joints.HIGH[joints.TRUNK]) / 4
        )
        posture += bend * joints.by_name({"z": -0.35, "pelvis_flexion": 0.9, "l5_flexion": 0.4})
        posture += bend * joints.by_name({"hip_flexion": 1.7, "knee_flexion": 1.5})
        posture = solver.solve(posture, np.empty((0, 9)), standing_in(standing))
        side = random.choice(["left", "right"])
        both = np.array([standing, joints.mirrored(posture) if side == "left" else posture])
        poses = pose_of(both, scale).placed(where)
        target = grip_frame(poses[1], side)
        if (
            poses.undersides().min() < -0.002
            or furniture_depth(poses, solids)
            or trunk_depth(poses)
        ):
            continue
        if not near_things or any(_gap(solid, target[:3, 3]) < 0.25 for solid in solids):
            return str(side), target


def _gap(solid, point):
    beyond = np.abs((point - solid.pose[:3, 3]) @ solid.pose[:3, :3]) - np.divide(solid.size, 2)
    return np.linalg.norm(np.maximum(beyond, 0))


def written(pose):
    """A 4x4 transform as a scenario writes it."""
    angles = Rotation.from_matrix(pose[:3, :3]).as_euler("xyz", degrees=True)
    keys = ("x", "y", "z", "roll_deg", "pitch_deg", "yaw_deg")
    return dict(zip(keys, map(float, (*pose[:3, 3], *angles)), strict=True))


def drawn_path(random):
    """Corners from the origin: a smooth curve, or straight legs with turns of up to 150 degrees."""
    if random.random() < 0.5:
        headings = np.cumsum(np.repeat(random.uniform(-0.15, 0.15, 6), 15))
        steps = 0.1 * np.exp(1j * headings)
    else:
        steps = random.uniform(0.8, 3, 5) * np.exp(1j * np.cumsum(random.uniform(-2.6, 2.6, 5)))
    points = np.r_[0, np.cumsum(steps)]
    return np.column_stack([points.real, points.imag]).tolist()


def walk_along(corners, speed, seed=0, **person):
    task = {"do": "walk_to", "at": [*corners[-1], 0], "via": corners[1:-1], "speed": speed}
    hall = {"rooms": {"hall": {"outline": [[-14, -14], [14, -14], [14, 14], [-14, 14]]}}}
    people = {"worker": {"pose": {}, "tasks": [task], **person}}
    return perform(Scenario.model_validate({"seed": seed, "world": hall, "people": people}))
