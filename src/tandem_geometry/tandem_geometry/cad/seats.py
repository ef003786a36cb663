"""Where a part goes in a fixture, and the straight way there. See docs/seats.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tandem_core.frames import Array, moved_by
from tandem_geometry.cad.axes import axes_of, frame_along
from tandem_geometry.cad.holes import Profile, Stretch, are_in_line
from tandem_geometry.cad.mating import ALLOWED_OVERLAP, Mating, Pair, mated
from tandem_geometry.cad.overlap import Body
from tandem_geometry.cad.part_file import CadPart
from tandem_geometry.cad.surface import surface_of
from tandem_geometry.cad.symmetry import Symmetry
from tandem_geometry.cad.way_out import way_out

LOOSEST = 1.5  # times the pin's width: a hole that is wider is no snug fit
_DOWN = -0.9  # the cosine with up below which an opening faces the table
_MOST_TRIED = 40  # pairs of a pin and a hole
_FAR = 100.0  # more than any logarithm of a ratio of sizes
_UP = (0.0, 0.0, 1.0)
# Lower is better: not snug; snug but opens down; how unlike the sizes are; how far from up.
Rank = tuple[bool, bool, float, float]


@dataclass(frozen=True)
class Seat:
    """All in the frame of the fixture's file, except `tip`."""

    target: Array  # pose of the part's file frame when it is seated, centred in its play
    axis: Array  # unit vector along which it is withdrawn
    travel: float  # along `axis` from the target until it is just out
    mouth: Array  # the middle of the opening, or of the end of the fixture's pin
    outline: Array  # (n, 3) loop about the mouth, anticlockwise about `axis`
    tip: Array  # in the part's frame: the middle of the end that goes in first
    play: float  # how far it can move sideways; negative if it does not fit
    fits: bool
    why_not: str  # a clause for users, if it does not fit
    is_on_pin: bool = False  # the part has the hole


def find_seat(
    part: CadPart,
    fixture: CadPart,
    taken: Sequence[Seat] = (),
    up: Array | Sequence[float] = _UP,
) -> Seat | None:
    """The tightest fit, else the nearest miss; None if there is no free hole or pin at all.

    `up` is the world's, in the fixture's frame.
    """
    upwards = np.asarray(up, float) / np.linalg.norm(up)
    pairs = sorted(_pairs(part, fixture), key=lambda it: _hoped(it, upwards))
    if not pairs:
        return None
    bodies = Body(part.vertices, part.faces), Body(fixture.vertices, fixture.faces)
    is_reachable = cache(Profile.is_reachable)

    def is_open(pair: Pair) -> bool:
        is_free = is_reachable(pair.male, pair.pin) and is_reachable(pair.female, pair.hole)
        return is_free and not any(_is_taken(pair, it) for it in taken)

    @cache
    def tried(pair: Pair) -> tuple[Rank, Mating]:
        mating = mated(pair, *(bodies[::-1] if pair.is_swapped else bodies))
        rank = _rank(pair, upwards, not mating.why_not)
        if mating.why_not and mating.placing.play >= -ALLOWED_OVERLAP:
            # Its section fits, and something else is in the way: it is the last of the near misses.
            rank = True, False, max(rank[2], math.log(LOOSEST) - 0.02), rank[3]
        return rank, mating

    def ranked(pair: Pair) -> Rank:
        return _rank(pair, upwards, False) if pair.is_too_wide else tried(pair)[0]

    chosen: Pair | None = None
    rank: Rank = (True, True, math.inf, 0.0)
    for pair in pairs:
        if _hoped(pair, upwards) >= rank or tried.cache_info().misses > _MOST_TRIED:
            break
        if (
            _rank(pair, upwards, not pair.is_too_wide) < rank
            and is_open(pair)
            and ranked(pair) < rank
        ):
            chosen, rank = pair, ranked(pair)
    if chosen is None:
        return None
    best = tried(chosen)
    rivals = [it for it in pairs if _is_rival(it, *best, upwards) and is_open(it)]
    ways = [best, *(tried(it) for it in rivals[:12])]
    ways = [it for it in ways if bool(it[1].why_not) == bool(best[1].why_not)]
    return _seat(_best_way(ways))


