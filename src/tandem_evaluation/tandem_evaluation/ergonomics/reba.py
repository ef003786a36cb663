"""Rapid Entire Body Assessment (Hignett and McAtamney 2000). Scores count from 1."""

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.ergonomics import posture as angles
from tandem_evaluation.ergonomics.posture import Exertion, Posture, passed, table

# By trunk (a line each), neck (a group each) and legs.
_A = table(
    """
    1234 1234 3356
    2345 3456 4567
    2456 4567 5678
    3567 5678 6789
    4678 6789 7899
    """,
    *(5, 3, 4),
)
# By upper arm (a line each), lower arm (a group each) and wrist.
_B = table(
    """
    122 123
    123 234
    345 455
    455 567
    678 788
    788 899
    """,
    *(6, 2, 3),
)
# By the score of trunk, neck and legs (a group each), and that of arm and wrist.
_C = table(
    """
    111233456777 122344566778 233345677888 344456788999
    444567889999 66678899aaaa 7778999aabbb 8889aaaaabbb
    999aaabbbccc aaabbbbccccc bbbbcccccccc cccccccccccc
    """,
    *(12, 12),
)


def table_a(neck: Array, trunk: Array, legs: Array) -> Array:
    return np.asarray(_A[trunk - 1, neck - 1, legs - 1])


def table_b(upper_arm: Array, lower_arm: Array, wrist: Array) -> Array:
    return np.asarray(_B[upper_arm - 1, lower_arm - 1, wrist - 1])


def table_c(body: Array, arm: Array) -> Array:
    return np.asarray(_C[body - 1, arm - 1])


def reba(posture: Posture, exertion: Exertion, side: int) -> dict[str, Array]:
    """Each step of the worksheet for the left (0) or the right (1) side. The last is `score`."""
    arm, load = posture.arms[side], np.maximum(*exertion.loads)
    upper_arm, lower_arm = angles.upper_arm_score(arm), angles.lower_arm_score(arm)
    bent = (arm.deviation > angles.DEVIATED) | (arm.twist > angles.FULLY_TWISTED)
    wrist = 1 + (arm.wrist > 15) + bent
    neck = 1 + ((posture.neck > 20) | (posture.neck < -angles.NEUTRAL))
    neck = neck + (np.maximum(posture.neck_twist, posture.neck_side) > angles.ASKEW)
    trunk = 1 + passed(np.abs(posture.trunk), angles.NEUTRAL, 20) + (posture.trunk > 60)
    trunk = trunk + (np.maximum(posture.trunk_twist, posture.trunk_side) > angles.ASKEW)
    legs = 1 + passed(posture.knee, 30, 60) * ~exertion.seated
    force = (load >= 5).astype(int) + (load > 10)
    activity = exertion.repeated.astype(int) + exertion.static
    score = table_c(table_a(neck, trunk, legs) + force, table_b(upper_arm, lower_arm, wrist))
    return {
        "upper arm": upper_arm,
        "lower arm": lower_arm,
        "wrist": wrist,
        "neck": neck,
        "trunk": trunk,
        "legs": legs,
        "load": force,
        "repeated or static": activity,
        "score": score + activity,
    }
