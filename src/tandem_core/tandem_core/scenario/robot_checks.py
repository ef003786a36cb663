"""Whether a robot's drive, head and names fit together."""

from tandem_core.scenario.robot import Camera, Drive, Robot
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key

# Every run has these, whatever its robots are called.
_TAKEN_TOPICS = (
    *("/clock", "/tf", "/tf_static", "/tick", "/tick_ack", "/world_state", "/world_layout"),
    *("/model_states", "/contacts", "/people", "/speech", "/trees", "/rosout"),
)


def check_devices(robot: Robot, key: Key, source: Source) -> None:
    _check_drive(robot.drive, (*key, "drive"), source)
    if robot.camera is not None:
        _check_head(robot.camera, (*key, "camera"), source)
        if robot.search is not None and not robot.camera.head:
            cause = "needs a camera that turns: give it pan_joint and tilt_joint"
            raise source.error((*key, "search"), cause)


def _check_drive(drive: Drive, key: Key, source: Source) -> None:
    if drive.kind == "differential":
        if drive.wheels:
            cause = "is for the kinds mecanum and omni; give one, or left_joint and right_joint"
            raise source.error((*key, "wheels"), cause)
        for side in ("left_joint", "right_joint"):
            if getattr(drive, side) is None:
                raise source.error(key, f"lacks {side}, which a differential drive needs")
        if drive.left_joint == drive.right_joint:
            raise source.error((*key, "right_joint"), "is the same as left_joint")
        return
    least = 4 if drive.kind == "mecanum" else 3
    if len(set(drive.wheels)) < max(least, len(drive.wheels)):
        cause = f"is {drive.kind}, so it needs `wheels`: {least} or more joints, each named once"
        raise source.error(key, cause)


def _check_head(camera: Camera, key: Key, source: Source) -> None:
    if (camera.pan_joint is None) != (camera.tilt_joint is None):
        raise source.error(key, "needs both pan_joint and tilt_joint, or neither for a fixed one")
    if camera.head and camera.pan_joint == camera.tilt_joint:
        raise source.error((*key, "tilt_joint"), "is the same as pan_joint")


def check_topic_names(robots: dict[str, Robot], source: Source) -> None:
    """Two things under one name would hear each other, or be refused by DDS."""
    owners = dict.fromkeys(_TAKEN_TOPICS, "the run itself")
    for name, robot in sorted(robots.items(), key=lambda it: it[1].remap is not None):
        for ours, topic in robot.names.names(name).items():
            if topic in owners:
                cause = f"gives {ours} the name {topic}, which is taken by {owners[topic]}"
                raise source.error(("robots", name, "remap"), cause)
            owners[topic] = f"{name}'s {ours}"
