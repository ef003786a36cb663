"""The moments of a recorded run that are worth jumping to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ArmEvent, ObjectChange, ProcessEvent, Signal, ZoneChange
from tandem_evaluation.scoring import Score
from tandem_evaluation.timeline import MAX_ENTRIES, timeline, words


@dataclass(frozen=True)
class Highlight:
    """One with a `title` is among the few that sum the run up. `tone` is as in the report."""

    time: float
    who: str
    text: str
    tone: str
    title: str = ""


def highlights(recording: Recording, score: Score) -> list[Highlight]:
    events = [Highlight(**vars(entry)) for entry in timeline(recording, score)[0]]
    events += list(_work_and_edits(recording))[:MAX_ENTRIES]
    return [*_extremes(recording, score), *sorted(events, key=lambda it: it.time)]


def _extremes(recording: Recording, score: Score) -> Iterator[Highlight]:
    if score.safety and (known := [it for it in score.safety.separations if it.machine.parts]):
        nearest = min(known, key=lambda it: it.gaps.min())
        at = int(nearest.gaps.argmin())
        text = f"is {nearest.gaps[at]:.2f} m from a person"
        time = float(recording.times[at])
        yield Highlight(time, nearest.machine.name, text, "robot", "Closest approach")
    for machine, marks in score.safety.violations.items() if score.safety else ():
        if marks.any():
            time = float(recording.times[np.argmax(marks)])
            yield Highlight(time, machine, "moves too near a person", "bad", "First violation")
    if score.strains:
        strain = max(score.strains, key=lambda it: it.worst.rank)
        rula, reba = strain.worst.rank[:2]
        text = f"has RULA {rula} and REBA {reba} in {strain.worst.action}"
        yield Highlight(strain.worst.time, strain.person, text, "person", "Worst posture")
    for touch in score.touches[:1]:
        yield Highlight(
            touch.start, touch.robot, f"touches {touch.other}", "bad", "First collision"
        )


def _work_and_edits(recording: Recording) -> Iterator[Highlight]:
    for change in recording.table(ObjectChange):
        text = "is put into the world" if change.present else "is taken out of the world"
        yield Highlight(change.time, change.name, text, "robot")
    for zone in recording.table(ZoneChange):
        text = "is open again" if zone.outline == "[]" else "is closed to robots"
        yield Highlight(zone.time, zone.name, text, "robot")
    for task in recording.table(ProcessEvent):
        if task.status in ("done", "failed"):
            tone = "good" if task.status == "done" else "bad"
            yield Highlight(task.time, task.task, f"{task.status} {task.reason}".strip(), tone)
    for switch in recording.table(Signal):
        text = f"{words(switch.name)}: {'on' if switch.state else 'off'}"
        yield Highlight(switch.time, switch.arm, text, "robot")
    for event in recording.table(ArmEvent):
        if event.state in ("done", "failed"):
            text = f"{event.action} {event.target}: {event.state} {event.reason}".strip()
            yield Highlight(event.time, event.arm, text, "good" if event.state == "done" else "bad")
