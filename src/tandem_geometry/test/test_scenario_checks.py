from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.frames import Pose2, transform
from tandem_core.scenario.catalogue import built_in_models, built_in_scenarios
from tandem_geometry.map_file import write_map
from tandem_geometry.occupancy_map import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tandem_geometry.scenario_checks import load_checked, load_checked_model
from tandem_geometry.solids import Solid
from tandem_geometry.start_overlaps import penetration

BASE = """\
world:
  walls:
    south: {start: [0, 0], end: [6, 0], openings: [{at: 5}]}
  objects:
    table: {pose: {x: 1, y: 3}, shapes: [{size: [1, 1, 0.04], pose: {z: 0.7}}]}
    box: {pose: {x: 5, y: 3}, mass: 1, shapes: [{size: [0.4, 0.4, 0.4], pose: {z: 0.2}}]}
    cup: {model: cup, attach_to: robot/tray, pose: {z: 0.012}}
robots:
  robot: {model: care_robot, pose: {x: 3, y: 1}}
people:
  ann: {pose: {x: 3, y: 3}}
"""


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Checks a file whose second line changes BASE."""
    monkeypatch.chdir(tmp_path)
    Path("base.yaml").write_text(BASE)

    def check(change):
        Path("mine.yaml").write_text(f"extends: base.yaml\n{change}")
        return load_checked("mine.yaml")

    return check


@pytest.mark.parametrize("name", built_in_scenarios())
def test_built_in_scenarios_pass(name):
    assert load_checked(name).name == name


def test_catalogue_models_pass_alone():
    kinds = {name: load_checked_model(path)[0] for name, path in built_in_models().items()}
    assert (kinds["sofa"], kinds["care_robot"], kinds["apartment"]) == ("object", "robot", "world")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("robots: {robot: {pose: {y: 0.2}}}", "robots.robot overlaps the wall south by 0.07 m"),
        ("robots: {robot: {pose: {x: 1, y: 3}}}", "robots.robot overlaps table"),
        ("robots: {twin: {model: care_robot, pose: {x: 3, y: 1.3}}}", "twin overlaps robot"),
        ("people: {ann: {pose: {y: 1.3}}}", "people.ann overlaps robot"),
        ("people: {bob: {pose: {x: 3.1, y: 3}}}", "people.bob overlaps ann"),
        ("people: {ann: {pose: {x: 5}}}", "people.ann overlaps box"),
        ("world: {objects: {table: {pose: {x: 3}}}}", "table overlaps ann"),
        ("world: {objects: {box: {pose: {x: 1, z: 0.5}}}}", "box overlaps table"),
        ("world: {objects: {box: {pose: {z: -0.1}}}}", "0.100 m into the floor"),
        ("world: {objects: {cup: {pose: {z: -0.05}}}}", "cup overlaps robot"),
        ("world: {objects: {cup: {attach_to: robot/trey}}}", "did you mean 'tray'?"),
        ("robots: {robot: {lidar: {link: lida}}}", "did you mean 'lidar'?"),
        ("robots: {robot: {camera: {pan_joint: tray_joint}}}", "no turning joint"),
        ("robots: {robot: {urdf: base.yaml}}", "robots.robot.urdf cannot be used"),
        ("robots: {robot: {navigation: {map: base.yaml}}}", "navigation.map cannot be used"),
    ],
)
def test_a_fault_is_refused_at_the_line_that_made_it(changed, change, cause):
    with pytest.raises(InputError) as refusal:
        changed(change)
    assert str(refusal.value).startswith("mine.yaml:2: ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "change",
    [
        "robots: {robot: {pose: {x: 5, y: 0}}}",  # in the doorway
        "robots: {robot: {pose: {y: 0.28}}}",  # a centimetre from the wall
        "world: {objects: {box: {pose: {x: 1}}}}",  # under the table
        "world: {objects: {box: {attach_to: table, pose: {x: 0, y: 0, z: 0.72}}}}",  # on it
        "world: {objects: {table: {pose: {y: 0}}}}",  # built into the wall
        "world: {objects: {lid: {attach_to: box, shapes: [{size: [1, 1, 0.2], pose: {z: 0.4}}]}}}",
        "people: {ann: {present: false, pose: {y: 1}}}",
    ],
)
def test_near_misses_pass(changed, change):
    assert changed(change).name == "mine"


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (-1, 1, None),
        (-1, 1.9, "in a wall of the map"),
        (-1, 3.5, "unknown, not free"),
        (1, 1, "outside the map"),
    ],
)
def test_starts_are_checked_against_a_rotated_map(tmp_path, x, y, cause):
    cells = np.full((80, 80), FREE, np.int8)
    cells[:, 40], cells[:, 60:] = OCCUPIED, UNKNOWN
    write_map(OccupancyMap(cells, 0.05, Pose2(0, 0, np.pi / 2)), tmp_path / "map.yaml")
    path = tmp_path / "s.yaml"
    path.write_text(f"world: {{map: map.yaml}}\npeople: {{ann: {{pose: {{x: {x}, y: {y}}}}}}}")
    if cause is None:
        assert load_checked(path).people["ann"].pose.x == x
    else:
        with pytest.raises(InputError, match=f"s.yaml:2: people.ann.pose .*{cause}"):
            load_checked(path)


@given(st.tuples(*[st.floats(-0.9, 0.9)] * 3), st.floats(-3, 3))
def test_penetration_of_two_cubes_is_their_least_overlap(offset, yaw):
    frame = transform((1, 2, 3), pitch=0.3, yaw=yaw)
    first, second = (Solid("box", (1, 1, 1), pose) for pose in (frame, frame @ transform(offset)))
    expected = 1 - max(map(abs, offset))
    assert penetration(first.hull_points(), second.hull_points()) == pytest.approx(expected)
