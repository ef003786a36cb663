import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.resources import resource, resource_root
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import is_model_file, load_model, load_scenario, save_scenario

VERSION_1 = Path(__file__).parent / "data" / "version_1.yaml"
BASE = """\
duration: 10
world:
  rooms:
    den: {outline: [[0, 0], [4, 0], [4, 4], [0, 4]]}
  objects:
    crate: {model: crate.yaml, pose: {x: 1, y: 2}}
people:
  resident: {height: 1.6, speed: 0.5}
"""
CRATE = 'mass: 3\ncolor: "#112233"\nshapes: [{size: [1, 1, 1]}, {size: [2, 2, 2]}]\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into a fresh working directory that holds base.yaml and crate.yaml."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        return Path(name)

    write_file("base.yaml", BASE)
    write_file("crate.yaml", CRATE)
    return write_file


def refusal(*arguments):
    with pytest.raises(InputError) as raised:
        load_scenario(*arguments)
    return str(raised.value)


def test_the_first_format_still_means_the_same():
    scenario = load_scenario(VERSION_1)
    assert (scenario.seed, scenario.hour_at(), scenario.physics.step) == (7, 8.5, 0.002)
    assert [opening.width for opening in scenario.world.walls["south"].openings] == [0.9, 1.2]
    assert scenario.world.objects["ball"].attach_to == "robot/tray"
    assert scenario.robots["robot"].lidar.rays == 180
    assert scenario.robots["courier"].camera is None
    assert scenario.robots["courier"].tour.goals == ((5, 2.5), (4, 3))
    resident = scenario.people["resident"]
    assert (resident.present, resident.answers, resident.fall.get_up_after) == (True, False, 30)
    assert resident.routine.room_names == {"Lounge": "studio", "Garden": None}


def test_extends_merges_deeply_and_null_removes(write):
    text = "extends: ../base.yaml\npeople: {resident: {speed: 1.5}}\nworld: {objects: {crate: ~}}"
    scenario = load_scenario(write("sub/mine.YML", text))
    assert (scenario.name, scenario.duration, scenario.world.objects) == ("mine", 10, {})
    assert (scenario.people["resident"].height, scenario.people["resident"].speed) == (1.6, 1.5)


def test_null_reaches_into_a_model_and_what_follows_starts_afresh(write):
    crate = "world.objects.crate"
    assert load_scenario("base.yaml", [f"{crate}.mass=null"]).world.objects["crate"].mass is None
    moved = load_scenario("base.yaml", [f"{crate}.pose=null", f"{crate}.pose.x=3"])
    assert (moved.world.objects["crate"].pose.x, moved.world.objects["crate"].pose.y) == (3, 0)


def test_models_build_on_models_and_find_files_beside_themselves(write):
    write("lib/body.urdf", "<robot/>")
    write("lib/slow.yaml", "model: care_robot\nurdf: body.urdf\ndrive: {max_speed: 0.2}")
    robot = load_scenario("base.yaml", ["robots.r.model=lib/slow.yaml"]).robots["r"]
    assert robot.urdf == Path("lib/body.urdf").resolve()
    assert (robot.drive.max_speed, robot.drive.left_joint) == (0.2, "left_wheel_joint")


def test_a_swapped_model_keeps_nothing_of_the_old_one(write):
    write("slab.yaml", "shapes: [{size: [5, 5, 5]}]")
    scenario = load_scenario("base.yaml", ["world.objects.crate.model=slab.yaml"])
    crate = scenario.world.objects["crate"]
    assert (crate.mass, crate.color, len(crate.shapes), crate.pose.y) == (None, "#b0b0b0", 1, 2)


def test_overrides_take_yaml_values_and_reach_into_a_models_lists(write):
    overrides = [
        "world.objects.crate.shapes[1].size.2=1e-1",
        "world.objects.crate.shapes.0=null",
        "world.objects.crate.shapes.1={size: [3, 3, 3]}",
        "world.objects.crate.color=#abcdef",
        "people.resident.answers=no",
        "description=Note: a = b # and more",
        "time_of_day=08:30",
        "name=007",
        "seed=1",
    ]
    scenario = load_scenario("base.yaml", overrides, seed=9)
    crate = scenario.world.objects["crate"]
    assert [shape.size for shape in crate.shapes] == [(2, 2, 0.1), (3, 3, 3)]
    assert (crate.color, scenario.people["resident"].answers) == ("#abcdef", False)
    assert (scenario.description, scenario.time_of_day) == ("Note: a = b # and more", "08:30")
    assert (scenario.name, scenario.seed) == ("007", 9)


