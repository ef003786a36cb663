"""Who still has work to do, which the recorder needs to know to end a run."""

from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_evaluation.records import ActionEvent


class OpenTasks:
    """`waiting` names the robots, arms and people whose tasks in the scenario have not ended."""

    def __init__(self, scenario: Scenario) -> None:
        self.waiting = {name for name, it in scenario.robots.items() if it.search or it.tour}
        self.waiting |= {name for name, it in scenario.people_present().items() if it.tasks}
        self.waiting |= {name for name, it in scenario.arms.items() if it.tasks or it.targets}
        if scenario.assembly and any(part.into for part in scenario.assembly.parts.values()):
            self.waiting.add(ASSEMBLY)
        self._at_work = {f"agents/{name}" for name, it in scenario.agents.items() if it.has_task}
        self._last_action = 0.0
        # With an arm controller, the run ends once that is done too.
        self.end_the_run = bool(self.waiting or self._at_work) and not scenario.arm_controller

    def are_done(self, time: float) -> bool:
        return not (self.waiting or self._at_work) and time >= self._last_action - 1e-9

    def hear_action(self, event: ActionEvent) -> None:
        """Task 0 is the scenario's. A later one, given from outside, holds the run too."""
        self._last_action = event.time
        (self._at_work.discard if event.ends_task else self._at_work.add)(event.person)
        if event.ends_task and event.task == 0:
            self.waiting.discard(event.person)

    def hear_result(self, agent: str) -> None:
        self._at_work.discard(f"agents/{agent}")
