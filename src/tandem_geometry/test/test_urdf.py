import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.resources import resource
from tandem_geometry.urdf_file import read_urdf

ARM = """<?xml version="1.0" encoding="UTF-8"?>
<robot name="arm">
  <link name="base"/>
  <link name="upper">
    <visual><geometry><box size="1 0.1 0.1"/></geometry></visual>
  </link>
  <link name="tip"/>
  <joint name="shoulder" type="continuous">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 1"/><axis xyz="0 0 2"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="upper"/><child link="tip"/><origin xyz="1 0 0"/>
  </joint>
</robot>
"""


def read(folder, text, encoding="utf-8"):
    (folder / "arm.urdf").write_bytes(text.encode(encoding))
    return read_urdf(folder / "arm.urdf")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_forward_kinematics_of_a_file_however_it_was_saved(tmp_path, encoding):
    arm = read(tmp_path, "\r\n" + ARM.replace("\n", "\r\n"), encoding)
    tip = arm.link_pose("tip", {"shoulder": math.pi / 2, "slide": 0.5})
    assert tip[:3, 3] == pytest.approx([0, 1.5, 1])


@given(st.floats(-3, 3), st.floats(-0.5, 1.2))
def test_the_care_robots_camera_looks_where_its_head_points(pan, tilt):
    robot = read_urdf(resource("urdf/care_robot.urdf"))
    view = robot.link_pose("camera", {"head_pan": pan, "head_tilt": tilt})[:3, 0]
    level = math.cos(tilt)
    assert view == pytest.approx([level * math.cos(pan), level * math.sin(pan), -math.sin(tilt)])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'child link="tip"',
            'child link="tpi"',
            r":12: there is no link 'tpi'; did you mean 'tip'",
        ),
        ('"0 0 1"', '"0 0,5 1"', r":9: origin xyz is '0 0,5 1'; it must be 3 numbers"),
        ('child link="tip"', 'child link="base"', r":11: joint 'slide' closes a loop"),
        ('<link name="tip"/>', '<link name="base"/>', r":7: link 'base' is already on line 3"),
        ('box size="1 0.1 0.1"', 'mesh filename="a.stl"', r":5: mesh 'a.stl' is missing; tried"),
        ("<robot ", '<!DOCTYPE r [<!ENTITY a "b">]><robot ', r":2: XML entities"),
        ("</robot>", "", r":15: this is not valid XML"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, ARM.replace(old, new))


@given(st.integers(0, len(ARM)), st.integers(0, 30), st.text('<>/"= 0-1ena&', max_size=4))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, at, lost, extra):
    try:
        arm = read(tmp_path_factory.getbasetemp(), ARM[:at] + extra + ARM[at + lost :])
    except InputError as error:
        assert "arm.urdf" in str(error)
    else:
        assert len(arm.joints) == len(arm.links) - 1
