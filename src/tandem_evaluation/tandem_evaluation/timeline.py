"""What happened in a run, in words and in order."""

from dataclasses import dataclass

from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ActionEvent, Activity, Alert, TaskEvent
from tandem_evaluation.scoring import Score
from tandem_evaluation.search_score import check_findings
from tandem_evaluation.work_score import shortfall

MAX_ENTRIES = 200
_ACTIVITY_WORDS = {"fallen": "lies on the floor", "lying": "lies in bed"}
_TASK_WORDS = {
    "viewpoint": "chooses a viewpoint",
    "goal_sent": "sets off",
    "goal_reached": "arrives",
    "goal_failed": "gives up",
    "done": "ends its task",
}
_ASSEMBLY_WORDS = {
    "grabbed": ("is grabbed by the {} hand", "person"),
    "released": ("is let go", "person"),
    "entered_sleeve": ("enters its sleeve", "robot"),
    "touched_polygon": ("touches its polygon", "robot"),
    "flush": ("lies flush on {}", "good"),
    "snapped": ("snaps in", "good"),
    "gave_up": ("is given up, as {}", "bad"),
    "heard": ('"{}" is heard', "person"),
    "switched": ("switched: {}", "robot"),
}


@dataclass(frozen=True)
class Entry:
    """`tone` is robot, person, good or bad."""

    time: float
    who: str
    text: str
    tone: str


def words(name: str) -> str:
    """A name such as living_room as it reads in a sentence."""
    return name.replace("_", " ")


def timeline(recording: Recording, score: Score) -> tuple[list[Entry], int]:
    """The entries to show, and how many more there were. The robots' are kept first."""
    entries = [*_conclusions(recording), *_touches(score), *_task_events(recording)]
    entries += _assembly_events(score)
    entries += (actions := _actions(recording, with_endings=score.process is None))
    entries += _activities(recording, every_step=len(recording.people) == 1 and not actions)
    shown = sorted(entries[:MAX_ENTRIES], key=lambda entry: entry.time)
    return shown, len(entries) - len(shown)


def _in(room: str) -> str:
    return f" in the {words(room)}" if room else ""


def _conclusions(recording: Recording) -> list[Entry]:
    entries = []
    for number, checked in enumerate(check_findings(recording)):
        finding = checked.finding
        verb = "now sees the person" if number else "finds someone"
        posture = "of unclear posture" if finding.posture == "unknown" else finding.posture
        text = f"{verb} {posture}{_in(finding.room)}"
        if not checked.is_true:
            text += ", where nobody is"
        time = finding.received if number else finding.time
        entries.append(Entry(time, finding.robot, text, "good" if checked.is_true else "bad"))
    for alert in recording.table(Alert):
        text = f"raises an alert: {words(alert.reason)}{_in(alert.room)}"
        entries.append(Entry(alert.time, alert.robot, text, "bad"))
    return entries


def _assembly_events(score: Score) -> list[Entry]:
    entries = []
    for event in score.assembly.events if score.assembly else ():
        if event.kind in _ASSEMBLY_WORDS:
            text, tone = _ASSEMBLY_WORDS[event.kind]
            entries.append(Entry(event.time, event.part, text.format(event.text), tone))
    return entries


def _touches(score: Score) -> list[Entry]:
    entries = []
    for touch in score.touches:
        other = f"{touch.other} ({touch.part})" if touch.is_person else touch.other
        text = f"touches {other} while {'moving' if touch.while_moving else 'standing'}"
        entries.append(Entry(touch.start, touch.robot, text, "bad"))
    return entries


def _task_events(recording: Recording) -> list[Entry]:
    entries = []
    for event in recording.table(TaskEvent):
        text = _TASK_WORDS.get(event.kind, words(event.kind))
        if event.text:
            text += f": {words(event.text)}"
        if event.kind != "done" and event.kind in _TASK_WORDS:
            text += f" ({event.x:.1f}, {event.y:.1f})"
        tone = {"goal_failed": "bad", "goal_reached": "good"}.get(event.kind, "robot")
        entries.append(Entry(event.time, event.robot, text, tone))
    return entries


def _actions(recording: Recording, with_endings: bool) -> list[Entry]:
    entries = []
    for event in recording.table(ActionEvent):
        if event.state == "started":
            entries.append(Entry(event.time, event.person, event.action, "person"))
        elif event.state == "interrupted":
            entries.append(Entry(event.time, event.person, event.reason, "person"))
        elif event.state != "done":
            text = f"{event.action} {event.state}: {shortfall(event)}"
            entries.append(Entry(event.time, event.person, text, "bad"))
        elif event.ends_task and with_endings:
            entries.append(Entry(event.time, event.person, "has done the task", "good"))
    return entries


def _activities(recording: Recording, every_step: bool) -> list[Entry]:
    """In a crowd, only falls are worth a line."""
    return [
        Entry(
            row.time,
            row.person,
            _ACTIVITY_WORDS.get(row.activity, f"is {words(row.activity)}") + _in(row.room),
            "person",
        )
        for row in recording.table(Activity)
        if every_step or row.activity in ("falling", "getting_up")
    ]
