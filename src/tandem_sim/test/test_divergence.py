"""Both engines reset a body that they have lost, and would go on as if nothing had happened."""

from contextlib import closing

import numpy as np
import pytest

from tandem_core.scenario.loader import load_scenario
from tandem_sim.divergence import Diverged
from tandem_sim.replaying import replay
from tandem_sim.simulation import Simulation

RODS = """
physics: {step: 0.02}
world:
  objects:
    calm: {mass: 1, pose: {x: 9, z: 2}, shapes: [{size: [0.02, 0.1, 1]}]}
    rod:
      mass: 1
      pose: {z: 2}
      shapes: [{size: [0.02, 0.1, 1]}]
      velocity: {about_x: 20, about_y: 20, about_z: 20}
"""
ABSURD = [0, 0, 0, 1e11, 0, 0]  # MuJoCo resets at 1e10


@pytest.fixture
def rods(tmp_path):
    (tmp_path / "rods.yaml").write_text(RODS)
    return lambda *overrides: load_scenario(tmp_path / "rods.yaml", overrides)


def test_gazebos_reset_is_noticed_in_each_run_and_not_at_a_finer_step(rods):
    for _ in range(2):
        with closing(Simulation(rods())) as simulation, pytest.raises(Diverged, match="at rod;"):
            for _ in range(50):
                simulation.step()
    with closing(Simulation(rods("physics.step=0.0005"))) as simulation:
        for _ in range(25):
            simulation.step()
        assert simulation.pose("rod")[2] == pytest.approx(2 - 9.8 * 0.5**2 / 2, abs=0.05)


@pytest.mark.parametrize("arm", [[], ["arms.arm={model: panda, pose: {x: -9}}"]], ids=["", "arm"])
def test_mujocos_reset_is_noticed(rods, arm):
    with closing(Simulation(rods("physics.engine=mujoco", *arm))) as simulation:
        simulation.step()
        simulation.physics.set_motion("rod", simulation.pose("rod"), ABSURD)
        with pytest.raises(Diverged, match="at rod;"):
            simulation.step()


def test_a_fit_sees_a_diverged_toss_as_unknown_and_the_next_as_it_is(rods):
    start = np.array([0, 0, 2, 0, 0, 0, 1.0])
    starts = [(10, 5, start, np.array(ABSURD)), (10, 5, start, np.zeros(6))]
    lost, dropped = replay("mujoco", rods().world.objects["calm"], 0.001, starts)
    assert np.isnan(lost[1:]).all()
    assert dropped[-1, 2] == pytest.approx(2 - 9.8 * 0.04**2 / 2, abs=1e-3)
