"""Fits a sample of a primitive between two postures, frame by frame and clear of obstacles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_human.body import joints
from tandem_human.handling import hand_paths
from tandem_human.handling.goals import Sides
from tandem_human.handling.hands import grip_aim, grip_frames
from tandem_human.handling.things import Grasp, Thing
from tandem_human.handling.workplace import Obstruction, Workplace
from tandem_human.ik import shapes, solver
from tandem_human.ik.problem import Aim, aim_rows
from tandem_human.motion.key_poses import ease

# Seconds that a movement takes, and the hand's mean speed at most, in metres per second.
_DURATIONS, _HAND_SPEED = (0.8, 1.6), 0.75
# The share of the time in which a movement gets going, and in which it comes to rest.
_RAMP = 0.25
_PASSES, _SMOOTHING = 4, 0.09
# No angle changes faster, or changes its rate faster: radians per second, and per second squared.
_FASTEST, _HARSHEST = 7.0, 60.0
_GUIDING = (25.0, 0.0)


@dataclass(frozen=True)
class Movement:
    """Postures at even steps of time, and the pose in each of the thing that is moved."""

    postures: Array
    thing_poses: Array | None = None

    def __len__(self) -> int:
        return len(self.postures)

    def __getitem__(self, frames: slice | Array) -> "Movement":
        poses = None if self.thing_poses is None else self.thing_poses[frames]
        return Movement(self.postures[frames], poses)

    def at(self, frames: Array) -> "Movement":
        """At frame numbers that need not be whole."""
        before = np.minimum(frames.astype(int), len(self) - 2)
        share, first, second = frames - before, self[before], self[before + 1]
        postures = first.postures + share[:, None] * (second.postures - first.postures)
        if first.thing_poses is None or second.thing_poses is None:
            return Movement(postures)
        return Movement(postures, _between(first.thing_poses, second.thing_poses, share))


@dataclass(frozen=True)
class Load:
    """A thing that is moved: its pose and the grasp on it, at rest and at the target."""

    thing: Thing
    poses: tuple[Array, Array]
    grasps: tuple[Grasp, Grasp]


@dataclass(frozen=True)
class Timing:
    """Seconds a frame, and the person's pace as a multiple of the usual."""

    dt: float
    pace: float


def movement(
    place: Workplace,
    curves: tuple[Array, Array],
    ends: tuple[Array, Array],
    sides: Sides,
    load: Load | None,
    timing: Timing,
) -> Movement | Obstruction:
    """From rest to the target, along the `curves` of a sample: its postures and their seconds."""
    learned, seconds = curves
    side = sides[-1]
    steps = np.linalg.norm(np.diff(grip_frames(learned, side)[:, :3, 3], axis=0), axis=1) + 1e-4
    shares = np.r_[0, np.cumsum(steps)] / steps.sum()
    weights = shares[:, None]
    warped = learned + (1 - weights) * (ends[0] - learned[0]) + weights * (ends[1] - learned[-1])
    for other in {each for hold in place.holds for each in hold.sides} - set(sides):
        arm = joints.ARMS[other]
        warped[:, arm] = ends[0][arm] + weights * (ends[1][arm] - ends[0][arm])
    warped = np.clip(warped, joints.LOW, joints.HIGH)
    hand = grip_frames(warped, side)

    worst: list[Obstruction] = []
    for number, path in enumerate(_paths(hand, shares, load)):
        length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
        duration = max(np.clip(seconds[-1], *_DURATIONS), length / _HAND_SPEED) / timing.pace
        frames = _frames(seconds, duration, timing.dt)
        priors = Movement(warped).at(frames).postures
        points = Movement(np.column_stack([path, shares])).at(frames).postures
        if load is None:
            poses, obstruction = None, place.point_obstruction(points[:, :3])
            guide = np.tile(np.eye(4), (len(frames), 1, 1))
            guide[:, :3, 3] = points[:, :3]
            aims = [replace(grip_aim(side, guide, ()), weights=_GUIDING)] if number else []
        else:
            poses, aims = _carried(load, points[:, :3], points[:, 3], priors)
            obstruction = place.thing_obstruction(load.thing, poses)
        found = obstruction or settled(place, Movement(priors, poses), aims, load and load.thing, timing)
        if isinstance(found, Movement):
            return found
        worst.append(found)
    return min(worst, key=lambda each: each.depth)