def seat_at(
    part: CadPart, fixture: CadPart, target: Array, up: Array | Sequence[float] = _UP
) -> Seat:
    """The seat with the given target. Outside a hole, `play` is 0 and the outline is the part's."""
    target = np.array(target, float)
    way = way_out(part, fixture, target, np.asarray(up, float) / np.linalg.norm(up))
    if way.mating:
        seat = _seat(way.mating)
        # Its profiles were made of the part at its target.
        seat = replace(seat, target=target, tip=np.linalg.solve(target, (*seat.tip, 1))[:3])
    else:
        frame = frame_along(way.axis)
        points = moved_by(target, part.vertices) @ frame.T
        (left, near, bottom), (right, far, _) = points.min(axis=0), points.max(axis=0)
        lowest = points[points[:, 2] < bottom + ALLOWED_OVERLAP]
        tip = (lowest.min(axis=0) + lowest.max(axis=0)) / 2 @ frame
        corners = [(left, near), (right, near), (right, far), (left, far)]
        outline = np.c_[corners, np.full(4, bottom + way.travel)] @ frame
        mouth, tip = tip + way.travel * way.axis, np.linalg.solve(target, (*tip, 1))[:3]
        seat = Seat(target, way.axis, way.travel, mouth, outline, tip, 0.0, True, "")
    if way.why_not:
        return replace(
            seat, play=-max(way.overlap, ALLOWED_OVERLAP), fits=False, why_not=way.why_not
        )
    return seat


def miss(seat: Seat, symmetry: Symmetry, pose: Array) -> tuple[float, float]:
    """Metres and radians from a pose in the fixture's frame to the nearest that is as good.

    The distance is that of the end which is the tip in that pose, be the part end for end.
    """
    nearest = symmetry.nearest(pose, seat.target)
    turn = pose[:3, :3].dot(nearest[:3, :3].T)
    tip = seat.target[:3, :3].dot(seat.tip) + seat.target[:3, 3]
    distance = math.dist((turn.dot(tip - nearest[:3, 3]) + pose[:3, 3]).tolist(), tip.tolist())
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn.tolist()
    return distance, math.atan2(math.hypot(zy - yz, xz - zx, yx - xy), xx + yy + zz - 1)


def tilt(seat: Seat, symmetry: Symmetry, pose: Array) -> float:
    """The angle of `miss` without any spin about the seat's axis."""
    turn = pose[:3, :3] @ symmetry.nearest(pose, seat.target)[:3, :3].T
    return math.acos(min(max(float(seat.axis @ turn @ seat.axis), -1.0), 1.0))


def _pairs(part: CadPart, fixture: CadPart) -> list[Pair]:
    """Each pin of one mesh with each hole of the other, from both ends."""
    own, other = _stretches(part), _stretches(fixture)
    return [
        Pair(*pin, *hole, is_swapped)
        for males, females, is_swapped in ((own, other, False), (other, own, True))
        for hole in females
        if hole[1].loop.is_hole
        for pin in males
        if not pin[1].loop.is_hole
    ]


def _stretches(part: CadPart) -> list[tuple[Profile, Stretch]]:
    surface = surface_of(part.vertices, part.faces)
    profiles = [Profile(surface, frame_along(it)) for it in axes_of(surface, part.inertia.tensor)]
    profiles += [it.flipped() for it in profiles]
    return [(profile, it) for profile in profiles for it in profile.stretches]


def _hoped(pair: Pair, up: Array) -> Rank:
    """The best rank that the areas allow."""
    rise, unlike = round(float(pair.axis @ up), 3), abs(math.log(pair.ratio))
    if not 0.95 < pair.ratio <= LOOSEST:
        return True, False, round(unlike, 3), -rise
    # An L stands as tightly in the pocket of an I as it lies in its own, but by less of itself.
    return False, rise < _DOWN, round((unlike + 0.002) / max(pair.share, 0.1) ** 2, 3), -rise


