"""A person for other ROS tools: tf frames under REP 155's names, and meshes for RViz."""

from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import TransformStamped, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from tandem_core.frames import Array
from tandem_core.scenario.values import rgb
from tandem_geometry.figure import Segment
from tandem_human import quaternions
from tandem_human.body import skeleton
from tandem_human.body.pose import BodyPose
from tandem_ros.convert import header, pose_message, transform_message

# REP 155's link for each segment. A limb's links are named after its joints, as in H-Anim.
LINKS = ("body", "waist", "torso", "head", *(bone.joint for bone in skeleton.BONES[4:]))
# The bridge of the nose, in the skull's frame.
_FACE = np.array([0.141, 0.0, 0.124])


def body_frames(name: str, pose: BodyPose, time: float) -> list[TransformStamped]:
    """A tree from body_NAME in the map frame down to the wrists, ankles and face_NAME."""
    places = skeleton.OFFSETS * pose.scale
    places[skeleton.PELVIS] = pose.root
    rows = np.hstack([places, pose.joint_turns()])
    frames = [f"{link}_{name}" for link in LINKS]
    parents = ["map", *(frames[parent] for parent in skeleton.PARENTS[1:])]
    face = np.r_[_FACE * pose.scale, quaternions.IDENTITY]
    links = [*zip(rows, parents, frames, strict=True), (face, f"head_{name}", f"face_{name}")]
    return [transform_message(row, time, parent, child) for row, parent, child in links]


def body_markers(name: str, segments: Sequence[Segment], rows: Array, time: float) -> list[Marker]:
    markers: list[Marker] = []
    for segment, row in zip(segments, rows, strict=True):
        for surface in segment.surfaces:
            red, green, blue = rgb(surface.color)
            marker = Marker(
                header=header(time),
                ns=name,
                id=len(markers),
                type=Marker.MESH_RESOURCE,
                pose=pose_message(row),
                scale=Vector3(x=1.0, y=1.0, z=1.0),
                color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
                mesh_resource=surface.mesh.resolve().as_uri(),
            )
            markers.append(marker)
    return markers
