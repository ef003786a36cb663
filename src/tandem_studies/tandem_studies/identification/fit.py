"""Searches the parameters with which simulated tosses follow the recorded ones."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tandem_core.frames import Array, matrix_of
from tandem_core.scenario.world import Part
from tandem_geometry.solids import part_solids
from tandem_studies.identification.candidate import PARAMETERS, fitted_part, values_at, width_of
from tandem_studies.identification.tosses import GRAVITY, Toss

LONGEST_STEP = 0.002  # seconds
# The parameters that matter most are scanned first, each over this share of its range either way.
SCANS = (
    ("friction", 1.0),
    ("friction", 0.1),
    ("damping_ratio", 1.0),
    ("restitution", 1.0),
    ("inertia_factor", 1.0),
    ("damping_ratio", 0.1),
    ("friction", 0.04),
)
# Generations, candidates in each, and the most samples that they are all tried on.
EFFORTS = {"mujoco": (40, 12, 25_000), "gazebo": (12, 8, 6_500)}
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

    @cached_property
    def width(self) -> float:
        return width_of(self.stated)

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
    """Scans, and then CMA-ES on all parameters.

    The mean of its last generations is taken, as the best single try has had luck with some tosses.
    """
    with warnings.catch_warnings(action="ignore"):
        import cma

    engine, (generations, population, most) = problem.engine, EFFORTS[problem.engine]
    tried = tosses[:: math.ceil(sum(len(toss.poses) for toss in tosses) / most)]

    def losses_of(candidates: Iterable[Array]) -> list[float]:
        return mapper(partial(problem.loss, tried), [values_at(engine, it) for it in candidates])

    names = [it.name for it in PARAMETERS[engine]]
    shares = np.array([it.first_share for it in PARAMETERS[engine]])
    for name, reach in (it for it in SCANS if it[0] in names):
        tell(f"scanning {name}")
        candidates, at = np.tile(shares, (population, 1)), names.index(name)
        ends = np.clip([shares[at] - reach, shares[at] + reach], 0, 1)
        candidates[1:, at] = np.linspace(*ends, population - 1)
        shares = candidates[np.argmin(losses_of(candidates))]
    options = {"seed": 1, "popsize": population, "bounds": [0, 1], "verbose": -9}
    spreads = [it.spread for it in PARAMETERS[engine]]
    search, means = cma.CMAEvolutionStrategy(shares, 1, options | {"CMA_stds": spreads}), []
    generations = max(round(effort * generations), 1)
    for generation in range(generations):
        asked = search.ask()
        search.tell(asked, losses := losses_of(asked))
        means.append(search.result.xfavorite)
        tell(f"generation {generation + 1} of {generations}: the loss is {np.median(losses):.1f}")
    return values_at(engine, np.mean(means[-math.ceil(generations / 5) :], axis=0))
