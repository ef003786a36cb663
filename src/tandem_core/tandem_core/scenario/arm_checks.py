"""Checks of arms' tasks and of the objects that move by themselves."""

from tandem_core.errors import suggestion
from tandem_core.scenario.arm import ArmTask
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key
from tandem_core.scenario.world import Part


def check_arms(scenario: Scenario, source: Source) -> None:
    for name, arm in scenario.arms.items():
        if arm.attach_to is not None and (fault := _mounting_fault(name, scenario)):
            raise source.error(("arms", name, fault[0]), fault[1])
        for index, task in enumerate(arm.tasks):
            if fault := task_fault(task, name, scenario):
                raise source.error(("arms", name, "tasks", index, fault[0]), fault[1])
    for name, part in scenario.world.objects.items():
        key = ("world", "objects", name)
        if part.travel and part.travel.past and part.travel.past not in scenario.arms:
            hint = suggestion(part.travel.past, scenario.arms)
            raise source.error((*key, "travel", "past"), f"names no arm; {hint}")
        if (part.attach_to or "").partition("/")[0] in scenario.arms:
            raise source.error((*key, "attach_to"), "names an arm; put it in the arm's URDF")


def _mounting_fault(name: str, scenario: Scenario) -> tuple[str, str] | None:
    arm = scenario.arms[name]
    robot = str(arm.attach_to)
    if robot not in scenario.robots:
        return "attach_to", f"names no robot; {suggestion(robot, scenario.robots)}"
    if scenario.arm_on(robot) != name:
        return "attach_to", f"names {robot}, which already carries {scenario.arm_on(robot)}"
    if not (scenario.robots[robot].navigation and scenario.robots[robot].tracker):
        return "attach_to", f"names {robot}, which needs `navigation` and a `tracker` for that"
    if arm.control != "position":
        return "control", "must be position for an arm on a robot"
    return None


def task_fault(task: ArmTask, arm: str, scenario: Scenario) -> tuple[str, str] | None:
    """The key of a task that is wrong, and why."""
    objects = scenario.world.objects
    name, slash, mark = (task.target or "").partition("/")
    if task.target is None and (task.pose is None or task.do == "pick"):
        return "target", "is missing" + ("" if task.do == "pick" else "; give it, or a pose")
    if task.target is not None and name not in objects:
        return "target", f"names no object, {name[:80]!r}; {suggestion(name, objects)}"
    if slash and mark not in objects[name].marks:
        return "target", f"names no mark of {name}; {suggestion(mark, objects[name].marks)}"
    if task.do == "pick" and objects[name].mass is None:
        return "target", f"is {name}, which is not loose; give it a mass"
    if task.partner is not None and task.do != "pick":
        return "partner", "goes only with pick"
    bolted = [name for name, it in scenario.arms.items() if it.attach_to is None]
    others = [other for other in bolted if other != arm and arm in bolted]
    if task.partner is not None and task.partner not in others:
        return "partner", f"names no other arm; {suggestion(task.partner, others)}"
    return None


def check_mass(part: Part, key: Key, source: Source) -> None:
    for name in ("inertia", "center_of_mass", "velocity"):
        if getattr(part, name) is not None and part.mass is None:
            raise source.error((*key, name), "needs a mass")
    if part.inertia and 2 * max(part.inertia) > sum(part.inertia) * (1 + 1e-9):
        cause = "is impossible: no moment can exceed the sum of the other two"
        raise source.error((*key, "inertia"), cause)


def check_motion(part: Part, key: Key, source: Source) -> None:
    """An object is loose, or a belt, or travels: one at most."""
    given = [name for name in ("mass", "belt", "travel") if getattr(part, name) is not None]
    if len(given) > 1:
        raise source.error((*key, given[1]), f"cannot go with {given[0]}; set one of them to null")
    if (part.belt or part.travel) and part.attach_to is not None:
        raise source.error((*key, "attach_to"), f"cannot go with {given[0]}")
    if part.arrives and part.mass is None:
        raise source.error((*key, "arrives"), "needs a mass: only a loose object can be missing")
    check_mass(part, key, source)
    if part.velocity and part.arrives:
        raise source.error((*key, "velocity"), "cannot go with arrives")
    if part.travel is None:
        return
    if bool(part.travel.path) == bool(part.travel.past):
        raise source.error((*key, "travel"), "needs either `path` or `past`")
    if part.travel.path and not any(map(any, part.travel.path)):
        raise source.error((*key, "travel", "path"), "leads nowhere; its points are offsets")
    if part.travel.wait[0] > part.travel.wait[1]:
        raise source.error((*key, "travel", "wait"), "must have the smaller value first")
