"""Lets one object fall onto the floor from many starts, in the engines that runs use."""

import math
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from tandem_core.frames import Array, matrix_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.scenario import Physics as Clock
from tandem_core.scenario.values import Pose
from tandem_core.scenario.world import Part, Velocity, World
from tandem_sim.divergence import Diverged
from tandem_sim.scene import build_scene
from tandem_sim.simulation import physics_for

# Physics steps between samples, the number of samples, and the first pose row and twist.
Start = tuple[int, int, Array, Array]
SIDE_BY_SIDE = 16  # copies in one Gazebo world, whose every step has a high fixed cost
SPACING = 50.0  # metres between them


def replay(engine: str, part: Part, step: float, starts: Sequence[Start]) -> list[Array]:
    """The pose rows of each start's samples, NaN if it diverges. All have the same period."""
    copies = min(SIDE_BY_SIDE if engine == "gazebo" else 1, len(starts))
    across = math.ceil(math.sqrt(copies))
    origins = [
        SPACING * np.array([*divmod(n, across), 0, 0, 0, 0, 0], float) for n in range(copies)
    ]
    waiting = {"velocity": Velocity(), "material": "object", "scatter": None, "attach_to": None}
    objects = {
        f"copy{n}": part.model_copy(
            update=waiting | {"pose": Pose.of(matrix_of(at + starts[0][2]))}
        )
        for n, at in enumerate(origins)
    }
    clock = Clock.model_construct(engine=engine, step=step, tick=starts[0][0] * step)
    scenario, paths = Scenario(physics=clock, world=World(objects=objects)), []
    with closing(physics_for(scenario, build_scene(scenario, ()))) as physics:
        for first in range(0, len(starts), copies):
            batch = starts[first : first + copies]
            names = list(objects)[: len(batch)]
            for name, origin, (_, _, pose, twist) in zip(names, origins, batch, strict=False):
                physics.set_motion(name, origin + pose, twist.tolist())
            ticks = max(samples for _, samples, _, _ in batch) - 1
            try:
                rows = physics.coast(names, ticks)
            except Diverged:
                rows = np.full((ticks, len(names), 7), np.nan)
            for number, (_, samples, pose, _) in enumerate(batch):
                paths.append(np.vstack([pose, rows[: samples - 1, number] - origins[number]]))
    return paths
