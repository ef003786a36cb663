"""From the messages that the recorder hears to the rows that it stores."""

import json
import math
from collections.abc import Iterator

from sensor_msgs.msg import JointState

from tandem_evaluation import records
from tandem_interfaces.msg import (
    ActionEvent,
    AgentResult,
    Alert,
    ArmEvent,
    Finding,
    People,
    ProcessEvent,
    Slowdown,
    TaskEvent,
    TreeChanges,
    ZoneChange,
)
from tandem_ros.convert import seconds


def doings(people: People) -> Iterator[records.Activity | records.Effort]:
    time = seconds(people.header.stamp)
    for person in people.people:
        doing = (person.activity, person.room, person.behind_furniture)
        yield records.Activity(time, person.name, *doing)
        held = " ".join(thing.name for thing in person.held)
        left, right = (
            float(sum(thing.mass for thing in person.held if thing.hand in (side, "both")))
            for side in ("left", "right")
        )
        yield records.Effort(time, person.name, held, left, right, person.far_from_data)


def action(it: ActionEvent) -> records.ActionEvent:
    what = (it.person, it.task, it.index, it.action, it.state, it.ends_task)
    return records.ActionEvent(seconds(it.header.stamp), *what, it.reason, it.missed)


def arm_event(it: ArmEvent) -> records.ArmEvent:
    what = it.arm, it.action, it.target, it.label, it.state, it.reason
    return records.ArmEvent(seconds(it.header.stamp), *what)


def agent_result(it: AgentResult) -> records.AgentResult:
    return records.AgentResult(seconds(it.header.stamp), it.agent, it.success, it.reason)


def process_event(it: ProcessEvent) -> records.ProcessEvent:
    return records.ProcessEvent(seconds(it.header.stamp), it.task, it.status, it.actor, it.reason)


def slowdown(it: Slowdown) -> records.Slowdown:
    return records.Slowdown(seconds(it.header.stamp), it.robot, it.source, it.share)


def zone_change(it: ZoneChange) -> records.ZoneChange:
    outline = json.dumps(list(zip(it.outline[::2], it.outline[1::2], strict=False)))
    return records.ZoneChange(seconds(it.header.stamp), it.name, outline)


def tree_changes(changes: TreeChanges) -> Iterator[records.TreeNode | records.TreeStatus]:
    time = seconds(changes.header.stamp)
    for it in changes.trees:
        for node in zip(it.added, it.parents, it.labels, it.kinds, strict=False):
            yield records.TreeNode(time, it.agent, it.tree, *node)
        for change in zip(it.changed, it.statuses, it.remarks, strict=False):
            yield records.TreeStatus(time, it.agent, it.tree, *change)


def joint_values(state: JointState, joints: list[str]) -> list[float]:
    """Positions, velocities, efforts. Real hardware may have another order, and leave some out."""
    values = [*state.position, *state.velocity, *state.effort]
    if state.name == joints and len(values) == 3 * len(joints):
        return values
    groups = (state.position, state.velocity, state.effort)
    named = [dict(zip(state.name, it, strict=False)) for it in groups]
    return [known.get(joint, math.nan) for known in named for joint in joints]


def task_event(it: TaskEvent, robot: str, now: float) -> records.TaskEvent:
    """Here and below, `now` stands in for the stamp, which `ros2 topic pub` leaves at zero."""
    time, at = seconds(it.header.stamp) or now, it.position
    return records.TaskEvent(time, robot, it.kind, it.text, at.x, at.y)


def finding(it: Finding, robot: str, now: float) -> records.Finding:
    time, seen, at = seconds(it.header.stamp) or now, it.sighting, it.sighting.position
    what = robot, it.room, seen.posture, seen.face
    return records.Finding(time, max(time, now), *what, at.x, at.y, at.z)


def alert(it: Alert, robot: str, now: float) -> records.Alert:
    time, at = seconds(it.header.stamp) or now, it.position
    return records.Alert(time, robot, it.reason, it.room, it.posture, at.x, at.y, at.z)
