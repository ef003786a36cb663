"""Writes a resolved scenario that repeats a run wherever its folder is moved."""

import hashlib
import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tandem_core.companion_files import map_image_places, with_buffers_embedded, with_meshes_renamed
from tandem_core.resources import resource_root
from tandem_core.scenario.action import Action
from tandem_core.scenario.arm import Arm, ArmTask
from tandem_core.scenario.catalogue import BUILT_IN, is_file
from tandem_core.scenario.process import Task
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.values import IF_SET, Pose, Spec
from tandem_core.scenario.world import Shape
from tandem_core.whole_file import write_bytes, write_text
from tandem_core.xacro_file import description_text
from tandem_core.yaml_file import read_yaml

# In a run's folder: copies of the user's files, the run that it is compared with, and its rosbag.
INPUTS, BASELINE, BAG_FOLDER = "inputs", "baseline", "bag"
_SHIPPED_FOLDERS = ("config", "urdf", "worlds")
_XML_DECLARATION = re.compile(r"^\s*<\?xml[^>]*\?>")


def save_scenario(scenario: Scenario, path: Path) -> None:
    """Writes every value out, with no `extends` or `model` left to merge.

    Shipped files are named as `tandem:urdf/...`. The user's own are copied into `inputs/` beside
    `path`, a map with its image and a URDF, its macros expanded, with its meshes.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, _yaml_text(_plain(scenario, path.parent.resolve())))


def model_text(model: Spec, works_with: str, comment: str) -> str:
    """A model file with the keys that the model was given, which names no other file."""
    given = {
        name: it for name, it in _plain(model, Path()).items() if name in model.model_fields_set
    }
    header = {"format_version": 1, "works_with": _Quoted(works_with)}
    return f"# {comment}\n{_yaml_text(header | given)}"


def short_text(content: dict[str, Any]) -> str:
    """A scenario file with just these keys. It may hold parts of a scenario, but no paths."""
    return _yaml_text(_plain(content, Path()))


def lasting_name(file: Path) -> str:
    """The part of a file's name that it shares with its copy in a run's folder."""
    name = re.sub(r"^[0-9a-f]{8}-", "", file.name) if file.parent.name == INPUTS else file.name
    return re.sub(r"[^\w.-]", "_", name[-60:])


def _yaml_text(content: Any) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.width = 100
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda _: True
    # Text that another YAML reader could take for a number, such as 12:30, gets quotes.
    yaml.representer.add_representer(_Quoted, _represent_quoted)
    text = io.StringIO()
    yaml.dump(content, text)
    return text.getvalue()


class _Quoted(str):
    __slots__ = ()


def _represent_quoted(representer: Any, text: _Quoted) -> Any:
    return representer.represent_scalar("tag:yaml.org,2002:str", str(text), style='"')


def _plain(value: Any, folder: Path) -> Any:
    if isinstance(value, Spec):
        # Shapes, poses and actions are most of a file, and most of their keys are at the default.
        brief = isinstance(value, Pose | Shape | Action | ArmTask | Task)
        fields = type(value).model_fields
        arguments = value.arguments if isinstance(value, Arm) else {}
        return {
            name: _Quoted(_portable_name(child, name, folder, arguments))
            if isinstance(child, Path)
            else _plain(child, folder)
            for name, child in value
            if child is not None
            and name != "model"
            and not (
                (brief or IF_SET in fields[name].metadata)
                and child == fields[name].get_default(call_default_factory=True)
            )
        }
    if isinstance(value, Path):
        return _Quoted(_portable_name(value, "", folder, {}))
    if isinstance(value, dict):
        return {_plain(name, folder): _plain(item, folder) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item, folder) for item in value]
    if isinstance(value, str):
        is_word = re.fullmatch(r"[A-Za-z]\w*", value, re.ASCII)
        is_keyword = value.lower() in ("null", "true", "false", "yes", "no", "on", "off")
        return value if is_word and not is_keyword else _Quoted(value)
    return value


def _portable_name(file: Path, key: str, folder: Path, arguments: dict[str, str]) -> str:
    if any(file.is_relative_to(resource_root() / shipped) for shipped in _SHIPPED_FOLDERS):
        return BUILT_IN + file.relative_to(resource_root()).as_posix()
    if file.is_relative_to(folder / INPUTS):
        return file.relative_to(folder).as_posix()
    if key == "urdf":
        data = _urdf_with_meshes(file, arguments, folder)
    elif file.suffix.lower() == ".gltf":
        data = with_buffers_embedded(file)
    else:
        data = _map_with_image(file, folder) if key == "map" else file.read_bytes()
    return f"{INPUTS}/{_store(file, data, folder)}"


def _store(file: Path, data: bytes, folder: Path) -> str:
    """Copies into `inputs/` under a name that files with other content cannot share."""
    digest = hashlib.sha256(data).hexdigest()[:8]
    name = f"{digest}-{lasting_name(file)}"
    (folder / INPUTS).mkdir(exist_ok=True)
    write_bytes(folder / INPUTS / name, data)
    return name


def _stored_companion(name: str, places: list[Path], folder: Path) -> str:
    """The name of a companion's copy. A missing one keeps its name, for the reader's error."""
    found = next(filter(is_file, places), None)
    return name if found is None else _store(found, found.read_bytes(), folder)


def _map_with_image(file: Path, folder: Path) -> bytes:
    document = read_yaml(file)
    if not isinstance(document.value, dict) or "image" not in document.value:
        return file.read_bytes()
    entries = document.plain()
    name = document.value["image"].text
    entries["image"] = _stored_companion(name, map_image_places(file, name), folder)
    return _yaml_text(_plain(entries, folder)).encode()


def _urdf_with_meshes(file: Path, arguments: dict[str, str], folder: Path) -> bytes:
    # The copy is UTF-8, whatever encoding the original declared.
    text = _XML_DECLARATION.sub("", description_text(file, arguments))
    return with_meshes_renamed(
        text, file, lambda mesh: _store(mesh, mesh.read_bytes(), folder)
    ).encode()
