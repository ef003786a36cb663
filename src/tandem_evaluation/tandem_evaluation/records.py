"""The rows of a recording's tables. Times are simulated seconds, places metres in the world."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tandem_core.frames import Array


@dataclass(frozen=True)
class Activity:
    """What a person does, and where, from `time` on."""

    time: float
    person: str
    activity: str
    room: str
    behind_furniture: bool


@dataclass(frozen=True)
class Effort:
    """What a person holds from `time` on, and whether their posture is unlike any captured one."""

    time: float
    person: str
    held: str
    left_kg: float
    right_kg: float
    far_from_data: bool


@dataclass(frozen=True)
class ActionEvent:
    """A person began or ended an action; see tandem_interfaces/ActionEvent."""

    time: float
    person: str
    task: int
    index: int
    action: str
    state: str
    ends_task: bool
    reason: str
    missed_m: float


@dataclass(frozen=True)
class ArmEvent:
    """An arm's action changed its state; see tandem_interfaces/ArmEvent."""

    time: float
    arm: str
    action: str
    target: str
    label: str
    state: str
    reason: str


@dataclass(frozen=True)
class Utterance:
    """Something said aloud."""

    time: float
    speaker: str
    text: str


@dataclass(frozen=True)
class TaskEvent:
    """Something that a robot's task did; `kind` is one of tandem_interfaces/TaskEvent."""

    time: float
    robot: str
    kind: str
    text: str = ""
    x: float = 0.0
    y: float = 0.0


@dataclass(frozen=True)
class Finding:
    """A robot's claim, made at `time` and perhaps refined at `received`, that it found someone."""

    time: float
    received: float
    robot: str
    room: str
    posture: str
    face: bool
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class Alert:
    """A robot's call for help."""

    time: float
    robot: str
    reason: str
    room: str
    posture: str
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class TreeNode:
    """A node that is part of a behaviour tree from `time` on. The root's `parent` is -1."""

    time: float
    agent: str
    tree: str
    node: int
    parent: int
    label: str
    kind: str


@dataclass(frozen=True)
class TreeStatus:
    """A node's status became RUNNING, SUCCESS, FAILURE or INVALID."""

    time: float
    agent: str
    tree: str
    node: int
    status: str
    remark: str


@dataclass(frozen=True)
class AgentResult:
    """An agent ended what the scenario gave it to do."""

    time: float
    agent: str
    success: bool
    reason: str


@dataclass(frozen=True)
class Slowdown:
    """From `time` on, people leave a robot this share of its speed, as one of its nodes sees it."""

    time: float
    robot: str
    source: str
    share: float


@dataclass(frozen=True)
class ProcessEvent:
    """A task of the process changed its status; see tandem_interfaces/ProcessEvent."""

    time: float
    task: str
    status: str
    actor: str
    reason: str


@dataclass(frozen=True)
class Signal:
    """One of an arm's switches changed: an event of its controller's, or its cup's seal."""

    time: float
    arm: str
    name: str
    state: bool


@dataclass(frozen=True)
class Placement:
    """A piece of furniture was put somewhere else, or an object was spawned there."""

    time: float
    name: str
    x: float
    y: float
    z: float
    qx: float
    qy: float
    qz: float
    qw: float

    def row(self) -> Array:
        return np.array([self.x, self.y, self.z, self.qx, self.qy, self.qz, self.qw])


@dataclass(frozen=True)
class ObjectChange:
    """An object was spawned or deleted; see tandem_interfaces/ObjectChange."""

    time: float
    name: str
    present: bool
    description: str


@dataclass(frozen=True)
class ZoneChange:
    """From `time` on, a keep-out zone has this outline: a JSON list of points, empty if gone."""

    time: float
    name: str
    outline: str


@dataclass(frozen=True)
class PartPose:
    """Where a part of an assembly is from `time` on, and whether it is loose, held or snapped."""

    time: float
    part: str
    status: str
    x: float
    y: float
    z: float
    qx: float
    qy: float
    qz: float
    qw: float

    def row(self) -> Array:
        return np.array([self.x, self.y, self.z, self.qx, self.qy, self.qz, self.qw])


@dataclass(frozen=True)
class AssemblyEvent:
    """See tandem_interfaces/AssemblyEvent."""

    time: float
    kind: str
    part: str
    text: str
    value: float


@dataclass(frozen=True)
class AssemblyTick:
    """The loops' work in the tick up to `time`; see tandem_interfaces/AssemblyState."""

    time: float
    force_max: float
    depth_max: float
    contact_updates: int
    force_ticks: int
    longest_update: float


Record = (
    Activity
    | Effort
    | ActionEvent
    | ArmEvent
    | Utterance
    | TaskEvent
    | Finding
    | Alert
    | TreeNode
    | TreeStatus
    | AgentResult
    | Slowdown
    | ProcessEvent
    | Placement
    | ObjectChange
    | ZoneChange
    | Signal
    | PartPose
    | AssemblyEvent
    | AssemblyTick
)
TABLES: dict[type[Any], str] = {
    Activity: "activities",
    Effort: "efforts",
    ActionEvent: "actions",
    ArmEvent: "arm_events",
    Utterance: "speech",
    TaskEvent: "task_events",
    Finding: "findings",
    Alert: "alerts",
    TreeNode: "tree_nodes",
    TreeStatus: "tree_statuses",
    AgentResult: "agent_results",
    Slowdown: "slowdowns",
    ProcessEvent: "process_events",
    Placement: "placements",
    ObjectChange: "object_changes",
    ZoneChange: "zone_changes",
    Signal: "signals",
    PartPose: "part_poses",
    AssemblyEvent: "assembly_events",
    AssemblyTick: "assembly_ticks",
}
