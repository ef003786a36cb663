"""Why a goal cannot be met, and by how much."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_human.body import skeleton
from tandem_human.handling.fitting import NEAR_ENOUGH, Fit, rows_of
from tandem_human.handling.goals import Goal
from tandem_human.ik import solver
from tandem_human.ik.problem import standing_in

# Metres that count as much as a radian, in finding the attempt that came nearest.
_TURN = 0.1
_SHOULDER = skeleton.HIP_HEIGHT + 0.48


@dataclass(frozen=True)
class Miss:
    """`nearest` is the attempt that came closest. Without any, `distance` is NaN."""

    reason: str
    distance: float
    nearest: Fit | None = None


def explain(goal: Goal, tried: list[Fit]) -> Miss:
    """From the attempt that came nearest."""
    if not tried:
        return Miss("there is no place to stand within reach of it", math.nan)
    best = min(tried, key=lambda fit: _shortfall(fit) + _TURN * fit.angle)
    if best.distance < NEAR_ENOUGH[0] and best.obstruction is not None:
        return Miss(f"{best.obstruction.name} is in the way", _shortfall(best))
    point = best.option.aims[-1].pose[:3, 3]
    unhindered = solver.solve(best.posture, rows_of(best.option), standing_in(best.place.rest))
    distance, angle = np.max([aim.error(unhindered) for aim in best.option.aims], axis=0)
    hindrance = best.place.body_obstruction(unhindered[None], goal.thing)
    if hindrance is not None and distance + _TURN * angle < 0.7 * (
        best.distance + _TURN * best.angle
    ):
        reason = f"{hindrance.name} is in the way"
    elif best.angle > NEAR_ENOUGH[1] and best.distance < 2 * NEAR_ENOUGH[0]:
        reason = f"the hand cannot be turned that way, by {math.degrees(best.angle):.0f} degrees"
    elif point[2] - _SHOULDER > math.hypot(*point[:2]):
        reason = "it is too high"
    else:
        reason = "it is too far from any place to stand"
    return Miss(reason, _shortfall(best), best)


def _shortfall(fit: Fit) -> float:
    return fit.distance + (fit.obstruction.depth if fit.obstruction else 0.0)
