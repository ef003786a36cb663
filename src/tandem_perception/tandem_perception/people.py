"""Groups patches of skin into people, and tells their posture from where the head is."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_perception.faces import ANY_WAY_UP, UPRIGHT, Face, find_face
from tandem_perception.skin import Patch, skin_patches
from tandem_perception.view import View

# Metres over the floor between a person's head and hands, at most.
ARM_SPAN = 1.0
HEAD_RADIUS = 0.15
# The highest skin of somebody on the floor is below a seat. In bed it is below a sitter's neck,
# and on a seat below the ears of a standing adult of 1.5 m.
FLOOR_TOP, BED_TOP, SEAT_TOP = 0.4, 0.85, 1.36
# How far above its hands, and how far beside them, a head can be.
HEAD_ABOVE, HEAD_BESIDE = 0.5, 0.25


@dataclass(frozen=True)
class SeenPerson:
    """`head` is the highest skin in view, and `skin` all of it, in the robot's base frame."""

    head: Array
    skin: Array
    posture: str
    face: Face | None


def find_people(view: View) -> list[SeenPerson]:
    """Everybody in view, the nearest first."""
    people = [_person(view, group) for group in _groups(skin_patches(view))]
    return sorted(people, key=lambda person: math.hypot(*person.head[:2]))


def _groups(patches: list[Patch]) -> list[list[Patch]]:
    """Each patch joins the first higher one within arm's reach."""
    groups: list[list[Patch]] = []
    for patch in sorted(patches, key=lambda patch: -patch.top):
        for group in groups:
            if math.dist(patch.center[:2], group[0].center[:2]) < ARM_SPAN:
                group.append(patch)
                break
        else:
            groups.append([patch])
    return groups


def _person(view: View, group: list[Patch]) -> SeenPerson:
    highest = group[0]
    head = np.median(highest.points[highest.points[:, 2] > highest.top - HEAD_RADIUS], axis=0)
    face = find_face(view, head, UPRIGHT if highest.top > BED_TOP else ANY_WAY_UP)
    skin = np.concatenate([patch.points for patch in group])
    return SeenPerson(head, skin, _posture(view, head, highest.top, face is not None), face)


def _posture(view: View, head: Array, top: float, face: bool) -> str:
    if top < FLOOR_TOP:
        return "fallen"
    if top > SEAT_TOP:
        return "standing"
    # Between the two, this may be only the hands of somebody whose head is out of sight.
    if not face and not _sees_above(view, head, top):
        return "unknown"
    return "lying" if top < BED_TOP else "sitting"


def _sees_above(view: View, skin: Array, top: float) -> bool:
    """Whether a head would have been seen, if this skin were a hand or an arm."""
    offsets = HEAD_BESIDE * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
    heights = np.full((len(offsets), 1), min(top + HEAD_ABOVE, SEAT_TOP + HEAD_RADIUS))
    return bool(view.sees(np.hstack([skin[:2] + offsets, heights]), slack=2 * HEAD_BESIDE).all())
