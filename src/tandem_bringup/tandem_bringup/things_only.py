"""The runner for a scenario with no robot and no person: physics and a recording, without ROS."""

from contextlib import closing

from tandem_bringup.plan import RunPlan
from tandem_bringup.progress import Progress
from tandem_bringup.stop import StopRequest
from tandem_evaluation.recorder import Recorder
from tandem_sim.simulation import Simulation


def run_things_only(plan: RunPlan, stop: StopRequest) -> bool:
    """Run until the end, or until `stop`. True if the end was reached."""
    scenario = plan.scenario
    with (
        closing(Simulation(scenario)) as simulation,
        closing(Recorder(plan.out / "run.h5", scenario)) as recorder,
    ):
        progress = Progress(scenario.duration)
        while simulation.time < scenario.duration:
            if stop:
                return False
            simulation.step()
            poses = simulation.poses.tobytes()
            recorder.add_state(simulation.tick, simulation.time, simulation.names, poses, b"")
            progress.update(simulation.time)
        recorder.finish("duration")
    return True
