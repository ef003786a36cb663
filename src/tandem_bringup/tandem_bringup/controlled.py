"""The runner for an arm controller in this process or over CLICK. It starts no ROS."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial

from tandem_bringup.exit_status import BAD_INPUT
from tandem_bringup.nodes import ARM_CONTROLLER
from tandem_bringup.plan import SCENARIO_FILE, RunPlan
from tandem_bringup.progress import Progress, say
from tandem_bringup.runners import BeforeTick
from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError, RunError
from tandem_core.signals import SEALED, Commands, Readings
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.run_end import RunEnd
from tandem_manipulation.impacts.controllers import make_controller
from tandem_sim.rig import Rig
from tandem_sim.saved_state import restore_state
from tandem_sim.simulation import Simulation


class RecordedRig:
    """A run that commands advance. `earlier` is what a controller read before a saved state."""

    def __init__(
        self,
        plan: RunPlan,
        after_tick: Callable[[float], None] | None,
        before_tick: BeforeTick | None = None,
    ) -> None:
        self._before_tick = before_tick
        self._plan, self._after_tick, self._open = plan, after_tick, ExitStack()
        try:
            self._begin()
        except BaseException:
            self.close()
            raise

    def _begin(self) -> None:
        scenario, enter = self._plan.scenario, self._open.enter_context
        self._rig = rig = Rig(enter(closing(Simulation(scenario))))
        self.signals, self.tracked, self.tick_seconds = rig.signals, rig.tracked, rig.tick_seconds
        self.earlier = restore_state(scenario.start_from, rig) if scenario.start_from else []
        self._recorder = enter(closing(Recorder(self._plan.out / "run.h5", scenario)))
        self._end, self._progress = RunEnd(scenario, self._recorder), Progress(scenario.duration)
        self._first_tick, self._is_over = rig.simulation.tick, False
        self._record()

    def readings(self) -> Readings:
        return self._rig.readings()

    def advance(self, commands: Commands) -> bool:
        """Takes one step. False if the run ended with it."""
        simulation = self._rig.simulation
        if self._before_tick is not None:
            self._before_tick(simulation)
        self._rig.command(commands)
        for arm, equipment in simulation.equipment.items():
            for name, state in equipment.events.items():
                self._end.hear(simulation.time, arm, name, state)
        self._rig.step()
        self._record()
        self._progress.update(simulation.time)
        if self._after_tick is not None:
            self._after_tick(simulation.time)
        return not self._is_over

    def _record(self) -> None:
        simulation, recorder = self._rig.simulation, self._recorder
        tick, time, names, poses = (
            simulation.tick,
            simulation.time,
            simulation.names,
            simulation.poses,
        )
        for contact in simulation.contacts:
            recorder.add_faces(
                time, contact.first, contact.second, contact.positions, contact.normals
            )
        for arm, equipment in simulation.equipment.items():
            recorder.add_joints(arm, time, equipment.joint_states.ravel().tolist())
            if equipment.suction:
                self._end.hear(time, arm, SEALED, equipment.suction.seal is not None)
        recorder.add_state(tick, time, names, poses.tobytes(), b"")
        if reason := self._end.reason(tick, time, names, poses):
            self.finish(reason)

    def finish(self, reason: str) -> None:
        if not self._is_over:
            self._is_over = True
            self._recorder.finish(reason)

    def reset(self) -> None:
        """The recording starts over too."""
        self.close()
        self._begin()

    def close(self) -> None:
        self._open.close()


def run_controlled(
    plan: RunPlan,
    stop: StopRequest,
    after_tick: Callable[[float], None] | None = None,
    before_tick: BeforeTick | None = None,
) -> bool:
    """As `run_here`."""
    assert plan.scenario.arm_controller is not None
    open_rig = partial(RecordedRig, plan, after_tick, before_tick)
    if plan.scenario.arm_controller.link == "click":
        return _serve(plan, plan.scenario.arm_controller.address, stop, open_rig)
    with closing(open_rig()) as rig:
        controller = make_controller(plan.scenario, rig.signals)
        for readings in rig.earlier:
            controller.step(readings)
        while not stop:
            if not rig.advance(controller.step(rig.readings())):
                return True
    return False


def _serve(
    plan: RunPlan, address: str, stop: StopRequest, open_rig: Callable[[], RecordedRig]
) -> bool:
    from tandem_sim.click.server import ClickServer

    with ExitStack() as stack:
        server = stack.enter_context(closing(ClickServer(address)))
        client = None
        if ARM_CONTROLLER in plan.nodes:
            command = [sys.executable, "-P", "-m", "tandem_bringup", "control"]
            command += [
                str(plan.out / SCENARIO_FILE),
                f"--address={server.address.replace('0.0.0.0', '127.0.0.1')}",
            ]
            client = subprocess.Popen(
                [*command, f"--parent={os.getpid()}"], stdin=subprocess.DEVNULL
            )
            stack.callback(client.wait)
            stack.callback(client.send_signal, signal.SIGKILL)
        rig = stack.enter_context(closing(open_rig()))
        say(f"serving CLICK at {server.address}")
        if server.serve(rig, lambda: bool(stop) or bool(client and client.poll())):
            rig.finish("done")
            return True
        if client and client.returncode == BAD_INPUT:
            raise InputError("the controller refused the scenario; its own message is above")
        if not stop:
            raise RunError("the controller's process ended early")
    return False
