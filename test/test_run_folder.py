"""What a real run leaves in its folder."""

import shutil

import h5py
import numpy as np

from tandem_core.frames import Pose2
from tandem_geometry.map_file import write_map
from tandem_geometry.occupancy_map import FREE, OCCUPIED, OccupancyMap

SCENARIO = """\
duration: 1.5
world: {map: room.yaml}
robots:
  robot: {model: care_robot, camera: null, tour: {count: 1}}
"""


def test_a_moved_folder_repeats_its_run_without_the_users_files(tandem, tmp_path):
    mine = tmp_path / "my files"
    mine.mkdir()
    cells = np.pad(np.full((80, 120), FREE, np.int8), 2, constant_values=OCCUPIED)
    write_map(OccupancyMap(cells, 0.05, Pose2(3, -2, 0.5)), mine / "room.yaml")
    (mine / "tour.yaml").write_text(SCENARIO)
    first = tandem.run(str(mine / "tour.yaml"), seed=4)
    shutil.rmtree(mine)
    moved = shutil.copytree(first.out, tmp_path / "moved")

    again = tandem.run(str(moved / "scenario.yaml"))

    assert again.result["trace_sha256"] == first.result["trace_sha256"]
    assert again.result["details"]["ended_by"] == "duration"
    with h5py.File(again.out / "run.h5") as run:
        assert np.array_equal(np.diff(run["states/index"]["tick"]), np.ones(74))
        assert run["task_events"]["kind"][0] == b"goal_sent"
        assert len(run["robots/robot/estimated_poses"]) > 60
        assert (run["robots/robot/map"][:] == OCCUPIED).any()


def test_a_real_touch_reaches_the_result(tandem, tmp_path):
    (tmp_path / "drop.yaml").write_text(
        "duration: 0.7\n"
        "robots: {robot: {model: care_robot, pose: {}, camera: null, lidar: null, navigation: ~}}\n"
        "world: {objects: {slab: {pose: {z: 1.35}, mass: 0.2, shapes: [{size: [.3, .3, .05]}]}}}\n"
    )
    run = tandem.run(str(tmp_path / "drop.yaml"))
    assert (run.status, run.result["metrics"]["collisions"]) == (1, 1)
    assert "touches slab while standing" in (run.out / "report.html").read_text()