def _rank(pair: Pair, up: Array, fits: bool) -> Rank:
    """After snug fits come near misses, fits by the head, loose fits, and far misses."""
    hoped, ratios = _hoped(pair, up), pair.width_ratios
    is_snug = fits and not hoped[0] and min(ratios) > 0.95 and max(ratios) <= LOOSEST + 1e-6
    if is_snug and not pair.is_by_head:
        return hoped
    unlike = max(abs(math.log(it)) for it in (*ratios, pair.ratio))
    if pair.is_by_head:
        unlike = math.log(LOOSEST) + (-0.01 if is_snug else unlike)
    if not fits and unlike > math.log(LOOSEST):
        unlike += _FAR
    return True, False, round(unlike, 3), hoped[3]


def _fixture_side(pair: Pair) -> tuple[Profile, Stretch]:
    return (pair.male, pair.pin) if pair.is_swapped else (pair.female, pair.hole)


def _is_taken(pair: Pair, seat: Seat) -> bool:
    """Whether the seat's mouth is on this hole or pin, at either end."""
    profile, stretch = _fixture_side(pair)
    *place, height = profile.frame @ seat.mouth
    is_centred = math.dist(place, stretch.loop.centre) < 0.25 * math.sqrt(stretch.least)
    is_in_line = is_centred or stretch.loop.surrounds(np.array(place))
    if abs(profile.frame[2] @ seat.axis) < 0.999 or not is_in_line:
        return False
    if pair.is_swapped:
        low, high = pair.tip.farthest, stretch.high
    else:
        low, high = pair.floor.farthest, pair.mouth.farthest
    return bool(low - ALLOWED_OVERLAP <= height <= high + ALLOWED_OVERLAP)


def _is_rival(pair: Pair, rank: Rank, mating: Mating, up: Array) -> bool:
    """Whether it is another way into the same hole: other end first, or led by another stretch."""
    (profile, stretch), (own_profile, own) = _fixture_side(pair), _fixture_side(mating.pair)
    if profile is not own_profile or pair.is_swapped != mating.pair.is_swapped:
        return False
    if not are_in_line(stretch.loop, own.loop):
        return False
    if rank[0]:
        return _rank(pair, up, not mating.why_not) == rank
    if pair.is_by_head:
        return pair.male is mating.pair.male and not _hoped(pair, up)[0]
    return not _rank(pair, up, True)[0]


def _best_way(ways: list[tuple[Rank, Mating]]) -> Mating:
    """The deepest; then the tightest, the one with the slimmer end first, the least turned."""

    def height(mating: Mating) -> float:
        pair = mating.pair
        return (
            mating.rise - pair.mouth.height if pair.is_swapped else mating.rise + pair.tip.farthest
        )

    def lead(mating: Mating) -> float:
        return mating.pair.tip.loop.area / mating.pair.mouth.loop.area

    deepest = min(height(it) for _, it in ways)
    ways = [it for it in ways if height(it[1]) < deepest + 5 * ALLOWED_OVERLAP]
    tightest = min(rank for rank, _ in ways)
    matings = [it for rank, it in ways if rank == tightest]
    slimmest = min(lead(it) for it in matings)
    matings = [it for it in matings if lead(it) < 1.01 * slimmest + 1e-4]
    return max(matings, key=lambda it: round(float(np.trace(it.pose)), 6))


def _seat(mating: Mating) -> Seat:
    pair = mating.pair
    tip = np.r_[pair.tip.loop.centre, pair.tip.farthest] @ pair.male.frame
    mouth = np.r_[pair.mouth.loop.centre, pair.mouth.height] @ pair.female.frame
    if pair.is_swapped:
        target, tip, mouth = np.linalg.inv(mating.pose), mouth, tip
        points, height, frame = pair.pin.loop.points[::-1], pair.tip.farthest, pair.male.frame
    else:
        target = mating.pose
        points, height, frame = pair.mouth.loop.points, pair.mouth.height, pair.female.frame
    outline = np.c_[points, np.full(len(points), height)] @ frame
    fits = not mating.why_not
    play = max(0.0, mating.play()) if fits else min(mating.placing.play, -ALLOWED_OVERLAP)
    way_in = pair.axis, mating.travel, mouth, outline, tip
    return Seat(target, *way_in, play, fits, mating.why_not, pair.is_swapped)
