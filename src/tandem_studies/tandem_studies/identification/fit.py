"""Searches the parameters with which simulated tosses follow the recorded ones."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tandem_core.frames import Array, matrix_of
from tandem_core.scenario.world import Part
from tandem_geometry.solids import part_solids
from tandem_studies.identification.candidate import PARAMETERS, fitted_part, values_at
from tandem_studies.identification.tosses import GRAVITY, Toss

LONGEST_STEP = 0.002  # seconds
SPREAD = 0.15  # of the first candidates, as a share of each range
# Generations, candidates in each, and the most samples that they are all tried on.
EFFORTS = {"mujoco": (36, 12, 25_000), "gazebo": (12, 8, 6_500)}
# Takes the engine, the object, the physics step, and for each toss its steps between samples,
# number of samples, first pose row and twist. Gives each toss's pose rows.
Start = tuple[int, int, Array, Array]
Replay = Callable[[str, Part, float, Sequence[Start]], list[Array]]
Mapper = Callable[[Callable[[dict[str, float]], float], list[dict[str, float]]], list[float]]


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
    """`lag` is the share of a sample's period by which recorded velocities are old."""

    engine: str
    stated: Part
    replay: Replay
    lag: float

    @property
    def width(self) -> float:
        """The stated object's longest side."""
        solids = part_solids(self.stated, np.eye(4))
        return float(np.ptp(np.vstack([it.hull_points() for it in solids]), axis=0).max())

    def start_of(self, toss: Toss, scale: float) -> tuple[Array, Array]:
        """The pose row and twist of a toss's first sample, in true lengths."""
        pose, twist = toss.poses[0].copy(), toss.twist.copy()
        pose[:3], pose[3:], twist[:3] = (
            scale * pose[:3],
            pose[3:] / np.linalg.norm(pose[3:]),
            scale * twist[:3],
        )
        lowest = min(
            it.hull_points()[:, 2].min() for it in part_solids(self.stated, matrix_of(pose))
        )
        if lowest > 0.05 * self.width:
            twist[2] -= GRAVITY * (self.lag * toss.period if toss.lag is None else toss.lag)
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
        """A percent of the width counts as much as a degree."""
        found = self.compare(tosses, values)
        return float(np.nan_to_num(found.position_errors + found.rotation_errors, nan=1e6).mean())


def steps_in(period: float) -> int:
    return math.ceil(period / LONGEST_STEP - 1e-6)


def errors_along(real: Array, simulated: Array) -> tuple[Array, Array]:
    """Metres and degrees, at each sample."""
    cosines = np.abs((real[:, 3:] * simulated[:, 3:]).sum(axis=1))
    cosines /= np.linalg.norm(real[:, 3:], axis=1) * np.linalg.norm(simulated[:, 3:], axis=1)
    shifts = np.linalg.norm(real[:, :3] - simulated[:, :3], axis=1)
    return shifts, np.degrees(2 * np.arccos(np.minimum(cosines, 1.0)))


def velocity_lag(tosses: Sequence[Toss]) -> float:
    """Trackers often give the difference to the sample before. The next samples show if so."""
    lags = []
    for toss in (toss for toss in tosses if toss.lag is None):
        heights, dt = toss.poses[:4, 2], toss.period
        falling = np.polyfit(dt * np.arange(len(heights)), heights, 2)
        if abs(2 * falling[0] + GRAVITY) < 0.3 * GRAVITY:
            lags.append((toss.twist[2] - falling[1]) / (GRAVITY * dt))
    return round(float(np.clip(np.median(lags), 0, 1)), 3) if lags else 0.0


def fit(
    problem: Problem,
    tosses: Sequence[Toss],
    effort: float,
    mapper: Mapper,
    tell: Callable[[str], None],
) -> dict[str, float]:
    """CMA-ES. Its final mean is taken, as the best single try has had luck with some tosses."""
    with warnings.catch_warnings(action="ignore"):
        import cma

    engine, (generations, population, most) = problem.engine, EFFORTS[problem.engine]
    tried = tosses[:: math.ceil(sum(len(toss.poses) for toss in tosses) / most)]
    first = [it.first_share for it in PARAMETERS[engine]]
    options = {"seed": 1, "popsize": population, "bounds": [0, 1], "verbose": -9}
    search = cma.CMAEvolutionStrategy(first, SPREAD, options)
    generations = max(round(effort * generations), 1)
    for generation in range(generations):
        shares = search.ask()
        losses = mapper(partial(problem.loss, tried), [values_at(engine, it) for it in shares])
        search.tell(shares, losses)
        tell(f"generation {generation + 1} of {generations}: the loss is {np.median(losses):.1f}")
    return values_at(engine, np.asarray(search.result.xfavorite))
