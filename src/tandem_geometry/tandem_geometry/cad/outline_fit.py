"""Turns and shifts one outline so that it lies in another with the most room all round."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array, wrap_angle
from tandem_geometry.cad.sections import Loop
from tandem_geometry.compiled import compiled_lean

_BEARINGS = 720
_MOST_STARTS = 8


@dataclass(frozen=True)
class Placing:
    """Takes a point x + iy to `turn * point + shift`. `play` is the least gap that is left."""

    turn: complex
    shift: complex
    play: float

    def __call__(self, point: Array) -> Array:
        moved = self.turn * complex(*point) + self.shift
        return np.array([moved.real, moved.imag])


def placings(inner: Loop, outer: Loop, scale: float = 1.0) -> list[Placing]:
    """The best first; then the others that fit as well, as a rectangle does end for end.

    The inner outline is scaled about its centre for the search.
    """
    own, other = _corners(inner), _corners(outer)
    own_centre, centre = complex(*inner.centre), complex(*outer.centre)
    own, other = scale * (own - own_centre), other - centre
    starts = [(angle, 0j) for angle in _matching_angles(own, other)]
    if not (inner.is_round and outer.is_round):
        starts += _edge_to_edge(own, other)
    own, other = _with_midpoints(own), _with_midpoints(other)
    plays = [_gaps(own, other, *start)[0].min() for start in starts]
    chosen: list[tuple[float, complex]] = []
    for number in np.argsort(-np.round(plays, 7), kind="stable"):
        if all(abs(wrap_angle(starts[number][0] - it[0])) > 0.05 for it in chosen):
            chosen.append(starts[number])
    count = 1 if inner.is_round and outer.is_round else _MOST_STARTS
    found = []
    for start in chosen[:count]:
        angle, shift, play = _centred(own, other, *start)
        turn = cmath.exp(1j * angle)
        found.append(Placing(turn, centre + shift - turn * own_centre, play))
    found.sort(key=lambda it: (-round(it.play, 6), abs(cmath.phase(it.turn))))
    least = found[0].play - 0.2 * abs(found[0].play) - 1e-6
    return [it for it in found if it.play >= least]


def play_between(inner: Loop, outer: Loop, placing: Placing) -> float:
    """The least gap, which is negative where the inner outline stands out."""
    own, other = _with_midpoints(_corners(inner)), _with_midpoints(_corners(outer))
    return float(_gaps(own, other, cmath.phase(placing.turn), placing.shift)[0].min())


def _corners(loop: Loop) -> Array:
    return np.asarray(loop.points @ (1, 1j))


def _with_midpoints(corners: Array) -> Array:
    """Long edges get points between, or two bars that cross would seem to have room."""
    edges = np.roll(corners, -1) - corners
    counts = np.ceil(24 * np.abs(edges) / np.abs(edges).sum()).astype(int)
    owners = np.repeat(np.arange(len(corners)), counts)
    steps = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    return np.asarray(corners[owners] + edges[owners] * steps / counts[owners])


def _radii(corners: Array) -> Array:
    """How far the outline reaches at each bearing."""
    ring = np.r_[corners, corners[0]]
    walked = np.r_[0, np.cumsum(np.abs(np.diff(ring)))]
    points = np.interp(np.linspace(0, walked[-1], 16 * _BEARINGS), walked, ring)
    radii = np.zeros(_BEARINGS)
    bearings = np.round(np.angle(points) / math.tau * _BEARINGS).astype(int)
    np.maximum.at(radii, bearings % _BEARINGS, np.abs(points))
    return radii


def _matching_angles(own: Array, other: Array) -> list[float]:
    """No turn, and those at which the two outlines reach far at the same bearings."""
    match = np.fft.irfft(np.fft.rfft(_radii(other)) * np.fft.rfft(_radii(own)).conj())
    peaks = np.flatnonzero((match > np.roll(match, 1)) & (match >= np.roll(match, -1)))
    best = peaks[np.argsort(-match[peaks], kind="stable")][: 2 * _MOST_STARTS]
    return [0.0, *(best * math.tau / _BEARINGS)]


def _edge_to_edge(own: Array, other: Array) -> list[tuple[float, complex]]:
    """Long edges made parallel: about the centres, and with their middles together."""
    edges, other_edges = np.roll(own, -1) - own, np.roll(other, -1) - other
    starts = []
    for one in np.argsort(-np.abs(edges), kind="stable")[:2]:
        for two in np.argsort(-np.abs(other_edges), kind="stable")[:6]:
            angle = cmath.phase(other_edges[two] / edges[one])
            middle = cmath.exp(1j * angle) * (own[one] + edges[one] / 2)
            starts += [(angle, 0j), (angle, other[two] + other_edges[two] / 2 - middle)]
    return starts


def _centred(
    own: Array, other: Array, angle: float, shift: complex
) -> tuple[float, complex, float]:
    """Raises a soft minimum of the gaps, ever harder, by Newton's method.

    The soft stages centre it in the directions in which the least gap does not change.
    """
    radius = float(np.abs(own).max())
    gaps, rates = _gaps(own, other, angle, shift)
    first = gaps.min(), angle, shift
    softness = max(float(np.ptp(gaps)), 1e-3 * radius) / 2
    while softness > 2e-7:
        for _ in range(3):
            weights = np.exp((gaps.min() - gaps) / softness)
            value = gaps.min() - softness * math.log(weights.sum())
            weights /= weights.sum()
            scaled = rates / (1, 1, radius)
            slope = weights @ scaled
            bend = (scaled.T * weights) @ scaled - np.outer(slope, slope) + 1e-4 * np.eye(3)
            step = softness * np.linalg.solve(bend, slope)
            if step @ slope < 1e-4 * softness:
                break
            step *= min(1.0, 4 * softness / np.linalg.norm(step))
            for share in (1.0, 0.3, 0.1):
                trial = angle + share * step[2] / radius, shift + share * complex(*step[:2])
                new, new_rates = _gaps(own, other, *trial)
                total = np.exp((new.min() - new) / softness).sum()
                if new.min() - softness * math.log(total) > value:
                    (angle, shift), gaps, rates = trial, new, new_rates
                    break
            else:
                break
        softness /= 5
    if first[0] > gaps.min() + 1e-6:
        return first[1], first[2], float(first[0])
    return angle, shift, float(gaps.min())


def _gaps(own: Array, other: Array, angle: float, shift: complex) -> tuple[Array, Array]:
    """From each corner to the other outline, and the rates (n, 3) with x, y and the angle."""
    moved = own * cmath.exp(1j * angle) + shift
    count, points = len(own), np.concatenate([moved, other])
    gaps, ways = np.empty(len(points)), np.empty(len(points), complex)
    _depths(moved, other, gaps[:count], ways[:count])
    _depths(other, moved, gaps[count:], ways[count:])
    gaps[count:] *= -1
    return gaps, np.array([ways.real, ways.imag, (ways * (points - shift).conj()).imag]).T


@compiled_lean
def _depths(points: Array, outline: Array, depths: Array, ways: Array) -> None:
    """How far inside the outline each point is, and the direction in which that grows."""
    for number in range(len(points)):
        least, way, inwards, is_inside = np.inf, 0j, 0j, False
        start = outline[-1] - points[number]
        for corner in range(len(outline)):
            end = outline[corner] - points[number]
            edge = end - start
            product = start * edge.conjugate()
            share = -product.real / (edge.real * edge.real + edge.imag * edge.imag + 1e-300)
            foot = start + min(1.0, max(0.0, share)) * edge
            square = foot.real * foot.real + foot.imag * foot.imag
            if square < least:
                least, way, inwards = square, foot, 1j * edge
            if (start.imag > 0) != (end.imag > 0) and product.imag * edge.imag < 0:
                is_inside = not is_inside
            start = end
        depths[number] = math.sqrt(least) if is_inside else -math.sqrt(least)
        if least > 1e-22:
            ways[number] = way * (-1 / depths[number])
        else:
            ways[number] = inwards * (1 / (abs(inwards) + 1e-300))
