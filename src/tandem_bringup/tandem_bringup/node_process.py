"""The program behind each process of --processes and of the launch files."""

import argparse
import os
import signal
import sys
from functools import partial
from pathlib import Path

from tandem_bringup.exit_status import (
    BAD_INPUT,
    OUR_FAULT,
    cause_of,
    cause_of_crash,
    report_failure,
)
from tandem_bringup.node_link import NodeEnd
from tandem_bringup.progress import say
from tandem_bringup.stop import StopRequest, stop_with_parent
from tandem_core.errors import InputError
from tandem_core.failures import explained
from tandem_core.native_crash import on_native_crash


def main() -> None:
    stop = StopRequest()
    parser = argparse.ArgumentParser(description="Run one node of a run.", allow_abbrev=False)
    parser.add_argument("--node", required=True, help="its label, such as robot/slam")
    parser.add_argument("--out", required=True, type=Path, help="the folder with scenario.yaml")
    parser.add_argument("--with", dest="everyone", action="append", required=True)
    parser.add_argument("--wait-for", action="append", default=[])
    parser.add_argument("--parent", type=int, default=os.getppid(), help="end with this process")
    parser.add_argument("--link", type=int, help="the descriptor of a pipe to the runner")
    options, ros_arguments = parser.parse_known_args()
    stop_with_parent(options.parent)
    link = NodeEnd(options.link)
    on_native_crash(partial(_tell_of_crash, options.node, link))
    try:
        _run(options, ros_arguments, stop, link)
    except Exception as error:
        sys.exit(_tell_of_failure(options.node, link, error))


def _tell_of_crash(node: str, link: NodeEnd, crash: signal.Signals) -> None:
    if not link.fail(cause := f"the node {node} failed: {cause_of_crash(crash)}"):
        say(cause)


def _tell_of_failure(node: str, link: NodeEnd, error: Exception) -> int:
    """The runner says it once for all nodes, and puts it into the result."""
    if (known := explained(error)) is None:
        link.fail(f"the node {node} failed: {cause_of(error)}")
    elif link.fail(str(known), is_bad_input=isinstance(known, InputError)):
        return BAD_INPUT if isinstance(known, InputError) else OUR_FAULT
    return report_failure(error)


def _run(
    options: argparse.Namespace, ros_arguments: list[str], stop: StopRequest, link: NodeEnd
) -> None:
    # Imported here, so that signals are under control before any library starts a thread.
    from tandem_bringup.nodes import BAG, RECORDER, describe_nodes
    from tandem_bringup.paced import run_node
    from tandem_bringup.plan import SCENARIO_FILE, RunPlan
    from tandem_core.scenario.loader import load_scenario

    scenario = load_scenario(options.out / SCENARIO_FILE)
    described = {node.label: node for node in (*describe_nodes(scenario), BAG)}
    nodes = tuple(described[label] for label in options.everyone)
    plan = RunPlan(scenario, options.out, nodes, tuple(options.wait_for))
    if stop:
        return
    reached_end = run_node(plan, described[options.node], stop, ros_arguments, link.beat)
    # There is no runner behind `ros2 launch`, and ours may have been killed.
    has_runner = options.link is not None and os.getppid() == options.parent
    if described[options.node] == RECORDER and not has_runner:
        from tandem_evaluation.results import conclude

        conclude(plan.out, None if reached_end else stop.reason)


if __name__ == "__main__":
    main()
