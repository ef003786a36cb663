"""A robot as its URDF describes it, and its forward kinematics."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_geometry.inertia import MASSLESS, Inertia
from tandem_geometry.solids import Solid


@dataclass(frozen=True)
class Mesh:
    """A mesh file placed in a link."""

    file: Path
    scale: tuple[float, float, float]
    pose: Array
    color: str | None


@dataclass(frozen=True)
class Link:
    """A rigid body. `friction` is the `mu1` of its `<gazebo>` element."""

    name: str
    inertia: Inertia
    visuals: tuple[Solid | Mesh, ...]
    collisions: tuple[Solid | Mesh, ...]
    friction: float = 1.0
    restitution: float = 0.0


@dataclass(frozen=True)
class Joint:
    """`kind` is fixed, revolute, continuous or prismatic. Limits are infinite where absent.

    A joint that `mimics` another is at `multiplier` times that one's position, plus `offset`.
    """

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
    multiplier: float = 1.0
    offset: float = 0.0
    damping: float = 0.0
    friction: float = 0.0
    passive: bool = False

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
        return self._joints_by_child.get(link)

    @cached_property
    def _joints_by_child(self) -> dict[str, Joint]:
        return {joint.child: joint for joint in self.joints.values()}

    def with_mimics(self, positions: Mapping[str, float]) -> dict[str, float]:
        """The position of every movable joint, from those of the joints that mimic none."""
        return {
            joint.name: joint.multiplier * positions.get(joint.mimics or joint.name, 0.0)
            + joint.offset
            for joint in self.movable_joints()
        }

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

    def link_is_below(self, link: str, top: str) -> bool:
        """Whether `link` is `top`, or hangs from it by any joints."""
        joint = self.joint_above(link)
        return link == top or (joint is not None and self.link_is_below(joint.parent, top))

    def merged(self, carrier: str) -> Link:
        """A link with the mass and shapes of all that is fixed to it."""
        inertia, visuals, collisions = MASSLESS, [], []
        for link in self.links.values():
            top, pose = self.carrier(link.name)
            if top == carrier:
                inertia += link.inertia.moved(pose)
                visuals += [replace(shape, pose=pose @ shape.pose) for shape in link.visuals]
                collisions += [replace(shape, pose=pose @ shape.pose) for shape in link.collisions]
        return Link(carrier, inertia, tuple(visuals), tuple(collisions))
