"""Checks of an arm controller, its job, early exits and contact pairs."""

from collections.abc import Collection

from tandem_core.errors import suggestion
from tandem_core.materials import Materials
from tandem_core.scenario.arm_controller import ArmController, Grab
from tandem_core.scenario.overrides import override_layer
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key, dotted

_KEY = "arm_controller"


def check_impact_lab(scenario: Scenario, source: Source) -> None:
    if scenario.arm_controller is not None:
        _check_controller(scenario.arm_controller, scenario, source)
    for key in ("baseline", "start_from"):
        if getattr(scenario, key) and scenario.arm_controller is None:
            raise source.error((key,), "needs an arm_controller")
    for override in scenario.baseline:
        override_layer(override)
    _check_exits(scenario, source)
    materials = Materials(scenario)
    for it in materials.declared:
        if it.pair != materials.pairs[frozenset((it.own, it.other))]:
            last = [
                each for each in materials.declared if {each.own, each.other} == {it.own, it.other}
            ]
            cause = f"differs from {dotted(last[-1].key)}, for the same two materials"
            raise source.error(it.key, f"{cause}; give one side a `material` of its own")


def _require(name: str, valid: Collection[str], what: str, key: Key, source: Source) -> None:
    if name not in valid:
        raise source.error(key, f"names {name[:80]!r}, no {what}; {suggestion(name, valid)}")


def _check_controller(spec: ArmController, scenario: Scenario, source: Source) -> None:
    if not scenario.arms:
        raise source.error((_KEY,), "needs an arm")
    for name, arm in scenario.arms.items():
        for key in ("tasks", "targets", "attach_to"):
            if getattr(arm, key):
                raise source.error(("arms", name, key), f"cannot go with an {_KEY}")
    if spec.link != "ros" and (scenario.robots or scenario.people_present()):
        raise source.error((_KEY, "link"), "must be ros beside robots or people")
    if spec.link != "ros" and scenario.has_linked_data:
        raise source.error((_KEY, "link"), "must be ros beside agents or a web server")
    if spec.link != "process" and scenario.start_from:
        raise source.error(("start_from",), f"needs {_KEY}.link to be process")
    if (spec.file is None) != (spec.name is None):
        raise source.error((_KEY, "file" if spec.name else "name"), "is missing; give both")
    if spec.link == "process" and not spec.is_given:
        raise source.error((_KEY,), "needs a file or a job, or else the link click or ros")
    jobs = [name for name in ("toss", "box", "grab") if getattr(spec, name)]
    if len(jobs) > 1:
        raise source.error((_KEY, jobs[1]), f"cannot go with {jobs[0]}; set one of them to null")
    if jobs:
        _check_job(spec, scenario, (_KEY, jobs[0]), source)


def _check_job(spec: ArmController, scenario: Scenario, key: Key, source: Source) -> None:
    objects, is_grab = scenario.world.objects, isinstance(spec.job, Grab)
    arms_key, objects_key = "arms" if is_grab else "arm", "items" if spec.box else "object"
    for field, names in ((arms_key, spec.working), (objects_key, spec.handled)):
        if len(set(names)) < len(names):
            raise source.error((*key, field), "has a name twice")
    for name in spec.working:
        _require(name, scenario.arms, "arm", (*key, arms_key), source)
        arm = scenario.arms[name]
        if not is_grab and arm.suction is None:
            raise source.error((*key, arms_key), f"is {name}, which has no tool with suction")
    loose = [name for name, part in objects.items() if part.mass]
    for name in spec.handled:
        _require(name, loose, "loose object", (*key, objects_key), source)
    if spec.toss:
        belts = [name for name, part in objects.items() if part.belt]
        _require(spec.toss.onto, belts, "conveyor", (*key, "onto"), source)
    if spec.box:
        fixed = [n for n, it in objects.items() if not (it.moves or it.belt or it.attach_to)]
        _require(spec.box.into, fixed, "object that is fixed to the world", (*key, "into"), source)


def _check_exits(scenario: Scenario, source: Source) -> None:
    objects = scenario.world.objects
    loose = [name for name, part in objects.items() if part.mass]
    for name, rule in scenario.early_exits or ():
        if rule is None:
            continue
        key = ("early_exits", name)
        for index, it in enumerate(rule.objects or ()):
            _require(it, loose, "loose object", (*key, "objects", index), source)
        if not (loose if rule.objects is None else rule.objects):
            raise source.error(key, "needs a loose object")
        if "conveyor" in name and not any(part.belt for part in objects.values()):
            raise source.error(key, "needs a conveyor")
