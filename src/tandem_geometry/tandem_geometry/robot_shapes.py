"""The shapes of robots and arms, by the names under which a world's state has their poses."""

from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.robot import Robot
from tandem_geometry.arms.chain import Chain
from tandem_geometry.arms.sphere_cover import cover
from tandem_geometry.base_urdf import base_urdf
from tandem_geometry.solids import Solid


def balls(spheres: Array) -> list[Solid]:
    """From rows of x, y, z and radius."""
    return [Solid("ellipsoid", (2 * row[3],) * 3, transform(row[:3])) for row in spheres.tolist()]


def base_solids(robot: Robot) -> list[Solid]:
    """A mobile robot's collision shapes with its joints at zero. Spheres cover its meshes."""
    urdf = base_urdf(robot)
    shapes = [
        replace(shape, pose=urdf.link_pose(name) @ shape.pose)
        for name, link in urdf.links.items()
        for shape in link.collisions
    ]
    meshes = [shape for shape in shapes if not isinstance(shape, Solid)]
    return [shape for shape in shapes if isinstance(shape, Solid)] + balls(cover(meshes))


def link_spheres(arm: str, chain: Chain) -> dict[str, Array]:
    """For each moving link that has a shape, as `arm/link`, the spheres that cover it."""
    return {
        f"{arm}/{link}": np.asarray(chain.spheres[body["first"] : body["last"]])
        for link, body in zip(chain.links[1:-1], chain.bodies[1:-1], strict=True)
        if body["last"] > body["first"]
    }
