"""Seats that are found or given, against the sizes with which the shapes were built."""

import math
from functools import cache

import numpy as np
import pytest
from manifold3d import CrossSection, Manifold
from sample_solids import (
    LETTERS,
    MM,
    any_pose,
    bar,
    moved,
    part_of,
    placed,
    pose_of,
    prism,
    rod,
    solid_at,
)

from tandem_geometry.cad.part_file import read_part
from tandem_geometry.cad.seats import find_seat, miss, seat_at
from tandem_geometry.cad.symmetry import symmetry_of

BLOCK = bar(60, 40, -20, 0)
PEG = rod(8, 0, 30)
SOCKET = BLOCK - rod(8.2, -12, 1)
NAIL = rod(0.2, 0, 6, top=3) + rod(3, 6, 18) + rod(5, 18, 19.5)
D_SHAFT = PEG - bar(4, 9, -1, 31, at=(5.5, 0))
KEYED = PEG + bar(2, 2, 0, 30, at=(4, 0))
HEX_BOLT = rod(6, 0, 12) + rod(11, 12, 16, facets=6)
RING = rod(20, 0, 6) - rod(8.2, -1, 7)
SCREW = CrossSection.circle(3.7, 24).translate((0.3, 0)).extrude(10, 96, 8 * 360)
PLACES = {"I": -50, "L": -25, "T": 20}
POCKETS = [prism(LETTERS[name], -8, 1, 0.2).translate((x, 0, 0)) for name, x in PLACES.items()]
FRAME = bar(120, 60, -12, 0, at=(0, 20)) - sum(POCKETS, Manifold())
# The part, the fixture, where the tip must be, the travel and the play; all in millimetres.
FITS = {
    "blind": (PEG, SOCKET, (0, 0, -12), 12, 0.1),
    "through": (PEG, BLOCK - rod(8.2, -21, 1), (0, 0, -20), 20, 0.1),
    "short peg, through": (rod(8, 0, 5), BLOCK - rod(8.2, -21, 1), (0, 0, -20), 20, 0.1),
    "one nominal size": (PEG, BLOCK - rod(8, -12, 1, facets=48), (0, 0, -12), 12, 0),
    "tightest of three": (
        PEG,
        BLOCK - rod(8.6, -15, 1, (-20, 0)) - rod(8.2, -9, 1, (20, 0)) - rod(7.9, -15, 1),
        (20, 0, -9),
        9,
        0.1,
    ),
    "far too wide, but alone": (PEG, BLOCK - rod(16, -12, 1), (0, 0, -12), 12, 4),
    "chamfers": (
        rod(6, 0, 1, top=8) + rod(8, 1, 30),
        SOCKET - rod(8.2, -1, 0, top=10.2),
        (0, 0, -12),
        12,
        0.1,
    ),
    "drilled bottom": (PEG, SOCKET - rod(0.2, -14, -12, top=8.2), (0, 0, -12.05), 12.05, 0.1),
    "draft": (PEG, BLOCK - rod(8.2, -12, 0, top=9), (0, 0, -12), 12, 0.1),
    "taper": (rod(6, 0, 40, top=10), BLOCK - rod(5.5, -20, 0, top=7.5), (0, 0, -15), 15, 0),
    "nail, beside a hole that its head fits": (
        NAIL,
        BLOCK - rod(3.3, -19, 1) - rod(5.1, -19, 1, (15, 0)),
        (0, 0, -18),
        18,
        0.15,
    ),
    "bolt through a thin plate": (
        HEX_BOLT,
        bar(30, 30, -3, 0) - rod(6.4, -4, 1),
        (0, 0, -12),
        12,
        0.2,
    ),
    "head in a six-sided recess": (
        HEX_BOLT,
        BLOCK - rod(6.2, -21, 1) - rod(11.6, -5, 1, facets=6).rotate((0, 0, 17)),
        (0, 0, -17),
        17,
        0.1,
    ),
    "countersunk": (
        rod(4, 0, 10) + rod(4, 10, 12, top=8),
        BLOCK - rod(4.4, -21, 1) - rod(4.4, -2, 0, top=8.4),
        (0, 0, -12.2),
        12.2,
        0.2,
    ),
    "rectangle": (
        bar(12, 8, 0, 30),
        BLOCK - bar(12.6, 8.2, -10, 1).rotate((0, 0, 33)),
        (0, 0, -10),
        10,
        0.1,
    ),
    "D": (
        D_SHAFT,
        BLOCK - (rod(8.2, -12, 1) - bar(4, 9, -13, 2, at=(5.6, 0))).rotate((0, 0, 111)),
        None,
        12,
        0.1,
    ),
    "key": (
        KEYED,
        SOCKET - bar(2.2, 2.2, -12, 1, at=(4, 0)).rotate((0, 0, 200)),
        None,
        12,
        0.1,
    ),
    "two prongs": (
        rod(4, 0, 10, (-8, 0)) + rod(4, 0, 10, (8, 0)) + bar(26, 10, 10, 18),
        BLOCK - (rod(4.2, -15, 1, (-8, 0)) + rod(4.2, -15, 1, (8, 0))).rotate((0, 0, 41)),
        None,
        10,
        0.1,
    ),
    "cross hole": (
        PEG,
        BLOCK - rod(8.2, -18, 1) - rod(3, -40, 40).rotate((90, 0, 0)).translate((0, 0, -5)),
        (0, 0, -18),
        18,
        0.1,
    ),
    "under a roof": (
        PEG,
        SOCKET + bar(5, 40, 0, 40, at=(27.5, 0)) + bar(60, 40, 40, 45),
        (0, 0, -12),
        12,
        0.1,
    ),
    "cone": (rod(2, 0, 5, top=12), BLOCK - rod(2, -5, 0, top=12), (0, 0, -5), 5, 0),
    "tube in a round groove": (
        rod(20, 0, 10) - rod(16, -1, 11),
        BLOCK - (rod(20.3, -5, 1) - rod(15.8, -6, 2)),
        (0, 0, -5),
        5,
        0.1,
    ),
    "roller": (rod(8, 0, 20), BLOCK - bar(20.2, 8.2, -6, 1), (0, 0, -6), 6, 0.1),
    "ring on a pin": (RING, BLOCK + rod(8, 0, 15, (9, 0)), (9, 0, 0), 15, 0.1),
    "ring on a bare shaft": (RING, PEG, (0, 0, 0), 30, 0.1),
}


