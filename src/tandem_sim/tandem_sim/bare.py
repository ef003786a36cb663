"""The baseline for benchmarks: Gazebo alone, on a scenario's world and sensors."""

import time

from tandem_core.scenario import Scenario
from tandem_geometry.figure import Figure
from tandem_sim.gazebo.engine import GazeboPhysics
from tandem_sim.scene import build_scene

# Long enough for every sensor's first frames, which compile shaders.
LEAD_IN = 1.0


def bare_real_time_factor(scenario: Scenario, figures: tuple[Figure, ...], seconds: float) -> float:
    """Simulated seconds per wall second of a server that runs freely, with no node and no ROS."""
    physics = GazeboPhysics(build_scene(scenario, figures))
    try:
        physics.run_freely(LEAD_IN)
        start = time.perf_counter()
        physics.run_freely(seconds)
        return seconds / (time.perf_counter() - start)
    finally:
        physics.close()
