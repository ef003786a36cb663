import math

import numpy as np
import pytest
from handles import loops_for
from scipy.spatial.transform import Rotation

from tandem_core.frames import transform
from tandem_haptics.supports.magnetism import influence_radius

# Its hole is 15 mm deep, and opens at z = 0.02. A pin that is in has its middle at z = 0.025.
SEATED = 0.025


def pin_and_block(kind="cylinder", mode="sight", **supports):
    hole = {"kind": kind, "size": (0.0104, 0.0104, 0.02), "pose": {"z": 0.015}, "cut": True}
    body = {"size": (0.06, 0.06, 0.02), "pose": {"z": 0.01}}
    pin = {"kind": kind, "size": (0.01, 0.01, 0.04)}
    parts = {
        "block": {"fixed": True, "shapes": [body, hole]},
        "pin": {"into": "block", "pose": {"z": 0.2}, "shapes": [pin]},
    }
    loops = loops_for(parts, mode=mode, supports=supports, hands={"right": {"pose": {"z": 0.2}}})
    loops.ask("close_hand", "right", True)
    return loops


def guide(loops, pose):
    """The snapshot, cues by kind, and events once the hand has been at `pose` for a while."""
    loops.ask("steer", "right", pose)
    snapshot, tally = loops.advance(loops.station.top.time + 0.6)
    return snapshot, {cue.kind: cue for cue in loops.cues.of(snapshot)}, tally.events


@pytest.mark.parametrize("sleeve", ["box", "copy"])
def test_a_sleeve_shows_ghost_and_path_only_once_it_is_entered(sleeve):
    loops = pin_and_block(sleeves=True, sleeve=sleeve, sleeve_scale=2)
    assert set(guide(loops, transform((0.012, 0, 0.07)))[1]) == {"sleeve"}
    _, cues, events = guide(loops, transform((0.008, 0, 0.07)))
    assert [it.kind for it in events] == ["entered_sleeve"]
    assert cues["ghost"].pose[:3, 3] == pytest.approx([0, 0, SEATED], abs=1e-4)
    path = [guide(loops, transform((0.008, 0, 0.07)))[1]["path"].pose[:3, 3] for _ in range(5)]
    assert np.ptp(path, axis=0)[2] > 0.02
    loops.ask("switch", "sleeves", False)
    assert not guide(loops, transform((0.008, 0, 0.07)))[1]


def test_a_polygon_keeps_a_pin_on_the_axis_until_it_is_drawn_out():
    loops = pin_and_block(polygons=True)
    guide(loops, transform((0.005, 0.003, 0.08), roll=0.1))
    snapshot, cues, _ = guide(loops, transform((0.005, 0.003, 0.04), roll=0.1))
    assert snapshot.poses["pin"][:3, 3] == pytest.approx([0, 0, 0.04], abs=1e-4)
    assert snapshot.poses["pin"][:3, 2] == pytest.approx([0, 0, 1], abs=0.002)
    assert cues["aligned"].pose[:3, 3] == pytest.approx([0, 0, 0.04], abs=1e-4)
    snapshot, cues, _ = guide(loops, transform((0.005, 0.003, 0.1)))
    assert snapshot.poses["pin"][:3, 3] == pytest.approx([0.005, 0.003, 0.1], abs=1e-4)
    assert "aligned" not in cues


def test_a_polygon_calls_the_users_function_once(tmp_path):
    log, code = tmp_path / "log", tmp_path / "touch.py"
    code.write_text(
        f"def jump(touch):\n    print(touch.part, touch.fixture, file=open({str(log)!r}, 'a'))\n"
        "    touch.snap()\n"
    )
    loops = pin_and_block(polygons=True, python=code, on_touch="jump")
    assert guide(loops, transform((0.004, 0, 0.045)))[0].statuses["pin"] == "snapped"
    assert log.read_text() == "pin block\n"


