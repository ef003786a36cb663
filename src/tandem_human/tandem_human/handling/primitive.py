"""A statistical motion primitive (Min and Chai 2012), for the right hand or for both.

A movement is a spline over a canonical time from 0 to 1. Its channels are a posture and the log
of the seconds that pass per canonical time. Functional principal components take a few latent
numbers to the spline's control points, and a Gaussian mixture says which numbers are likely.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import BSpline

from tandem_core.frames import Array
from tandem_human.body import joints

CONTROL_POINTS = 8
CANONICAL_TIMES = np.linspace(0, 1, 40)
_KNOTS = np.r_[[0] * 3, np.linspace(0, 1, CONTROL_POINTS - 2), [1] * 3]
# Takes control points to a spline's values at the canonical times.
SPLINE: Array = BSpline.design_matrix(CANONICAL_TIMES, _KNOTS, 3).toarray()


@dataclass(frozen=True, eq=False)
class Primitive:
    """`spreads` are Cholesky factors. `captured` are postures of the real takes, not augmented."""

    mean: Array
    components: Array
    shares: Array
    centres: Array
    spreads: Array
    captured: Array

    def draw(self, random: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Latent vectors, and the Gaussian that each came from."""
        gaussians = random.choice(len(self.shares), count, p=self.shares / self.shares.sum())
        latents = random.standard_normal((count, self.centres.shape[1]))
        for gaussian, (centre, spread) in enumerate(zip(self.centres, self.spreads, strict=True)):
            latents[gaussians == gaussian] = centre + latents[gaussians == gaussian] @ spread.T
        return latents, gaussians

    def curves(self, latent: Array) -> tuple[Array, Array]:
        """Postures at the canonical times, and the second at which each is reached."""
        values = SPLINE @ (self.mean + np.tensordot(latent, self.components, 1))
        pace = np.exp(np.clip(values[:, -1], -3, 3))
        seconds = np.r_[0, np.cumsum(pace[1:] + pace[:-1])] * CANONICAL_TIMES[1] / 2
        return values[:, :-1], seconds

    def last_postures(self, latents: Array) -> Array:
        return np.asarray(self.mean[-1, : joints.SIZE] + latents @ self.last_components)

    @cached_property
    def last_components(self) -> Array:
        return np.ascontiguousarray(self.components[:, -1, : joints.SIZE])

    @cached_property
    def precisions(self) -> Array:
        return np.linalg.inv(self.spreads @ self.spreads.transpose(0, 2, 1))
