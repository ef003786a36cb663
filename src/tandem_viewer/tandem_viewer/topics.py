"""The newest messages that a live run has relayed, decoded when a page asks for them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Image, JointState, LaserScan

from tandem_core.frames import matrix_of, moved_by
from tandem_core.scenario.assembly import SUPPORTS
from tandem_interfaces.msg import AssemblyState, Supports
from tandem_ros.convert import image_pixels, occupancy_map, pose_row, seconds
from tandem_viewer.history import History
from tandem_viewer.pictures import encoded, map_picture
from tandem_viewer.scenery import Json, Scenery, numbers

MOST_ARROWS = 32


class Topics:
    def __init__(self, history: History) -> None:
        self.newest: dict[str, bytes] = {}
        self._history = history
        self._decoded: dict[str, tuple[bytes, Any]] = {}

    def of_robots(self, scenery: Scenery, layers: list[str]) -> Json:
        """By robot. A layer that is switched off costs nothing."""

        def each(topic: str, kind: Any, shown: Callable[[str, Any], Any]) -> Json:
            found = {it: self._read(it, f"/{it}/{topic}", kind, shown) for it in scenery.robots}
            return {robot: value for robot, value in found.items() if value is not None}

        layered = {
            "lidar": ("scan", LaserScan, lambda robot, scan: self._points(scenery, robot, scan)),
            "map": ("map", OccupancyGrid, lambda _, grid: map_picture(occupancy_map(grid))),
            "paths": ("plan", Path, _plan),
            "camera": ("camera/image_raw", Image, lambda _, it: encoded(image_pixels(it), "jpeg")),
        }
        parts = {layer: each(*how) if layer in layers else {} for layer, how in layered.items()}
        return parts | {"joints": each("joint_states", JointState, _joints)}

    def of_assembly(self, hands: list[str]) -> Json:
        return {
            "cues": self._read("", "/assembly/state", AssemblyState, _cues),
            "supports": self._read("", "/assembly/supports", Supports, _supports),
            "hands": {it: self._read(it, f"/hands/{it}/pose", PoseStamped, _pose) for it in hands},
        }

    def _read(self, owner: str, topic: str, kind: Any, shown: Callable[[str, Any], Any]) -> Any:
        if (data := self.newest.get(topic)) is None:
            return None
        if self._decoded.get(topic, (b"", None))[0] != data:
            self._decoded[topic] = data, shown(owner, deserialize_message(data, kind))
        return self._decoded[topic][1]

    def _points(self, scenery: Scenery, name: str, scan: LaserScan) -> Any:
        """In the world, from where the robot really was when it took the scan."""
        robot, taken = scenery.robots[name], seconds(scan.header.stamp)
        block = next(self._history.blocks(min(taken, self._history.end) - 1e-6), None)
        if block is None or robot.spec.lidar is None:
            return []
        base = matrix_of(block.poses[0, block.names.index(name)])
        ranges = np.array(scan.ranges)
        hits = np.isfinite(ranges)
        angles = (scan.angle_min + scan.angle_increment * np.arange(len(ranges)))[hits]
        points = ranges[hits, None] * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        lidar = base @ robot.urdf.link_pose(robot.spec.lidar.frame)
        return numbers(moved_by(lidar, points).ravel(), 3)


def _plan(_robot: str, plan: Path) -> Json:
    points = [(it.pose.position.x, it.pose.position.y) for it in plan.poses]
    return {"time": seconds(plan.header.stamp), "points": numbers(points, 3)}


def _joints(_robot: str, state: JointState) -> Json:
    return dict(zip(state.name, numbers(state.position, 3), strict=False))


def _pose(_hand: str, pose: PoseStamped) -> Any:
    return numbers(pose_row(pose.pose), 6)


def _supports(_: str, supports: Supports) -> Json:
    return {name: getattr(supports, name) for name in SUPPORTS}


def _cues(_: str, state: AssemblyState) -> Json:
    shapes = [
        {"kind": it.kind, "part": it.part, "pose": numbers(it.pose, 6)}
        | {"size": numbers(it.size, 6), "scale": it.scale}
        for it in state.cues
    ]
    forces = np.reshape(state.contacts, (-1, 6))[:MOST_ARROWS]
    return {"shapes": shapes, "forces": numbers(forces)}
