"""Reading BVH, and retargeting it."""

import csv
from dataclasses import replace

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


# Hips, waist, chest and head; then an arm and a leg, with * for the side; then the two sides.
NAMES = {
    "Daz": "hip,abdomen,chest,head,*Shldr,*ForeArm,*Hand,*Thigh,*Shin,*Foot,l,r",
    "CMU": "Hips,Spine,Spine1,Head,*Arm,*ForeArm,*Hand,*UpLeg,*Leg,*Foot,Left,Right",
    "Mixamo": "#Hips,#Spine,#Spine2,#Head,#*Arm,#*ForeArm,#*Hand,#*UpLeg,#*Leg,#*Foot,Left,Right",
    "3ds Max": "#Pelvis,#Spine,#Spine1,#Head,#* UpperArm,#* Forearm,#* Hand,"
    "#* Thigh,#* Calf,#* Foot,L,R",
    "Biovision": "Hips,Chest,Chest2,Head,*UpArm,*LowArm,*Hand,*UpLeg,*LowLeg,*Foot,Left,Right",
    "Unreal": "pelvis,spine_01,spine_03,head,upperarm_*,lowerarm_*,hand_*,"
    "thigh_*,calf_*,foot_*,l,r",
    "own": "Becken,Bauch,Brust,Kopf,Oberarm*,Unterarm*,Hand*,Schenkel*,Wade*,Fuß*,Li,Re",
}


def t_posed(unit, axes, root_turn=(0, 0, 0), naming="Daz", prefix="", legs=True):
    """A skeleton in a T, which then steps half a leg forward with its left arm ahead."""
    hip, waist, breast, head, *limbs, left, right = NAMES[naming].replace("#", prefix).split(",")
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
        return joint(names[0].replace("*", side), np.multiply(places[0], (1, sign, 1)), *rest)

    sides = ((left, 1), (right, -1))
    arm = limbs[:3], ((0, 0.2, 0.2), (0, 0.3, 0), (0, 0.3, 0))
    leg = limbs[3:], ((0, 0.1, 0), (0, 0, -0.5), (0, 0, -0.5))
    chest = joint(breast, (0, 0, 0.2), joint(head, (0, 0, 0.3)), *(limb(*s, *arm) for s in sides))
    body = joint(
        hip, (0, 0, 0), joint(waist, (0, 0, 0.1), chest), *(limb(*s, *leg) for s in sides if legs)
    )
    hierarchy = text(body, "ROOT")
    forward = Rotation.from_rotvec(-np.pi / 2 * axes[2])
    stood_up = Rotation.from_euler("XYZ", root_turn, degrees=True)

    def frame(moved):
        values = []
        for name, offset in offsets:
            turn = forward if moved and name == limbs[0].replace("*", left) else Rotation.identity()
            if name == hip:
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
    assert motion_summary(path) == expected | {"body": "whole"}
    poses = retarget(read_bvh(path)).poses
    assert len(poses) == 3
    to_body = Rotation.from_euler("z", -poses[0].heading())
    joints = to_body.apply(poses[0].joints())
    assert joints[0] == pytest.approx([0.405, 0, 0.81], abs=1e-6)
    assert_left_arm_ahead(poses[0])


def assert_left_arm_ahead(pose):
    joints = Rotation.from_euler("z", -pose.heading()).apply(pose.joints())
    for side, arm in (("l", [0.52, 0, 0]), ("r", [0, -0.52, 0])):
        reach = joints[INDEX[f"{side}_hand"]] - joints[INDEX[f"{side}_upperarm"]]
        assert reach == pytest.approx(arm, abs=1e-6)


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("legs", [True, False])
@pytest.mark.parametrize(
    ("naming", "prefix"),
    [
        *((name, "") for name in ("CMU", "Daz", "Biovision", "Unreal")),
        *(("Mixamo", prefix) for prefix in ("mixamorig:", "mixamorig1_", "mixamorig", "")),
        *(("3ds Max", prefix) for prefix in ("Bip01 ", "Bip001_")),
    ],
)
def test_well_known_names_are_retargeted_with_or_without_legs(saved, naming, prefix, legs):
    clip = retarget(read_bvh(saved(t_posed(100, Y_UP, naming=naming, prefix=prefix, legs=legs))))
    assert clip.has_legs == legs
    assert_left_arm_ahead(clip.poses[0])
    assert clip.poses[0].undersides().min() == pytest.approx(0 if legs else 0.002, abs=0.08)


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize("seed", range(4))
def test_bones_may_have_axes_of_their_own(saved, seed):
    """As in files converted from FBX, where no joint turned makes no body at all."""
    capture = read_bvh(saved(t_posed(100, Z_UP, naming="Unreal")))
    own = Rotation.random(len(capture.joints), np.random.default_rng(seed))
    values = capture.values.copy()
    for number, joint in enumerate(capture.joints):
        above = own[joint.parent].inv() if number else Rotation.identity()
        places, angles = np.reshape(list(joint.channels.values()), (2, 3))
        turns = above * Rotation.from_quat(capture.local_turns(joint)) * own[number]
        values[:, places], values[:, angles] = (
            above.apply(values[:, places]),
            turns.as_euler("XYZ", True),
        )
    assert_left_arm_ahead(retarget(replace(capture, values=values)).poses[0])


def own_mapping():
    *trunk, upper, lower, hand, thigh, calf, foot, left, right = NAMES["own"].split(",")
    limbs = [
        n.replace("*", s) for s in (left, right) for n in (upper, lower, hand, thigh, calf, foot)
    ]
    return "".join(f"{ours}: {theirs}\n" for ours, theirs in zip(INDEX, trunk + limbs, strict=True))


@pytest.mark.filterwarnings("ignore:Gimbal lock")
def test_other_names_are_retargeted_by_a_mapping_file(saved, tmp_path):
    capture = read_bvh(saved(t_posed(1, Z_UP, naming="own")))
    with pytest.raises(InputError, match="give a mapping file"):
        retarget(capture)
    (tmp_path / "names.yaml").write_text(own_mapping(), "utf-8")
    assert_left_arm_ahead(retarget(capture, tmp_path / "names.yaml").poses[0])


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Kopf", "Kpof", "names.yaml:4: skull is .*did you mean 'Kopf'"),
        ("skull", "skul", "names.yaml:4: unknown segment 'skul'; did you mean 'skull'"),
        ("l_calf: WadeLi", "", "there is no joint for l_calf"),
        ("pelvis", "format_version: 2\npelvis", "names.yaml:1: format_version is 2"),
    ],
)
def test_a_faulty_mapping_is_explained(saved, tmp_path, old, new, cause):
    (tmp_path / "names.yaml").write_text(own_mapping().replace(old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        motion_summary(saved(t_posed(1, Z_UP, naming="own")), tmp_path / "names.yaml")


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
        assert summary["body"] == ("upper" if folder == "hrc_upper_body" else "whole")
