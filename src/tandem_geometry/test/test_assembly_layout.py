import math

import numpy as np
import pytest
import trimesh

from tandem_core.errors import InputError
from tandem_core.frames import transform
from tandem_core.scenario.assembly import Piece
from tandem_geometry.cad.layout import lay_out, notes_on_parts
from tandem_geometry.cad.pieces import built_from
from tandem_geometry.cad.seating import seated
from tandem_geometry.scenario_checks import load_checked

A, B, C = 0.02, 0.03, 0.05
PART = "assembly.parts.part"


@pytest.mark.parametrize(
    ("keys", "volume", "height", "moments"),
    [
        ({"kind": "box"}, A * B * C, 0, (A**2 / 12, B**2 / 12, C**2 / 12)),
        ({"kind": "cylinder"}, math.pi / 4 * A * B * C, 0, (A**2 / 16, B**2 / 16, C**2 / 12)),
        ({"kind": "ellipsoid"}, math.pi / 6 * A * B * C, 0, (A**2 / 20, B**2 / 20, C**2 / 20)),
        (
            {"kind": "cylinder", "top": (0, 0)},
            math.pi / 12 * A * B * C,
            -C / 4,
            (3 * A**2 / 80, 3 * B**2 / 80, 3 * C**2 / 80),
        ),
    ],
)
def test_shapes_have_the_mass_properties_of_their_closed_forms(keys, volume, height, moments):
    part = built_from((Piece(size=(A, B, C), **keys),))
    assert part.volume == pytest.approx(volume, rel=1e-3)
    assert part.inertia.center == pytest.approx([0, 0, height], abs=1e-6)
    expected = np.diag(sum(moments) - np.array(moments))
    assert part.inertia.tensor == pytest.approx(expected, rel=1e-3, abs=1e-9)


def test_a_mesh_in_millimetres_is_weighed_and_the_choice_is_shown(tmp_path):
    trimesh.creation.box((5, 5, 40)).export(file := tmp_path / "pin.stl")
    scenario = load_checked("peg_in_hole", [f"part.mesh={file}", "part.material=brass"], 0)
    assert lay_out(scenario)["part"].mass == pytest.approx(0.0085)
    assert "in mm, judging by its size" in notes_on_parts(scenario)[0]
    assert "5 x 5 x 40 mm, 8.5 g" in notes_on_parts(scenario)[0]


def test_a_given_target_takes_the_place_of_the_hole_that_is_found():
    found = lay_out(load_checked("peg_in_hole", [], 0))["part"].seats[0]
    given = lay_out(load_checked("peg_in_hole", ["part.target={z: 0.02}"], 0))["part"].seats[0]
    assert found.target[:3, 3] == pytest.approx([0, 0, 0.015], abs=2e-5)
    assert given.target[:3, 3] == pytest.approx([0, 0, 0.02])
    assert given.fits


@pytest.mark.parametrize(("given", "is_in"), [([], True), (["part.target={z: 0.015}"], False)])
def test_spin_in_a_round_hole_counts_only_against_a_given_target(given, is_in):
    head = "{size: [0.03, 0.01, 0.004], pose: {z: 0.02}}"
    shapes = f"[{{kind: cylinder, size: [0.01, 0.01, 0.04]}}, {head}]"
    scenario = load_checked("peg_in_hole", [f"{PART}.shapes={shapes}", *given], 0)
    items = lay_out(scenario)
    poses = {
        "fixture": np.eye(4),
        "part": items["part"].seats[0].target @ transform((0, 0, 0), yaw=0.7),
    }
    assert ("part" in seated(items, poses, scenario.assembly.supports)) == is_in


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("part.mesh=missing.stl", "missing.stl"),
        ("part.material=stell", "steel"),
        (f"{PART}.into=fixtur", "is no other part.*fixture"),
        (f"{PART}.shapes=[]", "needs a mesh or shapes"),
        (f"{PART}.shapes=[{{size: [1, 1, 1], cut: true}}]", "nothing is left"),
        (f"{PART}.shapes=[{{size: [20, 1, 1]}}]", "0.2 mm to 10 m"),
        (f"{PART}.pose.z=-0.002", "starts 1.99 mm deep in table"),
        ("assembly.parts.fixture.rests_on=tabel", "is no fixed object.*table"),
        ("assembly.hands.third={}", "is no hand"),
        ("assembly.hands={left: {port: 47800}, right: {}}", "same port"),
        ("assembly.supports.on_touch=glue", "no python file"),
        ("physics.engine=mujoco", "assembly"),
    ],
)
def test_bad_assemblies_are_refused(setting, message):
    with pytest.raises(InputError, match=message):
        load_checked("peg_in_hole", [setting], 0)
