"""The world as it really is in one run. Robots are told the one in the file."""

from tandem_core.random_streams import random_stream
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.world import Part


def scattered(scenario: Scenario) -> Scenario:
    """With each object's `scatter` drawn from the seed. Without any, the scenario itself."""
    objects = scenario.world.objects
    drawn = {name: _drawn(it, name, scenario.seed) for name, it in objects.items() if it.scatter}
    if not drawn:
        return scenario
    world = scenario.world.model_copy(update={"objects": objects | drawn})
    return scenario.model_copy(update={"world": world})


def _drawn(part: Part, name: str, seed: int) -> Part:
    spread, pose = part.scatter, part.pose
    assert spread is not None
    x, y, yaw, mass = random_stream(seed, f"{name}/scatter").uniform(-1, 1, 4).tolist()
    moved = {
        "x": pose.x + x * spread.x,
        "y": pose.y + y * spread.y,
        "yaw_deg": pose.yaw_deg + yaw * spread.yaw_deg,
    }
    share = 1 + mass * spread.mass
    return part.model_copy(
        update={
            "pose": pose.model_copy(update=moved),
            "mass": part.mass and part.mass * share,
            "inertia": part.inertia and tuple(share * moment for moment in part.inertia),
            "scatter": None,
        }
    )
