"""The YAML file that says which stretch of which clip shows which movement."""

from functools import cache
from pathlib import Path

from tandem_core.errors import suggestion
from tandem_core.yaml_file import Node, read_yaml
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.retarget import Clip, retarget

MOVEMENTS = ("walk", "idle", "sit_down", "stand_up", "get_up_front", "get_up_back")
_SHORTEST = 0.5


def read_segments(segment_list: Path, clips_folder: Path) -> dict[str, list[Clip]]:
    """The listed stretches on our skeleton, at least one for each movement."""
    document = read_yaml(segment_list)
    entries = _mapping(document, ("format_version", *MOVEMENTS))
    if (version := entries.get("format_version")) and version.value != 1:
        raise version.error(f"format_version is {version.shown()}; this Tandem reads 1")
    whole_clip = cache(lambda name: retarget(read_bvh(clips_folder / name.replace("\\", "/"))))

    def segment(entry: Node) -> Clip:
        keys = _mapping(entry, ("file", "start", "end"))
        if "file" not in keys or not keys["file"].text:
            raise entry.error("a segment needs the name of a `file`")
        clip = whole_clip(keys["file"].text)
        start, end = _seconds(keys.get("start"), 0.0), _seconds(keys.get("end"), clip.duration)
        if not (start >= 0 and start + _SHORTEST <= end <= clip.duration + clip.frame_time):
            raise entry.error(
                f"{start:g} to {end:g} s must span at least {_SHORTEST} s "
                f"within the clip's {clip.duration:.2f} s"
            )
        return clip.between(start, end)

    for movement in MOVEMENTS:
        listed = entries.get(movement, document)
        if not (isinstance(listed.value, list) and listed.value):
            raise listed.error(f"{movement} needs a list of at least one segment")
    return {movement: list(map(segment, entries[movement].value)) for movement in MOVEMENTS}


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
