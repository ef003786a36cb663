"""Inverse kinematics of a leg, in plain floats because it runs on every update."""

import math
from collections.abc import Sequence

from tandem_human.body.skeleton import CALF, HEEL, SOLE_DEPTH, SOLE_RADIUS, THIGH, TOE

Quaternion = tuple[float, float, float, float]

# A leg never quite straightens: there the knee would snap through many degrees in a millimetre.
REACH = 0.996 * (THIGH + CALF)


def leg_turns(to_ankle: Sequence[float], yaw: float, scale: float) -> tuple[Quaternion, Quaternion]:
    """Thigh and calf that put the ankle at `to_ankle` from the hip, with the knee towards `yaw`.

    A leg that is too short points at the place.
    """
    x, y, z = to_ankle
    cos, sin = math.cos(yaw), math.sin(yaw)
    ahead, aside = cos * x + sin * y, cos * y - sin * x
    span = min(max(math.hypot(x, y, z) / scale, 0.1), REACH)
    roll, pitch = math.atan2(aside, -z), math.atan2(-ahead, math.hypot(aside, z))
    at_hip = math.acos((THIGH**2 + span**2 - CALF**2) / (2 * THIGH * span))
    at_ankle = math.acos((CALF**2 + span**2 - THIGH**2) / (2 * CALF * span))
    return limb_turn(yaw, roll, pitch - at_hip), limb_turn(yaw, roll, pitch + at_ankle)


def ankle_height(pitch: float) -> float:
    """Of the reference body, when its foot touches the floor at this pitch (toes down)."""
    sin = math.sin(pitch)
    return max(HEEL * sin, TOE * sin) + SOLE_DEPTH * math.cos(pitch) + SOLE_RADIUS


def ankle_advance(pitch: float) -> float:
    """How far the ankle has moved on when a foot has rolled from flat to this pitch."""
    pivot = TOE if pitch > 0 else HEEL
    return pivot * (1 - math.cos(pitch)) + SOLE_DEPTH * math.sin(pitch) + SOLE_RADIUS * pitch


def limb_turn(yaw: float, roll: float, pitch: float) -> Quaternion:
    """About z, then the new x, then the new y."""
    cz, sz = math.cos(yaw / 2), math.sin(yaw / 2)
    cx, sx = math.cos(roll / 2), math.sin(roll / 2)
    cy, sy = math.cos(pitch / 2), math.sin(pitch / 2)
    return (
        cz * sx * cy - sz * cx * sy,
        cz * cx * sy + sz * sx * cy,
        cz * sx * sy + sz * cx * cy,
        cz * cx * cy - sz * sx * sy,
    )
