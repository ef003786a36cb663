"""Functional principal components, and Gaussian mixtures."""

import numpy as np
from scipy.special import softmax

from tandem_core.frames import Array
from tandem_human.handling.primitive import SPLINE

_EXPLAINED, _MOST_COMPONENTS = 0.998, 30
_ROUNDS = 60
# Added to every variance, of latent numbers whose own variance is 1.
_LEAST_VARIANCE = 1e-3


def functional_components(curves: Array) -> tuple[Array, Array, Array]:
    """The mean and components as spline control points, and each curve's latent vector.

    `curves` has the shape (curves, canonical times, channels). Latent numbers have variance 1.
    """
    points = np.linalg.pinv(SPLINE) @ curves
    mean = points.mean(0)
    # In this metric, distances between control points are those between the whole curves.
    metric = np.linalg.cholesky(SPLINE.T @ SPLINE).T
    scores, sizes, axes = np.linalg.svd(
        (metric @ (points - mean)).reshape(len(curves), -1), full_matrices=False
    )
    explained = np.cumsum(sizes**2) / ((sizes**2).sum() + 1e-30)
    count = min(int(np.searchsorted(explained, _EXPLAINED)) + 1, _MOST_COMPONENTS, len(sizes))
    root = np.sqrt(len(curves))
    components = (sizes[:count, None] / root * axes[:count]).reshape(count, *mean.shape)
    return mean, np.linalg.inv(metric) @ components, scores[:, :count] * root


def gaussian_mixture(
    samples: Array, count: int, random: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Shares, centres and Cholesky factors, by expectation and maximisation."""
    centres = samples[random.choice(len(samples), count, replace=False)]
    belonging = softmax(-((samples[:, None] - centres) ** 2).sum(-1), axis=1)
    for _ in range(_ROUNDS):
        weights = belonging.sum(0) + 1e-9
        centres = belonging.T @ samples / weights[:, None]
        away = samples - centres[:, None]
        scatter = (belonging.T[..., None] * away).transpose(0, 2, 1) @ away / weights[:, None, None]
        spreads = np.linalg.cholesky(scatter + _LEAST_VARIANCE * np.eye(samples.shape[1]))
        whitened = away @ np.linalg.inv(spreads).transpose(0, 2, 1)
        volumes = np.log(np.diagonal(spreads, axis1=1, axis2=2)).sum(1)
        belonging = softmax(np.log(weights) - volumes - (whitened**2).sum(-1).T / 2, axis=1)
    return weights / weights.sum(), centres, spreads
