"""What both engines must agree on with mechanics, without ROS."""

import math
from contextlib import closing

import numpy as np
import pytest

from tandem_core.errors import InputError
from tandem_core.signals import ArmCommand
from tandem_geometry.scenario_checks import load_checked
from tandem_sim.rig import Rig
from tandem_sim.simulation import Simulation

G = 9.8
both = pytest.mark.parametrize("engine", ["gazebo", "mujoco"])
PENDULUM = """<robot name="pendulum"><link name="base"/>
  <link name="bar"><inertial><origin xyz="0.25 0 0"/><mass value="2"/>
    <inertia ixx="0.01" iyy="0.04" izz="0.04" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <link name="load"><inertial><origin xyz="0.1 0 0"/><mass value="1"/>
    <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <joint name="hinge" type="revolute"><parent link="base"/><child link="bar"/><axis xyz="0 1 0"/>
    <limit lower="-3" upper="3" effort="100" velocity="8"/></joint>
  <joint name="end" type="fixed"><parent link="bar"/><child link="load"/>
    <origin xyz="0.5 0 0"/></joint></robot>"""
WEIGHT = G * (2 * 0.25 + 1 * 0.6)  # N m about the hinge, when level
INERTIA = 0.04 + 2 * 0.25**2 + 0.001 + 1 * 0.6**2


@pytest.fixture
def world(tmp_path):
    def make(engine, text, step=0.001):
        (tmp_path / "pendulum.urdf").write_text(PENDULUM)
        physics = f"physics: {{engine: {engine}, step: {step}, tick: 0.001}}\n"
        (tmp_path / "cell.yaml").write_text(physics + text)
        return closing(Simulation(load_checked(tmp_path / "cell.yaml")))

    return make


def pendulum(keys):
    return f"arms: {{a: {{urdf: pendulum.urdf, pose: {{z: 1}}, rest: {{hinge: 0}}, {keys}}}}}"


def hold(rig, values, ticks, **events):
    for _ in range(ticks):
        rig.command({"a": ArmCommand(np.array(values, float), events)})
        rig.step()
    return rig.readings().arms["a"]


@both
def test_each_pair_of_materials_slides_by_its_own_friction(world, engine):
    box = "mass: 1, shapes: [{size: [0.2, 0.2, 0.05], pose: {z: 0.025}}], velocity: {x: 1.5}"
    text = f"""world:
      objects:
        waxed: {{{box}, contacts: {{floor: {{friction: 0.2}}}}}}
        rough: {{{box}, pose: {{y: 1}}, contacts: {{floor: {{friction: 0.7}}}}}}"""
    with world(engine, text) as simulation:
        simulation.physics.coast((), 900)
        for name, friction in ("waxed", 0.2), ("rough", 0.7):
            assert simulation.pose(name)[0] == pytest.approx(1.5**2 / (2 * friction * G), rel=0.03)


@both
@pytest.mark.parametrize("restitution", [0, 0.15, 0.4, 0.8])
def test_a_ball_rebounds_by_its_restitution_from_any_height(world, engine, restitution):
    text = f"""world:
      objects:
        ball:
          mass: 0.2
          pose: {{z: 0.35}}
          shapes: [{{kind: ellipsoid, size: [0.1, 0.1, 0.1]}}]
          contacts: {{floor: {{friction: 0.5, restitution: {restitution}}}}}"""
    with world(engine, text) as simulation:
        for height in np.linspace(0.1, 0.35, 6):
            simulation.physics.set_motion("ball", np.array([0, 0, height, 0, 0, 0, 1]), [0.0] * 6)
            speeds = np.diff(simulation.physics.coast(["ball"], 330)[:, 0, 2])
            assert -speeds.max() / speeds.min() == pytest.approx(restitution, abs=0.07)


@both
def test_a_running_conveyor_takes_what_lands_on_it_along(world, engine):
    text = """world:
      objects:
        belt: {model: fast_conveyor, pose: {z: 0.3, yaw_deg: 90}}
        carton: {model: small_carton, pose: {y: 1, z: 0.34}}"""
    with world(engine, text) as simulation:
        for _ in range(400):
            simulation.step()
        assert simulation.twist("carton") == pytest.approx([0, 1, 0, 0, 0, 0], abs=0.01)


@both
def test_joint_friction_takes_its_share_of_a_torque(world, engine):
    with world(engine, pendulum("control: torque, joints: {hinge: {friction: 2}}")) as simulation:
        rig = Rig(simulation)
        assert hold(rig, [-WEIGHT + 1.5], 100).velocities == pytest.approx([0], abs=2e-3)
        speed = hold(rig, [-WEIGHT + 3], 100).velocities
        assert speed == pytest.approx([0.1 * (3 - 2) / INERTIA], rel=0.02)


def test_a_flexible_joint_sags_and_swings_as_its_spring_says(world):
    keys = "joints: {hinge: {stiffness: 2000, rotor_inertia: 0.1}}"
    with world("mujoco", pendulum(keys), step=0.0002) as simulation:
        angles = []
        for _ in range(120):
            # The motor is held still, whatever the link does.
            simulation.physics.step(lambda: simulation.physics.drive_joint("a", "hinge", 0.0))
            angles.append(simulation.physics.joint_states("a")[0, 0])
    assert max(angles) == pytest.approx(2 * WEIGHT / 2000, rel=0.03)
    half_period = math.pi * math.sqrt(INERTIA / 2000)
    assert 0.001 * (np.argmax(angles) + 1) == pytest.approx(half_period, rel=0.03)


