"""The parts, their cues, the hands and the contacts as markers for RViz."""

from collections.abc import Mapping, Set
from functools import cache

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from tandem_core.frames import Array, pose_row_of
from tandem_core.scenario.assembly import ASSEMBLY
from tandem_core.scenario.values import rgb
from tandem_geometry.cad.layout import Item
from tandem_geometry.cad.simplify import COARSE, simplified
from tandem_haptics.cues import Cue
from tandem_haptics.operator.eyes import Frame
from tandem_ros.convert import header, pose_message

# Colour and opacity.
LOOKS = {
    "sleeve": ("#4aa3df", 0.2),
    "polygon": ("#f0b429", 0.5),
    "ghost": ("#ffffff", 0.45),
    "path": ("#17a060", 1.0),
    "aligned": ("#f0b429", 0.5),
    "hand": ("#d9660b", 0.8),
    "contact": ("#e02020", 1.0),
}
CREASE = 0.4  # radians between two faces whose edge a wireframe shows
LINE_WIDTH, HAND_WIDTH = 0.0003, 0.008  # metres
ARROW = 0.005  # metres a newton
MOST_ARROWS = 32


def frame_of(part: str) -> str:
    return f"{ASSEMBLY}/{part}"


class Markers:
    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items, self._points = items, cache(self._points_of)

    def parts(self, as_wireframe: Set[str] = frozenset()) -> MarkerArray:
        """Each in its own tf frame."""
        markers = []
        for name, item in self._items.items():
            marker = _marker(name, 0, (item.substance.color, 1.0), np.eye(4), frame_of(name))
            marker.frame_locked = True
            markers.append(self._as_copy(marker, name, name in as_wireframe, 1.0))
        return MarkerArray(markers=markers)

    def of_frame(self, frame: Frame) -> MarkerArray:
        """In place of all that the last frame drew."""
        markers = [Marker(action=Marker.DELETEALL)]
        markers += [self._cue(*it) for it in enumerate(frame.cues) if it[1].kind in LOOKS]
        for number, hand in enumerate(frame.snapshot.hands.values()):
            markers.append(ball := _marker("hand", number, LOOKS["hand"], hand.pose))
            ball.type, ball.scale = Marker.SPHERE, _size(*[HAND_WIDTH] * 3)
        for number, contact in enumerate(frame.snapshot.contacts[:MOST_ARROWS]):
            markers.append(arrow := _marker("contact", number, LOOKS["contact"], np.eye(4)))
            force = float(np.linalg.norm(contact[3:]))
            end = contact[:3] + contact[3:] / force * ARROW * min(max(force, 1), 20)
            arrow.type, arrow.scale = Marker.ARROW, _size(0.0006, 0.0015, 0.002)
            arrow.points = _as_points(np.array([contact[:3], end]))
        return MarkerArray(markers=markers)

    def _cue(self, number: int, cue: Cue) -> Marker:
        marker = _marker(cue.kind, number, LOOKS[cue.kind], cue.pose)
        if not cue.size:
            return self._as_copy(marker, cue.part, cue.kind == "path", cue.scale)
        marker.type, marker.scale = Marker.CUBE, _size(*np.maximum(cue.size, 1e-4))
        return marker

    def _as_copy(self, marker: Marker, part: str, is_wireframe: bool, scale: float) -> Marker:
        marker.type = Marker.LINE_LIST if is_wireframe else Marker.TRIANGLE_LIST
        marker.scale = _size(LINE_WIDTH, 0, 0) if is_wireframe else _size(scale, scale, scale)
        marker.points = self._points(part, is_wireframe)
        return marker

    def _points_of(self, part: str, is_wireframe: bool) -> list[Point]:
        from trimesh import Trimesh

        shape = self._items[part].shape
        vertices, faces = simplified(shape.vertices, shape.faces, COARSE)
        if not is_wireframe:
            return _as_points(vertices[faces.ravel()])
        mesh = Trimesh(vertices, faces, process=False)
        edges, angles = mesh.face_adjacency_edges, mesh.face_adjacency_angles
        # Every third edge of a curved surface gives its outline.
        shown = np.r_[edges[angles > CREASE], edges[(angles > 0.01) & (angles <= CREASE)][::3]]
        return _as_points(vertices[shown.ravel()])


def _marker(
    space: str, number: int, look: tuple[str, float], pose: Array, frame: str = "map"
) -> Marker:
    red, green, blue = rgb(look[0])
    color, placed = ColorRGBA(r=red, g=green, b=blue, a=look[1]), pose_message(pose_row_of(pose))
    return Marker(header=header(0.0, frame), ns=space, id=number, color=color, pose=placed)


def _size(x: float, y: float, z: float) -> Vector3:
    return Vector3(x=float(x), y=float(y), z=float(z))


def _as_points(rows: Array) -> list[Point]:
    return [Point(x=x, y=y, z=z) for x, y, z in rows.tolist()]
