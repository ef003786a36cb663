"""However a run is ended, no process stays behind and the recording opens."""

import os
import signal
import time
from pathlib import Path

import psutil
import pytest

from tandem_evaluation.recording import Recording

EMPTY_ROOM = Path(__file__).parent / "programs" / "empty_room.yaml"
RUNNERS = pytest.mark.parametrize("flags", [[], ["--processes"]], ids=["lockstep", "processes"])
TIMEOUT = 120


def recorded_seconds(run):
    with Recording(run.out / "run.h5") as recording:
        return recording.sim_seconds


def start(tandem, flags):
    """A run that has recorded something, and all of its processes."""
    run = tandem.start_run(EMPTY_ROOM, flags=flags)
    run.wait_for("the clock is running")
    deadline = time.monotonic() + TIMEOUT
    while not recorded_seconds(run):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    runner = psutil.Process(run.process.pid)
    return run, [runner, *runner.children(recursive=True)]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@RUNNERS
def test_ctrl_c_gives_a_report_of_what_was_recorded(tandem, flags):
    run, processes = start(tandem, flags)
    shared = {part.path for p in processes for part in p.memory_maps() if "/fastdds_" in part.path}
    os.killpg(run.process.pid, signal.SIGINT)
    assert run.status == 130, run.stderr
    assert not any(map(is_alive, processes))
    assert not run.result["success"]
    assert "SIGINT" in run.result["reason"]
    assert run.result["sim_seconds"] > 0
    assert "Traceback" not in run.stderr
    assert shared
    assert not [path for path in shared if "port" not in path and Path(path).exists()]


@RUNNERS
def test_sigterm_to_the_runner_alone_ends_everything(tandem, flags):
    run, processes = start(tandem, flags)
    run.process.terminate()
    assert run.status == 143, run.stderr
    assert not any(map(is_alive, processes))
    assert "SIGTERM" in run.result["reason"]


@RUNNERS
def test_sigkill_leaves_no_process_and_a_recording_that_opens(tandem, flags):
    run, processes = start(tandem, flags)
    run.process.kill()
    deadline = time.monotonic() + TIMEOUT
    while any(map(is_alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert recorded_seconds(run) > 0


@pytest.mark.parametrize("node", ["robot/guard", "recorder"])
def test_a_crashed_node_ends_the_run_and_is_named(tandem, node):
    run, processes = start(tandem, ["--processes"])
    next(process for process in processes if f"--node={node}" in process.cmdline()).kill()
    assert run.status == 3
    assert not any(map(is_alive, processes))
    assert f"{node} was killed by SIGKILL" in run.stderr
    assert node in run.result["reason"]
    assert run.result["sim_seconds"] > 0


@pytest.mark.long
@RUNNERS
def test_a_crash_in_native_code_still_gives_a_report(tandem, flags):
    run, processes = start(tandem, flags)
    simulators = [process for process in processes if "--node=simulator" in process.cmdline()]
    (simulators or processes)[0].send_signal(signal.SIGSEGV)
    assert run.status == 3
    assert "crashed with SIGSEGV" in run.stderr
    assert "crashed with SIGSEGV" in run.result["reason"]
    assert run.result["sim_seconds"] > 0


@pytest.mark.long
def test_a_hung_node_ends_the_run_and_is_named(tandem):
    run, processes = start(tandem, ["--processes"])
    next(process for process in processes if "--node=robot/guard" in process.cmdline()).suspend()
    assert run.status == 3
    assert not any(map(is_alive, processes))
    assert "robot/guard has hung" in run.stderr
    assert "robot/guard has hung" in run.result["reason"]


@pytest.mark.long
def test_the_viewer_says_that_its_run_was_killed(tandem):
    run, processes = start(tandem, ["--view"])
    processes[1].kill()
    assert run.status == 137
    assert "killed by SIGKILL" in run.stderr and "tandem score" in run.stderr
    assert recorded_seconds(run) > 0


@pytest.mark.long
def test_a_node_of_the_users_that_has_gone_is_named(tandem):
    run = tandem.start_run(EMPTY_ROOM, flags=["--processes", "--wait-for=mine"])
    program = "import rclpy; rclpy.init(); node = rclpy.create_node('mine'); rclpy.spin(node)"
    variables = os.environ | {"ROS_DOMAIN_ID": str(run.domain)}
    mine = tandem.start("exec", "python", "-c", program, env=variables)
    run.wait_for("the clock is running")
    mine.process.terminate()
    run.wait_for("your node mine was gone")
    run.process.terminate()
    assert run.result["sim_seconds"] > 0
