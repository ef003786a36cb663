"""A robot as its URDF describes it, and its forward kinematics."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_geometry.solids import Solid


@dataclass(frozen=True)
class Mesh:
    """A mesh file placed in a link."""

    file: Path
    scale: tuple[float, float, float]
    pose: Array
    color: str | None


@dataclass(frozen=True)
class Inertia:
    """Mass in kg, its centre, and the 3x3 tensor about that centre along the frame's axes."""

    mass: float
    center: Array
    tensor: Array

    def moved(self, pose: Array) -> "Inertia":
        """The same body, described in the frame in which its own has the 4x4 `pose`."""
        turn = pose[:3, :3]
        return Inertia(self.mass, turn @ self.center + pose[:3, 3], turn @ self.tensor @ turn.T)

    def __add__(self, other: "Inertia") -> "Inertia":
        mass = self.mass + other.mass
        if mass == 0:
            return self
        center = (self.mass * self.center + other.mass * other.center) / mass
        return Inertia(mass, center, self._about(center) + other._about(center))

    def _about(self, point: Array) -> Array:
        arm = self.center - point
        return np.asarray(self.tensor + self.mass * (arm @ arm * np.eye(3) - np.outer(arm, arm)))


MASSLESS = Inertia(0.0, np.zeros(3), np.zeros((3, 3)))


@dataclass(frozen=True)
class Link:
    """A rigid body. `friction` is the `mu1` of its `<gazebo>` element."""

    name: str
    inertia: Inertia
    visuals: tuple[Solid | Mesh, ...]
    collisions: tuple[Solid | Mesh, ...]
    friction: float = 1.0


@dataclass(frozen=True)
class Joint:
    """`kind` is fixed, revolute, continuous or prismatic. Limits are infinite where absent."""

    name: str
    kind: str
    parent: str
    child: str
    origin: Array
    axis: Array
    lower: float
    upper: float
    effort: float
    velocity: float
    mimics: str | None = None

    def pose(self, position: float) -> Array:
        """The child's frame in the parent's."""
        motion = np.eye(4)
        if self.kind == "prismatic":
            motion[:3, 3] = self.axis * position
        elif self.kind != "fixed":
            motion[:3, :3] = Rotation.from_rotvec(self.axis * position).as_matrix()
        return np.asarray(self.origin @ motion)


@dataclass(frozen=True)
class Urdf:
    """A tree of links, and the text that it was read from."""

    root: str
    links: dict[str, Link]
    joints: dict[str, Joint]
    text: str

    def movable_joints(self) -> list[Joint]:
        return [joint for joint in self.joints.values() if joint.kind != "fixed"]

    def joint_above(self, link: str) -> Joint | None:
        return next((joint for joint in self.joints.values() if joint.child == link), None)

    def link_pose(self, link: str, joint_positions: Mapping[str, float] | None = None) -> Array:
        """A link's 4x4 pose in the root's frame. Joints that are not given are at zero."""
        joint = self.joint_above(link)
        if joint is None:
            return np.eye(4)
        position = (joint_positions or {}).get(joint.name, 0.0)
        return np.asarray(self.link_pose(joint.parent, joint_positions) @ joint.pose(position))

    def carrier(self, link: str) -> tuple[str, Array]:
        """The topmost link that `link` is rigidly fixed to, and `link`'s pose in it."""
        joint = self.joint_above(link)
        if joint is None or joint.kind != "fixed":
            return link, np.eye(4)
        carrier, parent_pose = self.carrier(joint.parent)
        return carrier, parent_pose @ joint.origin
