"""The one description of a scenario's nodes, from which every runner and launch file works."""

from collections.abc import Sequence
from dataclasses import dataclass

from tandem_core.errors import InputError, suggestion
from tandem_core.scenario import Scenario


@dataclass(frozen=True)
class NodeDescription:
    """A node's name, its class as `module:Class`, and the robot whose namespace it lives in."""

    name: str
    implementation: str
    robot: str | None = None

    @property
    def label(self) -> str:
        return f"{self.robot}/{self.name}" if self.robot else self.name


SIMULATOR = NodeDescription("simulator", "tandem_sim.node:SimulatorNode")
PEOPLE = NodeDescription("people", "tandem_human.node:PeopleNode")
ARMS = NodeDescription("arms", "tandem_manipulation.node:ArmsNode")
ARM_CONTROLLER = NodeDescription(
    "arm_controller", "tandem_manipulation.impacts.node:ArmControllerNode"
)
ARM_TASKS = NodeDescription("arm_tasks", "tandem_agents.arm_tasks_node:ArmTasksNode")
ASSEMBLY = NodeDescription("assembly", "tandem_haptics.node:AssemblyNode")
AGENTS = NodeDescription("agents", "tandem_agents.agents_node:AgentsNode")
WEB = NodeDescription("web", "tandem_web.node:WebNode")
BAG = NodeDescription("bag", "tandem_evaluation.bag.node:BagNode")
RECORDER = NodeDescription("recorder", "tandem_evaluation.node:RecorderNode")


def describe_nodes(scenario: Scenario, without: Sequence[str] = ()) -> tuple[NodeDescription, ...]:
    """The nodes in the order that data flows through them, which is the order lockstep serves.

    `without` holds labels such as `robot/slam`, or bare names, which stand for every robot's.
    """
    nodes = [SIMULATOR]
    if scenario.people_present():
        nodes.append(PEOPLE)
    for name in scenario.robots:
        nodes.extend(_robot_nodes(scenario, name))
    if scenario.arm_controller is not None:
        nodes += [ARM_CONTROLLER] if scenario.arm_controller.is_given else []
    elif scenario.arms:
        nodes.append(ARMS)
    if any(arm.tasks or arm.targets for arm in scenario.arms.values()):
        nodes.append(ARM_TASKS)
    if scenario.assembly is not None:
        nodes.append(ASSEMBLY)
    if scenario.has_linked_data:
        nodes += [AGENTS, WEB]
    nodes.append(RECORDER)

    left_out = [name.strip("/") for name in without]
    for name in left_out:
        if not any(name in (node.name, node.label) for node in nodes):
            valid = suggestion(name, (node.label for node in nodes))
            raise InputError(f"cannot leave out '{name}', as there is no such node; {valid}")
    kept = tuple(node for node in nodes if node.name not in left_out and node.label not in left_out)
    if not kept:
        raise InputError("every node is left out, so there is nothing to run")
    return kept


def _robot_nodes(scenario: Scenario, name: str) -> list[NodeDescription]:
    robot = scenario.robots[name]
    candidates = [
        ("slam", "tandem_navigation.slam_node:SlamNode", robot.navigation),
        ("perception", "tandem_perception.node:PerceptionNode", robot.camera),
        ("navigator", "tandem_navigation.navigator_node:NavigatorNode", robot.navigation),
        ("guard", "tandem_navigation.guard_node:GuardNode", True),
        ("search", "tandem_agents.search_node:SearchNode", robot.search),
        ("tour", "tandem_agents.tour_node:TourNode", robot.tour),
    ]
    return [NodeDescription(node, code, name) for node, code, needed in candidates if needed]
