import numpy as np
import pytest
from handles import CUBE, TO_WALL, WALL, Handle, work_of_shaking
from scipy.spatial.transform import Rotation

from tandem_haptics.force_loop import PERIOD

BAD_NETWORK = {"loss": 0.05, "jitter": 0.002}
HANDLE_MASS = 0.15


def pressed(depth, **options):
    handle = Handle(**options)
    handle.move((TO_WALL + depth, 0, 0))
    handle.wait(0.2)
    return handle


def test_a_wall_is_felt_as_stiff_as_the_hand_asks():
    handle = pressed(0.002)
    assert handle.force == pytest.approx([-4, 0, 0], abs=0.05)
    assert handle.shown.touching
    assert handle.part[0, 3] == pytest.approx(TO_WALL, abs=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_a_bad_network_leaves_a_kilonewton_a_metre(seed):
    handle = pressed(0.002, seed=seed, **BAD_NETWORK)
    handle.wait(1)
    assert -handle.force[0] / 0.002 > 1000


@pytest.mark.parametrize("hertz", [1, 4, 12, 30])
def test_tapping_a_wall_over_a_bad_network_never_gains_energy(hertz):
    work = work_of_shaking(Handle(seed=hertz, **BAD_NETWORK), hertz, 1.0)
    assert work.max() < 1e-7
    assert work[-1] < -1e-5


@pytest.mark.parametrize("jitter", [0.002, 0.02])
def test_a_loose_handle_that_is_pressed_on_a_wall_comes_to_rest(jitter):
    """With no hand to damp it, only the coupling can take its energy."""
    handle, speed, push = Handle(loss=0.05, jitter=jitter), 0.0, 0.5
    handle.wait(1)
    energies, speeds = [], []
    for _ in range(round(2 / PERIOD)):
        speed += PERIOD * (push + handle.force[0]) / HANDLE_MASS
        handle.place = handle.place + np.array([PERIOD * speed, 0, 0])
        handle.tick()
        speeds.append(abs(speed))
        energies.append(HANDLE_MASS * speed**2 / 2 - push * handle.place[0])
    assert max(energies) < 1e-6
    assert max(speeds[-200:]) < 0.05 * max(speeds)


def test_the_wall_stays_between_contact_updates():
    handle = pressed(0.001)
    handle.move((TO_WALL + 0.002, 0, 0), seconds=0.02, updates_contacts=False)
    handle.wait(0.02, updates_contacts=False)
    assert handle.force[0] == pytest.approx(-4, abs=0.1)


def test_force_and_torque_are_clamped():
    handle = pressed(0.05, max_force=6, max_torque=0.02)
    handle.move((0.05, 0, 0), (0, 0, 0.5))
    handle.wait(1)
    assert np.linalg.norm(handle.force) == pytest.approx(6, abs=0.01)
    assert np.linalg.norm(handle.torque) == pytest.approx(0.02, abs=1e-4)


@pytest.mark.parametrize("silent", ["device", "contact loop"])
def test_forces_ramp_to_zero_when_packets_stop(silent):
    handle, forces = pressed(0.002), []
    handle.sends = silent != "device"
    for _ in range(4):
        handle.wait(0.05, updates_contacts=silent == "device")
        forces.append(handle.force[0])
    assert forces == pytest.approx([-4, -2, 0, 0], abs=0.1)


@pytest.mark.parametrize(
    ("options", "has_force", "has_torque"),
    [({}, True, True), ({"feedback": "force"}, True, False), ({"mode": "physics"}, False, False)],
)
def test_feedback_is_a_wrench_a_force_or_nothing(options, has_force, has_torque):
    handle = pressed(0.002, **options)
    handle.move(handle.place, (0, 0, 0.1))
    assert (handle.force[0] < -1, handle.torque[2] < -0.01) == (has_force, has_torque)


def test_the_weight_is_felt():
    assert Handle(weight=True).force == pytest.approx([0, 0, -7850 * 0.02**3 * 9.81], abs=0.005)


def test_the_part_follows_in_six_degrees_with_scale_and_clutch():
    handle, turn = Handle({"cube": CUBE}, scale=3), np.array([0.3, -0.2, 0.5])
    way = np.array([0.01, -0.02, 0.015])
    handle.move(way, turn)
    handle.clutch = True
    handle.move(0 * way, 0 * turn)
    handle.clutch = False
    handle.wait(0.01)
    handle.move(way, turn)
    handle.wait(0.2)
    assert handle.part[:3, 3] == pytest.approx(np.add((0, 0, 1), 6 * way), abs=1e-4)
    assert Rotation.from_matrix(handle.part[:3, :3]).as_rotvec() == pytest.approx(
        2 * turn, abs=1e-3
    )


def test_scaling_keeps_the_stiffness_at_the_handle():
    handle = Handle(scale=5)
    handle.move((TO_WALL / 5 + 0.002, 0, 0))
    handle.wait(0.2)
    assert handle.force[0] == pytest.approx(-4, abs=0.05)


def test_a_knock_reaches_the_device_and_a_released_part_falls():
    handle = pressed(0.002, parts={"cube": CUBE, "wall": WALL})
    assert handle.shown.knocks >= 1
    assert handle.shown.loudness > 0
    handle.grab = False
    handle.wait(0.2)
    assert not handle.shown.holding
    assert handle.part[2, 3] == pytest.approx(1 - 9.81 * 0.2**2 / 2, abs=0.005)
