"""People's actions as messages, and back."""

import json
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from scipy.spatial.transform import Rotation

from tandem_core.errors import InputError
from tandem_core.frames import pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.action import Action
from tandem_core.scenario.tasks import read_task
from tandem_core.scenario.values import Pose
from tandem_interfaces.action import Perform
from tandem_interfaces.msg import PersonAction
from tandem_ros.convert import pose_message, pose_row

PERFORM = "/people/perform"


def action_message(action: Action) -> PersonAction:
    return PersonAction(
        action=action.do,
        object=action.object or "",
        target=action.target or "",
        at=[Point(x=action.at[0], y=action.at[1], z=action.at[2])] if action.at else [],
        pose=[pose_message(pose_row_of(action.pose.matrix()))] if action.pose else [],
        via=[Point(x=x, y=y) for x, y in action.via],
        hand=action.hand or "",
        seconds=action.seconds or 0.0,
        speed=action.speed or 0.0,
    )


def actions_of(goal: Perform.Goal, scenario: Scenario) -> tuple[Action, ...]:
    """Checked as those of a scenario are. Raises InputError."""
    text = json.dumps({"actions": [_written(message) for message in goal.actions]})
    return read_task(text, goal.person, scenario)


def _written(message: PersonAction) -> dict[str, Any]:
    keys = {
        name: getattr(message, name) for name in ("object", "target", "hand", "seconds", "speed")
    }
    keys["at"] = [value for point in message.at for value in (point.x, point.y, point.z)]
    keys["via"] = [[point.x, point.y] for point in message.via]
    for pose in message.pose:
        row = pose_row(pose)
        if not (np.isfinite(row).all() and 1e-6 < np.abs(row[3:]).max() < 1e6):
            raise InputError("a pose must be finite, and its orientation must not be zero")
        angles = Rotation.from_quat(row[3:]).as_euler("xyz", degrees=True, suppress_warnings=True)
        keys["pose"] = dict(
            zip(Pose.model_fields, [*row[:3].tolist(), *angles.tolist()], strict=True)
        )
    return {"do": message.action} | {name: value for name, value in keys.items() if value}
