"""The runner for a scenario with no robot and no person: physics and a recording, without ROS."""

from collections.abc import Callable
from contextlib import closing

from tandem_bringup.plan import RunPlan
from tandem_bringup.progress import Progress
from tandem_bringup.runners import BeforeTick
from tandem_bringup.stop import StopRequest
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.run_end import RunEnd
from tandem_sim.simulation import Simulation


def run_things_only(
    plan: RunPlan,
    stop: StopRequest,
    after_tick: Callable[[float], None] | None = None,
    before_tick: BeforeTick | None = None,
) -> bool:
    """As `run_here`."""
    scenario = plan.scenario
    with (
        closing(Simulation(scenario)) as simulation,
        closing(Recorder(plan.out / "run.h5", scenario)) as recorder,
    ):
        progress, end = Progress(scenario.duration), RunEnd(scenario, recorder)
        while not stop:
            if before_tick is not None:
                before_tick(simulation)
            simulation.step()
            state = simulation.tick, simulation.time, simulation.names
            recorder.add_state(*state, simulation.poses.tobytes(), b"")
            progress.update(simulation.time)
            if after_tick is not None:
                after_tick(simulation.time)
            if reason := end.reason(*state, simulation.poses):
                recorder.finish(reason)
                return True
    return False
