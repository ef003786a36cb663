"""Closes an opening from its rim inwards, where a fan from its middle would leave the surface.

A crack along a bore is such an opening. Its fan would be a skin across the bore.
"""

from collections import defaultdict

import numpy as np
from scipy.spatial import KDTree

from tandem_core.frames import Array

WIDE = 0.01  # of the rim's length squared: an opening with more area has a side that it faces


def zipped(vertices: Array, rims: Array) -> Array:
    """Faces that have the directed edges `rims`. The shortest ears are cut off first."""
    ring = _joined(vertices, _cycles(rims))
    points, count = vertices[ring] - vertices[ring[0]], len(ring)
    before, after = np.roll(np.arange(count), 1), np.roll(np.arange(count), -1)
    length = np.linalg.norm(points[after] - points, axis=1).sum()
    facing = np.cross(points, points[after]).sum(axis=0) / 2
    facing *= np.linalg.norm(facing) > WIDE * length**2

    def costs_of(ears: Array) -> Array:
        back, forth = points[before[ears]] - points[ears], points[after[ears]] - points[ears]
        is_reflex = np.cross(forth, back) @ facing < 0
        return np.asarray(np.linalg.norm(forth - back, axis=1) + length * is_reflex)

    costs, faces = costs_of(np.arange(count)), []
    for _ in range(count - 2):
        ear = int(costs.argmin())
        sides = np.array([before[ear], after[ear]])
        faces.append(ring[[sides[0], ear, sides[1]]])
        after[sides[0]], before[sides[1]] = sides[1], sides[0]
        costs[ear], costs[sides] = np.inf, costs_of(sides)
    return np.array([face for face in faces if len(set(face)) == 3], int).reshape(-1, 3)


def _cycles(rims: Array) -> list[list[int]]:
    onwards: dict[int, list[int]] = defaultdict(list)
    for start, end in rims.tolist():
        onwards[start].append(end)
    cycles = []
    for at in list(onwards):
        cycle = []
        while onwards[at]:
            cycle.append(at)
            at = onwards[at].pop()
        cycles += [cycle] if cycle else []
    return cycles


def _joined(vertices: Array, cycles: list[list[int]]) -> Array:
    """One ring, which goes over to each further cycle and back where they are nearest."""
    ring = cycles[0]
    for cycle in cycles[1:]:
        gaps, nearest = KDTree(vertices[ring]).query(vertices[cycle])
        own, other = int(nearest[gaps.argmin()]), int(gaps.argmin())
        ring = ring[: own + 1] + cycle[other:] + cycle[: other + 1] + ring[own:]
    return np.array(ring)
