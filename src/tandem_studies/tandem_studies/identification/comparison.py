"""Simulates recorded tosses with a choice of parameters, and measures the errors."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.world import Part
from tandem_studies.identification.candidate import fitted_part, outline_of, width_of
from tandem_studies.identification.flight import Tracker, flight_of
from tandem_studies.identification.tosses import GRAVITY, Toss

LONGEST_STEP = 0.002  # seconds
# Takes the engine, the object, the physics step, and for each toss its steps between samples,
# number of samples, first pose row and twist. Gives each toss's pose rows.
Start = tuple[int, int, Array, Array]
Replay = Callable[[str, Part, float, Sequence[Start]], list[Array]]


@dataclass(frozen=True)
class Comparison:
    """For each toss: its simulated pose rows, and its mean errors in percent and in degrees."""

    tosses: Sequence[Toss]
    simulated: list[Array]
    position_errors: Array
    rotation_errors: Array

    def summary(self) -> dict[str, float]:
        return {
            "tosses": len(self.tosses),
            "position_error_percent": round(float(self.position_errors.mean()), 3),
            "position_error_sd_percent": round(float(self.position_errors.std()), 3),
            "rotation_error_deg": round(float(self.rotation_errors.mean()), 3),
            "rotation_error_sd_deg": round(float(self.rotation_errors.std()), 3),
        }


@dataclass(frozen=True)
class Problem:
    engine: str
    stated: Part
    replay: Replay
    tracker: Tracker

    @cached_property
    def width(self) -> float:
        return width_of(self.stated)

    @cached_property
    def _outline(self) -> Array:
        return outline_of(self.stated)

    def start_of(self, toss: Toss, scale: float) -> tuple[Array, Array]:
        """The pose row and twist of a toss's first sample, in true lengths."""
        pose, twist = toss.poses[0].copy(), toss.twist.copy()
        pose[:3], pose[3:], twist[:3] = (
            scale * pose[:3],
            pose[3:] / np.linalg.norm(pose[3:]),
            scale * twist[:3],
        )
        if toss.lag is None:
            twist[3:] /= self.tracker.spin_share
        if flight_of(toss.poses[:1], self._outline):
            twist[2] -= GRAVITY * (self.tracker.lag * toss.period if toss.lag is None else toss.lag)
        return pose, twist

    def compare(self, tosses: Sequence[Toss], values: Mapping[str, float]) -> Comparison:
        """Errors are against the recording as it is, in its own lengths."""
        part, scale = fitted_part(self.stated, values), values["length_scale"]
        simulated: dict[int, Array] = {}
        for period in sorted({toss.period for toss in tosses}):
            own = [number for number, toss in enumerate(tosses) if toss.period == period]
            steps = steps_in(period)
            starts = [(steps, len(tosses[n].poses), *self.start_of(tosses[n], scale)) for n in own]
            simulated |= dict(
                zip(own, self.replay(self.engine, part, period / steps, starts), strict=True)
            )
        paths = [
            simulated[number] / [scale, scale, scale, 1, 1, 1, 1] for number in range(len(tosses))
        ]
        errors = np.array(
            [
                [it.mean() for it in errors_along(toss.poses, path)]
                for toss, path in zip(tosses, paths, strict=True)
            ]
        )
        return Comparison(tosses, paths, 100 * errors[:, 0] / self.width, errors[:, 1])

    def loss(self, tosses: Sequence[Toss], values: dict[str, float]) -> float:
        """A percent of the width counts as much as a degree. Roots are taken, or the few tosses
        that happen to end on another face would decide.
        """
        found = self.compare(tosses, values)
        errors = np.nan_to_num([found.position_errors, found.rotation_errors], nan=1e6)
        return float(np.sqrt(errors).mean() ** 2)


def steps_in(period: float) -> int:
    return math.ceil(period / LONGEST_STEP - 1e-6)


def errors_along(real: Array, simulated: Array) -> tuple[Array, Array]:
    """Metres and degrees, at each sample."""
    cosines = np.abs((real[:, 3:] * simulated[:, 3:]).sum(axis=1))
    cosines /= np.linalg.norm(real[:, 3:], axis=1) * np.linalg.norm(simulated[:, 3:], axis=1)
    shifts = np.linalg.norm(real[:, :3] - simulated[:, :3], axis=1)
    return shifts, np.degrees(2 * np.arccos(np.minimum(cosines, 1.0)))
