"""Turns captured walks into examples for the phase network, and makes more of them."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks, savgol_filter

from tandem_core.frames import Array
from tandem_human import quaternions
from tandem_human.body import joints, skeleton
from tandem_human.body.pose import BodyPose
from tandem_human.mocap.retarget import Clip
from tandem_human.motion import phase_network as net
from tandem_human.motion.legs import ankle_height
from tandem_human.motion.model import FRAME_TIME
from tandem_human.motion.walker import ACCELERATION, BRAKING, MAX_TURN_RATE, STANDING_ROOT_AND_FEET
from tandem_human.training.takes import levelled, poses_at

_FEET = list(skeleton.FEET)
# The first frames of a capture are often garbled while the markers are being found.
_LEAD_IN = 0.1
# Seconds over which the hips' way is smoothed: about a stride, which takes out their sway.
_SMOOTHING = 1.1
_LONGEST_STEP = 1.25
_TOP_SPEED = 2.3
# Strides per second: the slowest, and what each radian per second of turning on the spot adds.
_LEAST_CADENCE, _TURN_CADENCE = 0.78, 0.2
# Seconds by which the chest and the head lead a turn on the spot.
_LOOKING_ROUND = joints.by_name({"t10_twist": 0.06, "skull_twist": 0.14})[joints.UPPER]
# Radians. There is no capture of an elderly person, so this is designed.
_STOOP = joints.by_name(
    {"pelvis_flexion": 0.03, "l5_flexion": 0.05, "t10_flexion": 0.1, "skull_flexion": -0.1}
    | {"shoulder_flexion": 0.12, "elbow_flexion": 0.2}
)[joints.UPPER]
# Of each foot: the sole's height. Of the root: its sway from side to side.
_LIFTS, _SWAY = [5, 9], 1


@dataclass(frozen=True)
class Examples:
    """Frames of walking. `before` is the output of the frame before each."""

    phases: Array
    speeds: Array
    turn_rates: Array
    before: Array
    outputs: Array

    @staticmethod
    def joined(parts: "list[Examples]") -> "Examples":
        return Examples(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


def examples_of(clip: Clip) -> list[Examples]:
    """The clip and its mirror image, so that the learned walk has no limp; none without strides."""
    times = np.arange(_LEAD_IN, clip.duration, FRAME_TIME)
    if len(times) * FRAME_TIME <= _SMOOTHING + FRAME_TIME:
        return []
    poses = poses_at(clip, times, blur=0.4)
    found = (_examples(poses), _examples(poses.mirrored()))
    return [each for each in found if each is not None]


def augmented(
    real: Examples, idle: Array, count: int, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Phases, inputs and outputs: real frames, with steps rescaled to other speeds and styles."""
    chosen = random.integers(len(real.phases), size=count)
    own_speed, own_cadence = real.speeds[chosen, 2], real.outputs[chosen, net.CADENCE]
    speeds, rates, extra_rate = _trajectories(real.speeds[chosen], real.turn_rates[chosen], random)
    step, swing = random.uniform(0.65, 1.15, count), random.uniform(0.3, 1.4, count)
    frailty = random.uniform(0, 1, count) * (random.random(count) < 0.5)
    # Those who walk faster or slower change cadence and stride about equally.
    cadence = own_cadence * np.sqrt(speeds[:, 2] / own_speed)
    cadence = np.maximum(cadence, np.minimum(own_cadence, _LEAST_CADENCE)) / step
    cadence += _TURN_CADENCE * np.abs(extra_rate) * np.maximum(1 - speeds[:, 2], 0)
    size = (speeds[:, 2] / cadence) / (own_speed / own_cadence)

    standing = np.r_[STANDING_ROOT_AND_FEET, idle, 0.0]
    factors = np.tile(size[:, None], len(standing))
    # Even on the spot, feet lift and the weight shifts.
    factors[:, [*_LIFTS, _SWAY]] = np.maximum(size, 0.5)[:, None]
    factors[:, _LIFTS] *= (1 - 0.4 * frailty)[:, None]
    factors[:, net.ARM_ANGLES] *= swing[:, None]
    before, outputs = (
        standing + factors * (r[chosen] - standing) for r in (real.before, real.outputs)
    )
    outputs[:, net.ANGLES] += np.outer(frailty, _STOOP) + np.outer(extra_rate, _LOOKING_ROUND)
    outputs[:, net.CADENCE] = cadence
    inputs = np.column_stack([speeds, rates, step, swing, frailty, before[:, net.ROOT_AND_FEET]])
    return real.phases[chosen], inputs, outputs


