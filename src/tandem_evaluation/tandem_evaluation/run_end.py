"""Decides, tick by tick, whether a run is over."""

import math
from collections.abc import Sequence

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.signals import DONE
from tandem_evaluation.early_end import EarlyEnd
from tandem_evaluation.early_exits import EarlyExit
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.records import Signal


class RunEnd:
    """While an arm controller is at a job, objects that rest do not end the run."""

    def __init__(self, scenario: Scenario, recorder: Recorder) -> None:
        self._scenario, self._recorder = scenario, recorder
        self._conditions, self._exits = EarlyEnd(scenario, recorder), EarlyExit(scenario)
        self._states: dict[tuple[str, str], bool] = {}
        self._settled_at = math.inf

    def hear(self, time: float, arm: str, name: str, state: bool) -> None:
        """One of an arm's switches. Its changes are recorded."""
        if self._states.get((arm, name), False) != state:
            self._states[arm, name] = state
            self._recorder.add(Signal(time, arm, name, state))
            if name == DONE and state and (spec := self._scenario.arm_controller):
                self._settled_at = min(self._settled_at, time + spec.settle)

    def reason(
        self, tick: int, time: float, names: Sequence[str], poses: Array, tasks_done: bool = True
    ) -> str | None:
        """`tasks_done` is false while anything but an arm controller has work left."""
        scenario, controller = self._scenario, self._scenario.arm_controller
        if scenario.stop_when_done and tasks_done and time >= self._settled_at - 1e-9:
            return "done"
        if time >= scenario.duration - 1e-9:
            return "duration"
        is_at_work = bool(controller and controller.job) and self._settled_at == math.inf
        if exit_name := self._exits.due(tick, time, names, poses, not is_at_work):
            return exit_name
        return "condition" if self._conditions.is_due(time) else None
