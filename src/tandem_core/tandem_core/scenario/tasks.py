"""Checks a person's actions against a scenario, whether they come from its file or from outside."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.action import MAX_ACTIONS, Action
from tandem_core.scenario.documents import Documents
from tandem_core.scenario.layers import Merger
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key, Spec
from tandem_core.yaml_file import parse_yaml

_PLACES = ("target", "at", "pose")
_WHERE = "target at pose"
_ANYTHING = "object mark person robot room"


@dataclass(frozen=True)
class _Rule:
    """The keys that an action takes, those it needs (`where` is any place), and its targets."""

    takes: str
    needs: str = ""
    targets: str = ""


_RULES = {
    "walk_to": _Rule(f"{_WHERE} via speed", "where", _ANYTHING),
    "look_at": _Rule(f"{_WHERE} seconds", "where", _ANYTHING),
    "reach": _Rule(f"{_WHERE} hand seconds speed", "where", "object mark"),
    "pick": _Rule("object hand speed", "object"),
    "place": _Rule(f"object {_WHERE} speed", "where", "object mark"),
    "carry": _Rule(f"object {_WHERE} via hand speed", "object where", _ANYTHING),
    "give": _Rule(f"object {_WHERE} seconds speed", "where", "person"),
    "take": _Rule("object hand seconds speed", "object"),
    "fasten": _Rule(f"object {_WHERE} hand seconds speed", "where", "object mark"),
    "sit": _Rule("target pose speed", "where", "object"),
    "stand": _Rule(""),
    "idle": _Rule("seconds"),
}


class _Task(Spec):
    actions: tuple[Action, ...] = Field(min_length=1, max_length=MAX_ACTIONS)


def read_task(text: str, person: str, scenario: Scenario) -> tuple[Action, ...]:
    """The actions in the JSON text `{"actions": [...]}`. Faults read as they do for files."""
    if person not in (present := scenario.people_present()):
        raise InputError(f"there is nobody called {person[:80]!r}; {suggestion(person, present)}")
    source = Source(Merger(Documents()).merge([parse_yaml(text, "request")], _Task))
    actions = source.validated(_Task).actions
    check_actions(actions, person, scenario, ("actions",), source)
    return actions


def check_actions(
    actions: Sequence[Action], person: str, scenario: Scenario, key: Key, source: Source
) -> None:
    """Refuses what can never work. What depends on how things stand shows during the run."""
    targets = _targets(scenario, person) if actions else {}
    for index, action in enumerate(actions):
        fault = _key_fault(action) or _name_fault(action, scenario, targets)
        if fault is not None:
            raise source.error((*key, index, *fault[0]), fault[1])


def _targets(scenario: Scenario, but: str) -> dict[str, str]:
    """The kind of each name. An object, a person or a robot hides a room of the same name."""
    objects = scenario.world.objects
    return {
        **dict.fromkeys(scenario.world.rooms, "room"),
        **dict.fromkeys(objects, "object"),
        **{f"{name}/{mark}": "mark" for name, part in objects.items() for mark in part.marks},
        **dict.fromkeys(scenario.robots, "robot"),
        **{name: "person" for name in scenario.people_present() if name != but},
    }


def _key_fault(action: Action) -> tuple[Key, str] | None:
    rule = _RULES[action.do]
    given = [name for name, value in action if name != "do" and value not in (None, ())]
    for name in given:
        if name not in rule.takes.split():
            takes = rule.takes.replace(" ", ", ") or "no other key"
            return (name,), f"has no meaning for {action.do}, which takes {takes}"
    places = [name for name in given if name in _PLACES]
    if len(places) > 1:
        return (places[1],), f"is a second place beside {places[0]}; give one of them"
    if "object" in rule.needs and action.object is None:
        return (), f"needs an object to {action.do}"
    if "where" in rule.needs and not places:
        return (), f"needs one of {', '.join(p for p in _PLACES if p in rule.takes.split())}"
    if action.hand == "both" and action.do in ("reach", "fasten"):
        return ("hand",), f"must be left or right for {action.do}"
    return None


def _name_fault(
    action: Action, scenario: Scenario, targets: dict[str, str]
) -> tuple[Key, str] | None:
    objects = scenario.world.objects
    if (name := action.object) is not None:
        if name not in objects:
            loose = [other for other, part in objects.items() if part.mass is not None]
            return ("object",), f"is {name[:80]!r}; {suggestion(name, loose)}"
        if objects[name].mass is None:
            return ("object",), f"is {name!r}, which is fixed; give it a mass to make it loose"
        if action.do == "fasten" and all(
            mark.kind != "tip" for mark in objects[name].marks.values()
        ):
            return ("object",), f"is {name!r}; a tool needs a mark of the kind tip"
    if (target := action.target) is None:
        return None
    valid = [other for other, kind in targets.items() if kind in _RULES[action.do].targets]
    if target not in valid:
        return ("target",), f"is {target[:80]!r}; {suggestion(target, valid)}"
    owner, _, mark = target.partition("/")
    if action.do == "sit" and not any(place.kind == "seat" for place in objects[owner].places):
        return ("target",), f"is {target!r}, which has no seat among its places"
    if action.do == "place" and owner == action.object:
        return ("target",), "is the object that is to be placed"
    if kind := {"fasten": "screw", "place": mark and "rest"}.get(action.do):
        fitting = [name for name, each in objects[owner].marks.items() if each.kind == kind]
        if not (mark in fitting if mark else fitting):
            return ("target",), f"is {target!r}; {action.do} needs a mark of the kind {kind}"
    return None