@cache
def factory(folder, name):
    return read_part(next((folder / "cad").glob(f"*{name}*")))


def found_anyhow(part, fixture, seed):
    """The seat of meshes that lie anyhow in their files, and the poses that they were given."""
    rng = np.random.default_rng(seed)
    own, other = (any_pose(rng), any_pose(rng)) if seed else (np.eye(4), np.eye(4))
    return find_seat(moved(part, own), moved(fixture, other), up=other[:3, 2]), own, other


def seated_tip(seat):
    return placed(seat.target, seat.tip) / MM


@pytest.mark.parametrize("name", FITS)
def test_a_part_is_seated_as_deep_as_it_goes(name):
    part, fixture, tip, travel, play = FITS[name]
    seat, own, other = found_anyhow(part_of(part), part_of(fixture), len(name))
    assert (seat.fits, seat.why_not) == (True, "")
    assert seat.axis == pytest.approx(other[:3, 2], abs=1e-4)
    assert (seat.travel / MM, seat.play / MM) == pytest.approx((travel, play), abs=0.012)
    if tip:
        assert seated_tip(seat) == pytest.approx(placed(other, MM * np.array(tip)) / MM, abs=0.012)
    assert seat.mouth / MM == pytest.approx(seated_tip(seat) + travel * seat.axis, abs=0.02)
    assert (seat.outline - seat.mouth) @ seat.axis == pytest.approx(0, abs=1e-6)
    for lift in (0.002, travel / 2):
        pose = pose_of((0, 0, lift)) @ np.linalg.inv(other) @ seat.target @ own
        assert (solid_at(part, pose) ^ fixture).volume() < (0.01 if play else 1)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("peg", "hole", "clearance"),
    [
        ("round_peg_8mm_loose", "round_hole_8mm", 0.114),
        ("round_peg_16mm", "round_hole_16mm", 0.517),
        ("rectangular_peg", "rectangular_hole", 0.221),
    ],
)
def test_each_factory_peg_finds_its_hole(shared_data, peg, hole, clearance, seed):
    seat, _, other = found_anyhow(factory(shared_data, peg), factory(shared_data, hole), seed)
    assert seat.fits
    assert 2 * seat.play / MM == pytest.approx(clearance, abs=0.02)
    assert seat.travel / MM == pytest.approx(8.99, abs=0.01)
    assert seat.axis == pytest.approx(other[:3, 2], abs=1e-4)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_factory_peg_finds_the_socket_of_the_tray(shared_data, seed):
    peg, tray = factory(shared_data, "round_peg_8mm_loose"), factory(shared_data, "tray")
    seat, _, other = found_anyhow(peg, tray, seed)
    low, high = tray.vertices.min(axis=0), tray.vertices.max(axis=0)
    assert seat.fits
    assert seat.mouth == pytest.approx(
        placed(other, np.r_[(low + high)[:2] / 2, high[2]]), abs=5e-5
    )


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("peg", "size"), [("round_peg_16mm", "15.98 mm across"), ("rectangular_peg", "11.96 x 7.91 mm")]
)
def test_larger_factory_pegs_do_not_fit_the_small_hole(shared_data, peg, size, seed):
    hole = factory(shared_data, "round_hole_8mm")
    seat, _, _ = found_anyhow(factory(shared_data, peg), hole, seed)
    assert (seat.fits, seat.play < 0) == (False, True)
    assert seat.why_not == f"the part is {size} and the nearest hole 8.10 mm across"