ROBOT = "robots:\n  r:\n    model: care_robot\n"
WALL = "world:\n  walls:\n    w: {start: [0, 0], end: [3, 0], openings: "


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            "people:\n  worker:\n    height: 180",
            4,
            "people.worker.height is 180; heights are in metres (0.9 to 2.3)",
        ),
        ("durration: 3", 2, "unknown key durration; did you mean 'duration'?"),
        ("people:\n  a: {hieght: 1}", 3, "unknown key people.a.hieght; did you mean 'height'?"),
        ("duration: true", 2, "duration is true; it must be a number"),
        ("duration: '5'", 2, "duration is the text '5'; it must be a number"),
        ("duration: .nan", 2, "it must be a finite number"),
        ("seed: 1.5", 2, "it must be a whole number"),
        ("world: {wall_height: 1e-300}", 2, "it must be 0.0001 to 10000"),
        ("stop_when_done: 1", 2, "it must be true or false"),
        ("time_of_day: 24:00", 2, "a time is written as HH:MM"),
        ("people: [a, b]", 2, "people is a list of 2; it must be a mapping"),
        ("people:\n  a: {posture: siting}", 3, "did you mean 'sitting'?"),
        ("people:\n  a: {stay: [1]}", 3, "has 1 values; it must have 2"),
        ("people:\n  a: {stay: [9, 2]}", 3, "the smaller value comes first"),
        ("people:\n  a: {room: denn}", 3, "unknown room, 'denn'; did you mean 'den'?"),
        ("people:\n  a: {routine: {rooms: {8:00: {dn: 1}}}}", 3, "did you mean 'den'?"),
        ("people:\n  a: {routine: {rooms: {8:00: {den: 0}}}}", 3, "weight above 0"),
        ("people:\n  a: {routine: {log: gone.csv}}", 3, "there is no file"),
        ("people:\n  a: {pose: {z: 1}}", 3, "upright on the floor"),
        ("people:\n  José: {}", 3, "a name starts with a letter"),
        ("people:\n  crate: {}", 3, "shares its name with one of the objects"),
        ("people:\n  floor: {}", 3, "kept for the building"),
        ("people:\n  residnet: null", 3, "did you mean 'resident'?"),
        ("format_version: 2\nwarp: 9", 2, "reads up to 1; update Tandem"),
        ("physics:\n  step: 0.003", 3, "must be a whole number of steps"),
        ("world:\n  objects:\n    a: {model: sofaa}", 4, "did you mean 'sofa'?"),
        ("world:\n  objects:\n    a: {model: care_robot}", 4, "a model of another kind"),
        ("world:\n  objects:\n    a: {model: crates.yaml}", 4, "did you mean 'crate.yaml'?"),
        ("world:\n  objects:\n    a: {mass: 1}", 4, "world.objects.a.shapes is missing"),
        ("world:\n  objects:\n    a: {model: cup, attach_to: crat}", 4, "did you mean 'crate'?"),
        ("world:\n  objects:\n    crate: {attach_to: crate}", 4, "cycle: crate -> crate"),
        ("world:\n  objects:\n    crate: {attach_to: r/tray}", 4, "names no robot"),
        (WALL + "[{at: 2.8}]}", 4, "outside its wall, which is 3 m long"),
        (WALL + "[{at: 1}, {at: 1.5}]}", 4, "into the opening that ends at 1.45 m"),
        (ROBOT + "    search: {}\n    tour: {}", 6, "a second task"),
        (ROBOT + "    search: {}\n    camera: null", 5, "needs the robot to have `camera`"),
        (ROBOT + "    tour: {}\n    navigation: null", 5, "needs the robot to have `navigation`"),
        (ROBOT + "    navigation: {map: world}", 5, "world.map is not set"),
        (ROBOT + "    search: {}\nworld: {rooms: null}", 5, "needs rooms to search"),
    ],
)
def test_a_fault_is_refused_with_file_line_and_cause(write, text, line, cause):
    message = refusal(write("bad.yaml", "extends: base.yaml\n" + text))
    assert message.startswith(f"bad.yaml:{line}: ")
    assert cause in message


def test_a_fault_in_a_model_points_into_the_model(write):
    write("crate.yaml", "mass: 3\nshapes:\n  - size: [1, -1, 1]")
    assert "crate.yaml:3: world.objects.crate.shapes.0.size.1 is -1" in refusal("base.yaml")


