"""Ends a run once one of its scenario's `stop_when` conditions holds."""

from tandem_core.scenario import Scenario
from tandem_core.scenario.requirements import read_requirement
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.recording import Recording

# A look scores all that has been recorded. With gaps that grow like this, all the looks together
# cost about six times the final scoring.
SHORTEST_GAP, GROWTH = 1.0, 1.2


class EarlyEnd:
    """It looks at fixed simulated times, so that a run always ends in the same tick."""

    def __init__(self, scenario: Scenario, recorder: Recorder) -> None:
        self._conditions = [read_requirement(text) for text in scenario.stop_when]
        named = {name for it in self._conditions for name in it.metrics}
        self._scenario, self._recorder = scenario.with_only_metrics(named), recorder
        self._next_look = SHORTEST_GAP

    def is_due(self, time: float) -> bool:
        if not self._conditions or time < self._next_look - 1e-9:
            return False
        from tandem_evaluation.scoring import score

        self._next_look = max(time + SHORTEST_GAP, time * GROWTH)
        self._recorder.flush()
        with Recording(self._recorder.path) as recording:
            scored = score(recording, self._scenario)
        if scored.fault:
            raise scored.fault
        return any(it.holds(scored.verdict.metrics) for it in self._conditions)
