import pytest

from tandem_bringup.check import describe_file
from tandem_core.errors import InputError
from tandem_core.resources import resource

GRIPPER = """<robot name="gripper">
  <link name="palm"/><link name="left"/><link name="right"/><link name="tip"/>
  <joint name="a" type="continuous"><parent link="palm"/><child link="left"/></joint>
  <joint name="b" type="continuous"><parent link="palm"/><child link="right"/>
    <mimic joint="a"/></joint>
  <joint name="c" type="fixed"><parent link="left"/><child link="tip"/></joint>
</robot>"""


@pytest.mark.parametrize("name", ["gripper.urdf", "GRIPPER.URDF", "gripper.xml", "gripper"])
def test_a_robot_is_recognised_by_ending_or_content(tmp_path, name):
    (tmp_path / name).write_text(GRIPPER)
    assert describe_file(str(tmp_path / name)) == {
        "kind": "robot",
        "movable_joints": ["a", "b"],
        "mimic_joints": ["b"],
        "links": ["palm", "left", "right", "tip"],
    }


def test_a_part_is_described_in_metres(tmp_path):
    corners = "v 0 0 0\nv 60 0 0\nv 0 60 0\nv 0 0 60\n"
    (tmp_path / "wedge.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    found = describe_file(str(tmp_path / "wedge.obj"))
    assert [found[it] for it in ("kind", "triangles", "watertight", "unit")] == [
        "mesh",
        4,
        True,
        "mm",
    ]
    assert found["volume_m3"] == pytest.approx(0.06**3 / 6)
    assert found["center_of_mass_m"] == pytest.approx([0.015] * 3)
    assert found["inertia_per_kg_m2"][0] == pytest.approx([0.06**2 * it / 80 for it in (6, 1, 1)])


def test_a_maps_cells_are_counted(tmp_path):
    (tmp_path / "m.pgm").write_bytes(b"P5 3 2 255\n" + bytes([254, 254, 254, 0, 0, 205]))
    (tmp_path / "m.yaml").write_text(
        "image: m.pgm\nresolution: 0.1\norigin: [0, 0, 0]\nnegate: 0\n"
        "occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    counts = {"free": 3, "occupied": 2, "unknown": 1}
    size = {"width": 3, "height": 2, "resolution_m": 0.1}
    assert describe_file(str(tmp_path / "m.yaml")) == {"kind": "map", **size, **counts}


def test_a_log_is_recognised_whatever_its_ending(tmp_path):
    log = tmp_path / "home.txt"
    log.write_text(
        "Start time,End time,Room\n"
        "2024-03-01 08:00:00,2024-03-01 09:00:00,kitchen\n"
        "2024-03-02 08:00:00,2024-03-02 09:00:00,bedroom\n"
        "2024-03-02 11:00:00,2024-03-02 10:00:00,bedroom\n"
    )
    expected = {"kind": "routine", "rooms": ["bedroom", "kitchen"], "days": 2, "skipped_rows": 1}
    assert describe_file(str(log)) == expected


def test_real_motion_capture_is_described(shared_data):
    clip = min((shared_data / "mocap").rglob("*.bvh"), key=lambda path: path.stat().st_size)
    text = clip.read_text()
    described = describe_file(str(clip))
    assert described["kind"] == "motion"
    assert described["frames"] == int(text.partition("Frames:")[2].split()[0])


def test_shipped_files_are_scenarios_and_models():
    assert describe_file("apartment")["robots"] == ["robot"]
    assert describe_file(str(resource("config/scenarios/floorplan.yaml")))["kind"] == "scenario"
    world = describe_file(str(resource("worlds/apartment.yaml")))
    assert world == {"kind": "model", "model_of": "world"}


@pytest.mark.parametrize("content", [b"", b"Dear diary", bytes(range(256))])
def test_a_file_of_no_known_kind_is_refused_by_name(tmp_path, content):
    (tmp_path / "notes.dat").write_bytes(content)
    with pytest.raises(InputError, match=r"notes\.dat"):
        describe_file(str(tmp_path / "notes.dat"))
