"""Puts one pin into one hole, as deep as it goes. Either may belong to the part."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.cad.holes import End, Profile, Stretch, are_in_line
from tandem_geometry.cad.outline_fit import Placing, placings, play_between
from tandem_geometry.cad.overlap import TOUCH, Body, overlaps
from tandem_geometry.cad.sweep import landing

ALLOWED_OVERLAP = 2e-5  # metres: facets of a pin and a hole of one nominal size cross by as much
_WIDEST_MOUTH = 2.5  # times the hole's width: a recess that is wider is no part of the hole
_LEAST_ENGAGED = 0.1  # of the shorter of the two stretches


@dataclass(frozen=True)
class Pair:
    """A pin that points down in the profile `male`, and a hole that opens up in `female`."""

    male: Profile
    pin: Stretch
    female: Profile
    hole: Stretch
    is_swapped: bool  # the pin is the fixture's

    @property
    def axis(self) -> Array:
        """Along which the part is withdrawn, in the fixture's frame."""
        return np.asarray(-self.male.frame[2] if self.is_swapped else self.female.frame[2])

    @property
    def is_tapered(self) -> bool:
        return self.pin.is_tapered or self.hole.is_tapered

    @property
    def ratio(self) -> float:
        """The hole's size over the pin's, from their areas where those are most alike."""
        narrowest, widest = self.hole.least / self.pin.most, self.hole.most / self.pin.least
        return math.sqrt(min(max(1.0, narrowest), widest))

    @property
    def width_ratios(self) -> tuple[float, float]:
        """The same for the least and for the greatest width."""
        pin, hole = self.pin.loop, self.hole.loop
        scale = self.ratio * math.sqrt(pin.area / hole.area)
        return scale * hole.widths[0] / pin.widths[0], scale * hole.widths[1] / pin.widths[1]

    @property
    def share(self) -> float:
        """How much of the part's length its own stretch is."""
        profile, stretch = (self.female, self.hole) if self.is_swapped else (self.male, self.pin)
        return float(stretch.length / (profile.levels[-1] - profile.levels[0]))

    @property
    def is_too_wide(self) -> bool:
        """Whether the widths alone show that the pin does not fit."""
        if self.is_tapered and self.ratio >= 1:
            return min(self.width_ratios) < 0.9
        spare = (min(self.ratio, *self.width_ratios) - 1) * self.pin.loop.widths[0]
        return spare < -3 * ALLOWED_OVERLAP

    @cached_property
    def is_by_head(self) -> bool:
        """Whether the part's pin is only the head of a longer and thinner shank."""
        return not self.is_swapped and any(
            it.length > self.pin.length
            and it.most < 0.8 * self.pin.least
            and are_in_line(it.loop, self.pin.loop)
            for it in self.male.stretches
            if not it.loop.is_hole
        )

    @cached_property
    def tip(self) -> End:
        return self.male.end(self.pin, -1)

    @cached_property
    def mouth(self) -> End:
        return self._hole_end(1)

    @cached_property
    def floor(self) -> End:
        """Or the far opening."""
        return self._hole_end(-1)

    def _hole_end(self, sign: int) -> End:
        length = self.male.levels[-1] - self.male.levels[0]
        return self.female.end(self.hole, sign, _WIDEST_MOUTH**2 * self.hole.most, length)


@dataclass(frozen=True)
class Mating:
    """`placing` and `rise` take the male profile's frame into the female's."""

    pair: Pair
    placing: Placing
    rise: float
    why_not: str = ""

    @property
    def pose(self) -> Array:
        """Of the male mesh in the female's frame."""
        turn, shift, female = self.placing.turn, self.placing.shift, self.pair.female.frame
        about_z = np.array([[turn.real, -turn.imag, 0], [turn.imag, turn.real, 0], [0, 0, 1]])
        pose = np.eye(4)
        pose[:3, :3] = female.T @ about_z @ self.pair.male.frame
        pose[:3, 3] = female.T @ (shift.real, shift.imag, self.rise)
        return pose

    @property
    def travel(self) -> float:
        return max(0.0, self.pair.mouth.farthest - self.pair.tip.farthest - self.rise)

    @property
    def is_engaged(self) -> bool:
        pin, hole = self.pair.pin, self.pair.hole
        shared = min(pin.high + self.rise, hole.high) - max(pin.low + self.rise, hole.low)
        return shared > _LEAST_ENGAGED * min(pin.length, hole.length)

    def play(self) -> float:
        """The least gap between walls that face each other. Chamfers do not count."""
        male, female, turn = self.pair.male, self.pair.female, self.placing.turn
        back = Placing(1 / turn, -self.placing.shift / turn, 0.0)
        gaps = _gaps(male, female, self.placing, self.rise) + _gaps(female, male, back, -self.rise)
        return min(gaps, default=self.placing.play)


