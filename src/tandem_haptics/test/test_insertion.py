import json

import numpy as np
import pytest

from tandem_core.frames import transform
from tandem_geometry.cad import overlap
from tandem_geometry.cad.seating import seated
from tandem_geometry.scenario_checks import load_checked
from tandem_haptics.stepped import Stepped

PEG_8, HOLE_8 = "factory_round_peg_8mm_loose.obj", "factory_round_hole_8mm_subdiv_3x.obj"
PEG_16, HOLE_16 = "factory_round_peg_16mm_loose.stl", "factory_round_hole_16mm_subdiv_3x.stl"
PEG_12 = "factory_rectangular_peg_12mm_loose_subdiv_3x.stl"
HOLE_12 = "factory_rectangular_hole_12mm_subdiv_3x.stl"
TRAY = "industreal_tray_insert_round_peg_8mm.obj"


def loops_with(shared_data, peg, hole, *settings):
    files = [f"part.mesh={shared_data}/cad/{peg}", f"fixture.mesh={shared_data}/cad/{hole}"]
    return Stepped(load_checked("peg_in_hole", [*files, *settings], 0))


def worked(loops, seconds=40):
    """The greatest force, and the overlap by our other measure, until the operator is done."""
    top, force, depth, events = loops.station.top, 0.0, 0.0, []
    part, fixture = (
        overlap.Body(top.items[it].shape.vertices, top.items[it].shape.faces)
        for it in ("part", "fixture")
    )
    until = top.time + seconds
    while top.time < until and "done" not in events:
        tally = loops.advance(top.time + 0.01)[1]
        events, force = [it.kind for it in tally.events], max(force, tally.force_max)
        depth = max(depth, overlap.depth(part, top.poses["part"], fixture, top.poses["fixture"]))
    return force, depth


def lowest(top, name):
    return (top.items[name].shape.vertices @ top.poses[name][2, :3] + top.poses[name][2, 3]).min()


@pytest.mark.parametrize(
    ("peg", "hole"), [(PEG_8, HOLE_8), (PEG_12, HOLE_12), (PEG_16, HOLE_16), (PEG_8, TRAY)]
)
def test_each_factory_peg_goes_into_its_hole(shared_data, peg, hole):
    loops = loops_with(shared_data, peg, hole, "push=12")
    force, depth = worked(loops)
    top = loops.station.top
    assert "part" in seated(top.items, top.poses, top.assembly.supports)
    assert force > 9.9
    assert depth < 5e-5


def test_the_large_peg_stays_on_top_of_the_small_hole(shared_data):
    loops = loops_with(shared_data, PEG_16, HOLE_8, "push=12", "assembly.operator.patience=8")
    force, depth = worked(loops, 8)
    top = loops.station.top
    assert lowest(top, "part") > lowest(top, "fixture") + 0.007
    assert force > 9.9
    assert depth < 5e-5


def test_a_peg_that_is_wrenched_about_in_its_hole_stays_out_of_the_wall(shared_data):
    settings = "operator=false", "assembly.hands.right.max_force=15"
    loops = loops_with(shared_data, PEG_8, HOLE_8, *settings)
    top, random = loops.station.top, np.random.default_rng(0)
    target = top.poses["fixture"] @ top.items["part"].seats[0].target
    top.world.place(top.index["part"], transform((0, 0, 0.001)) @ target)
    loops.ask("steer", "right", hand := transform(top.center("part")))
    loops.ask("close_hand", "right", True)
    for _ in range(8):
        shift = np.r_[random.uniform(-0.02, 0.02, 2), -0.01]
        loops.ask("steer", "right", hand @ transform(shift, *random.uniform(-0.3, 0.3, 3)))
        force, depth = worked(loops, 0.1)
        assert force > 9.9
        assert depth < 5e-5


def rod(width, length, z=0.0, cut=False):
    return {"kind": "cylinder", "size": [width, width, length], "pose": {"z": z}, "cut": cut}


@pytest.mark.parametrize(
    ("part", "fixture"),
    [
        (
            [rod(0.02, 0.006), rod(0.0082, 0.01, cut=True)],
            [rod(0.04, 0.01), rod(0.008, 0.02, 0.01)],
        ),
        ([rod(0.08, 0.2)], [rod(0.2, 0.06), rod(0.0805, 0.06, 0.02, cut=True)]),
    ],
    ids=["a ring onto a pin", "eight kilograms"],
)
def test_the_simulated_operator_puts_in(part, fixture):
    shapes = {"part": part, "fixture": fixture}
    settings = [f"assembly.parts.{name}.shapes={json.dumps(it)}" for name, it in shapes.items()]
    loops = Stepped(load_checked("peg_in_hole", settings, 0))
    assert worked(loops)[1] < 5e-5
    top = loops.station.top
    assert "part" in seated(top.items, top.poses, top.assembly.supports)


def test_two_hands_join_two_loose_parts():
    hands = "assembly.hands={right: {}, left: {}}"
    loops = Stepped(load_checked("peg_in_hole", [hands, "assembly.parts.fixture.fixed=false"], 0))
    top, together = loops.station.top, False
    while top.time < 40 and not (together and not top.held):
        loops.advance(top.time + 0.1)
        together |= top.held == {"fixture": "left", "part": "right"}
    assert together
    assert "part" in seated(top.items, top.poses, top.assembly.supports)
