"""Where the objects that start with a velocity end up."""

from collections.abc import Sequence

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.signals import place_and_angles
from tandem_evaluation.verdict import Metrics

_NAMES = ("x_m", "y_m", "z_m", "roll_rad", "pitch_rad", "yaw_rad")


def flight_metrics(scenario: Scenario, names: Sequence[str], poses: Array) -> Metrics:
    """`names` and `poses` are those of the last state, if there is one."""
    metrics: Metrics = {}
    for name in (name for name, part in scenario.world.objects.items() if part.velocity):
        end = place_and_angles(poses[names.index(name)]).tolist() if name in names else [None] * 6
        metrics |= {f"{name}_end_{key}": value for key, value in zip(_NAMES, end, strict=True)}
    return metrics