def _gaps(male: Profile, female: Profile, placing: Placing, rise: float) -> list[float]:
    gaps = []
    for pin, hole in facing(male, female, placing, rise):
        low, high = max(pin.low + rise, hole.low), min(pin.high + rise, hole.high)
        for share in np.linspace(0.001, 0.999, 5) if pin.is_tapered or hole.is_tapered else [0.5]:
            height = float(low + share * (high - low))
            sections = male.section(pin, height - rise), female.section(hole, height)
            gaps.append(play_between(*sections, placing))
    return gaps


def facing(
    male: Profile, female: Profile, placing: Placing, rise: float
) -> list[tuple[Stretch, Stretch]]:
    """Each pin with each hole that it is in."""
    return [
        (pin, hole)
        for pin in male.stretches
        if not pin.loop.is_hole
        for hole in female.stretches
        if hole.loop.is_hole
        and min(pin.high + rise, hole.high) - max(pin.low + rise, hole.low) > 2 * ALLOWED_OVERLAP
        and pin.least < 1.1 * hole.most
        and hole.loop.surrounds(placing(pin.loop.inner_point))
    ]


def mated(pair: Pair, male: Body, female: Body) -> Mating:
    """Of the turns in which the pin fits, the one that goes deepest."""
    found = placings(pair.pin.loop, pair.hole.loop, _scale(pair))
    may_wedge = pair.is_tapered and pair.ratio >= 1
    if pair.is_too_wide or (found[0].play < -ALLOWED_OVERLAP and not may_wedge):
        return _as_if(pair, found[0], _too_wide(pair, found[0].play))
    spins = _spins(pair, found[0])
    for tried in (found + spins, _all_round(pair, found[0])):
        fitting = [it for it in tried if pair.is_tapered or it.play >= -ALLOWED_OVERLAP]
        if matings := [it for one in fitting if (it := _lowered(pair, one, male, female))]:
            deepest = min(it.rise for it in matings)
            return next(it for it in matings if it.rise < deepest + ALLOWED_OVERLAP)
    if found[0].play < -ALLOWED_OVERLAP:
        return _as_if(pair, found[0], _too_wide(pair, found[0].play))
    where = "on the pin" if pair.is_swapped else "in the hole"
    return _as_if(pair, found[0], f"the part meets the fixture before it is {where}")


def _scale(pair: Pair) -> float:
    """Makes the middle section of a taper as it is where the two are most alike, or just less."""
    if not pair.is_tapered:
        return 1.0
    ratio = max(pair.ratio, 1.001) if pair.ratio >= 1 else pair.ratio
    return math.sqrt(pair.hole.loop.area / pair.pin.loop.area) / ratio


def _lowered(pair: Pair, placing: Placing, male: Body, female: Body) -> Mating | None:
    """None if something stops it before the pin is in the hole."""
    up, start = pair.female.frame[2], Mating(pair, placing, 0.0).pose
    is_tight = placing.play < 10 * TOUCH and not pair.is_tapered
    graze = 2 * TOUCH + is_tight * ALLOWED_OVERLAP
    rise = landing(male.tree, start, female.tree, up, graze).lift
    outside = pair.mouth.farthest - pair.tip.farthest + 2 * ALLOWED_OVERLAP
    if rise > outside:
        # Something hangs over the hole, but there may be room for the pin below it.
        if overlaps(male, Mating(pair, placing, outside).pose, female, np.eye(4), graze):
            return None
        rise = landing(male.tree, start, female.tree, up, graze, outside).lift
    through = [pair.floor.height - pair.tip.farthest, pair.hole.low - pair.pin.low]
    if pair.is_swapped:
        through.insert(0, pair.mouth.height - pair.male.end(pair.pin, 1).height)
    tried = [Mating(pair, placing, it) for it in (rise, *through) if it >= rise]
    return next((it for it in tried if it.is_engaged), None)


