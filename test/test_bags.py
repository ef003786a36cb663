"""Bags, read by rosbags with its own definitions of the types, against the runs' recordings."""

import json
import shutil
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from ruamel.yaml import YAML
from scipy.spatial.transform import Rotation

from tandem_bringup.export.command import export_recording
from tandem_bringup.stop import NoStop
from tandem_evaluation.api import open_run
from tandem_evaluation.layout import table_dtype
from tandem_evaluation.records import ObjectChange, Placement

ROOT = Path(__file__).resolve().parents[1]
STORED = ROOT / "src" / "tandem_evaluation" / "test" / "data" / "version_1"
PROGRAMS = ROOT / "test" / "programs"
TYPES = get_typestore(Stores.ROS2_KILTED)
SHOWN_AS = {
    "MarkerArray": "visualization_msgs/msg/MarkerArray",
    "RobotModel": "std_msgs/msg/String",
    "Map": "nav_msgs/msg/OccupancyGrid",
    "LaserScan": "sensor_msgs/msg/LaserScan",
    "Path": "nav_msgs/msg/Path",
    "Image": "sensor_msgs/msg/Image",
}


class Bag:
    """`messages` has each topic's times and messages. Opening it checks every type's definition."""

    def __init__(self, folder):
        self.messages = defaultdict(list)
        with Reader(folder) as reader:
            self.topics = {it.topic: it for it in reader.connections}
            for topic, time, data in reader.messages():
                message = TYPES.deserialize_cdr(data, topic.msgtype)
                self.messages[topic.topic].append((time / 1e9, message))
        for name, topic in self.topics.items():
            own = get_typestore(Stores.EMPTY)
            own.register(get_types_from_msg(topic.msgdef.data, topic.msgtype))
            assert (
                own.hash_rihs01(topic.msgtype) == TYPES.hash_rihs01(topic.msgtype) == topic.digest
            )
            assert topic.msgcount == len(self.messages[name]) > 0
        self.links = defaultdict(list)
        for _, message in (*self.messages["/tf_static"], *self.messages["/tf"]):
            for link in message.transforms:
                self.links[link.child_frame_id].append(link)

    def is_latched(self, topic):
        return self.topics[topic].ext.offered_qos_profiles[0].durability.name == "TRANSIENT_LOCAL"

    def last(self, topic):
        return self.messages[topic][-1][1]

    def pose(self, frame, time=np.inf):
        """A 4x4 pose in the map, by the newest transforms up to `time`."""
        if frame == "map":
            return np.eye(4)
        link = [it for it in self.links[frame] if seconds(it.header.stamp) <= time + 1e-9][-1]
        step = matrix([*xyz(link.transform.translation), *xyzw(link.transform.rotation)])
        return self.pose(link.header.frame_id, time) @ step

    def assert_fills(self, layout, but=()):
        """Each display of an RViz layout has its topic, and can place all that is on it."""
        config = YAML(typ="safe").load(ROOT / "config" / "rviz" / f"{layout}.rviz")
        for display in config["Visualization Manager"]["Displays"]:
            wanted = display.get("Topic") or display.get("Description Topic")
            if not wanted or wanted["Value"] in but:
                continue
            topic, kind = wanted["Value"], display["Class"].rpartition("/")[2]
            assert self.topics[topic].msgtype == SHOWN_AS[kind]
            assert self.is_latched(topic) or wanted["Durability Policy"] == "Volatile"
            if kind == "RobotModel":
                links = ElementTree.fromstring(self.last(topic).data).findall("link")
                frames = {f"{display['TF Prefix']}/{link.get('name')}" for link in links}
            else:
                shown = self.last(topic).markers if kind == "MarkerArray" else [self.last(topic)]
                frames = {it.header.frame_id for it in shown} - {""}
            assert frames and all(np.isfinite(self.pose(frame)).all() for frame in frames)


def seconds(stamp):
    return stamp.sec + stamp.nanosec / 1e9


def xyz(it):
    return it.x, it.y, it.z


def xyzw(it):
    return it.x, it.y, it.z, it.w


def matrix(row):
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = Rotation.from_quat(row[3:]).as_matrix(), row[:3]
    return pose


def exported(tandem, folder, tmp_path, *flags):
    command = tandem("export", folder, tmp_path / "my bags" / "one", *flags)
    assert command.status == 0, command.stderr
    assert [it.name for it in (tmp_path / "my bags").iterdir()] == ["one"]
    return Bag(tmp_path / "my bags" / "one")


