"""Writes a run's edits as a short scenario that extends the one it was started from."""

import os
import re
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, matrix_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.catalogue import built_in_models, built_in_scenarios, expanded
from tandem_core.scenario.loader import load_model, load_unchecked
from tandem_core.scenario.overrides import override_layer
from tandem_core.scenario.saving import short_text
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import Part
from tandem_core.whole_file import write_text
from tandem_evaluation import records
from tandem_geometry.solids import part_pose
from tandem_rdf.turtle import revision_text
from tandem_viewer.edits import Edits
from tandem_viewer.frames import Frames
from tandem_viewer.live_run import Launch
from tandem_viewer.scenery import Json

_FILE_NAME = re.compile(r"\w[\w .-]{0,99}")
_PROPERTIES = ("color", "mass", "shapes", "places", "marks")


class Saver:
    """Writes into `folder`, and over no file but those that it wrote itself."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.written: dict[Path, None] = {}

    def save(self, name: str, launch: Launch, frames: Frames, edits: Edits) -> Path:
        stem = re.sub(r"(?i)\.ya?ml$", "", name.strip())
        if not _FILE_NAME.fullmatch(stem):
            raise InputError("a name has up to 100 letters, digits, spaces and ._-, and no folder")
        path, trees = self._folder / f"{stem}.yaml", self._folder / f"{stem}.ttl"
        original = expanded(launch.scenario).resolve()
        for file in (path, *([trees] if edits.revised else [])):
            if file.exists() and (file not in self.written or path == original):
                raise InputError(f"{file.name} exists already; choose another name")
        content = self._content(launch, frames, edits)
        try:
            if edits.revised:
                earlier = load_unchecked(launch.scenario, launch.overrides)[0].behaviours
                content["behaviours"] = [*map(self._relative, earlier), trees.name]
                quads = [quad for each in edits.revised.values() for quad in each]
                write_text(trees, revision_text(quads))
                self.written[trees] = None
            write_text(path, short_text(content))
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", path) from None
        self.written[path] = None
        return path

    def _content(self, launch: Launch, frames: Frames, edits: Edits) -> Json:
        original = expanded(launch.scenario)
        original = original / "scenario.yaml" if original.is_dir() else original
        is_built_in = launch.scenario in built_in_scenarios()
        content: Json = {"format_version": 1}
        content["extends"] = launch.scenario if is_built_in else self._relative(original)
        content |= {} if launch.seed is None else {"seed": launch.seed}
        for layer in (*_overrides(launch, frames.scenario), _changes(frames, edits)):
            _merge(content, layer)
        return content

    def _relative(self, file: Path) -> str:
        name = os.path.relpath(file.resolve(), self._folder)
        return name if "." in name else f"./{name}"


def _overrides(launch: Launch, scenario: Scenario) -> list[Json]:
    """Each `--set` as a mapping. A file cannot pick a list's item, so it gets the whole list."""
    merged, layers = load_unchecked(launch.scenario, launch.overrides)[0], []
    for override in launch.overrides:
        path, _, text = override.partition("=")
        given = override_layer(f"value={text}").plain()["value"]
        for full in _spelled_out(re.sub(r"\[(\d+)\]", r".\1", path.strip()), scenario):
            steps = full.split(".")
            cut = next((at for at, step in enumerate(steps) if step.isdigit()), len(steps))
            value = given
            with suppress(AttributeError, KeyError):
                loaded = reduce(_child, steps[:cut], merged)
                is_switch = isinstance(loaded, bool) and given is not None
                value = loaded if cut < len(steps) or is_switch else given
            layers.append(reduce(lambda inner, step: {step: inner}, reversed(steps[:cut]), value))
    return layers


def _spelled_out(path: str, scenario: Scenario) -> list[str]:
    for name, keys in scenario.settings.items():
        if path == name or path.startswith(f"{name}."):
            return [key + path.removeprefix(name) for key in keys]
    return [path]


def _child(value: Any, step: str) -> Any:
    return value[step] if isinstance(value, dict) else getattr(value, step)


def _merge(target: Json, layer: Json) -> None:
    for key, value in layer.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        else:
            target[key] = value


def _changes(frames: Frames, edits: Edits) -> Json:
    scenario, zones = frames.scenario, frames.zones(np.inf)
    given = {name: np.array(it.outline).tolist() for name, it in scenario.world.keep_out.items()}
    keep_out: Json = {name: None for name in given if name not in zones}
    for name, outline in zones.items():
        if np.array(outline).tolist() != given.get(name):
            keep_out[name] = {"outline": outline}
    robots = {
        name: {"pose": _pose_keys(row, scenario.robots[name].pose, ("x", "y", "yaw_deg"))}
        for name, row in edits.moved().items()
        if name in scenario.robots
    }
    world = _filled({"objects": _objects(frames, edits), "keep_out": keep_out})
    return _filled({"world": world, "robots": robots})


def _objects(frames: Frames, edits: Edits) -> Json:
    world, moved = frames.scenario.world, edits.moved()
    changes = frames.ledger.current(records.ObjectChange, np.inf)
    placements = frames.ledger.current(records.Placement, np.inf)
    objects: Json = {}
    for name in (name for name in edits.touched if name in changes):
        original, model = world.objects.get(name), edits.models.get(name)
        if not changes[name].present:
            objects |= {name: None} if original else {}
            continue
        part = Part.model_validate_json(changes[name].description)
        base = original or (load_model(built_in_models()[model])[1] if model else None)
        objects[name] = {"model": model} if model else {}
        for key in _PROPERTIES:
            if getattr(part, key) != getattr(base, key, None) and getattr(part, key):
                objects[name][key] = getattr(part, key)
        if original is None:
            objects[name]["pose"] = _pose_keys(edits.poses.get(name, placements[name].row()), None)
    for name, part in world.objects.items():
        parent = name
        while (above := world.objects[parent].attach_to) in world.objects and not part.moves:
            parent = str(above)
            objects |= {name: None} if objects.get(parent, {}) is None else {}
    for name, part in world.objects.items():
        has_lost_support = objects.get(part.attach_to or "", {}) is None
        if objects.get(name, {}) is not None and (name in moved or has_lost_support):
            pose = matrix_of(moved[name]) if name in moved else part_pose(world, name)
            entry = objects.setdefault(name, {})
            entry |= {"attach_to": None} if part.attach_to else {}
            entry["pose"] = _keys_of(np.eye(4) if pose is None else pose, part.pose)
    return {name: entry for name, entry in objects.items() if entry != {}}


def _pose_keys(row: Array, before: Pose | None, only: tuple[str, ...] = ()) -> Json:
    keys = _keys_of(matrix_of(row), before)
    return {key: value for key, value in keys.items() if key in only or not only}


def _keys_of(pose: Array, before: Pose | None) -> Json:
    """Those that differ, to a tenth of a millimetre and a hundredth of a degree."""
    keys = {key: round(it, 2 if "_" in key else 4) + 0.0 for key, it in Pose.of(pose)}
    return {key: it for key, it in keys.items() if it != getattr(before, key, 0.0)}


def _filled(content: Json) -> Json:
    return {key: value for key, value in content.items() if value}
