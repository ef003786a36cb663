"""The program behind each process of --processes and of the launch files."""

import argparse
import os
import sys
from pathlib import Path

from tandem_bringup.exit_status import report_failure
from tandem_bringup.stop import StopRequest, stop_with_parent


def main() -> None:
    stop = StopRequest()
    parser = argparse.ArgumentParser(description="Run one node of a run.", allow_abbrev=False)
    parser.add_argument("--node", required=True, help="its label, such as robot/slam")
    parser.add_argument("--out", required=True, type=Path, help="the folder with scenario.yaml")
    parser.add_argument("--with", dest="everyone", action="append", required=True)
    parser.add_argument("--wait-for", action="append", default=[])
    parser.add_argument("--parent", type=int, default=os.getppid(), help="end with this process")
    options, ros_arguments = parser.parse_known_args()
    stop_with_parent(options.parent)
    try:
        _run(options, ros_arguments, stop)
    except Exception as error:
        sys.exit(report_failure(error))


def _run(options: argparse.Namespace, ros_arguments: list[str], stop: StopRequest) -> None:
    # Imported here, so that signals are under control before any library starts a thread.
    from tandem_bringup.nodes import RECORDER, describe_nodes
    from tandem_bringup.paced import run_node
    from tandem_bringup.plan import SCENARIO_FILE, RunPlan
    from tandem_core.scenario.loader import load_scenario

    scenario = load_scenario(options.out / SCENARIO_FILE)
    described = {node.label: node for node in describe_nodes(scenario)}
    nodes = tuple(described[label] for label in options.everyone)
    plan = RunPlan(scenario, options.out, nodes, tuple(options.wait_for))
    if stop:
        return
    reached_end = run_node(plan, described[options.node], stop, ros_arguments)
    # Done here, as there is no runner behind `ros2 launch`, or ours may have been killed.
    if described[options.node] == RECORDER:
        from tandem_evaluation.results import conclude

        conclude(plan.out, None if reached_end else stop.reason)


if __name__ == "__main__":
    main()