def assert_follows(bag, run, frame, name, within=1e-9):
    poses = run.poses(name)
    for tick in np.linspace(len(run.times) // 4, len(run.times) - 1, 5).astype(int):
        assert bag.pose(frame, run.times[tick]) == pytest.approx(matrix(poses[tick]), abs=within)


def test_a_folder_of_the_first_release_is_exported(tandem, tmp_path):
    bag, run = exported(tandem, STORED, tmp_path), open_run(STORED)
    assert [seconds(it.clock) for _, it in bag.messages["/clock"]] == pytest.approx(run.times)
    assert_follows(bag, run, "robot/base_footprint", "robot")
    (crate,) = (it for it in bag.last("/world/markers").markers if it.ns == "crate")
    assert (xyz(crate.pose.position), xyz(crate.scale)) == ((0, 3, 0.5), (1, 1, 1))
    pelvis = bag.last("/people/markers").markers[0].pose.position
    assert xyz(pelvis) == pytest.approx(run.poses("ann")[-1, :3])
    with h5py.File(STORED / "run.h5") as file:
        assert np.array_equal(bag.last("/robot/map").data, file["robots/robot/map"][:].ravel())
    bag.assert_fills("apartment", but=["/robot/scan", "/robot/plan", "/robot/camera/image_raw"])


def test_a_run_without_ros_gets_its_arms_frames_and_joints(tandem):
    started = tandem.run("toss", "baseline=null", "duration=0.6", flags=["--bag"])
    bag, run = Bag(started.out / "bag"), open_run(started.out)
    bag.assert_fills("panda")
    assert_follows(bag, run, "carton", "carton")
    # The links' true poses are the engine's. The frames come from the noisy encoders.
    assert_follows(bag, run, "panda/panda_link7", "panda/panda_link7", within=2e-3)
    states, joints = [it for _, it in bag.messages["/panda/joint_states"]], run.joints("panda")
    assert states[0].name == joints.names
    assert np.array_equal([it.position for it in states], joints.positions)
    assert np.array_equal([it.effort for it in states], joints.efforts)


def test_a_live_bag_has_the_scans_and_leaves_the_run_as_it_is(tandem, tmp_path):
    started = tandem.run(PROGRAMS / "small_cell.yaml", "duration=1")
    # This repeats the run with --bag, and is refused unless the trace is the same.
    bag, run = exported(tandem, started.out, tmp_path, "--sensors"), open_run(started.out)
    assert [time for time, _ in bag.messages["/clock"]] == pytest.approx(run.times)
    scans = [scan for _, scan in bag.messages["/robot/scan"]]
    assert np.diff([seconds(it.header.stamp) for it in scans]) == pytest.approx([0.1] * 9)
    ahead = scans[-1].ranges[round(-scans[-1].angle_min / scans[-1].angle_increment)]
    # The wall's near face is at x = 3.95.
    assert bag.pose(scans[-1].header.frame_id)[0, 3] + ahead == pytest.approx(3.95, abs=0.05)
    assert bag.is_latched("/tf_static") and not bag.is_latched("/tf")


@pytest.mark.long
def test_the_apartments_bag_fills_its_layout_and_its_export_agrees(tandem, tmp_path):
    plain = tandem.run("apartment", "duration=12")
    started = tandem.run("apartment", "duration=12", flags=["--bag"])
    assert started.result["trace_sha256"] == plain.result["trace_sha256"]
    live, after = Bag(started.out / "bag"), exported(tandem, started.out, tmp_path)
    live.assert_fills("apartment")
    pictures = [it for _, it in live.messages["/robot/camera/image_raw"]]
    assert len(pictures) == len(live.messages["/robot/camera/camera_info"])
    end = started.result["sim_seconds"]
    assert end > 5 and len(pictures) == pytest.approx(2.5 * end, abs=1)
    assert pictures[-1].data.size == 3 * pictures[-1].width * pictures[-1].height
    assert pictures[-1].data.std() > 10
    assert np.array_equal(live.last("/robot/map").data, after.last("/robot/map").data)
    for frame in ("robot/base_link", "face_resident", "l_wrist_resident"):
        assert after.pose(frame, end - 1) == pytest.approx(live.pose(frame, end - 1), abs=0.15)


@pytest.mark.long
def test_a_run_of_processes_has_both_bags_but_is_not_repeated(tandem, tmp_path):
    flags = ["--processes", "--bag"]
    started = tandem.run("reach", "duration=2", flags=flags)
    live, run = Bag(started.out / "bag"), open_run(started.out)
    live.assert_fills("reach")
    assert_follows(live, run, "ball_1", "ball_1")
    assert_follows(exported(tandem, started.out, tmp_path), run, "ball_1", "ball_1")
    with h5py.File(started.out / "run.h5", "r+") as file:
        file["states/poses"][0, 0] += 1e-9
    again = tandem("export", started.out, tmp_path / "again", "--sensors")
    assert (again.status, "did not repeat" in again.stderr) == (2, True), again.stderr
    assert [it.name for it in tmp_path.iterdir()] == ["my bags"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("scenario", "layout", "absent"),
    [
        ("peg_in_hole", "assembly", ["/assembly/cues"]),
        ("wing", "wing", ["/robot/scan", "/robot/plan"]),
    ],
)
def test_an_export_fills_the_scenarios_layout(tandem, tmp_path, scenario, layout, absent):
    started = tandem.run(scenario, "duration=3", flags=["--bag"])
    after, live = exported(tandem, started.out, tmp_path), Bag(started.out / "bag")
    after.assert_fills(layout, but=absent)
    for marker in live.last("/world/markers").markers + [
        it for _, message in live.messages["/assembly/markers"] for it in message.markers
    ]:
        if (frame := marker.header.frame_id) in live.links:
            assert after.pose(frame, 2.5) == pytest.approx(live.pose(frame, 2.5), abs=0.02)


def test_markers_follow_what_is_moved_spawned_and_deleted(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    post = json.dumps({"shapes": [{"size": [0.1, 0.1, 2]}]})
    placed = [(0.1, "crate", 2, 3, 0, 0, 0, 0, 1), (0.2, "post", 5, 1, 0, 0, 0, 0, 1)]
    changed = [(0.2, "post", True, post), (0.3, "crate", False, "")]
    with h5py.File(folder / "run.h5", "r+") as file:
        file["placements"] = np.array(placed, table_dtype(Placement))
        file["object_changes"] = np.array(changed, table_dtype(ObjectChange))
    export_recording(folder, tmp_path / "bag", NoStop())
    shown = {
        time: {it.ns: xyz(it.pose.position)[:2] for it in message.markers if it.action == it.ADD}
        for time, message in Bag(tmp_path / "bag").messages["/world/markers"]
    }
    assert shown == {
        0.0: {"crate": (0, 3)},
        0.1: {"crate": (2, 3)},
        0.2: {"crate": (2, 3), "post": (5, 1)},
        0.3: {"post": (5, 1)},
    }
