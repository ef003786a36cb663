"""Where each box of a boxing job belongs."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.arm_controller import Boxing
from tandem_core.scenario.source import Source
from tandem_core.scenario.world import World


@dataclass(frozen=True)
class Slot:
    """In the tote's frame. `room` is left beyond it along x and y; negative if it sticks out."""

    centre: Array
    room: Array


def slots_of(world: World, job: Boxing) -> list[Slot]:
    """Rows along the tote's x, from its corner at the least x and y, with no gaps."""
    half, slots = np.divide(job.inside, 2), []
    x, y, next_row = -half[0], -half[1], -half[1]
    for name in job.items:
        length, width, height = world.objects[name].shapes[0].size
        if x + length > half[0] and x > -half[0]:
            x, y = -half[0], next_row
        centre = np.array([x + length / 2, y + width / 2, height / 2])
        x, next_row = x + length, max(next_row, y + width)
        slots.append(Slot(centre, half - (x, y + width)))
    return slots


def check_packing(world: World, job: Boxing, source: Source) -> None:
    for index, slot in enumerate(slots_of(world, job)):
        if (excess := -slot.room.min()) > 1e-9:
            cause = f"is {job.items[index]}, which lacks {excess:.3g} m of room in {job.into}"
            key = ("arm_controller", "box", "items", index)
            raise source.error(key, f"{cause}; items are packed in rows, in one layer")
