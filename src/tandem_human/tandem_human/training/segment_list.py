"""The YAML file that says which stretch of which clip shows which movement."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from tandem_core.errors import suggestion
from tandem_core.scenario.catalogue import is_file, named_file, why_missing
from tandem_core.scenario.documents import check_version
from tandem_core.yaml_file import Node, read_yaml
from tandem_human.handling.graph import PRIMITIVES
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.retarget import Clip, retarget

NEED_LEGS = ("walk", "sit_down", "stand_up", "get_up_front", "get_up_back")
MOVEMENTS = (*NEED_LEGS, "idle", *PRIMITIVES)
_SHORTEST, _LONGEST_HANDLING = 0.5, 30.0


def read_segments(segment_list: Path, clips_folder: Path) -> dict[str, list[Clip]]:
    """The listed stretches on our skeleton, those of the left hand mirrored to the right."""
    document = read_yaml(segment_list)
    entries = dict(_mapping(document, ("format_version", "mapping", *MOVEMENTS)))
    check_version(entries.pop("format_version", None))
    common_mapping = entries.pop("mapping", None)
    whole_clip = cache(lambda file, mapping: retarget(read_bvh(file), mapping))

    def segment(entry: Node, movement: str) -> Clip:
        keys = _mapping(entry, ("file", "start", "end", "hand", "mapping"))
        if "file" not in keys or not keys["file"].text:
            raise entry.error("a segment needs the name of a `file`")
        if not is_file(file := clips_folder / keys["file"].text.replace("\\", "/")):
            raise keys["file"].error(why_missing(file))
        mapping = keys.get("mapping", common_mapping)
        clip = whole_clip(file, mapping and named_file(mapping, "mapping"))
        if movement in NEED_LEGS and not clip.has_legs:
            raise entry.error(f"{movement} needs a capture with legs")
        clip = _stretch(clip, keys, entry)
        if movement in PRIMITIVES and clip.duration > _LONGEST_HANDLING:
            raise entry.error(
                f"one {movement} may take {_LONGEST_HANDLING:g} s; give start and end"
            )
        return replace(clip, poses=clip.poses.mirrored()) if _is_left(keys.get("hand")) else clip

    if not entries:
        raise document.error(f"there is nothing to learn; list some of {', '.join(MOVEMENTS)}")
    for movement, listed in entries.items():
        if not (isinstance(listed.value, list) and listed.value):
            raise listed.error(f"{movement} needs a list of at least one segment")
    return {name: [segment(each, name) for each in node.value] for name, node in entries.items()}


def _stretch(clip: Clip, keys: dict[str, Node], entry: Node) -> Clip:
    start, end = _seconds(keys.get("start"), 0.0), _seconds(keys.get("end"), clip.duration)
    if not (start >= 0 and start + _SHORTEST <= end <= clip.duration + clip.frame_time):
        raise entry.error(
            f"{start:g} to {end:g} s must span at least {_SHORTEST} s "
            f"within the clip's {clip.duration:.2f} s"
        )
    return clip.between(start, end)


def _is_left(hand: Node | None) -> bool:
    if hand is not None and hand.text not in ("left", "right"):
        raise hand.error(f"hand is {hand.shown()}; it must be left or right")
    return hand is not None and hand.text == "left"


def _mapping(node: Node, valid: tuple[str, ...]) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise node.error(f"expected a mapping of {', '.join(valid)}, not {node.shown()}")
    for key, child in node.value.items():
        if key not in valid:
            raise child.error(f"unknown key '{key}'; {suggestion(key, valid)}")
    return node.value


def _seconds(node: Node | None, default: float) -> float:
    if node is None:
        return default
    if type(node.value) not in (int, float):
        raise node.error(f"expected seconds, not {node.shown()}")
    return float(node.value)
