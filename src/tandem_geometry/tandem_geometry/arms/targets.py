"""Where arms' tasks lead."""

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_core.scenario.arm import ArmTask
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import World
from tandem_geometry.arms.assembly import ArmError
from tandem_geometry.arms.installed import installed_arm
from tandem_geometry.arms.postures import reachable_postures
from tandem_geometry.solids import moving_carrier, part_pose

TOLERANCES = {"reach": 0.01, "track": 0.005, "pick": 0.01, "place": 0.01}  # metres
# A tip points along its z and closes along its y, and a mark is approached along its x.
_TIP_AT_MARK = transform((0, 0, 0), pitch=np.pi / 2)
_FROM_ABOVE = transform((0, 0, 0), pitch=np.pi)


def tasks_of(scenario: Scenario, name: str) -> tuple[ArmTask, ...]:
    """An arm's own tasks, then its drawn targets."""
    spec = scenario.arms[name]
    if not spec.targets:
        return spec.tasks
    arm = installed_arm(scenario, name)
    random = random_stream(scenario.seed, f"placement/{name}/targets")
    drawn = reachable_postures(arm.chain, arm.layout, spec.targets, random)
    if len(drawn) < spec.targets:
        raise ArmError(
            ("targets",), "cannot be drawn: the arm has no room, or no strength, to move"
        )
    poses = [Pose.of(arm.chain.frames(posture)[-1]) for posture in drawn]
    return (*spec.tasks, *(ArmTask(do="reach", pose=pose) for pose in poses))


def target_of(task: ArmTask, world: World) -> tuple[str | None, Array]:
    """The moving object that a task's target rides on, and its pose there; else in the world.

    It is the pose for the tip, or in a `place` for the object.
    """
    pose = (task.pose or Pose()).matrix()
    if task.target is None:
        return None, pose
    name, _, mark = task.target.partition("/")
    marks = world.objects[name].marks
    if not mark and task.do == "pick" and task.pose is None:
        mark = next((key for key, it in marks.items() if it.kind == "grip"), "")
    if mark:
        pose = (
            marks[mark].pose.matrix() @ pose @ (np.eye(4) if task.do == "place" else _TIP_AT_MARK)
        )
    elif task.do == "pick" and task.pose is None:
        pose = transform(world.objects[name].shapes[0].pose.matrix()[:3, 3]) @ _FROM_ABOVE
    carrier, offset = moving_carrier(world, name)
    if carrier is None and (fixed := part_pose(world, name)) is not None:
        return None, fixed @ pose
    return carrier or name, offset @ pose


def is_brought(world: World, name: str | None) -> bool:
    """Whether an object travels or starts on a conveyor, so that it may come though it stands."""
    while name in world.objects and not (world.objects[name].travel or world.objects[name].belt):
        name = world.objects[name].attach_to
    return name in world.objects


def alignment_of(task: ArmTask, world: World) -> str:
    name, _, mark = (task.target or "").partition("/")
    points = mark and world.objects[name].marks[mark].kind in ("work", "screw")
    return task.align or ("axis" if points and task.do in ("reach", "track") else "pose")


def tolerance_of(task: ArmTask) -> float:
    return task.tolerance or TOLERANCES[task.do]
