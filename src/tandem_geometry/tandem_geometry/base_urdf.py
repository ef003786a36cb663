"""A mobile robot's URDF as it is simulated, and how its wheels move it.

URDFs that were written for display seldom stand on the floor, or have wheels that roll.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.robot import Drive, Robot
from tandem_geometry.inertia import MASSLESS
from tandem_geometry.solids import Solid
from tandem_geometry.urdf import Joint, Link, Urdf
from tandem_geometry.urdf_file import read_urdf

FOOTPRINT = "base_footprint"
# Metres within which a root counts as being on the floor, and under the axle's middle.
IN_PLACE = 0.005
# Metres above the floor within which a fixed shape is a skid or a caster.
SKID_HEIGHT = 0.02


@dataclass(frozen=True)
class Rollers:
    """Wheels that grip along one line on the floor, and roll freely across it.

    `grips` (n, 2) are those lines in the base's frame. `spins` (n, 3) turns a forward speed, a
    speed to the left and a turn rate into each wheel's rad/s.
    """

    grips: Array
    spins: Array


def base_urdf(robot: Robot) -> Urdf:
    """With a root on the floor, round wheels, and a link for each sensor that has a `pose`."""
    urdf = _on_floor(_with_round_wheels(read_urdf(robot.urdf), robot.drive), robot.drive)
    for sensor in (robot.lidar, robot.camera):
        if sensor is not None and sensor.pose is not None:
            urdf = _with_link(urdf, sensor.link, sensor.frame, sensor.pose.matrix())
    return _with_sliding_casters(urdf)


def wheel_axes(urdf: Urdf, drive: Drive) -> tuple[Array, Array]:
    """The hubs (n, 3) and the axes (n, 3) of the driven wheels, in the root's frame."""
    joints = [urdf.joints[name] for name in drive.joints]
    poses = np.array([urdf.link_pose(joint.child) for joint in joints])
    axes = [pose[:3, :3] @ joint.axis for pose, joint in zip(poses, joints, strict=True)]
    return poses[:, :3, 3], np.array(axes)


def rollers_of(urdf: Urdf, drive: Drive) -> Rollers:
    """Of a mecanum or omni drive. Mecanum wheels are taken to be mounted so that it turns best."""
    hubs, axes = wheel_axes(urdf, drive)
    rolling = np.cross(axes, (0, 0, 1))[:, :2]
    rolling = rolling / np.linalg.norm(rolling, axis=1, keepdims=True)
    grips = rolling
    if drive.kind == "mecanum":
        offsets = hubs[:, :2] - hubs[:, :2].mean(axis=0)
        across = _to_the_left(rolling)
        hands = np.where(_moments(offsets, rolling) * _moments(offsets, across) < 0, -1, 1)
        grips = (rolling + hands[:, None] * across) / math.sqrt(2)
    along_grips = np.column_stack([grips, _moments(hubs[:, :2], grips)])
    per_radian = drive.wheel_radius * np.sum(grips * rolling, axis=1)
    return Rollers(grips, along_grips / per_radian[:, None])


def _to_the_left(directions: Array) -> Array:
    return np.column_stack([-directions[:, 1], directions[:, 0]])


def _moments(places: Array, directions: Array) -> Array:
    return np.asarray(np.sum(_to_the_left(places) * directions, axis=1))


def _with_round_wheels(urdf: Urdf, drive: Drive) -> Urdf:
    """A ball takes the place of rollers and of meshes, which would bump along on their facets."""
    links = dict(urdf.links)
    ball = Solid("ellipsoid", (2 * drive.wheel_radius,) * 3, np.eye(4))
    for wheel in (urdf.joints[name].child for name in drive.joints):
        shapes = urdf.merged(wheel).collisions
        if drive.kind == "differential" and shapes and all(isinstance(s, Solid) for s in shapes):
            continue
        links |= {
            name: replace(link, collisions=(ball,) if name == wheel else ())
            for name, link in urdf.links.items()
            if urdf.link_is_below(name, wheel)
        }
    return replace(urdf, links=links)


def _on_floor(urdf: Urdf, drive: Drive) -> Urdf:
    """A differential drive's root is also where it turns on the spot."""
    hubs, _ = wheel_axes(urdf, drive)
    wheels = [urdf.joints[name].child for name in drive.joints]
    floor = min(_bottom(urdf, wheel, urdf.merged(wheel)) for wheel in wheels)
    middle = hubs[:, :2].mean(axis=0) if drive.kind == "differential" else np.zeros(2)
    if max(abs(floor), *np.abs(middle)) <= IN_PLACE:
        return urdf
    root = f"{urdf.root}_on_floor" if FOOTPRINT in urdf.links else FOOTPRINT
    joint = _fixed_joint(root, urdf.root, transform((-middle[0], -middle[1], -floor)))
    links = {root: Link(root, MASSLESS, (), ()), **urdf.links}
    return replace(urdf, root=root, links=links, joints={joint.name: joint, **urdf.joints})


def _with_sliding_casters(urdf: Urdf) -> Urdf:
    """What is fixed to the base and touches the floor slides, unless it was given a friction."""
    casters = {
        name: replace(link, friction=0.0)
        for name, link in urdf.links.items()
        if urdf.carrier(name)[0] == urdf.root
        and link.friction == Link.friction
        and _bottom(urdf, name, link) < SKID_HEIGHT
    }
    return replace(urdf, links=urdf.links | casters)


def _bottom(urdf: Urdf, name: str, link: Link) -> float:
    """The height of the lowest of a link's plain shapes, in the root's frame."""
    pose = urdf.link_pose(name)
    solids = (shape for shape in link.collisions if isinstance(shape, Solid))
    return min((_lowest(it, pose @ it.pose) for it in solids), default=math.inf)


def _lowest(solid: Solid, pose: Array) -> float:
    x, y, z = np.abs(pose[2, :3]) * solid.size / 2
    below = {"box": x + y + z, "cylinder": math.hypot(x, y) + z, "ellipsoid": math.hypot(x, y, z)}
    return float(pose[2, 3] - below[solid.kind])


def _with_link(urdf: Urdf, parent: str, name: str, pose: Array) -> Urdf:
    joint = _fixed_joint(parent, name, pose)
    links = urdf.links | {name: Link(name, MASSLESS, (), ())}
    return replace(urdf, links=links, joints=urdf.joints | {joint.name: joint})


def _fixed_joint(parent: str, child: str, origin: Array) -> Joint:
    return Joint(f"{parent}#{child}", "fixed", parent, child, origin, np.eye(3)[0], 0, 0, 0, 0)
