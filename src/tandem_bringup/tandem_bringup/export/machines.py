"""The recorded robots and arms, as messages."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from tandem_bringup.export.frames import Message, MovingFrames, joint_rows
from tandem_core.companion_files import with_meshes_renamed
from tandem_core.frames import Pose2, pose_row_of
from tandem_core.scenario import Scenario
from tandem_evaluation.bag import topics
from tandem_evaluation.bag.topics import topic_of
from tandem_evaluation.recording import Recording
from tandem_geometry.arms.installed import InstalledArm
from tandem_navigation.messages import map_message
from tandem_ros.convert import floats, header, pose_stamped, transform_message
from tandem_sim.display import fixed_transforms, joint_transforms
from tandem_sim.scene import RobotBody, Scene
from tf2_msgs.msg import TFMessage


def root_frames(scene: Scene) -> dict[str, str]:
    return {it.name: it.spec.names.frame(it.name, it.urdf.root) for it in scene.robots}


def descriptions(scenario: Scenario, scene: Scene) -> Iterator[Message]:
    """With /tf_static. A robot's wheels and head are not recorded, so they stand at zero there."""
    fixed, roots = [], root_frames(scene)
    for robot in scene.robots:
        frame = partial(robot.spec.names.frame, robot.name)
        fixed += joint_transforms(frame, robot.urdf, dict.fromkeys(robot.urdf.joints, 0.0), 0.0)
    for arm in scene.arms:
        frame, ground = partial(_frame, arm), roots.get(arm.spec.attach_to or "", "map")
        base = pose_row_of(arm.spec.pose.matrix())
        fixed.append(transform_message(base, 0.0, ground, frame(arm.urdf.root)))
        fixed += fixed_transforms(frame, arm.urdf)
    if fixed:
        yield topics.TF_STATIC, 0.0, TFMessage(transforms=fixed)
    machines: list[RobotBody | InstalledArm] = [*scene.robots, *scene.arms]
    for it in machines:
        text = with_meshes_renamed(it.urdf.text, it.spec.urdf, lambda at: at.resolve().as_uri())
        yield topic_of(scenario, it.name, topics.DESCRIPTION), 0.0, String(data=text)


def beliefs(scenario: Scenario, robot: str, recording: Recording) -> Iterator[Message]:
    """Its last map, from the start, and where it thought it was."""
    if grid := recording.map(robot):
        yield topic_of(scenario, robot, topics.MAP), 0.0, map_message(grid, 0.0)
    topic = topic_of(scenario, robot, topics.POSE)
    for time, *place in recording.estimated_poses(robot).tolist():
        yield topic, time, pose_stamped(Pose2(*place), time)


def joints(scenario: Scenario, arm: InstalledArm, recording: Recording) -> Iterator[Message]:
    """An arm's joint states, and the frames that follow from them."""
    topic, times = topic_of(scenario, arm.name, topics.JOINTS), recording.joint_times(arm.name)
    for names, block in recording.joint_states(arm.name):
        moving = [arm.urdf.joints[name] for name in names]
        frames = MovingFrames([(_frame(arm, it.parent), _frame(arm, it.child)) for it in moving])
        poses = np.stack(list(map(joint_rows, moving, block[:, 0].T)), axis=1)
        for time, values, rows in zip(times.tolist(), block, poses, strict=False):
            state = JointState(header=header(time, ""), name=names)
            state.position, state.velocity, state.effort = map(floats, values)
            yield topic, time, state
            yield from frames.at(time, rows)
        times = times[len(block) :]


def _frame(arm: InstalledArm, link: str) -> str:
    return f"{arm.name}/{link}"
