"""Carries captured motion over to our skeleton, whatever its names, units, axes and rest pose."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.bvh import Capture


def _naming(trunk: str, limbs: str, left: str, right: str) -> tuple[str, ...]:
    sided = (side + limb for side in (left, right) for limb in limbs.split())
    return (*trunk.split(), *sided)


# The captured joint that turns each of our segments. DeepMimic has no waist and no wrists.
NAMINGS = {
    "CMU": _naming("hips spine spine1 head", "arm forearm hand upleg leg foot", "left", "right"),
    "Daz": _naming("hip abdomen chest head", "shldr forearm hand thigh shin foot", "l", "r"),
    "DeepMimic": _naming(
        "root root chest neck", "shoulder elbow elbow hip knee ankle", "left_", "right_"
    ),
}


@dataclass(frozen=True)
class Clip:
    """Motion of the reference body: metres, z up, and a frame every `frame_time` seconds."""

    poses: BodyPose
    frame_time: float

    def between(self, start: float, end: float) -> "Clip":
        frames = slice(round(start / self.frame_time), round(end / self.frame_time) + 1)
        return Clip(self.poses[frames], self.frame_time)

    @property
    def duration(self) -> float:
        return (len(self.poses) - 1) * self.frame_time


def driving_joints(capture: Capture) -> list[int] | None:
    """The captured joint for each of our segments, or None if the skeleton is not one we know."""
    index = {joint.name.rpartition(":")[2].lower(): i for i, joint in enumerate(capture.joints)}
    for naming in NAMINGS.values():
        if all(name in index for name in naming):
            return [index[name] for name in naming]
    return None


def up_axis(capture: Capture) -> int:
    """Which of the file's axes points up in the captured scene."""
    # A body at rest is its own mirror image from side to side, and nearly so from front to back.
    rest = capture.rest_positions()
    mismatch = [
        np.linalg.norm(rest[:, None] * mirror - rest, axis=-1).min(1).sum()
        for mirror in 1 - 2 * np.eye(3)
    ]
    built_along = int(np.argmax(mismatch)) if max(mismatch) > 0 else 1
    # Some exporters build the skeleton along one axis and stand it up with the root's rotation.
    turns = capture.local_turns(capture.joints[0])[int(capture.starts_at_rest()) :]
    trunk = np.abs(quaternions.matrices(turns)[..., built_along])
    return built_along if trunk[:, built_along].max() > 0.7 else int(trunk.mean(0).argmax())


def retarget(capture: Capture) -> Clip:
    """Limbs point as the captured ones do, and travel is scaled by the length of the legs.

    A rest pose that the exporter put first is dropped.
    """
    drivers = driving_joints(capture)
    if drivers is None:
        cause = f"its joints are not those of a whole {', '.join(NAMINGS)} skeleton"
        raise InputError(cause, capture.file)
    positions, turns = (
        part[int(capture.starts_at_rest()) :, drivers] for part in capture.world_poses()
    )
    rest = capture.rest_positions()[drivers]
    (left_hip, knee, ankle), (right_hip, _, _) = skeleton.LEGS
    bones = [rest[knee] - rest[left_hip], rest[ankle] - rest[knee]]
    across, tall = rest[left_hip] - rest[right_hip], rest[skeleton.SKULL] - rest[ankle]
    if min(np.linalg.norm(bone) for bone in (*bones, np.cross(across, tall))) < 1e-9:
        raise InputError("its skeleton has legs or hips of no length", capture.file)
    scale = (skeleton.THIGH + skeleton.CALF) / sum(np.linalg.norm(bone) for bone in bones)

    axis = up_axis(capture)
    heights = positions[:, skeleton.SKULL, axis] - positions[:, ankle, axis]
    up = np.eye(3)[axis] * np.copysign(1.0, heights.mean())
    to_world = quaternions.inverse(_frame(np.roll(up, -1), up))
    from_body = _frame(_nearest_axis(across), _nearest_axis(tall, but=across))
    at_rest = quaternions.multiply(from_body, _rest_turns(rest, from_body))
    turns = quaternions.multiply(to_world, quaternions.multiply(turns, at_rest))
    root = scale * quaternions.rotate(to_world, positions[:, [left_hip, right_hip]].mean(1))
    return Clip(BodyPose(root, quaternions.unbroken(turns)), capture.frame_time)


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
