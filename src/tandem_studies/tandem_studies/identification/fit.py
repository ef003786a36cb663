"""Searches the parameters with which simulated tosses follow the recorded ones."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from tandem_core.frames import Array
from tandem_studies.identification.candidate import PARAMETERS, outline_of, values_at
from tandem_studies.identification.comparison import Problem
from tandem_studies.identification.flight import first_bounces
from tandem_studies.identification.tosses import Toss

# Generations, candidates in each, and the most samples that they are all tried on.
EFFORTS = {"mujoco": (50, 12, 25_000), "gazebo": (12, 8, 6_500)}
# A parameter, and the share of its range by which it is scanned either way.
FIRST_SCANS = (
    ("friction", 1.0),
    ("friction", 0.1),
    ("damping_ratio", 1.0),
    ("restitution", 1.0),
    ("inertia_factor", 1.0),
    ("damping_ratio", 0.1),
    ("friction", 0.04),
)
LAST_SCANS = (("friction", 0.1), ("friction", 0.015))
Mapper = Callable[[Callable[[dict[str, float]], float], list[dict[str, float]]], list[float]]


def fit(
    problem: Problem,
    tosses: Sequence[Toss],
    effort: float,
    mapper: Mapper,
    tell: Callable[[str], None],
) -> dict[str, float]:
    """All is fitted to the first bounces, and then the friction alone to whole tosses.

    Whole tosses are chaotic. A search on them learns which of them happened to tip over.
    """
    outline = outline_of(problem.stated)
    early = _Search(problem, [first_bounces(it, outline) for it in tosses], mapper, tell)
    shares = np.array([it.first_share for it in PARAMETERS[problem.engine]])
    shares = early.evolve(early.scan(shares, FIRST_SCANS), effort)
    return values_at(
        problem.engine, _Search(problem, tosses, mapper, tell).scan(shares, LAST_SCANS)
    )


class _Search:
    """Parameters are given as shares of their ranges."""

    def __init__(
        self, problem: Problem, tosses: Sequence[Toss], mapper: Mapper, tell: Callable[[str], None]
    ) -> None:
        self._engine, self._mapper, self._tell = problem.engine, mapper, tell
        self._generations, self._population, most = EFFORTS[problem.engine]
        tried = tosses[:: math.ceil(sum(len(toss.poses) for toss in tosses) / most)]
        self._loss = partial(problem.loss, tried)

    def _losses(self, candidates: Iterable[Array]) -> list[float]:
        return self._mapper(self._loss, [values_at(self._engine, it) for it in candidates])

    def scan(self, shares: Array, scans: Iterable[tuple[str, float]]) -> Array:
        names = [it.name for it in PARAMETERS[self._engine]]
        for name, reach in (it for it in scans if it[0] in names):
            self._tell(f"scanning {name}")
            candidates, at = np.tile(shares, (self._population, 1)), names.index(name)
            low, high = max(shares[at] - reach, 0), min(shares[at] + reach, 1)
            candidates[1:, at] = np.linspace(low, high, self._population - 1)
            shares = candidates[np.argmin(self._losses(candidates))]
        return shares

    def evolve(self, shares: Array, effort: float) -> Array:
        """CMA-ES. It gives the mean of its last generations, as the best try has had luck."""
        with warnings.catch_warnings(action="ignore"):
            import cma

        options = {"seed": 1, "popsize": self._population, "bounds": [0, 1], "verbose": -9}
        spreads = [it.spread for it in PARAMETERS[self._engine]]
        search, means = cma.CMAEvolutionStrategy(shares, 1, options | {"CMA_stds": spreads}), []
        count = max(round(effort * self._generations), 1)
        for generation in range(count):
            asked = search.ask()
            search.tell(asked, losses := self._losses(asked))
            means.append(search.result.xfavorite)
            self._tell(
                f"generation {generation + 1} of {count}: the loss is {np.median(losses):.1f}"
            )
        return np.asarray(np.mean(means[-math.ceil(count / 5) :], axis=0))
