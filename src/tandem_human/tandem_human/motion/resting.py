"""Onto seats, by the learned movements fitted to the seat, and into beds, from key poses."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.key_poses import (
    Angles,
    ease,
    from_rows,
    key_pose,
    settled,
    slowed,
    through,
)
from tandem_human.motion.legs import leg_turns
from tandem_human.motion.model import MotionModel
from tandem_human.motion.walker import Walker

# From the hips of someone seated: forward to the ankles, and down to the seat.
_FEET_AHEAD, _HIPS_ABOVE_SEAT = 0.46, 0.098
# From the front of a seat to the ankles.
_HEEL_ROOM = 0.2
# The captured subject was young and quick.
_TEMPO = 1.3
_PILLOW = 0.04

_HANDS_ON_LAP: Angles = {
    "pelvis": -6,
    "l5": 4,
    "t10": 4,
    "skull": -2,
    "upperarm": (-14, 5, -22),
    "forearm": (-44, 0, -55),
    "hand": (0, 12, 0),
}
_ON_THE_BACK: Angles = {
    "pelvis": -90,
    "upperarm": (0, 14, -70),
    "forearm": -10,
    "thigh": (0, 2, 12),
    "hindfoot": 25,
}
_JOINTS = ("pelvis", "l5", "t10", "skull", "upperarm", "forearm", "thigh", "calf", "hindfoot")
# Seconds, the share of the turn onto the bed, the share of the way to its middle, and pitches.
# The legs lift clear of the mattress before they swing over it.
_INTO_BED = (
    (0.9, 0.1, 0.1, (-28, 6, 6, 10, (25, 18, 0), -75, -75, 28, 10)),
    (1.9, 0.9, 0.75, (-45, 8, 8, 15, (45, 18, 0), -95, -72, 45, 25)),
    (2.8, 1.0, 1.0, (-72, 4, 4, 15, (15, 18, -20), -55, -38, 36, 25)),
)
_INTO_BED_TIME = 3.7


@dataclass(frozen=True)
class Seat:
    """`where` is under the pelvis and faces the knees; the seat ends `depth` metres ahead."""

    where: Pose2
    height: float
    depth: float

    def standing_place(self, scale: float) -> Pose2:
        """Where to stand before sitting down. Short legs make a person perch near the edge."""
        return self.where @ Pose2(max(_FEET_AHEAD * scale, self.depth + _HEEL_ROOM * scale))


@dataclass(frozen=True)
class Bed:
    """`where` is under the pelvis and points to the feet. One gets in from the seat `edge`."""

    where: Pose2
    edge: Seat
    head_turn: float = 0.0


def sitting_down(model: MotionModel, seat: Seat, scale: float) -> BodyPose:
    return _from_standing_to_seat(model, model.sit_down, seat, scale)


def standing_up(model: MotionModel, seat: Seat, scale: float) -> BodyPose:
    return _from_standing_to_seat(model, model.stand_up[::-1], seat, scale)[::-1]


def _from_standing_to_seat(model: MotionModel, take: Array, seat: Seat, scale: float) -> BodyPose:
    """The learned way of the hips and lean of the trunk, between our two end poses."""
    learned = from_rows(slowed(take, _TEMPO))
    standing = Walker(model, scale, Pose2()).pose
    seated_root = np.array([-_FEET_AHEAD * scale, 0.0, seat.height + _HIPS_ABOVE_SEAT * scale])
    seated = key_pose(_HANDS_ON_LAP, scale).moved(seated_root)

    clock = np.linspace(0, 1, len(learned))
    travel = learned.root - learned.root[0]
    ends = ease(np.minimum(clock, 1 - clock) / 0.2)[:, None]
    known = np.abs(travel[-1]) > 0.02
    progress = np.where(known, travel / np.where(known, travel[-1], 1.0), clock[:, None])
    progress = ends * np.clip(progress, 0, 1) + (1 - ends) * clock[:, None].round()
    root = standing.root + progress * (seated.root - standing.root)

    # What the capture adds to a plain blend is mostly leaning, and a lower seat needs more of it.
    effort = np.clip((seated.root[2] - standing.root[2]) / (scale * travel[-1, 2]), 0.3, 1.0)
    leaning = learned.turns - learned[0].blend(learned[-1], progress[:, 2]).turns
    plain = standing.blend(seated, progress[:, 2]).turns
    turns = quaternions.unit(plain + effort * ends[..., None] * leaning)

    frames = BodyPose(root, turns, scale)
    joints, planted = frames.joints(), standing.joints()
    for thigh, calf, foot in skeleton.LEGS:
        reaches = (planted[foot] - joints[:, thigh]).tolist()
        turns[:, [thigh, calf]] = [leg_turns(reach, 0.0, scale) for reach in reaches]
        turns[:, foot] = standing.turns[foot]
    return frames.placed(seat.standing_place(scale))


def lying_down(model: MotionModel, bed: Bed, scale: float) -> BodyPose:
    """From sitting on the edge to lying on the back. Rising is the same backwards."""
    seated, level = sitting_down(model, bed.edge, scale)[-1], bed.edge.height
    turn = math.remainder(bed.where.yaw - bed.edge.where.yaw, math.tau)
    keys = [seated]
    for _, turned, moved, pitches in _INTO_BED:
        x, y = (seated.root[:2] + moved * (bed.where.xy - seated.root[:2])).tolist()
        key = key_pose(dict(zip(_JOINTS, pitches, strict=True)), scale).resting_on(level)
        keys.append(key.placed(Pose2(x, y, bed.edge.where.yaw + turned * turn)))
    asleep = key_pose({**_ON_THE_BACK, "skull": (0, 0, math.degrees(bed.head_turn))}, scale)
    keys.append(settled(asleep, _PILLOW).resting_on(level).placed(bed.where))
    return through([0.0, *(key[0] for key in _INTO_BED), _INTO_BED_TIME], keys)
