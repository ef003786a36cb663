"""Users' bases in Gazebo: each goes where it is told, and its odometry says so."""

import math
from contextlib import closing
from pathlib import Path

import pytest

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_geometry.scenario_checks import load_checked
from tandem_sim.simulation import Simulation

OWN = Path(__file__).resolve().parents[3] / "docs" / "examples" / "own"
ROVER = (
    "{left_joint: left_axle, right_joint: right_axle, wheel_radius: 0.08, wheel_separation: 0.36}"
)
OMNI = "{kind: omni, wheels: [w0, w1, w2], wheel_radius: 0.05, wheel_separation: 0.4}"


def omni_urdf(folder, angles=(60, 180, 300)):
    """Wheels round a disc, with their axes pointing outwards."""
    inertial = '<inertial><mass value="{}"/><inertia ixx="{i}" iyy="{i}" izz="{i}"/></inertial>'
    parts = [f'<link name="base">{inertial.format(8, i=0.1)}</link>']
    for number, angle in enumerate(map(math.radians, angles)):
        parts.append(
            f'<link name="l{number}">{inertial.format(0.3, i=0.0004)}</link>'
            f'<joint name="w{number}" type="continuous"><parent link="base"/>'
            f'<child link="l{number}"/><axis xyz="1 0 0"/><origin rpy="0 0 {angle}" '
            f'xyz="{0.2 * math.cos(angle)} {0.2 * math.sin(angle)} 0"/></joint>'
        )
    (folder / "omni.urdf").write_text(f'<robot name="omni">{"".join(parts)}</robot>')
    return folder / "omni.urdf"


def scenario_of(kind, folder, *changes):
    robot = {
        "differential": lambda: f"urdf: '{OWN}/rover.urdf', drive: {ROVER}",
        "omni": lambda: f"urdf: '{omni_urdf(folder)}', drive: {OMNI}",
        "mecanum": lambda: f"model: '{OWN}/trolley.yaml', lidar: , camera: , navigation: ",
    }[kind]()
    file = folder / "base.yaml"
    file.write_text(
        f"physics: {{step: 0.01}}\nrobots:\n  r: {{{robot}, radius: 0.3, height: 0.3, "
        "pose: {x: 1, y: 2, yaw_deg: 50}}\n"
    )
    return load_checked(file, ["robots.r.drive.odometry_noise=0", *changes])


def after_a_second(simulation, forward, left, turn):
    """The true and the measured displacement, once the base is up to speed."""
    driver, marks = simulation.robots["r"], []
    for ticks in (75, 50):
        for _ in range(ticks):
            driver.command(forward, turn, left)
            simulation.step()
        marks.append((Pose2.from_row(simulation.pose("r")), driver.odometry))
    return [start.inverse() @ end for start, end in zip(*marks, strict=True)]


def arc(forward, left, turn):
    """Where a constant twist leads in one second."""
    way = complex(forward, left) * ((math.e ** (1j * turn) - 1) / (1j * turn) if turn else 1)
    return way.real, way.imag, turn


@pytest.mark.parametrize("kind", ["differential", "mecanum", "omni"])
def test_a_base_follows_its_commands_and_knows_it(kind, tmp_path):
    with closing(Simulation(scenario_of(kind, tmp_path))) as simulation:
        assert simulation.pose("r")[2] == pytest.approx(0, abs=0.002)
        for forward, left, turn in [(0.4, 0, 0), (0, 0.3, 0), (0, 0, 1.0), (-0.2, 0.25, -0.6)]:
            expected = arc(forward, 0 if kind == "differential" else left, turn)
            for moved in after_a_second(simulation, forward, left, turn):
                assert (moved.x, moved.y, moved.yaw) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("mecanum", "drive.kind=omni", "cannot move it every way as omni wheels"),
        ("mecanum", "drive.wheels.3=rear", "no turning joint of trolley.urdf.xacro"),
        ("mecanum", "drive.wheels.3=rear_left", "each named once"),
        ("mecanum", "drive.kind=differential", "is for the kinds mecanum and omni"),
        ("mecanum", "remap.frames.lazer=laser_1", "did you mean 'laser'"),
        ("mecanum", "remap.frames.laser=map", "taken by the world"),
        ("mecanum", "remap.topics.scan=odom", "taken by r's odom"),
        ("mecanum", "remap.topics.scan=a b", "a topic is words of"),
        ("mecanum", "remap.topics.scna=front", "scan"),
        ("differential", "drive.right_joint=null", "lacks right_joint"),
        ("differential", "drive={left_joint: right_axle, right_joint: left_axle}", "on the right"),
        ("differential", "camera={link: base_link, pan_joint: left_axle}", "or neither"),
    ],
)
def test_what_cannot_work_is_refused_by_name(kind, change, message, tmp_path):
    with pytest.raises(InputError, match=message):
        scenario_of(kind, tmp_path, f"robots.r.{change}")


def test_an_upside_down_lidar_is_refused_for_navigation(tmp_path):
    changes = "robots.r.lidar={link: base_link, pose: {roll_deg: 180}}", "robots.r.navigation={}"
    with pytest.raises(InputError, match="upside down"):
        scenario_of("differential", tmp_path, *changes)
