"""The names under which a robot's topics and frames appear in ROS."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from tandem_core.scenario.values import FRAME, FRAME_PREFIX, NAMESPACE, TOPIC, Spec

Action = Literal["navigate_to_pose", "approach"]
Topic = Literal[
    "cmd_vel", "cmd_vel_safe", "odom", "joint_states", "robot_description", "scan",
    "camera/image_raw", "camera/depth/image_raw", "camera/camera_info", "camera/points",
    "head/command", "bumper_states", "tracker/objects", "people_seen",
    "map", "pose", "scan_pose", "plan", "save_map", "task_events", "finding", "alert",
    "caregiver/to_resident", "caregiver/from_resident",
]  # fmt: skip
_PARTS_OF_ACTIONS = ("send_goal", "cancel_goal", "get_result", "feedback", "status")


class Remap(Spec):
    """Other names for a robot's topics and frames, to suit your own stack."""

    namespace: Annotated[str, Field(pattern=NAMESPACE)] | None = None
    """Of its topics, services and actions; `/` for none. Left out, the robot's name."""
    topics: dict[Literal[Topic, Action], Annotated[str, Field(pattern=TOPIC)]] = Field(
        default_factory=dict
    )
    """New names by ours. One that does not start with `/` lies in the namespace."""
    frame_prefix: Annotated[str, Field(pattern=FRAME_PREFIX)] | None = None
    """Stands before each frame's name; `""` for none. Left out, the robot's name and `/`."""
    frames: dict[str, Annotated[str, Field(pattern=FRAME)]] = Field(default_factory=dict)
    """Whole new names, by a link's name or `odom`."""

    def frame(self, robot: str, link: str) -> str:
        prefix = f"{robot}/" if self.frame_prefix is None else self.frame_prefix
        return self.frames.get(link, prefix + link)

    def names(self, robot: str) -> dict[str, str]:
        """The full name of each topic, service and action, by our short one."""
        namespace = robot if self.namespace is None else self.namespace.strip("/")
        stem = f"/{namespace}/" if namespace else "/"
        wanted = {ours: self.topics.get(ours, ours) for ours in get_args(Literal[Topic, Action])}
        return {ours: it if it.startswith("/") else stem + it for ours, it in wanted.items()}

    def rules(self, robot: str) -> list[str]:
        """As `--remap` takes them. Older releases of ROS remap an action only by its parts."""
        rules = []
        for ours, name in self.names(robot).items():
            parts = _PARTS_OF_ACTIONS if ours in get_args(Action) else ()
            for ending in ("", *(f"/_action/{part}" for part in parts)):
                if name != f"/{robot}/{ours}":
                    rules.append(f"/{robot}/{ours}{ending}:={name}{ending}")
        return rules