def test_a_factory_nut_is_as_narrow_as_the_crests_of_its_thread(shared_data):
    nut, pitch = factory(shared_data, "nut"), 1.25
    assert find_seat(nut, part_of(BLOCK + rod(8 - 1.25 * pitch, 0, 15))).fits
    assert not find_seat(nut, part_of(BLOCK + rod(8 - 0.5 * pitch, 0, 15))).fits


def test_the_corner_of_a_plate_is_no_pin():
    plate = bar(40, 40, -3, 0) - bar(4, 9, -4, 1).rotate((0, 0, 45))
    assert not find_seat(part_of(RING), part_of(plate)).fits


@pytest.mark.parametrize("name", LETTERS)
def test_a_letter_goes_flat_into_its_own_pocket(name):
    letter = part_of(prism(LETTERS[name], 0, 10))
    seat, own, other = found_anyhow(letter, part_of(FRAME), ord(name))
    corners = placed(np.linalg.inv(other) @ seat.target @ own, letter.vertices) / MM
    assert corners.min(axis=0) == pytest.approx((PLACES[name], 0, -8), abs=0.005)
    assert corners.max(axis=0)[1:] == pytest.approx((40, 2), abs=0.005)
    assert (seat.fits, seat.play / MM) == (True, pytest.approx(0.2, abs=0.002))


def test_a_stubby_letter_does_not_stand_on_edge_in_a_tighter_pocket():
    corners = [(0, 0), (14, 0), (14, 10), (10, 10), (10, 40), (0, 40)]
    other = prism(LETTERS["I"], -8, 1, 0.15).translate((-30, 0, 0))
    frame = bar(80, 60, -12, 0, at=(0, 20)) - prism(corners, -8, 1, 0.2) - other
    seat = find_seat(part_of(prism(corners, 0, 10)), part_of(frame))
    assert seat.target == pytest.approx(pose_of((0, 0, -8)), abs=1e-4)