@pytest.mark.parametrize(
    ("kind", "shift", "turn_deg", "snaps"),
    [
        ("box", 0.0015, (3, 0, 0), True),
        ("box", 0.003, (0, 0, 0), False),
        ("box", 0, (0, 0, 7), False),
        ("box", 0, (0, 0, 92), True),
        ("box", 0, (0, 0, 45), False),
        ("box", 0, (178, 0, 0), True),
        ("cylinder", 0, (0, 0, 47), True),
    ],
)
def test_snap_in_heeds_thresholds_and_symmetry(kind, shift, turn_deg, snaps):
    loops, turn = pin_and_block(kind, snap=True), np.radians(turn_deg)
    guide(loops, transform((0, 0, 0.1), *turn))
    snapshot = guide(loops, transform((0, 0, SEATED + shift), *turn))[0]
    assert snapshot.statuses["pin"] == ("snapped" if snaps else "held")
    if snaps:
        pose = snapshot.poses["pin"]
        assert pose[:3, 3] == pytest.approx([0, 0, SEATED], abs=2e-5)
        jump = Rotation.from_matrix(pose[:3, :3] @ transform((0, 0, 0), *turn)[:3, :3].T)
        assert jump.magnitude() < math.radians(5)


def test_words_grab_release_and_switch():
    loops = pin_and_block()
    for word, status in (("release", "loose"), ("grab", "held")):
        loops.ask("say", word)
        assert loops.station.snapshot().statuses["pin"] == status
    for word in ("snap", "magnet", "snap"):
        loops.ask("say", word)
    assert [name for name, on in loops.station.switches.items() if on] == ["magnetism"]


def block_and_brick(pose, mode="sight", fixed=True, kind="box"):
    block = {"fixed": fixed, "pose": {"z": 1}, "shapes": [{"size": (0.06, 0.06, 0.06)}]}
    brick = {"pose": pose, "shapes": [{"kind": kind, "size": (0.02, 0.02, 0.01)}]}
    return loops_for({"block": block, "brick": brick}, mode=mode)


@pytest.mark.parametrize(
    ("mode", "fixed", "kind", "axis"),
    [
        ("sight", True, "box", 0),
        ("sight", False, "box", 1),
        ("haptics", True, "box", 0),
        ("haptics", True, "cylinder", 2),
    ],
)
def test_magnetism_lays_the_smaller_part_flush_on_the_larger(mode, fixed, kind, axis):
    random = np.random.default_rng(axis)
    place = np.add(random.uniform(-0.01, 0.01, 3), (0, 0, 1)) - 0.07 * np.eye(3)[axis]
    turn = dict(zip(("roll_deg", "pitch_deg", "yaw_deg"), random.uniform(-30, 30, 3), strict=True))
    loops = block_and_brick(dict(zip("xyz", place, strict=True)) | turn, mode, fixed, kind)
    loops.ask("switch", "magnetism", True)
    snapshot, tally = loops.advance(2.0)
    pose = np.linalg.solve(snapshot.poses["block"], snapshot.poses["brick"])
    corners = loops.station.top.items["brick"].shape.vertices @ pose[axis, :3] + pose[axis, 3]
    gaps = np.sort(-0.03 - corners)[: len(corners) // 2]
    assert 0 <= gaps.min() <= gaps.max() < 1e-4
    assert "flush" in [it.kind for it in tally.events]
    assert np.linalg.norm(snapshot.poses["block"][:3, 3] - (0, 0, 1)) < 0.002


def test_magnetism_acts_only_when_on_and_within_its_radius():
    for distance, is_on, moves in ((0.1, True, True), (0.1, False, False), (0.13, True, False)):
        loops = block_and_brick({"x": distance, "z": 1})
        loops.ask("switch", "magnetism", is_on)
        assert (loops.advance(0.1)[0].poses["brick"][0, 3] < distance) == moves
    # A ball of the block's volume has a radius of 37.2 mm.
    assert influence_radius(loops.station.top.items["block"]) == pytest.approx(0.093, abs=1e-4)


def test_by_sight_a_part_that_collides_is_a_wireframe():
    loops = pin_and_block()
    assert "colliding" in guide(loops, transform((0.001, 0, 0.03)))[1]
    assert "colliding" not in guide(loops, transform((0.0001, 0, 0.03)))[1]
