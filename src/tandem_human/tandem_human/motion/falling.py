"""Falling, from key poses, and getting up again, from capture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tandem_core.frames import Array, Pose2
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.motion.key_poses import (
    Angles,
    as_rows,
    ease,
    from_rows,
    key_pose,
    settled,
    slowed,
    supported,
    through,
)
from tandem_human.motion.model import FRAME_TIME, MotionModel
from tandem_human.motion.walker import Walker

_JOINTS = ("pelvis", "l5", "t10", "skull", "upperarm", "forearm", "thigh", "calf", "hindfoot")
# By seconds since balance was lost. The knees give way and land, then the hands break the fall.
_FORWARDS = {
    0.4: (18, 6, 6, -8, (-35, 15, 0), -35, -30, 35, -22),
    0.75: (45, 5, 5, -20, (-85, 20, 0), -30, -33, 88, 35),
    1.0: (70, 3, 0, -25, (-65, 45, 20), -65, -20, 50, 42),
}
# The person sits down hard, and then rolls onto the back.
_BACKWARDS = {
    0.4: (-12, 5, 5, 10, (-45, 25, 0), -30, -12, 30, -6),
    0.7: (-20, 12, 12, 12, (-25, 30, 0), -40, -72, 82, 5),
    0.9: (-42, 10, 10, 15, (25, 35, 0), -75, -80, 68, 25),
    1.2: (-72, 5, 5, 15, (15, 40, 20), -60, -42, 48, 25),
}
_SETTLING_TIME = 0.4
_JITTER_DEG = 4.0
# Hair or an ear lies between the skull's capsule and the floor.
_HAIR = 0.012
# The captured people got up briskly; someone who has just fallen takes this much longer.
_GETTING_UP_TEMPO = 1.5
_JOIN_TIME = 0.8


@dataclass(frozen=True)
class Fall:
    """`frames` lead from standing at `start` to lying on the floor."""

    start: Pose2
    forwards: bool
    frames: BodyPose

    def placed(self, where: Pose2) -> "Fall":
        return Fall(where @ self.start, self.forwards, self.frames.placed(where))


def draw_fall(model: MotionModel, scale: float, random: np.random.Generator) -> Fall:
    """A fall from the origin. Direction, tempo and the way that limbs land vary."""
    forwards = bool(random.random() < 0.5)
    script = _FORWARDS if forwards else _BACKWARDS
    keys = [Walker(model, scale, Pose2()).pose]
    jitter = random.normal(0, _JITTER_DEG, (len(skeleton.BONES), 3))
    # From 0 for limbs that stay close to the body, as in a narrow gap, to 1 for a sprawl.
    spread = float(random.random())
    for pitches in script.values():
        angles: dict[str, Any] = dict(zip(_JOINTS, pitches, strict=True))
        pitch, roll, twist = angles["upperarm"]
        angles["upperarm"] = (pitch, roll * (0.3 + 0.7 * spread), twist)
        keys.append(key_pose(angles, scale, jitter))
    keys.append(settled(key_pose(_sprawl(forwards, spread, random), scale), _HAIR))
    times = np.array([0.0, *script, max(script) + _SETTLING_TIME])
    # A toppling body takes a time that grows with the square root of its height.
    times *= np.sqrt(scale) * random.uniform(0.9, 1.15)
    return Fall(Pose2(), forwards, supported(through(times, keys)))


def _sprawl(face_down: bool, spread: float, random: np.random.Generator) -> Angles:
    def between(low: float, high: float) -> float:
        return float(random.uniform(low, high))

    cheek = float(random.choice((-1, 1))) * between(55, 75)
    angles: dict[str, float | tuple[float, float, float]] = {
        "pelvis": 90 if face_down else -90,
        "l5": (0, between(-8, 8), 0),
        "skull": (0, 0, cheek if face_down else between(-40, 40)),
    }
    for side in ("l_", "r_"):
        # Hands that broke the fall stay beside the head or chest.
        raised = face_down or random.random() < 0.3 * spread
        out = 10 + spread * (between(40, 125) if raised else between(0, 40))
        angles[side + "upperarm"] = (0, out, 90 if raised else 0)
        angles[side + "forearm"] = (
            max(out - between(160, 195), -150) if raised else (0, -out / 3, 0)
        )
        angles[side + "thigh"] = (
            0,
            spread * between(0, 14),
            between(15, 35) * (-1 if face_down else 1),
        )
        angles[side + "hindfoot"] = 55 if face_down else 25
    return angles


def getting_up(model: MotionModel, fall: Fall) -> tuple[BodyPose, Pose2]:
    """The frames from the end of a fall to standing, and where the person then stands."""
    lying = fall.frames[-1]
    take = model.get_up_front if fall.forwards else model.get_up_back
    frames = from_rows(slowed(take, _GETTING_UP_TEMPO)).scaled(lying.scale)
    frames = frames.placed(_lying_frame(lying) @ _lying_frame(frames[0]).inverse())
    times = np.arange(len(frames)) * FRAME_TIME
    frames = _joined(frames, lying, 0, ease(times / _JOIN_TIME))
    heading = float(frames[-1].heading())
    x, y, _ = frames.root[-1].tolist()
    standing = Walker(model, lying.scale, Pose2(x, y, heading)).pose
    frames = supported(_joined(frames, standing, -1, ease((times[-1] - times) / _JOIN_TIME)))
    return frames, Pose2(frames.root[-1, 0].item(), frames.root[-1, 1].item(), heading)


def _joined(frames: BodyPose, pose: BodyPose, end: int, own_share: Array) -> BodyPose:
    """Frames that meet `pose` at one end. Each joint keeps to one way round throughout."""
    target = as_rows(BodyPose.series([frames[end], pose]))[1]
    return from_rows(target + own_share[:, None] * (as_rows(frames) - target), frames.scale)


def _lying_frame(pose: BodyPose) -> Pose2:
    """At the pelvis, with x towards the head."""
    x, y, _ = (pose.joints()[skeleton.SKULL] - pose.root).tolist()
    return Pose2(pose.root[0].item(), pose.root[1].item(), float(np.arctan2(y, x)))