@both
def test_sensors_feel_the_weight_and_the_swing_of_what_is_beyond_them(world, engine):
    sensors = "sensors: {wrist: {kind: force_torque, link: load}, imu: {kind: imu, link: load}}"
    with world(engine, pendulum(f"control: velocity, {sensors}")) as simulation:
        rig = Rig(simulation)
        still = hold(rig, [0], 50).sensors
        assert still["imu"] == pytest.approx([0, 0, G, 0, 0, 0], abs=0.02)
        assert still["wrist"] == pytest.approx([0, 0, -G, 0, 0.1 * G, 0], abs=0.02)
        swung = hold(rig, [3], 300)
    sine, cosine = np.sin(swung.positions[0]), np.cos(swung.positions[0])
    imu = [-(3**2) * 0.5 - G * sine, 0, G * cosine, 0, 3, 0]
    assert swung.sensors["imu"] == pytest.approx(imu, abs=0.1)
    wrist = [3**2 * 0.6 + G * sine, 0, -G * cosine, 0, 0.1 * G * cosine, 0]
    assert swung.sensors["wrist"] == pytest.approx(wrist, abs=0.2)


def test_readings_have_the_noise_of_the_model(world):
    keys = "joint_noise: {position: 0.001, velocity: 0.02, torque: 0.3}"
    with world("mujoco", pendulum(keys)) as simulation:
        rig = Rig(simulation)
        read = [hold(rig, [0], 1) for _ in range(1000)][100:]
    spreads = np.std([(it.positions, it.velocities, it.torques) for it in read], axis=0).ravel()
    assert spreads == pytest.approx([0.001, 0.02, 0.3], rel=0.1)


def test_a_closed_loop_keeps_the_finger_parallel(world):
    text = "arms: {a: {model: impact_panda, control: position, tool: {model: linkage_gripper}}}"
    with world("mujoco", text) as simulation:
        rig, driver = Rig(simulation), simulation.arms["a"]
        assert rig.signals["a"].joints[7:] == ("crank_joint",)
        hold(rig, [*driver.arm.chain.rest, 0.8], 700)
        angles = dict(zip(driver.names, driver.positions, strict=True))
    linkage = [angles[f"{it}_joint"] for it in ("crank", "follower", "finger")]
    assert linkage == pytest.approx([0.8, 0.8, -0.8], abs=0.005)


@both
@pytest.mark.parametrize(("mass", "holds"), [(6, True), (9, False)])
def test_a_cup_lifts_no_more_than_its_vacuum_holds(world, tmp_path, engine, mass, holds):
    """60 kPa on a lip of 2 cm radius hold 75 N."""
    (tmp_path / "hoist.urdf").write_text("""<robot name="hoist"><link name="base"/>
      <link name="slide"><inertial><mass value="5"/>
        <inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial></link>
      <joint name="lift" type="prismatic"><parent link="base"/><child link="slide"/>
        <axis xyz="0 0 -1"/><limit lower="-1" upper="1" effort="999" velocity="1"/></joint>
      </robot>""")
    text = f"""world:
  objects:
    crate: {{mass: {mass}, pose: {{z: 0.1}}, shapes: [{{size: [0.2, 0.2, 0.2]}}]}}
arms:
  a: {{urdf: hoist.urdf, pose: {{z: 0.325, roll_deg: 180}}, rest: {{lift: 0}}, control: velocity,
      flange: slide, tool: {{model: suction_gripper}}}}"""
    with world(engine, text) as simulation:
        rig = Rig(simulation)
        assert hold(rig, [-0.05], 140, suction=True).sensors["sealed"] == [1]
        hold(rig, [0], 40)
        assert hold(rig, [0.06], 700).sensors["sealed"] == [holds]
        # The bellows stretch by the weight over their stiffness.
        lifted = holds * (0.042 - 0.002 - mass * G / 4000)
        assert simulation.pose("crate")[2] - 0.1 == pytest.approx(lifted, abs=0.004)
        assert hold(rig, [0], 150, suction=False).sensors["sealed"] == [0]
        assert simulation.pose("crate")[2] < 0.102


@pytest.mark.parametrize(
    ("engine", "text", "feature"),
    [
        ("gazebo", "arms: {a: {model: impact_panda, detail: flexible}}", "flexible joints"),
        (
            "gazebo",
            "arms: {a: {model: impact_panda, tool: {model: linkage_gripper}}}",
            "closed loops",
        ),
        ("mujoco", "robots: {r: {model: care_robot, pose: {x: 0}}}", "mobile robots"),
    ],
)
def test_what_an_engine_lacks_is_refused_by_name(world, engine, text, feature):
    with pytest.raises(InputError, match=rf"(?i)yaml:\d+: .* needs {feature}.* {engine} back end"):
        world(engine, text)