def test_cycles_of_files_are_refused(write):
    write("a.yaml", "seed: 1\nextends: b.yaml")
    write("b.yaml", "extends: a.yaml")
    assert "b.yaml:1: extends goes round in a cycle: a.yaml -> b.yaml -> a.yaml" in refusal(
        "a.yaml"
    )
    write("crate.yaml", "model: crate.yaml")
    assert "crate.yaml:1: model goes round in a cycle" in refusal("base.yaml")


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("duration", "write KEY=VALUE"),
        ("extends=apartment", "only be given in a file"),
        ("duration=", "the value is missing"),
        ("duration=[1", "is not valid YAML"),
        ("duration.x=1", "duration is a mapping; it must be a number"),
        ("people.residnet.height=1.5", "did you mean 'resident'?"),
        ("world.objects.crate.shapes.5.solid=no", "is a list of 2, counted from 0"),
        ("world.objects.crate.shapes.0.size.0=big", "it must be a number"),
    ],
)
def test_a_bad_override_is_quoted_in_its_refusal(write, override, cause):
    message = refusal("base.yaml", [override])
    assert message.startswith(f"--set {override}: ")
    assert cause in message


def test_an_unknown_scenario_gets_the_nearest_name(write):
    assert "did you mean 'apartment'?" in refusal("appartment")
    assert "did you mean 'base.yaml'?" in refusal("bass.yaml")


def test_a_model_file_is_told_from_a_scenario_and_checked_alone(write):
    assert is_model_file(Path("crate.yaml"))
    assert not is_model_file(Path("base.yaml"))
    assert load_model(Path("crate.yaml"))[0] == "object"
    assert load_model(write("tall.yaml", "height: 2"))[0] == "person"
    with pytest.raises(InputError, match=r"bad\.yaml:2: unknown key colour; did you mean 'color'"):
        load_model(write("bad.yaml", "model: crate.yaml\ncolour: red"))


@pytest.mark.parametrize("name", ["apartment", VERSION_1])
def test_a_saved_scenario_loads_equal_and_names_no_checkout(tmp_path, name):
    scenario = load_scenario(name)
    save_scenario(scenario, tmp_path / "scenario.yaml")
    text = (tmp_path / "scenario.yaml").read_text()
    assert load_scenario(tmp_path / "scenario.yaml") == scenario
    assert str(resource_root()) not in text
    assert "model:" not in text


def test_a_moved_run_folder_still_has_the_users_files(write):
    write("mine/images/floor 1.pgm", "P2 1 1 255 254")
    write("mine/map.yaml", "image: images/floor 1.pgm\nresolution: 0.05\norigin: [0, 0, 0]")
    write("mine/meshes/hull.stl", "solid hull")
    urdf = resource("urdf/care_robot.urdf").read_text()
    write("mine/urdf/r.urdf", urdf + '<!-- <mesh filename="package://r/meshes/hull.stl"/> -->')
    overrides = [
        "world.map=mine/map.yaml",
        "robots.r={model: care_robot, urdf: mine/urdf/r.urdf}",
    ]
    save_scenario(load_scenario("base.yaml", overrides), Path("run/scenario.yaml"))
    shutil.rmtree("mine")
    Path("crate.yaml").unlink()
    shutil.move("run", "moved")
    again = load_scenario("moved")
    (image,) = Path("moved/inputs").glob("*.pgm")
    (mesh,) = Path("moved/inputs").glob("*.stl")
    assert (image.read_text(), mesh.read_text()) == ("P2 1 1 255 254", "solid hull")
    assert f'image: "{image.name}"' in again.world.map.read_text()
    assert f'filename="{mesh.name}"' in again.robots["r"].urdf.read_text()


@given(
    text=st.text(st.characters(exclude_categories=["Cs"]), max_size=200),
    duration=st.floats(1e-9, 1e5),
    name=st.sampled_from(["null", "No", "y", "a1", "NaN"]),
)
def test_any_text_and_number_survive_saving(tmp_path_factory, text, duration, name):
    scenario = Scenario(name=name, description=text, duration=duration, people={name: {}})
    path = tmp_path_factory.getbasetemp() / "scenario.yaml"
    save_scenario(scenario, path)
    assert load_scenario(path) == scenario


_KEYS = "world objects rooms people robots a 0 model pose x shapes size routine 8:00 stay fall at"
_VALUES = ["1", "-1", "null", "true", "a", "cup", "[]", "[1, 2]", "[null]", "{}", "{a: 1}", "1e999"]


@given(
    st.lists(st.sampled_from(_KEYS.split()), max_size=3),
    st.sampled_from(["world", "world.objects.a", "world.rooms.a", "people.a", "robots.a"]),
    st.sampled_from(_VALUES),
)
def test_any_override_is_applied_or_refused_by_name(tmp_path_factory, keys, start, value):
    path = tmp_path_factory.getbasetemp() / "plain.yaml"
    path.write_text("duration: 5")
    try:
        assert load_scenario(path, [f"{'.'.join([start, *keys])}={value}"]).duration == 5
    except InputError as error:
        assert str(error).startswith("--set ")
