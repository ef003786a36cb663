"""Carries captured motion over to our skeleton, whatever its names, units, axes and rest pose."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.bvh import Capture
from tandem_human.mocap.namings import NAMINGS, Drivers, read_mapping, recognised


@dataclass(frozen=True)
class Clip:
    """Motion of the reference body: metres, z up, and a frame every `frame_time` seconds.

    A capture of the upper body stands on straight legs, and `has_legs` is false.
    """

    poses: BodyPose
    frame_time: float
    has_legs: bool = True

    def between(self, start: float, end: float) -> "Clip":
        frames = slice(round(start / self.frame_time), round(end / self.frame_time) + 1)
        return Clip(self.poses[frames], self.frame_time, self.has_legs)

    @property
    def duration(self) -> float:
        return (len(self.poses) - 1) * self.frame_time


def up_axis(capture: Capture, drivers: Drivers | None) -> int:
    """Which of the file's axes points up in the captured scene."""
    rest = capture.rest_positions()
    if drivers is not None and not _is_upright(_at_segments(rest, drivers)):
        moving = _at_segments(capture.world_poses()[0], drivers)
        return int(np.abs(_across_and_tall(moving.mean(0))[1]).argmax())
    if drivers is not None:
        built_along = int(np.abs(_across_and_tall(_at_segments(rest, drivers))[1]).argmax())
    else:
        # A body at rest is its own mirror image from side to side, and nearly so front to back.
        mismatch = [
            np.linalg.norm(rest[:, None] * mirror - rest, axis=-1).min(1).sum()
            for mirror in 1 - 2 * np.eye(3)
        ]
        built_along = int(np.argmax(mismatch)) if max(mismatch) > 0 else 1
    # Some exporters build the skeleton along one axis and stand it up with the root's rotation.
    pelvis = drivers[skeleton.PELVIS] if drivers else 0
    turns = capture.world_poses()[1][int(capture.starts_at_rest()) :, pelvis]
    trunk = np.abs(quaternions.matrices(turns)[..., built_along])
    return built_along if trunk[:, built_along].max() > 0.7 else int(trunk.mean(0).argmax())


def drivers_of(capture: Capture, mapping: Path | None) -> Drivers | None:
    return recognised(capture) if mapping is None else read_mapping(mapping, capture)


def retarget(capture: Capture, mapping: Path | None = None) -> Clip:
    """Limbs point as the captured ones do, and travel is scaled by the length of the legs.

    A rest pose that the exporter put first is dropped.
    """
    drivers = drivers_of(capture, mapping)
    if drivers is None:
        known = ", ".join(NAMINGS)
        raise InputError(f"its joints have no names of {known}; give a mapping file", capture.file)
    has_legs = len(drivers) == len(skeleton.BONES)
    positions, turns = (_at_segments(part, drivers) for part in capture.world_poses())
    rest = _at_segments(capture.rest_positions(), drivers)
    if _is_upright(rest):
        across, tall = _across_and_tall(rest)
        from_body = _frame(_nearest_axis(across), _nearest_axis(tall, but=across))
    else:
        # Bones that each run along their own axis make no body when no joint is turned.
        rest, turns = positions[0], quaternions.multiply(turns, quaternions.inverse(turns[0]))
        across, tall = _across_and_tall(rest)
        if np.linalg.norm(np.cross(across, tall)) < 1e-12:
            raise InputError("its skeleton has no width or no height", capture.file)
        from_body = _frame(quaternions.unit(np.cross(np.cross(tall, across), tall)), tall)
    positions, turns = (part[int(capture.starts_at_rest()) :] for part in (positions, turns))

    axis = up_axis(capture, drivers)
    up = np.eye(3)[axis] * np.copysign(1.0, _across_and_tall(positions.mean(0))[1][axis])
    to_world = quaternions.inverse(_frame(np.roll(up, -1), up))
    at_rest = quaternions.multiply(from_body, _rest_turns(rest, from_body))
    turns = quaternions.multiply(to_world, quaternions.multiply(turns, at_rest))
    hips = positions[:, [leg[0] for leg in skeleton.LEGS]].mean(1)
    root = _scale(rest, has_legs, capture.file) * quaternions.rotate(to_world, hips)
    if not has_legs:
        root[:, 2] += skeleton.HIP_HEIGHT - root[:, 2].max()
        heading = quaternions.about(quaternions.Z, BodyPose(root, turns).heading())
        turns[:, np.ravel(skeleton.LEGS)] = heading[:, None]
    return Clip(BodyPose(root, quaternions.unbroken(turns)), capture.frame_time, has_legs)


def _at_segments(values: Array, drivers: Drivers) -> Array:
    """A captured joint's values for each segment. Missing legs take those of the pelvis."""
    chosen = [drivers.get(index, drivers[skeleton.PELVIS]) for index in skeleton.INDEX.values()]
    return values[..., chosen, :]


def _across_and_tall(points: Array) -> tuple[Array, Array]:
    """Directions from right to left, and from the feet, or else the hips, to the head."""
    left, right = (
        points[[arm[0], leg[0]]] for arm, leg in zip(skeleton.ARMS, skeleton.LEGS, strict=True)
    )
    tall = points[skeleton.SKULL] - points[list(skeleton.FEET)].mean(0)
    return quaternions.unit((left - right).sum(0)), quaternions.unit(tall)


def _is_upright(points: Array) -> bool:
    """Whether these joints show a body with its legs below it, built along the file's axes."""
    across, tall = _across_and_tall(points)
    legs = quaternions.unit(points[[leg[0] for leg in skeleton.LEGS]] - points[list(skeleton.FEET)])
    stands = not legs.any() or (legs @ tall).min() > 0.8
    return bool(stands and np.abs(across).max() > 0.95 and abs(across @ tall) < 0.3)


def _scale(rest: Array, has_legs: bool, file: Path) -> float:
    limb = list((skeleton.LEGS if has_legs else skeleton.ARMS)[0])
    captured = np.linalg.norm(np.diff(rest[limb], axis=0), axis=1).sum()
    if captured < 1e-9:
        raise InputError("its skeleton has limbs of no length", file)
    return float(np.linalg.norm(skeleton.OFFSETS[limb[1:]], axis=1).sum() / captured)


def _nearest_axis(direction: Array, but: Array | None = None) -> Array:
    sizes = np.abs(direction)
    if but is not None:
        sizes[np.abs(but).argmax()] = -1
    return np.asarray(np.eye(3)[sizes.argmax()] * np.copysign(1.0, direction[sizes.argmax()]))


def _frame(left: Array, up: Array) -> Array:
    """The rotation that takes our y and z to these."""
    matrix = np.column_stack([np.cross(left, up), left, up])
    return np.asarray(Rotation.from_matrix(matrix).as_quat())


def _rest_turns(rest: Array, from_body: Array) -> Array:
    """The capture's rest pose, such as a T, as a pose of our skeleton."""
    rest = quaternions.rotate(quaternions.inverse(from_body), rest)
    turns = np.tile(quaternions.IDENTITY, (len(rest), 1))
    for upper, lower, end in (*skeleton.ARMS, *skeleton.LEGS):
        turns[upper] = quaternions.between(-quaternions.Z, rest[lower] - rest[upper])
        bone = rest[end] - rest[lower]
        turns[[lower, end]] = (
            quaternions.between(-quaternions.Z, bone) if bone.any() else turns[upper]
        )
    return turns
