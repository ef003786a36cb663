"""Rooms from CAD, against the boxes that they were drawn from."""

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_geometry.floor_plan import FloorPlan
from tandem_geometry.scenario_checks import load_checked
from tandem_geometry.solids import cad_solids

SLABS = [[(-0.1, -0.1, -0.2), (6.1, 4.1, 0)], [(-0.1, -0.1, 2.2), (6.1, 4.1, 2.4)]]
WALLS = [
    [(-0.1, -0.1, 0), (6.1, 0, 2.2)],
    [(-0.1, 4, 0), (6.1, 4.1, 2.2)],
    [(-0.1, 0, 0), (0, 4, 2.2)],
    [(6, 0, 0), (6.1, 4, 2.2)],
]
TABLE_TOP = [(2.013, 1.5, 0.7), (3.2, 2.3, 0.735)]
Z_TO_Y = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def drawn(*boxes):
    return trimesh.util.concatenate([trimesh.creation.box(bounds=it) for it in boxes])


def room(folder, mesh, name="room.stl", keys="", rest=""):
    mesh.export(folder / name)
    (folder / "cell.yaml").write_text(f"world:\n  cad: {{file: {name}, {keys}}}\n{rest}")
    return load_checked(folder / "cell.yaml")


def corners(scenario):
    return np.array([(it.min(0), it.max(0)) for it in map(hull, cad_solids(scenario.world))])


def hull(solid):
    return solid.hull_points()


@pytest.mark.parametrize(
    ("name", "scale", "keys"),
    [
        ("room.stl", 1, ""),
        ("Büro 2.STL", 1000, ""),
        ("room.obj", 100, "unit: cm"),
        ("room.glb", 1, ""),
        ("room.glb", 1000, ""),
    ],
)
def test_floor_and_ceiling_go_and_the_rest_keeps_its_faces(tmp_path, name, scale, keys):
    mesh = drawn(*SLABS, *WALLS, TABLE_TOP).apply_translation((0, 0, 7)).apply_scale(scale)
    scenario = room(tmp_path, mesh.apply_transform(Z_TO_Y) if "glb" in name else mesh, name, keys)
    boxes = corners(scenario)
    inner = boxes[((boxes[..., :2] > 0.5) & (boxes[..., :2] < (5.5, 3.5))).all(axis=(1, 2))]
    assert inner.max(axis=(0, 1)) == pytest.approx(TABLE_TOP[1], abs=0.011)
    assert inner[..., 2].max() == pytest.approx(0.735, abs=1e-3)
    assert len(boxes) < 80
    plan = FloorPlan.of(scenario)
    assert plan.clearance([(1, 2), (2.6, 1.9), (7, 2)]) == pytest.approx([1, 0, 0], abs=0.08)


@settings(max_examples=6)
@given(st.floats(0, 3.14))
def test_a_slanted_wall_has_no_gap_and_stays_within_a_cell(tmp_path_factory, angle):
    turn = trimesh.transformations.rotation_matrix(angle, (0, 0, 1))
    wall = drawn([(0, -0.05, 0), (3, 0.05, 2)]).apply_transform(turn)
    boxes = corners(room(tmp_path_factory.mktemp("room"), wall))
    assert np.abs(boxes.reshape(-1, 3) @ turn[:3, 1]).max() < 0.05 + 0.075
    face = np.linspace((0, 0.05, 1), (3, 0.05, 1), 100) @ turn[:3, :3].T
    gaps = np.maximum(boxes[:, None, 0] - face, face - boxes[:, None, 1]).max(axis=2)
    assert gaps.min(axis=0).max() < 0.02


def test_the_room_is_placed_by_its_pose(tmp_path):
    scenario = room(tmp_path, drawn(*WALLS), keys="pose: {x: 10, yaw_deg: 90}")
    assert corners(scenario).min(axis=(0, 1)) == pytest.approx((5.9, -0.1, 0), abs=0.011)


@pytest.mark.parametrize(
    ("scale", "keys", "rest", "message"),
    [
        (100, "", "", "may be in cm, in or mm; give `unit`"),
        (1000, "unit: m", "", "too much surface"),
        (1, "unit: mm", "", "nothing that stands on its floor"),
        (1, "pose: {z: 1}", "", "takes only x, y and yaw_deg"),
        (1, "", "people: {p: {pose: {x: 6.05, y: 2}}}", "the CAD room"),
    ],
)
def test_a_fault_is_named(tmp_path, scale, keys, rest, message):
    with pytest.raises(InputError, match=rf"cell.yaml:\d.*{message}"):
        room(tmp_path, drawn(*WALLS).apply_scale(scale), keys=keys, rest=rest)
