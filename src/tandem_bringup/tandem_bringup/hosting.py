"""Start ROS, build a plan's nodes in this process, and close them however the run ends."""

import importlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from tandem_bringup.nodes import BAG, RECORDER, SIMULATOR, NodeDescription
from tandem_bringup.plan import RunPlan
from tandem_core.scenario import Scenario
from tandem_geometry.figure import Figure
from tandem_ros import qos
from tandem_ros.node import NodeSetup, TandemNode

# Without this, every process of every run leaves a file in ~/.ros/log.
NO_LOG_FILES = ("--ros-args", "--disable-external-lib-logs", "--")


@contextmanager
def hosted_nodes(
    plan: RunPlan,
    descriptions: Sequence[NodeDescription],
    *,
    lockstep: bool,
    ros_arguments: Sequence[str] = (),
) -> Iterator[list[Any]]:
    """The nodes, in order. Each is closed on leaving, even if another fails to."""

    @cache
    def figures() -> tuple[Figure, ...]:
        if not plan.scenario.people_present():
            return ()
        from tandem_human.figures import build_figures

        return build_figures(plan.scenario)

    arguments = ["tandem", *NO_LOG_FILES, *ros_arguments, *remapping(plan.scenario)]
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    with ExitStack() as stack:
        stack.callback(rclpy.shutdown)
        # The simulator is closed last, although others may be ready before it.
        first, rest = stack.enter_context(ExitStack()), stack.enter_context(ExitStack())

        @cache
        def built(described: NodeDescription) -> Any:
            module, _, name = described.implementation.partition(":")
            setup = NodeSetup(
                plan.scenario, described.name, plan.out, lockstep, described.robot, figures
            )
            if described == SIMULATOR and early:
                setup = replace(setup, meanwhile=build_early)
            node = getattr(importlib.import_module(module), name)(setup)
            closings = first if described == SIMULATOR else rest
            closings.callback(destroy, node)
            closings.callback(node.close)
            return node

        # Nothing is written to the run's folder before the world stands.
        early = [it for it in descriptions if it not in (SIMULATOR, RECORDER, BAG)]

        def build_early() -> None:
            for described in early:
                built(described)

        yield [built(it) for it in descriptions]


def remapping(scenario: Scenario) -> list[str]:
    """ROS's arguments for the robots' names. They hold for every node, in whatever process."""
    rules = [rule for name, it in scenario.robots.items() for rule in it.names.rules(name)]
    return ["--ros-args", *(word for rule in rules for word in ("--remap", rule))]


def destroy(node: TandemNode) -> None:
    """DDS frees its shared memory and says goodbye only when the last entity has gone."""
    for waitable in list(node.waitables):
        if isinstance(waitable, ActionClient | ActionServer):
            waitable.destroy()
    node.destroy_node()


class FinishWatch:
    """True once the recorder has announced the end of the run."""

    def __init__(self, node: TandemNode) -> None:
        self._finished = False
        node.create_subscription(String, "/run/finished", self._on_finished, qos.LATCHED)

    def __bool__(self) -> bool:
        return self._finished

    def _on_finished(self, _message: String) -> None:
        self._finished = True