def _trajectories(speeds: Array, rates: Array, random: np.random.Generator) -> tuple[Array, ...]:
    """Two in five stay as captured. The rest are slowed or hurried, started, stopped or turned."""
    count = len(speeds)
    changed = random.random(count) < 0.6
    factor = np.where(changed, np.maximum(random.uniform(-0.2, 1.3, count), 0), 1)
    gains = random.uniform(-BRAKING, ACCELERATION, (count, 2)) * (random.random((count, 2)) < 0.4)
    change = changed[:, None] * gains[:, [0, 0, 0, 1, 1]] * net.WINDOW
    new_speeds = np.clip(speeds * factor[:, None] + change, 0, _TOP_SPEED)
    turned = changed & (random.random(count) < 0.7)
    extra = turned[:, None] * np.clip(
        random.normal(0, 1.2, speeds.shape), -MAX_TURN_RATE, MAX_TURN_RATE
    )
    return new_speeds, rates * factor[:, None] + extra, extra[:, 2]


def _examples(poses: BodyPose) -> Examples | None:
    width = 2 * round(_SMOOTHING / FRAME_TIME / 2) - 1
    way = savgol_filter(poses.root[:, :2], width, 1, axis=0)
    velocity = np.gradient(savgol_filter(way, width, 2, axis=0), FRAME_TIME, axis=0)
    speed, heading = np.linalg.norm(velocity, axis=1), np.unwrap(poses.heading())
    heading = savgol_filter(heading, width, 1)
    # Hips are often marked askew, so on average they count as facing the way they go.
    off_course = np.angle((velocity[:, 0] + 1j * velocity[:, 1]) * np.exp(-1j * heading))
    heading += np.average(off_course, weights=speed + 1e-9)
    back = quaternions.about(quaternions.Z, -heading)
    root = quaternions.rotate(back, poses.root - np.pad(way, ((0, 0), (0, 1))))
    local = BodyPose(root, quaternions.multiply(back[:, None], poses.turns))

    strides = _strides(local)
    usable = np.flatnonzero(np.isfinite(strides[1:-1] + strides[:-2] + strides[2:])) + 1
    usable = usable[(speed[usable] > 0.3) & (np.abs(off_course[usable]) < 0.6)]
    if len(usable) * FRAME_TIME < 0.8:
        return None
    rows = _output_rows(local, strides, usable)
    window = np.clip(usable[:, None] + np.round(np.divide(net.WINDOW, FRAME_TIME)), 0, len(way) - 1)
    window = window.astype(int)
    rates = np.gradient(heading, FRAME_TIME)
    return Examples(
        strides[usable] % 1, speed[window], rates[window], rows[usable - 1], rows[usable]
    )


def _strides(local: BodyPose) -> Array:
    """The phase: 0 as the left heel strikes and 0.5 as the right does; NaN outside steps."""
    ankles = local.joints()[:, _FEET]
    apart = ankles[:, 0, 0] - ankles[:, 1, 0]
    strikes = sorted(
        (peak + _vertex(*apart[peak - 1 : peak + 2]), half)
        for half, sign in ((0.0, 1), (0.5, -1))
        for peak in find_peaks(sign * apart, height=0.12, distance=0.6 / FRAME_TIME)[0]
    )
    strides, frames = np.full(len(apart), np.nan), np.arange(len(apart))
    for number in range(1, len(strikes)):
        (start, half), (end, next_half) = strikes[number - 1], strikes[number]
        if half != next_half and (end - start) * FRAME_TIME < _LONGEST_STEP:
            step = (frames >= start) & (frames < end)
            strides[step] = half + (frames[step] - start) / (end - start) / 2
    return strides


def _vertex(before: float, peak: float, after: float) -> float:
    """Frames from a peak to the top of the parabola through it."""
    return (before - after) / (2 * (before - 2 * peak + after) + 1e-12)


def _output_rows(local: BodyPose, strides: Array, usable: Array) -> Array:
    turns = quaternions.nearest(local.turns, quaternions.IDENTITY)
    trunk = slice(0, skeleton.SKULL + 1)
    turns[:, trunk] = levelled(turns[:, trunk], turns[usable, trunk])
    ankles, feet = local.joints()[:, _FEET], []
    for side, foot in enumerate(_FEET):
        # The frames nearest to the middle of this foot's stance, when it lies flat.
        flat = usable[np.argsort(np.abs((strides[usable] - side / 2) % 1 - 0.22))[:5]]
        toes = quaternions.rotate(levelled(turns[:, foot], turns[flat, foot]), quaternions.X)
        pitch = np.arctan2(-toes[:, 2], toes[:, 0])
        floor = ankles[flat, side, 2].mean() - skeleton.ANKLE_HEIGHT
        sole = ankles[:, side, 2] - np.vectorize(ankle_height)(pitch) - floor
        feet += [ankles[:, side, 0], ankles[:, side, 1], sole, pitch]
    # Fitted skeletons never straighten the knee, which would make our body walk crouched.
    root = local.root + (skeleton.HIP_HEIGHT - local.root[usable, 2].max()) * quaternions.Z
    angles = joints.fitted_posture(BodyPose(root, turns))[:, joints.UPPER]
    cadence = np.gradient(np.unwrap(np.nan_to_num(strides), period=1), FRAME_TIME)
    return np.column_stack([root, *feet, angles, cadence])