def settled(
    place: Workplace, rough: Movement, aims: list[Aim], thing: Thing | None, timing: Timing
) -> Movement | Obstruction:
    """Each frame is corrected, and the corrections are smoothed, until all is clear and even."""
    count, poses = len(rough), rough.thing_poses
    rows = aim_rows(aims) if aims else np.empty((count, 0, 9))
    if thing is None or poses is None:
        setting, moving = place.setting(thing), np.empty((count, 0, 16))
    else:
        setting, moving = place.setting(thing, poses[0]), shapes.moved_rows(thing.rows, poses)
    priors, trouble = rough.postures, None
    for _ in range(_PASSES):
        postures = solver.solve_frames(priors, rows, moving, setting)
        found, rates = Movement(postures, poses), np.diff(postures, axis=0) / timing.dt
        haste = max(np.abs(rates).max() / _FASTEST, np.abs(np.diff(rates, axis=0)).max() / timing.dt / _HARSHEST)
        if haste < 1:
            # Also between frames, where a quick hand may pass through a corner.
            dense = found.at(np.arange(0, count - 0.9, 0.5))
            trouble = place.body_obstruction(dense.postures, thing, dense.thing_poses)
            if trouble is None:
                return found
        correction = postures - rough.postures
        smooth = gaussian_filter1d(correction, _SMOOTHING / timing.dt, axis=0, mode="nearest")
        fade = np.linspace(1, 0, count)[:, None] ** 8
        priors = rough.postures + smooth - fade * smooth[0] - fade[::-1] * smooth[-1]
        priors[[0, -1]] = rough.postures[[0, -1]]
    trouble = trouble or place.body_obstruction(rough.postures, thing, poses)
    return trouble or Obstruction("the range of the joints", 0.0)


def _paths(hand: Array, shares: Array, load: Load | None) -> Iterator[Array]:
    """Of the grip or, with a load, of its middle. The first is the learned one."""
    learned, fingers = hand[:, :3, 3], hand[-1, :3, 0]
    start, end, raised = learned[0], learned[-1], np.zeros(3)
    if load is not None:
        start, end = (pose[:3] @ np.r_[load.thing.middle, 1] for pose in load.poses)
        learned = learned + np.outer(1 - shares, start - learned[0]) + np.outer(shares, end - learned[-1])
        raised = hand_paths.lift(shares)
    yield learned + raised
    for path in hand_paths.detours(start, end, fingers, shares):
        yield path + raised / 2


def _frames(seconds: Array, duration: float, dt: float) -> Array:
    """Where in the sample each frame is: at the learned pace, but starting and ending at rest."""
    clock = np.linspace(0, 1, round(duration / dt) + 2)
    speed = ease(np.minimum(clock, 1 - clock) / _RAMP)
    passed = np.r_[0, np.cumsum(speed[1:] + speed[:-1])]
    return np.asarray(np.interp(passed / passed[-1] * seconds[-1], seconds, np.arange(len(seconds))))


def _carried(load: Load, middles: Array, shares: Array, priors: Array) -> tuple[Array, list[Aim]]:
    """The thing's poses along a path, and the aims that keep the hands on it."""
    poses = _between(*load.poses, ease(shares / 0.9))
    poses[:, :3, 3] = middles - poses[:, :3, :3] @ load.thing.middle
    aims = []
    for first, last in zip(*load.grasps, strict=True):
        # A change of grip goes round the thing, not through it.
        share = ease(shares / 0.6)
        frames = _between(first.frame, last.frame, share)
        arms = [each.frame[:3, :3].T @ (each.frame[:3, 3] - load.thing.middle) for each in (first, last)]
        arm = arms[0] + share[:, None] * (arms[1] - arms[0])
        frames[:, :3, 3] = load.thing.middle + (frames[:, :3, :3] @ arm[..., None])[..., 0]
        aim = grip_aim(last.side, poses @ frames, min(first.axes, last.axes, key=len))
        aims.append(_through_ends(aim, priors, shares))
    return poses, aims


def _through_ends(aim: Aim, priors: Array, shares: Array) -> Aim:
    """The aim's series, shifted to where the hand really is at both ends, so that it never jumps."""
    misses = np.linalg.inv(aim.pose[[0, -1]]) @ aim.frames(priors[[0, -1]])
    return aim.at(aim.pose @ _between(misses[0], misses[1], shares))


def _between(first: Array, second: Array, shares: Array) -> Array:
    """4x4 transforms at these shares of the way, between two or between two series."""
    relative = Rotation.from_matrix(np.swapaxes(first[..., :3, :3], -1, -2) @ second[..., :3, :3])
    poses = first + shares[:, None, None] * (second - first)
    turns = Rotation.from_rotvec(shares[:, None] * relative.as_rotvec()).as_matrix()
    poses[:, :3, :3] = first[..., :3, :3] @ turns
    return np.asarray(poses)
