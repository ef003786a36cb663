"""Judges a search by what was really the case."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.scenario import Scenario
from tandem_evaluation.bodies import body_in
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Activity, Alert, Finding, TaskEvent
from tandem_evaluation.verdict import Details, Metrics, Verdict, counted

FOUND_WITHIN = 1.2  # metres on the floor from a finding to the body
_POSTURES = {
    "walking": "standing",
    "sitting_down": "sitting",
    "standing_up": "sitting",
    "lying_down": "lying",
    "rising": "lying",
    "falling": "fallen",
    "getting_up": "fallen",
}
_CLAIMS = {
    "fall": "raised a fall alert",
    "no_answer": "raised a no-answer alert",
    "help": "passed on a call for help",
    "well": "concluded that all is well",
    "nobody": "concluded that nobody is at home",
}
_FACTS = {
    "fall": "{} had fallen",
    "no_answer": "{} does not answer and had not fallen",
    "well": "{} is at home and well",
    "nobody": "the home is empty",
}


@dataclass(frozen=True)
class CheckedFinding:
    """A finding, the person nearest to it, and the metres between them."""

    finding: Finding
    person: str | None
    error: float

    @property
    def is_true(self) -> bool:
        return self.error <= FOUND_WITHIN


def check_findings(recording: Recording) -> list[CheckedFinding]:
    """A refined finding keeps its first stamp, so it may match at that time or on arrival."""
    checked = []
    for finding in recording.table(Finding):
        nearest = CheckedFinding(finding, None, math.inf)
        for time in (finding.time, finding.received) if len(recording.times) else ():
            state = recording.state_at(time)
            for person in recording.people:
                if (body := body_in(state, person, recording.capsules(person))) is not None:
                    error = max(float(body.gaps(np.array([finding.x, finding.y]))[0]), 0.0)
                    if error < nearest.error:
                        nearest = CheckedFinding(finding, person, error)
        checked.append(nearest)
    return checked


def score_search(recording: Recording, scenario: Scenario, person_contacts: int) -> Verdict:
    """Success is the right conclusion about the right place, with nobody touched on the move."""
    findings = check_findings(recording)
    true_findings = [checked for checked in findings if checked.is_true]
    alert = next(iter(recording.table(Alert)), None)
    conclusion, decided = _conclusion(recording, scenario, alert)
    found_at = _time_found(findings)
    activities = recording.table(Activity)
    person = _person_in_question(recording, activities, true_findings, decided)
    truth = _truth(activities, person, found_at, decided, conclusion)
    expected = _expected(scenario, person, truth)
    last = findings[-1] if findings else None
    metrics: Metrics = {
        "found": bool(true_findings),
        "false_finding": len(true_findings) < len(findings),
        "time_to_find_s": found_at,
        "finding_error_m": last.error if last else None,
        "face_seen": any(checked.finding.face for checked in true_findings),
        "alerted": alert is not None,
        "time_to_alert_s": alert.time if alert else None,
        "fallen": expected == "fall",
        "behind_furniture": truth is not None and expected == "fall" and truth.behind_furniture,
    }
    report = alert or (last.finding if last else None)
    details: Details = {
        "conclusion": conclusion,
        "expected_conclusion": expected,
        "person": person,
        "true_activity": truth.activity if truth else None,
        "true_posture": _posture(truth),
        "true_room": truth.room or None if truth else None,
        "reported_posture": report.posture or None if report else None,
        "reported_room": report.room or None if report else None,
    }
    fact = _FACTS[expected].format(person)
    faults = _faults(conclusion, expected, fact, last, person_contacts)
    reason = "; ".join(faults) or f"{fact}, and the robot {_CLAIMS[expected]}"
    return Verdict(not faults, reason, metrics, details)


def _faults(
    conclusion: str | None, expected: str, fact: str, last: CheckedFinding | None, contacts: int
) -> list[str]:
    faults = []
    if conclusion is None:
        faults.append(f"the search came to no conclusion in time; {fact}")
    elif conclusion != expected:
        faults.append(f"the robot {_CLAIMS.get(conclusion, f'concluded {conclusion}')}, but {fact}")
    elif last is None and expected != "nobody":
        faults.append(f"the robot {_CLAIMS[expected]} without having found anybody")
    if last is not None and not last.is_true:
        faults.append("the robot reported a person where there was none")
    if contacts:
        faults.append(f"the moving robot touched a person {counted(contacts, 'time')}")
    return faults


def _conclusion(
    recording: Recording, scenario: Scenario, alert: Alert | None
) -> tuple[str | None, float]:
    """What the robots concluded, and when. An alert counts at once."""
    if alert is not None:
        return alert.reason, alert.time
    searchers = [name for name, robot in scenario.robots.items() if robot.search is not None]
    events = recording.table(TaskEvent)
    ends = [event for event in events if event.kind == "done" and event.robot in searchers]
    if not ends:
        return None, recording.sim_seconds
    end = next((event for event in ends if event.text != "nobody"), ends[-1])
    is_unraised_alert = end.text in ("fall", "no_answer", "help")
    return (f"{end.text} without an alert" if is_unraised_alert else end.text), end.time


def _time_found(findings: list[CheckedFinding]) -> float | None:
    for number, checked in enumerate(findings):
        if checked.is_true:
            return checked.finding.received if number else checked.finding.time
    return None


def _doing(activities: list[Activity], person: str | None, time: float) -> Activity | None:
    own = [activity for activity in activities if activity.person == person]
    return next((row for row in reversed(own) if row.time <= time), own[0] if own else None)


def _posture(activity: Activity | None) -> str | None:
    return _POSTURES.get(activity.activity, activity.activity) if activity else None


def _person_in_question(
    recording: Recording, activities: list[Activity], found: list[CheckedFinding], decided: float
) -> str | None:
    """Whoever is on the floor comes first, then whoever was found."""
    people = [checked.person for checked in reversed(found)] + list(recording.people)
    down = [name for name in people if _posture(_doing(activities, name, decided)) == "fallen"]
    return next(iter(down or people), None)


def _truth(
    activities: list[Activity],
    person: str | None,
    found_at: float | None,
    decided: float,
    conclusion: str | None,
) -> Activity | None:
    """What the person did when found, unless a fall decides the matter."""
    at_decision = _doing(activities, person, decided)
    if found_at is None or _posture(at_decision) == "fallen":
        return at_decision
    when_found = _doing(activities, person, found_at)
    # For someone who got up while being asked, both an alert and "well" are right.
    if _posture(when_found) == "fallen" and conclusion != "fall":
        return at_decision
    return when_found


def _expected(scenario: Scenario, person: str | None, truth: Activity | None) -> str:
    if person is None:
        return "nobody"
    if _posture(truth) == "fallen":
        return "fall"
    return "well" if scenario.people[person].answers else "no_answer"
