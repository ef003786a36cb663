"""What the launch files share: their arguments, and a launch_ros Node for each of our nodes."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ament_index_python import has_resource
from launch import Action, LaunchContext
from launch.actions import (
    DeclareLaunchArgument,
    LogInfo,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from tandem_bringup.baseline import run_baseline
from tandem_bringup.isolation import Domain, users_domain
from tandem_bringup.loading import load_runnable
from tandem_bringup.plan import check_over_ros, plan_run
from tandem_bringup.rviz_layout import layout_file
from tandem_bringup.stop import NoStop
from tandem_core.errors import InputError
from tandem_core.scenario.assembly import SUPPORTS

# Launch asks twice, then kills. The recorder needs longer than its default to write the report.
SIGTERM_TIMEOUT = "20"


class Setting(NamedTuple):
    """A launch file's own argument: the scenario's key that it sets, and its description."""

    key: str
    description: str


# Those of each scenario with an arm controller.
IMPACT_SETTINGS = {
    "engine": Setting("physics.engine", "mujoco or gazebo."),
    "delay": Setting("delay", "Seconds added to each message to and from the controller."),
    "loss": Setting("loss", "The share of those messages that is lost."),
}
# Those of each scenario with an assembly.
ASSEMBLY_SETTINGS = {
    "mode": Setting("mode", "sight, haptics or physics."),
    "operator": Setting("operator", "false leaves the hand to a device, such as ./tandem device."),
    **{name: Setting(name, "Whether this support is on at the start.") for name in SUPPORTS},
}


def scenario_actions(
    scenario: str, settings: Mapping[str, Setting] | None = None, rviz: str = "apartment"
) -> list[Action]:
    """Declare the arguments, then start a scenario's nodes. `rviz` names the layout."""
    own = (settings or {}).items()
    keys = {"duration": "duration"} | {name: setting.key for name, setting in own}
    arguments = [
        *((name, "", f"{it.description} Empty keeps the scenario's.") for name, it in own),
        ("scenario", scenario, "A built-in scenario's name, or a scenario file."),
        ("seed", "", "The seed of all that is random. Empty keeps the scenario's."),
        ("duration", "", "The longest run, in simulated seconds. Empty keeps the scenario's."),
        ("set", "", "Changes to the scenario, as a.b=VALUE, separated by semicolons."),
        ("out", "", "The run's folder. Empty is runs/NAME-SEED."),
        ("without", "", "Nodes to leave out, such as robot/slam, separated by commas."),
        ("wait_for", "", "Your own nodes, separated by commas. The clock starts once they are up."),
        ("rviz", "false", "Whether to start RViz, which must be installed."),
    ]
    return [
        *(DeclareLaunchArgument(name, default_value=v, description=d) for name, v, d in arguments),
        OpaqueFunction(function=_start_nodes, args=[keys, rviz]),
    ]


def _start_rviz(layout: Path) -> Node:
    if not has_resource("packages", "rviz2"):
        raise InputError("rviz:=true needs the package rviz2, which is not installed")
    return Node(
        package="rviz2",
        executable="rviz2",
        arguments=["--display-config", str(layout)],
        parameters=[{"use_sim_time": True}],
    )


def _start_nodes(context: LaunchContext, keys: dict[str, str], layout: str) -> list[Action]:
    def value(name: str) -> str:
        return str(LaunchConfiguration(name).perform(context)).strip()

    def values(name: str, separator: str) -> list[str]:
        return [part.strip() for part in value(name).split(separator) if part.strip()]

    overrides = [f"{key}={value(name)}" for name, key in keys.items() if value(name)]
    overrides += values("set", ";")
    if value("seed"):
        overrides.append(f"seed={value('seed')}")
    scenario = load_runnable(value("scenario"), overrides)
    check_over_ros(scenario)
    wants_rviz = IfCondition(LaunchConfiguration("rviz")).evaluate(context)
    viewers = [_start_rviz(layout_file(layout, scenario))] if wants_rviz else []
    # As with any launch file, the user's other terminals should see the topics as they are.
    domain = Domain(users_domain() or 0)
    out = Path(value("out")) if value("out") else None
    plan = plan_run(scenario, out, values("without", ","), values("wait_for", ","))
    run_baseline(plan, NoStop())
    return [
        LogInfo(msg=f"Recording in {plan.out}, with {domain.describe()}"),
        SetEnvironmentVariable("ROS_DOMAIN_ID", str(domain.id)),
        *viewers,
        *(
            Node(
                package="tandem_bringup",
                executable="node",
                name=node.name,
                namespace=node.robot,
                exec_name=node.label.replace("/", "."),
                arguments=plan.node_arguments(node),
                output="screen",
                sigterm_timeout=SIGTERM_TIMEOUT,
                on_exit=Shutdown(reason=f"{node.label} has ended"),
            )
            for node in plan.nodes
        ),
    ]
