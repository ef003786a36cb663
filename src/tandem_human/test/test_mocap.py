"""Reading BVH, retargeting it, and learning from it."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_human.body.skeleton import INDEX
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.retarget import retarget
from tandem_human.mocap.summary import motion_summary
from tandem_human.motion.model import SHIPPED, load_model
from tandem_human.training import train
from tandem_human.training.gait import fit_stride_law, strides_of

ARM = """HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT arm
  {
    OFFSET 1 2 3
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .0083333
0 0 0 0 0 0 0 0 0
10 0 0 90 0 0 0 0 0
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "Aufnahme ä.BVH"

    def save(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return path

    return save


def t_posed(unit, axes, root_turn=(0, 0, 0)):
    """A Daz skeleton in a T, which then steps half a leg forward with its left arm ahead."""
    axes = np.array(axes, dtype=float)
    channels = "CHANNELS 6 Xposition Yposition Zposition Xrotation Yrotation Zrotation"
    offsets = []

    def joint(name, offset, *children):
        return name, np.array(offset) @ axes * unit, children

    def text(node, keyword="JOINT"):
        name, offset, children = node
        offsets.append((name, offset))
        inner = "".join(map(text, children))
        return f"{keyword} {name}\n{{\nOFFSET {' '.join(map(str, offset))}\n{channels}\n{inner}}}\n"

    def limb(side, sign, names, places):
        rest = [limb(side, sign, names[1:], places[1:])] if names[1:] else []
        return joint(side + names[0], np.multiply(places[0], (1, sign, 1)), *rest)

    sides = (("l", 1), ("r", -1))
    arm = ("Shldr", "ForeArm", "Hand"), ((0, 0.2, 0.2), (0, 0.3, 0), (0, 0.3, 0))
    leg = ("Thigh", "Shin", "Foot"), ((0, 0.1, 0), (0, 0, -0.5), (0, 0, -0.5))
    chest = joint(
        "chest", (0, 0, 0.2), joint("head", (0, 0, 0.3)), *(limb(*s, *arm) for s in sides)
    )
    body = joint(
        "hip", (0, 0, 0), joint("abdomen", (0, 0, 0.1), chest), *(limb(*s, *leg) for s in sides)
    )
    hierarchy = text(body, "ROOT")
    forward = Rotation.from_rotvec(-np.pi / 2 * axes[2])
    stood_up = Rotation.from_euler("XYZ", root_turn, degrees=True)

    def frame(moved):
        values = []
        for name, offset in offsets:
            turn = forward if moved and name == "lShldr" else Rotation.identity()
            if name == "hip":
                offset, turn = stood_up.apply(unit * (axes[2] + 0.5 * moved * axes[0])), stood_up
            values += [*offset, *turn.as_euler("XYZ", degrees=True)]
        return " ".join(map(str, values)) + "\n"

    return f"HIERARCHY\n{hierarchy}MOTION\nFrames: 4\nFrame Time: 0.04\n{frame(0)}{frame(1) * 3}"


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (str, "utf-8"),
        (lambda text: text.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (lambda text: text.replace("  ", "\t").lower(), "utf-16"),
        (lambda text: text.replace("\n{", " {").replace(".", "0,").rstrip(), "utf-8"),
    ],
)
def test_files_read_alike_however_they_were_saved(saved, change, encoding):
    capture = read_bvh(saved(change(ARM), encoding))
    assert [joint.name.lower() for joint in capture.joints] == ["bip01 pelvis", "arm"]
    assert capture.frame_time == pytest.approx(1 / 120, rel=1e-4)
    assert capture.world_poses()[0][:, 1] == pytest.approx(np.array([[1, 2, 3], [8, 1, 3]]))


@given(st.permutations("XYZ"), st.tuples(*[st.integers(-180, 180)] * 3))
def test_rotations_apply_in_the_order_of_the_channels(saved, order, angles):
    text = ARM.replace("Zrotation Xrotation Yrotation", " ".join(f"{a}rotation" for a in order))
    text = text.replace("10 0 0 90 0 0", "0 0 0 " + " ".join(map(str, angles)))
    expected = Rotation.from_euler("".join(order), angles, degrees=True).apply([1, 2, 3])
    assert read_bvh(saved(text)).world_poses()[0][1, 1] == pytest.approx(expected)


@given(st.integers(0, len(ARM) - 3))
def test_a_file_cut_anywhere_names_its_last_line(saved, length):
    with pytest.raises(InputError) as refusal:
        read_bvh(saved(ARM[:length]))
    assert refusal.value.line == ARM[:length].rstrip().count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("OFFSET 1 2 3", "OFFSET 1 two 3", 8, "not 'two'"),
        ("3 Zrotation X", "3 Wrotation X", 9, "not 'Wrotation'"),
        ("3 Zrotation X", "3 Xrotation X", 9, "twice"),
        ("Frames: 2", "Frames: 1", 17, "2 frames follow"),
        ("Frames: 2", "Frames: 900000000", 20, "2 of 900000000 frames"),
        (".0083333", "0", 18, "above zero"),
        ("10 0 0 90", "10 0 0 nan", 20, "not 'nan'"),
        ("10 0 0 90", "10 0 90", 20, "8 values for 9 channels"),
    ],
)
def test_faults_are_named_with_their_line(saved, old, new, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_bvh(saved(ARM.replace(old, new)))
    assert refusal.value.line == line


Y_UP, Z_UP = [(0, 0, 1), (1, 0, 0), (0, 1, 0)], [(0, -1, 0), (1, 0, 0), (0, 0, 1)]


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize(
    ("unit", "axes", "root_turn", "up"),
    [(100, Y_UP, (0, 0, 0), "y"), (1, Z_UP, (0, 0, 0), "z"), (1000, Y_UP, (90, 0, 0), "z")],
)
def test_retargeting_is_blind_to_units_axes_and_the_rest_frame(saved, unit, axes, root_turn, up):
    path = saved(t_posed(unit, axes, root_turn))
    expected = {"frames": 4, "fps": 25, "joints": 16, "up_axis": up, "retargetable": True}
    assert motion_summary(path) == expected
    poses = retarget(read_bvh(path)).poses
    assert len(poses) == 3
    to_body = Rotation.from_euler("z", -poses[0].heading())
    joints = to_body.apply(poses[0].joints())
    assert joints[0] == pytest.approx([0.405, 0, 0.81], abs=1e-6)
    for side, arm in (("l", [0.52, 0, 0]), ("r", [0, -0.52, 0])):
        reach = joints[INDEX[f"{side}_hand"]] - joints[INDEX[f"{side}_upperarm"]]
        assert reach == pytest.approx(arm, abs=1e-6)


def test_an_unknown_skeleton_reads_but_is_not_retargetable(saved):
    assert motion_summary(saved(ARM))["retargetable"] is False


def test_a_real_clip_of_each_source_agrees_with_its_index(shared_data):
    with (shared_data / "mocap/index.csv").open() as index:
        by_folder = {row["file"].partition("/")[0]: row for row in csv.DictReader(index)}
    assert len(by_folder) >= 6
    for folder, row in by_folder.items():
        summary = motion_summary(shared_data / "mocap" / row["file"])
        assert (summary["frames"], summary["fps"]) == (int(row["frames"]), int(row["fps"]))
        assert summary["up_axis"] == "y"
        assert summary["retargetable"] == (folder != "hrc_upper_body")


def test_the_stride_law_predicts_a_subject_that_it_has_not_seen(shared_data):
    def strides(*names):
        clips = (retarget(read_bvh(shared_data / f"mocap/{name}.bvh")) for name in names)
        return [stride for clip in clips for stride in strides_of(clip)]

    factor, exponent = fit_stride_law(strides("cmu/16_15", "cmu/16_21", "cmu_daz/07_03"))
    unseen = strides("cmu/02_01", "cmu/02_02")
    assert len(unseen) >= 4
    for stride in unseen:
        assert factor * stride.speed**exponent == pytest.approx(stride.length, rel=0.15)


def test_training_gives_the_shipped_model(shared_data, tmp_path):
    train(shared_data / "mocap", SHIPPED.with_name("segments.yaml"), tmp_path / "motion.npz")
    trained = vars(load_model(tmp_path / "motion.npz"))
    for name, shipped in vars(load_model()).items():
        # A principal component's sign is arbitrary.
        same = np.abs if name == "sway" else np.asarray
        np.testing.assert_allclose(same(trained[name]), same(shipped), atol=1e-4, err_msg=name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wlak: []", "1: unknown key 'wlak'; did you mean 'walk'"),
        ("walk: []", "1: walk needs a list"),
        ("format_version: 2", "1: format_version is 2"),
    ],
)
def test_a_faulty_segment_list_is_refused(saved, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        train(tmp_path, saved(text), tmp_path / "motion.npz")


def test_a_model_of_another_version_is_refused(tmp_path):
    np.savez(tmp_path / "later.npz", format_version=2)
    with pytest.raises(InputError, match="has format 2"):
        load_model(tmp_path / "later.npz")
