"""Unit quaternions (x, y, z, w) in arrays of any shape.

SciPy's Rotation costs more to construct than a whole pose may cost per update, so the few
operations that run on every update are written as products with constant tensors.
"""

import numpy as np

from tandem_core.frames import Array

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
X, Y, Z = np.eye(3)


def _product_table() -> Array:
    """table[i, j] is the product of the basis quaternions i and j."""
    table = np.zeros((4, 4, 4))
    table[3] = table[:, 3] = np.eye(4)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        table[i, i, 3] = table[j, i, k] = -1
        table[i, j, k] = 1
    return table


_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])
_TABLE = _product_table()
_PRODUCT = _TABLE.reshape(16, 4)
# A matrix's column v is q v q*, which is quadratic in q.
_MATRIX = np.einsum("ivm,mjr,j->ijrv", _TABLE, _TABLE, _CONJUGATE)[:, :, :3, :3].reshape(16, 9)


def _pairs(first: Array, second: Array) -> Array:
    products = first[..., :, None] * second[..., None, :]
    return np.asarray(products.reshape(*products.shape[:-2], 16))


def multiply(first: Array, second: Array) -> Array:
    """The rotation `second`, then `first`."""
    return np.asarray(_pairs(first, second) @ _PRODUCT)


def inverse(turns: Array) -> Array:
    return np.asarray(turns * _CONJUGATE)


def matrices(turns: Array) -> Array:
    return np.asarray((_pairs(turns, turns) @ _MATRIX).reshape(*turns.shape[:-1], 3, 3))


def rotate(turns: Array, vectors: Array) -> Array:
    return np.asarray((matrices(turns) @ vectors[..., None])[..., 0])


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis."""
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-30))


def about(axis: Array, angle: float | Array) -> Array:
    """Turns by `angle` radians about a unit `axis`."""
    half = np.asarray(angle)[..., None] / 2
    return np.concatenate([np.sin(half) * axis, np.cos(half)], axis=-1)


def between(source: Array, target: Array) -> Array:
    """The smallest turns that take the directions `source` to `target`, which must not oppose."""
    source, target = unit(source), unit(target)
    cosine = (source * target).sum(-1, keepdims=True)
    return unit(np.concatenate([np.cross(source, target), 1 + cosine], axis=-1))


def nearest(turns: Array, reference: Array) -> Array:
    """Of q and -q, which are the same rotation, the one that can be averaged with `reference`."""
    return np.asarray(turns * np.copysign(1.0, (turns * reference).sum(-1, keepdims=True)))


def unbroken(turns: Array) -> Array:
    """A series along the first axis, with signs chosen so that it has no jumps."""
    flips = np.copysign(1.0, (turns[1:] * turns[:-1]).sum(-1, keepdims=True))
    return np.concatenate([turns[:1], turns[1:] * np.cumprod(flips, axis=0)])


def angle_between(first: Array, second: Array) -> Array:
    """Radians of the smallest turn from one orientation to the other."""
    return np.asarray(2 * np.arccos(np.minimum(np.abs((first * second).sum(-1)), 1.0)))
