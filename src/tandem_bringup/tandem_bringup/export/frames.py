"""Messages for /tf, made quickly enough for every tick of a long run."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_evaluation.bag.topics import TF
from tandem_evaluation.bag.writer import Topic
from tandem_geometry.urdf import Joint
from tandem_ros.convert import header, stamp
from tf2_msgs.msg import TFMessage

# Its topic, its simulated time, and itself.
Message = tuple[Topic, float, Any]


class MovingFrames:
    """`pairs` are parents and children. Filling in messages is far cheaper than building them."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._links = [
            TransformStamped(header=header(0.0, parent), child_frame_id=child)
            for parent, child in pairs
        ]

    def at(self, time: float, rows: Array) -> Iterator[Message]:
        """One message or none. A pose row that is not known is left out."""
        now, known = stamp(time), []
        for link, row in zip(self._links, rows.tolist(), strict=True):
            if math.isfinite(sum(row)):
                place, turn = link.transform.translation, link.transform.rotation
                place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w = row
                link.header.stamp = now
                known.append(link)
        if known:
            yield TF, time, TFMessage(transforms=known)


def joint_rows(joint: Joint, positions: Array) -> Array:
    """The child's pose row in the parent for each position, as `Joint.pose` has it for one."""
    origin, motion = joint.origin, np.nan_to_num(positions)[:, None] * joint.axis
    slid, turned = (motion, 0 * motion) if joint.kind == "prismatic" else (0 * motion, motion)
    turns = Rotation.from_matrix(origin[:3, :3]) * Rotation.from_rotvec(turned)
    rows = np.hstack([origin[:3, 3] + slid @ origin[:3, :3].T, turns.as_quat()])
    return np.where(np.isfinite(positions)[:, None], rows, np.nan)
