"""Rapid Upper Limb Assessment (McAtamney and Corlett 1993). Scores count from 1."""

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.ergonomics import posture as angles
from tandem_evaluation.ergonomics.posture import Exertion, Posture, passed, table

# By upper arm (a line each), lower arm (a group each), wrist and wrist twist.
_A = table(
    """
    12222333 22223333 23333344
    23333444 33333444 34444455
    33444455 34444455 44444555
    44444555 44444555 44455566
    55555667 56666777 66677778
    77777889 88888999 99999999
    """,
    *(6, 3, 4, 2),
)
# By neck (a line each), trunk (a group each) and legs.
_B = table(
    """
    13 23 34 55 66 77
    23 23 45 55 67 77
    33 34 45 56 67 77
    55 56 67 77 77 88
    77 77 78 88 88 88
    88 88 88 89 99 99
    """,
    *(6, 6, 2),
)
# By the score of arm and wrist (a group each), and that of neck, trunk and legs.
_C = table("1233455 2234455 3334456 3334566 4445677 4456677 5566777 5567777", 8, 7)


def table_a(upper_arm: Array, lower_arm: Array, wrist: Array, twist: Array) -> Array:
    return np.asarray(_A[upper_arm - 1, lower_arm - 1, wrist - 1, twist - 1])


def table_b(neck: Array, trunk: Array, legs: Array) -> Array:
    return np.asarray(_B[neck - 1, trunk - 1, legs - 1])


def table_c(arm: Array, body: Array) -> Array:
    return np.asarray(_C[np.minimum(arm, 8) - 1, np.minimum(body, 7) - 1])


def rula(posture: Posture, exertion: Exertion, side: int) -> dict[str, Array]:
    """Each step of the worksheet for the left (0) or the right (1) side. The last is `score`."""
    arm, load = posture.arms[side], exertion.loads[side]
    upper_arm = angles.upper_arm_score(arm)
    lower_arm = angles.lower_arm_score(arm) + arm.off_centre
    wrist = 1 + passed(arm.wrist, angles.NEUTRAL, 15) + (arm.deviation > angles.DEVIATED)
    twist = 1 + (arm.twist > angles.FULLY_TWISTED)
    neck = np.where(posture.neck < -angles.NEUTRAL, 4, 1 + passed(posture.neck, 10, 20))
    neck = neck + (posture.neck_twist > angles.ASKEW) + (posture.neck_side > angles.ASKEW)
    trunk = 1 + passed(np.abs(posture.trunk), angles.NEUTRAL, 20, 60)
    trunk = trunk + (posture.trunk_twist > angles.ASKEW) + (posture.trunk_side > angles.ASKEW)
    # People here always stand on both feet, walk or sit.
    legs = np.ones_like(trunk)
    muscle = (exertion.repeated | exertion.static).astype(int)
    force = (load >= 2) * (1 + muscle) + (load > 10)
    group_a = table_a(upper_arm, lower_arm, wrist, twist) + muscle + force
    group_b = table_b(neck, trunk, legs) + muscle + force
    return {
        "upper arm": upper_arm,
        "lower arm": lower_arm,
        "wrist": wrist,
        "wrist twist": twist,
        "neck": neck,
        "trunk": trunk,
        "legs": legs,
        "load": force,
        "repeated or static": muscle,
        "score": table_c(group_a, group_b),
    }