def _spins(pair: Pair, placing: Placing) -> list[Placing]:
    """Turns of a round pin that bring a second pin over a second hole."""
    if not (pair.pin.loop.is_round and pair.hole.loop.is_round):
        return []
    pins = [it for it in pair.male.stretches if not it.loop.is_hole]
    holes = [it for it in pair.female.stretches if it.loop.is_hole]
    angles = set()
    for pin in pins:
        arm = complex(*(pin.loop.centre - pair.pin.loop.centre)) * placing.turn
        for hole in holes if abs(arm) > 0.05 * math.sqrt(pin.least) else []:
            other = complex(*(hole.loop.centre - pair.hole.loop.centre))
            room = math.sqrt(hole.most) - math.sqrt(pin.least) + ALLOWED_OVERLAP
            if abs(abs(other) - abs(arm)) < room < math.sqrt(pin.least):
                angles.add(round(cmath.phase(other / arm), 6))
    return [_spun(pair, placing, it) for it in sorted(angles, key=abs)[:12]]


def _all_round(pair: Pair, placing: Placing) -> list[Placing]:
    """Other turns of a round pin, in case what it carries is in the way."""
    angles = np.arange(1, 12) * math.tau / 12
    return [_spun(pair, placing, it) for it in angles] if pair.pin.loop.is_round else []


def _spun(pair: Pair, placing: Placing, angle: float) -> Placing:
    turn, centre = placing.turn * cmath.exp(1j * angle), complex(*pair.pin.loop.centre)
    shift = placing.shift + (placing.turn - turn) * centre
    play = play_between(pair.pin.loop, pair.hole.loop, Placing(turn, shift, 0.0))
    return Placing(turn, shift, play)


def _as_if(pair: Pair, placing: Placing, why_not: str) -> Mating:
    """Where it would be if it fitted: at the end of the hole, or with its shoulder on the mouth."""
    rise = pair.hole.low - pair.tip.farthest
    widest = 1.2 * max(pair.pin.most, pair.hole.most)
    shoulder = pair.male.end(pair.pin, 1, widest).height
    if shoulder < pair.male.levels[-1] - ALLOWED_OVERLAP:
        on_mouth, floor = pair.mouth.height - shoulder, pair.floor.height - ALLOWED_OVERLAP
        is_blind = pair.female.is_solid(pair.hole.loop.inner_point, floor)
        rise = max(rise, on_mouth) if is_blind else on_mouth
    return Mating(pair, placing, rise, why_not)


def _too_wide(pair: Pair, play: float) -> str:
    pin, hole = _across(pair.pin), _across(pair.hole)
    if pair.is_swapped:
        sizes = f"the part's hole is {hole} and the nearest pin {pin}"
    else:
        sizes = f"the part is {pin} and the nearest hole {hole}"
    if not (pair.pin.loop.is_round and pair.hole.loop.is_round) and min(pair.width_ratios) > 0.9:
        return f"{sizes}, and at best their outlines cross by {-1000 * play:.2f} mm"
    return sizes


def _across(stretch: Stretch) -> str:
    """The diameter, or the sides of the least rectangle about it."""
    loop = stretch.loop
    if loop.is_round:
        return f"{1000 * loop.widths[1]:.2f} mm across"
    points = loop.points @ (1, 1j)
    edges = np.roll(points, -1) - points
    turned = np.outer(points, np.exp(-1j * np.angle(edges[np.argsort(-np.abs(edges))[:50]])))
    sides = np.c_[np.ptp(turned.real, axis=0), np.ptp(turned.imag, axis=0)]
    short, long = np.sort(1000 * sides[sides.prod(axis=1).argmin()])
    return f"{long:.2f} x {short:.2f} mm"