def test_a_letter_does_not_fit_the_pockets_of_the_others():
    frame = bar(120, 60, -12, 0, at=(0, 20)) - POCKETS[0] - POCKETS[1]
    seat = find_seat(part_of(prism(LETTERS["T"], 0, 10)), part_of(frame))
    assert not seat.fits
    assert "their outlines cross" in seat.why_not


@pytest.mark.parametrize("seed", range(1, 5))
def test_any_section_finds_its_turn(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(5, 14)
    bearings = (np.arange(count) + rng.uniform(0, 0.6, count)) * math.tau / count
    corners = rng.uniform(4, 12, (count, 1)) * np.c_[np.cos(bearings), np.sin(bearings)]
    turn = pose_of(turn=(0, 0, rng.uniform(0, math.tau)))
    fixture = BLOCK - solid_at(prism(corners, -9, 1, 0.05), turn)
    seat, own, other = found_anyhow(part_of(prism(corners, -9, 6)), part_of(fixture), seed)
    assert np.linalg.inv(other) @ seat.target @ own == pytest.approx(turn, abs=2e-3)
    assert seat.play / MM == pytest.approx(0.05, abs=0.002)


def test_a_thread_counts_by_its_crests():
    seat = find_seat(part_of(SCREW + rod(13, 10, 14)), part_of(BLOCK - rod(8.4, -21, 1)))
    assert seated_tip(seat)[2] == pytest.approx(-10)
    assert (seat.fits, seat.play / MM) == (True, pytest.approx(0.2, abs=0.03))


def test_a_slanted_hole_is_left_along_its_own_axis():
    slant = pose_of(turn=(0.4, 0, 0))
    seat = find_seat(part_of(PEG), part_of(BLOCK - solid_at(rod(8.2, -12, 9), slant)))
    assert seat.axis == pytest.approx(slant[:3, 2])
    assert seat.mouth == pytest.approx(0, abs=1e-5)
    assert seat.travel / MM == pytest.approx(12 + 4.1 * math.tan(0.4), abs=0.01)


@pytest.mark.parametrize(
    ("part", "fixture", "sizes", "tip"),
    [
        (
            rod(8.3, 0, 30),
            SOCKET - rod(8.2, -1, 0, top=10),
            "8.30 mm across and the nearest hole 8.20",
            -12,
        ),
        (NAIL, BLOCK - rod(2.5, -19, 1), "3.00 mm across and the nearest hole 2.50", -18),
        (
            HEX_BOLT,
            BLOCK - rod(5.8, -21, 1) - rod(12, -5, 1),
            "6.00 mm across and the nearest hole 5.80",
            -12,
        ),
        (PEG, BLOCK - rod(7.9, -9, 1) - rod(20, -15, 1, (18, 0)), "the nearest hole 7.90", -9),
        (RING, BLOCK + rod(9, 0, 15), "hole is 8.20 mm across and the nearest pin 9.00", 0),
    ],
    ids=["chamfer", "point", "counterbore", "beside a wide hole", "ring"],
)
def test_a_near_miss_says_its_sizes_and_can_be_tried(part, fixture, sizes, tip):
    seat = find_seat(part_of(part), part_of(fixture))
    assert (seat.fits, seat.play < 0) == (False, True)
    assert sizes in seat.why_not
    assert seated_tip(seat) == pytest.approx((0, 0, tip), abs=0.01)


def test_there_is_no_seat_without_a_hole():
    assert find_seat(part_of(PEG), part_of(BLOCK)) is None
    assert find_seat(part_of(PEG), part_of(BLOCK - rod(8.2, -15, -5))) is None


def test_an_opening_that_faces_the_table_is_the_last_choice():
    fixture = part_of(BLOCK - rod(8.4, -9, 1, (15, 0)) - rod(8.1, -21, -10))
    assert find_seat(part_of(PEG), fixture).mouth / MM == pytest.approx((15, 0, 0), abs=1e-3)
    turned_over = find_seat(part_of(PEG), fixture, up=(0, 0, -1))
    assert turned_over.mouth / MM == pytest.approx((0, 0, -20), abs=1e-3)


@pytest.mark.parametrize(
    ("part", "fixture"),
    [
        (NAIL, BLOCK - rod(3.2, -21, 1, (-12, 0)) - rod(3.2, -21, 1, (12, 0))),
        (RING, BLOCK + rod(8, 0, 15, (-12, 0)) + rod(8, 0, 15, (12, 0))),
    ],
    ids=["holes", "pins"],
)
def test_a_taken_place_is_skipped_from_both_ends(part, fixture):
    part, fixture = part_of(part), part_of(fixture)
    first = find_seat(part, fixture)
    second = find_seat(part, fixture, [first])
    assert sorted(it.mouth[0] / MM for it in (first, second)) == pytest.approx([-12, 12])
    third = find_seat(part, fixture, [first, second])
    assert third is None or not third.fits


@pytest.mark.parametrize(
    ("part", "fixture", "at", "travel", "play"),
    [
        (PEG, SOCKET, (0, 0, -12), 12, 0.1),
        (PEG, SOCKET, (0.06, 0, -5), 5, 0.04),
        (PEG, SOCKET, (0, 0, -12.01), 12.01, 0.1),
        (PEG, BLOCK - rod(8.2, -21, 1), (0, 0, -20), 20, 0.1),
        (RING, BLOCK + rod(8, 0, 15), (0, 0, 0), 15, 0.1),
        (PEG, SOCKET, (15, 3, 0), 0, 0),
        (bar(10, 10, 0, 10), BLOCK - bar(70, 10.2, -4, 1), (0, 0, -4), 4, 0),
    ],
    ids=["seated", "part way", "pressed", "through", "ring", "on a face", "groove"],
)
def test_a_given_target_gets_its_way_in(part, fixture, at, travel, play):
    own, other = any_pose(np.random.default_rng(1)), any_pose(np.random.default_rng(2))
    target = other @ pose_of(at) @ np.linalg.inv(own)
    up = other[:3, :3] @ (0.2, 0.1, 1)
    seat = seat_at(moved(part_of(part), own), moved(part_of(fixture), other), target, up)
    assert (seat.fits, seat.target) == (True, pytest.approx(target))
    assert seat.axis == pytest.approx(other[:3, 2], abs=1e-4)
    assert (seat.travel / MM, seat.play / MM) == pytest.approx((travel, play), abs=0.003)
    assert placed(target, seat.tip) == pytest.approx(placed(other, MM * np.array(at)), abs=1e-5)


@pytest.mark.parametrize(
    ("fixture", "at", "why_not"),
    [
        (SOCKET, (0, 0, -12.05), "the part overlaps the fixture there by 0.05 mm"),
        (SOCKET + bar(60, 40, 19, 25), (0, 0, -12), "the fixture blocks every straight way there"),
    ],
)
def test_a_target_that_cannot_be_reached_says_why(fixture, at, why_not):
    seat = seat_at(part_of(PEG), part_of(fixture), pose_of(at))
    assert (seat.fits, seat.why_not, seat.play < 0) == (False, why_not, True)


def test_a_miss_is_measured_at_the_end_that_is_in_the_hole():
    peg = part_of(PEG)
    seat, symmetry = find_seat(peg, part_of(SOCKET)), symmetry_of(peg)
    tilted = pose_of((0.3, 0, -11.6), (0.05, 0, 0)) @ pose_of(turn=(0, 0, 2))
    assert miss(seat, symmetry, tilted) == pytest.approx((0.5 * MM, 0.05))
    end_for_end = tilted @ pose_of((0, 0, 30), (math.pi, 0, 0))
    assert miss(seat, symmetry, end_for_end) == pytest.approx((0.5 * MM, 0.05))
