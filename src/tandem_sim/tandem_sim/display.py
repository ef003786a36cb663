"""Frames and markers of the true world, for RViz."""

from collections.abc import Callable, Mapping

from geometry_msgs.msg import TransformStamped, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from tandem_core.frames import pose_row_of
from tandem_core.scenario.values import rgb
from tandem_geometry.urdf import Urdf
from tandem_ros.convert import header, pose_message, transform_message
from tandem_sim.scene import Scene

# Gives the tf name of a link.
Frames = Callable[[str], str]
_TYPES = {"box": Marker.CUBE, "cylinder": Marker.CYLINDER, "ellipsoid": Marker.SPHERE}


def joint_transforms(
    frame: Frames, urdf: Urdf, positions: Mapping[str, float], now: float
) -> list[TransformStamped]:
    joints = ((urdf.joints[name], position) for name, position in positions.items())
    return [
        transform_message(pose_row_of(joint.pose(at)), now, frame(joint.parent), frame(joint.child))
        for joint, at in joints
    ]


def fixed_transforms(frame: Frames, urdf: Urdf) -> list[TransformStamped]:
    fixed = [name for name, joint in urdf.joints.items() if joint.kind == "fixed"]
    return joint_transforms(frame, urdf, dict.fromkeys(fixed, 0.0), 0.0)


def world_markers(scene: Scene) -> MarkerArray:
    """What moves is drawn in the tf frame of its name."""
    markers = []
    for body in (*scene.bodies, *(body for _, body in scene.arrivals)):
        for number, solid in enumerate(solid for solids in body.parts.values() for solid in solids):
            (x, y, z), (red, green, blue) = map(float, solid.size), rgb(solid.color)
            markers.append(
                Marker(
                    header=header(0.0, body.name if body.moves else "map"),
                    ns=body.name,
                    id=number,
                    type=_TYPES[solid.kind],
                    pose=pose_message(
                        pose_row_of(solid.pose if body.moves else body.pose @ solid.pose)
                    ),
                    scale=Vector3(x=x, y=y, z=z),
                    color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
                    frame_locked=True,
                )
            )
    return MarkerArray(markers=markers)
