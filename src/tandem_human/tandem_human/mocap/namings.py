"""Which captured joint turns each of our segments: by well-known names, or from a mapping file."""

import re
from pathlib import Path
from unicodedata import normalize

from tandem_core.errors import suggestion
from tandem_core.scenario.documents import check_version
from tandem_core.yaml_file import read_yaml
from tandem_human.body import skeleton
from tandem_human.mocap.bvh import Capture

# For each of our segments, the index of a captured joint. An upper body has none for its legs.
Drivers = dict[int, int]

_LEG_SEGMENTS = {*skeleton.LEGS[0], *skeleton.LEGS[1]}


def _naming(trunk: str, limbs: str, left: str = "left*", right: str = "right*") -> list[list[str]]:
    """For each segment, its possible names, of which the first that a file has counts."""
    sided = [
        [side.replace("*", name) for name in limb.split("|")]
        for side in (left, right)
        for limb in limbs.split()
    ]
    return [*(part.split("|") for part in trunk.split()), *sided]


NAMINGS = {
    "CMU, Mixamo": _naming(
        "hips spine|spine1 spine3|spine2|spine1|spine head", "arm forearm hand upleg leg foot"
    ),
    "Daz": _naming(
        "hip abdomen|abdomenlower chest|chestlower head",
        "shldr|shldrbend forearm|forearmbend hand thigh|thighbend shin foot",
        "l*",
        "r*",
    ),
    "3ds Max": _naming(
        "pelvis spine spine3|spine2|spine1|spine head",
        "upperarm forearm hand thigh calf foot",
        "l*",
        "r*",
    ),
    "Biovision": _naming(
        "hips|hip chest|torso chest4|chest3|chest2|chest|torso head",
        "uparm|upperarm|shoulder lowarm|forearm|elbow hand|wrist upleg|hip lowleg|knee foot|ankle",
    ),
    "Unreal": _naming(
        "pelvis spine01 spine05|spine04|spine03|spine02 head",
        "upperarm lowerarm hand thigh calf foot",
        "*l",
        "*r",
    ),
    # It has no waist and no wrists.
    "DeepMimic": _naming("root root chest neck", "shoulder elbow elbow hip knee ankle"),
}


def recognised(capture: Capture) -> Drivers | None:
    """By name, whatever the case, the separators and a prefix such as `mixamorig:` or `Bip01`."""
    plain = [
        re.sub(r"[\W_]", "", joint.name.rpartition(":")[2].lower()) for joint in capture.joints
    ]
    found = []
    for naming in NAMINGS.values():
        heads = [name for name in plain if name.endswith(naming[skeleton.SKULL][0])]
        for prefix in dict.fromkeys(name.removesuffix(naming[skeleton.SKULL][0]) for name in heads):
            drivers = {}
            for segment, names in enumerate(naming):
                if present := [prefix + name for name in names if prefix + name in plain]:
                    drivers[segment] = plain.index(present[0])
            if not _lacking(drivers):
                found.append(drivers)
    return max(found, key=len, default=None)


def read_mapping(path: Path, capture: Capture) -> Drivers:
    """From a YAML file that gives a joint's name for each of our segments."""
    document = read_yaml(path)
    if not isinstance(document.value, dict):
        raise document.error(f"the file is {document.shown()}; it must hold `segment: joint` lines")
    entries = dict(document.value)
    check_version(entries.pop("format_version", None))
    names, drivers = [joint.name for joint in capture.joints], {}
    for segment, joint in entries.items():
        if segment not in skeleton.INDEX:
            raise joint.error(f"unknown segment '{segment}'; {suggestion(segment, skeleton.INDEX)}")
        if (name := normalize("NFC", joint.text)) not in names:
            hint = suggestion(name, names)
            raise joint.error(f"{segment} is {joint.shown()}, no joint of {capture.file}; {hint}")
        drivers[skeleton.INDEX[segment]] = names.index(name)
    if lacking := _lacking(drivers):
        raise document.error(f"there is no joint for {', '.join(lacking)}")
    return drivers


def _lacking(drivers: Drivers) -> list[str]:
    """Legs may be left out, but only as a whole."""
    optional = set() if _LEG_SEGMENTS & drivers.keys() else _LEG_SEGMENTS
    return [name for name, index in skeleton.INDEX.items() if index not in {*drivers, *optional}]
