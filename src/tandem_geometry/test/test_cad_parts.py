"""CAD parts: formats, units, repair, and mass properties against closed forms."""

import math
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_geometry.cad.part_file import read_part

STEP = (Path(__file__).parent / "data" / "cylinder.step").read_text()
CAD = Path(__file__).resolve().parents[4] / "shared" / "data" / "cad"
SIDES = np.array([0.02, 0.03, 0.05])
BOX_MOMENTS = (SIDES @ SIDES - SIDES**2) / 12


def box(scale=1.0, at=(0, 0, 0)):
    return trimesh.creation.box(scale * SIDES).apply_translation(at)


def saved(folder, mesh, name="part.obj"):
    mesh.export(folder / name)
    return folder / name


def assert_solid(part, volume, centre, tensor):
    """To 0.1%."""
    assert part.volume == pytest.approx(volume, rel=1e-3)
    assert part.inertia.center == pytest.approx(centre, abs=1e-3 * volume ** (1 / 3))
    assert np.diag(part.inertia.tensor) == pytest.approx(np.diag(tensor), rel=1e-3, abs=0)
    assert part.inertia.tensor == pytest.approx(tensor, abs=1e-3 * tensor.max())


@pytest.mark.parametrize("ending", ["stl", "obj", "glb", "gltf"])
@pytest.mark.parametrize(("scale", "unit"), [(1, "m"), (1000, "mm")])
def test_a_turned_box_is_read_from_each_format_in_either_unit(tmp_path, ending, scale, unit):
    pose, centre = np.eye(4), np.array([0.4, -0.2, 0.1])
    pose[:3, :3], pose[:3, 3] = Rotation.random(rng=1).as_matrix(), scale * centre
    part = read_part(saved(tmp_path, box(scale).apply_transform(pose), f"part.{ending}"))
    assert_solid(part, SIDES.prod(), centre, pose[:3, :3] * BOX_MOMENTS @ pose[:3, :3].T)
    assert (part.unit, part.triangles, part.watertight, part.warnings) == (unit, 12, True, [])


def test_a_declared_unit_wins(tmp_path):
    part = read_part(saved(tmp_path, box(1 / 0.0254)), "in")
    assert (part.volume, part.unit_from) == (pytest.approx(SIDES.prod()), "declared")


@pytest.mark.parametrize(
    ("text", "unit", "metres"),
    [
        (STEP, "mm", 0.001),
        (STEP.replace(".MILLI.", "$"), "m", 1),
        (STEP.replace("UNUSED", "INCH").replace("(#11,#12", "(#14,#12"), "in", 0.0254),
    ],
    ids=["mm", "m", "in"],
)
def test_a_step_cylinder_has_its_own_unit_and_is_round(tmp_path, text, unit, metres):
    (tmp_path / "part.STEP").write_text(text)
    part, radius, height = read_part(tmp_path / "part.STEP"), 4 * metres, 50 * metres
    across = (3 * radius**2 + height**2) / 12
    moments = np.diag([across, across, radius**2 / 2])
    assert_solid(part, math.pi * radius**2 * height, [0, 0, height / 2], moments)
    assert (part.unit, part.watertight, part.warnings) == (unit, True, [])


@pytest.mark.parametrize("seed", range(10))
def test_holes_and_flipped_faces_are_mended_with_a_warning(tmp_path, seed):
    random, mesh = np.random.default_rng(seed), box().subdivide().subdivide().subdivide()
    faces = random.permutation(mesh.faces)[2:]
    flipped = random.random(len(faces)) < random.choice([0.05, 0.5, 0.95])
    faces[flipped] = faces[flipped, ::-1]
    part = read_part(saved(tmp_path, trimesh.Trimesh(mesh.vertices, faces, process=False)))
    assert_solid(part, SIDES.prod(), [0, 0, 0], np.diag(BOX_MOMENTS))
    assert not part.watertight
    assert part.warnings[0] == f"faces that were turned outwards: {flipped.sum()}"
    assert part.warnings[1].startswith("holes that were closed")


@pytest.mark.parametrize("share", [0.6, 0.9, 1.0])
def test_a_crack_round_a_bore_is_closed_without_a_skin_across_it(tmp_path, share):
    profile = [(4, 0), (4.2, 0), (8, 0), (8, 6), (4, 6), (4, 0)]
    tube = trimesh.creation.revolve(profile, sections=48)
    x, y, z = tube.triangles_center.T
    is_lost = (z == 0) & (np.hypot(x, y) < 4.2) & (np.abs(np.arctan2(y, x)) <= share * np.pi)
    part = read_part(saved(tmp_path, trimesh.Trimesh(tube.vertices, tube.faces[~is_lost])))
    assert 1e9 * part.volume == pytest.approx(tube.volume, rel=1e-4)
    assert np.hypot(*part.vertices[part.faces].mean(axis=1)[:, :2].T).min() > 0.0038


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_a_cavity_stays_one_and_an_inverted_body_beside_it_does_not(tmp_path, is_inside_out):
    cavity, beside = box(0.5), box(0.4, (0.1, 0, 0))
    cavity.invert()
    beside.invert()
    whole = trimesh.util.concatenate([box(), cavity, beside])
    if is_inside_out:
        whole.invert()
    volume = SIDES.prod() * (1 - 0.5**3 + 0.4**3)
    assert read_part(saved(tmp_path, whole)).volume == pytest.approx(volume)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", ["obj", "stl_ascii"])
def test_text_as_windows_saves_it_is_read(tmp_path, kind, encoding):
    text = box().export(file_type=kind).replace("\n", " Gehäuse\n", 1).replace("\n", "\r\n")
    (path := tmp_path / f"part.{kind[:3]}").write_bytes(text.encode(encoding))
    assert read_part(path).volume == pytest.approx(SIDES.prod())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.stl", box().export(file_type="stl")[:-7], "cut short"),
        ("a.step", STEP[:-100].encode(), "cut short"),
        ("a.step", b"solid", "no STEP file"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "open surface"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1", "no volume"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nf 1 2 2", "no usable triangles"),
        ("a.obj", b"v 0 0 0\nf 1 2 9", "cannot be read"),
        ("a.glb", b"glTF", "cannot be read"),
    ],
    ids=range(8),
)
def test_what_is_no_solid_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_part(tmp_path / name)


@pytest.mark.skipif(not CAD.exists(), reason="../shared/data/cad is absent")
@pytest.mark.parametrize(
    ("name", "unit", "watertight", "cubic_mm"),
    [
        ("factory_rectangular_hole_12mm_subdiv_3x.stl", "m", False, (625 - 12.178 * 8.137) * 8.992),
        ("factory_round_hole_8mm_subdiv_3x.obj", "m", False, (625 - math.pi * 4.05**2) * 8.992),
        ("factory_round_peg_16mm_loose.stl", "m", True, math.pi * 15.983**2 / 4 * 50),
        ("diff_side.stl", "mm", True, None),
        ("factory_nut_m8_loose_subdiv_3x.obj", "m", False, None),
        ("factory_gear_small_space_5e-4.stl", "m", False, None),
    ],
)
def test_real_parts_have_their_nominal_volumes(name, unit, watertight, cubic_mm):
    part = read_part(CAD / name)
    assert (part.unit, part.watertight, not part.warnings) == (unit, watertight, watertight)
    assert cubic_mm is None or 1e9 * part.volume == pytest.approx(cubic_mm, rel=0.002)
