"""The verdict on a run with an arm controller."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.scenario.saving import BASELINE
from tandem_core.scenario.scatter import scattered
from tandem_core.signals import DONE, SEALED, SUCTION
from tandem_evaluation.arms.truth import Truth
from tandem_evaluation.impacts.alarms import alarms_in, recorded_log
from tandem_evaluation.impacts.jobs import score_boxing, score_grab, score_toss
from tandem_evaluation.impacts.truth import Meeting, impacts_among, meetings_of
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Signal
from tandem_evaluation.verdict import Metrics, Verdict
from tandem_geometry.arms.impact_monitor import DEAD_TIME, Impact
from tandem_geometry.arms.installed import installed_arms

IN_TIME = 0.005  # seconds within which an impact counts as detected
OVERTAKEN = 0.05  # seconds by which a command may be recorded after its effect, over ROS


@dataclass(frozen=True)
class Incident:
    """A true touch, an alarm, or both."""

    time: float
    arm: str
    meeting: Meeting | None
    alarm: Impact | None
    is_impact: bool

    @property
    def delay(self) -> float | None:
        return self.alarm.noticed - self.time if self.alarm and self.meeting else None


@dataclass(frozen=True)
class ImpactAssessment:
    """`paths` has the 4x4 poses of the job's objects at each recorded state."""

    verdict: Verdict
    incidents: list[Incident]
    paths: dict[str, Array]


def assess_impacts(recording: Recording, scenario: Scenario) -> ImpactAssessment:
    spec, world = scenario.arm_controller, scattered(scenario).world
    assert spec is not None
    meetings, signals = meetings_of(recording, scenario), recording.table(Signal)
    incidents = _incidents(recording, scenario, meetings)
    truth, every = Truth(recording, {}, set(spec.handled)), np.arange(len(recording.times))
    paths = {name: truth.poses(name, every) for name in spec.handled}
    verdict = Verdict(True, "")
    if spec.toss:
        verdict = score_toss(spec.toss, world, recording.times, paths)
    elif spec.box:
        verdict = score_boxing(spec.box, world, paths)
    elif spec.grab:
        verdict = score_grab(spec.grab, world, paths, meetings, spec.gentle)
    done = next((it.time for it in signals if it.name == DONE and it.state), None)
    metrics = verdict.metrics | {"cycle_time_s": done if verdict.success else None}
    if scenario.baseline:
        metrics |= _baseline_metrics(recording.path.parent / BASELINE / "result.json")
    metrics |= _monitor_metrics(incidents, max(IN_TIME, recording.tick_seconds))
    metrics["seals_lost"] = _seals_lost(signals)
    return ImpactAssessment(Verdict(verdict.success, verdict.reason, metrics), incidents, paths)


def _incidents(recording: Recording, scenario: Scenario, meetings: list[Meeting]) -> list[Incident]:
    """An alarm belongs to an impact shortly before it, or else to a slower touch."""
    impacts, incidents = impacts_among(meetings), []
    for name, arm in installed_arms(scenario).items():
        waiting = [it for it in impacts if it.arm == name]
        for alarm in alarms_in(arm, recorded_log(recording, arm)):
            causes = [
                it
                for it in (*waiting, *reversed(meetings))
                if it.arm == name and -1e-9 <= alarm.noticed - it.time <= DEAD_TIME
            ]
            cause = causes[0] if causes else None
            incidents.append(
                Incident(cause.time if cause else alarm.time, name, cause, alarm, cause in waiting)
            )
            waiting = [it for it in waiting if it is not cause]
        incidents += [Incident(it.time, name, it, None, True) for it in waiting]
    return sorted(incidents, key=lambda it: it.time)


def _monitor_metrics(incidents: list[Incident], in_time: float) -> Metrics:
    impacts = [it for it in incidents if it.is_impact]
    delays = [it.delay for it in impacts if it.delay is not None]
    errors = [abs(it.alarm.time - it.time) for it in impacts if it.alarm]
    return {
        "impacts": len(impacts),
        "impact_speed_max_m_s": max(
            (it.meeting.speed for it in impacts if it.meeting), default=None
        ),
        "impacts_detected": sum(delay <= in_time + 1e-9 for delay in delays),
        "detection_delay_max_s": max(delays, default=None),
        "timing_error_max_s": max(errors, default=None),
        "false_alarms": sum(it.meeting is None for it in incidents),
        "unexpected_alarms": sum(not it.alarm.is_expected for it in incidents if it.alarm),
    }


def _seals_lost(signals: list[Signal]) -> int:
    """While the vacuum was on."""

    def was_on(arm: str, time: float) -> bool:
        said = [it for it in signals if (it.arm, it.name) == (arm, SUCTION) and it.time <= time]
        return bool(said) and said[-1].state

    openings = (it for it in signals if it.name == SEALED and not it.state)
    return sum(was_on(it.arm, it.time) and was_on(it.arm, it.time + OVERTAKEN) for it in openings)


def _baseline_metrics(result: Path) -> Metrics:
    """Null if that run was not made, or failed."""
    try:
        metrics = json.loads(result.read_text(encoding="utf-8"))["metrics"]
    except (OSError, ValueError, KeyError):
        metrics = {}
    return {f"baseline_{name}": metrics.get(name) for name in ("cycle_time_s", "impacts")}
