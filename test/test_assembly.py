"""Assembly by hand through the command line, with the simulated operator and with a device."""

import signal
import socket
import subprocess
import time
import wave
from pathlib import Path

import h5py
import pytest
import rclpy
from geometry_msgs.msg import PoseStamped, WrenchStamped
from std_srvs.srv import SetBool

from tandem_interfaces.msg import AssemblyState, Supports
from tandem_ros import qos

HERE = Path(__file__).parent
PATIENCE = 200


def events(run):
    with h5py.File(run.out / "run.h5") as recording:
        rows = recording["assembly_events"][:]
    return [(row["kind"].decode(), row["part"].decode(), row["text"].decode()) for row in rows]


def test_a_peg_is_inserted_and_its_folder_repeats_the_run(tandem):
    run = tandem.run("peg_in_hole", seed=1)
    metrics = run.result["metrics"]
    assert run.status == 0
    assert metrics["inserted"] is True
    assert metrics["penetration_max_m"] < 5e-5
    assert (metrics["contact_rate_hz"], metrics["force_rate_hz"]) == (1000, 1200)
    with wave.open(str(run.out / "contacts.wav")) as sound:
        assert any(sound.readframes(sound.getnframes()))
    assert tandem.run(run.out).result["trace_sha256"] == run.result["trace_sha256"]


def test_a_peg_that_is_too_large_is_told_so(tandem, shared_data):
    part = f"part.mesh={shared_data}/cad/factory_round_peg_16mm_loose.stl"
    fixture = f"fixture.mesh={shared_data}/cad/factory_round_hole_8mm_subdiv_3x.obj"
    run = tandem.run("peg_in_hole", part, fixture, "duration=1")
    assert run.status == 1
    assert run.result["metrics"]["inserted"] is False
    assert "no hole of fixture fits part" in run.result["reason"]
    assert "part is read in m" in run.stderr


def test_a_person_pushes_a_part_and_spoken_words_switch_supports(tandem):
    speech = f"assembly.speech={HERE.parent / 'src/tandem_haptics/test/data/commands.wav'}"
    run = tandem.run(HERE / "programs/part_in_the_way.yaml", speech)
    happened = events(run)
    assert [text for kind, _, text in happened if kind == "switched"] == ["snap on", "magnetism on"]
    with h5py.File(run.out / "run.h5") as recording:
        poses = recording["part_poses"][:]
    # The spoken "grab" holds the crate, so it gives way to the person and then comes back.
    assert poses["x"].max() > poses["x"][0] + 0.1
    assert poses["x"][-1] == pytest.approx(poses["x"][0], abs=0.001)
    assert run.result["metrics"]["penetration_max_m"] < 5e-5


class Client:
    """Keeps the newest message of each of the assembly's topics."""

    def __init__(self, domain):
        self.context = rclpy.Context()
        rclpy.init(context=self.context, domain_id=domain)
        self.node = rclpy.create_node("client", context=self.context)
        self.executor = rclpy.executors.SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.newest = {}
        for kind, topic, profile in (
            (AssemblyState, "/assembly/state", qos.COMPLETE),
            (Supports, "/assembly/supports", qos.LATCHED),
            (PoseStamped, "/hands/right/pose", qos.STREAM),
            (WrenchStamped, "/hands/right/wrench", qos.STREAM),
        ):
            self.node.create_subscription(
                kind, topic, lambda message: self.newest.update({type(message): message}), profile
            )

    def until(self, kind, holds, meanwhile=lambda: None):
        deadline = time.monotonic() + PATIENCE
        while not (kind in self.newest and holds(self.newest[kind])):
            assert time.monotonic() < deadline, self.newest.get(kind)
            meanwhile()
            self.executor.spin_once(0.02)

    def set(self, service, value):
        client = self.node.create_client(SetBool, service)
        assert client.wait_for_service(PATIENCE)
        answer = client.call_async(SetBool.Request(data=value))
        self.executor.spin_until_future_complete(answer, PATIENCE)
        assert answer.result().success

    def close(self):
        self.node.destroy_node()
        rclpy.shutdown(context=self.context)


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_topics_and_then_the_shipped_device_guide_a_part(tandem):
    port = free_port()
    hand = f"assembly.hands.right={{port: {port}, weight: false}}"
    settings = "operator=false", "duration=600", hand
    run = tandem.start_run("peg_in_hole", *settings, flags=["--processes"])
    client, device = Client(run.domain), None
    try:
        client.until(AssemblyState, lambda state: state.contact_updates and state.force_ticks)
        client.set("/assembly/sleeves", True)
        client.until(Supports, lambda supports: supports.sleeves)

        target, (x, y, z) = PoseStamped(), client.newest[AssemblyState].poses[7:10]
        targets = client.node.create_publisher(PoseStamped, "/hands/right/target", qos.STREAM)
        place = target.pose.position
        place.x, place.y, place.z = x, y, z
        client.until(
            PoseStamped, lambda it: it.pose == target.pose, lambda: targets.publish(target)
        )
        client.set("/hands/right/grab", True)
        client.until(AssemblyState, lambda state: "held" in state.statuses)
        place.z += 0.01
        client.until(
            AssemblyState, lambda it: it.poses[9] > z + 0.0099, lambda: targets.publish(target)
        )

        command = [HERE.parent / "tandem", "device", "--port", str(port)]
        device = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
        press = device.stdin.write
        client.until(PoseStamped, lambda it: it.pose != target.pose)
        client.until(AssemblyState, lambda it: it.poses[9] < z + 5e-5, lambda: press(b"o"))
        client.until(WrenchStamped, lambda it: it.wrench.force.z > 3, lambda: press(b"o"))
        press(b"s")
        client.until(Supports, lambda supports: supports.snap)
        press(b"q")
        assert device.wait(PATIENCE) == 0
        client.until(WrenchStamped, lambda it: it.wrench.force.z == 0)
        client.until(AssemblyState, lambda state: state.poses[9] == pytest.approx(z, abs=5e-5))
    finally:
        client.close()
        if device:
            device.kill()
            device.wait()
        run.process.send_signal(signal.SIGINT)
    assert run.status == 130, run.stderr


def test_a_port_that_is_in_use_is_named(tandem):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        settings = "operator=false", f"assembly.hands.right.port={port}"
        run = tandem.start_run("peg_in_hole", *settings, flags=["--processes"])
        assert run.status in (2, 3)
    assert f"UDP port {port}" in run.stderr
    assert "Traceback" not in run.stderr
