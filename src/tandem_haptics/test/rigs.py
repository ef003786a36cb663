"""Small worlds for the tests of contact."""

import numpy as np

from tandem_core.frames import transform
from tandem_core.scenario.assembly import Piece
from tandem_core.substances import Substance
from tandem_geometry.cad.pieces import built_from
from tandem_geometry.inertia import Inertia
from tandem_haptics.physics.world import Rigid, World

STEP = 0.001


def piece(size, kind="box", at=(0, 0, 0), **keys):
    return Piece(kind=kind, size=size, pose=dict(zip("xyz", at, strict=True)), **keys)


def shape(*pieces):
    return built_from(pieces)


def rigid(part, pose=(0, 0, 0), fixed=False, friction=0.2, restitution=0.0, density=7850):
    mass = density * part.volume
    inertia = None if fixed else Inertia(mass, part.inertia.center, mass * part.inertia.tensor)
    pose = pose if np.shape(pose) == (4, 4) else transform(pose)
    substance = Substance(density, friction, restitution, "#888888")
    return Rigid(part.vertices, part.faces, pose, substance, inertia)


def on_floor(*rigids, **keys):
    return World([rigid(shape(piece((4, 4, 1), at=(0, 0, -0.5))), fixed=True, **keys), *rigids])


def hold(world, index, goal, force=10.0):
    """Pulls towards `goal` as a hand does, with at most `force`."""
    body = world.bodies[index]
    body["held"], body["goal"], body["still"] = True, goal, 0
    body["gains"] = [(2000, 19, force), (2.7, 0.025, 0.3)]


def run(world, seconds):
    """The poses after each step."""
    trace = []
    for _ in range(round(seconds / STEP)):
        world.step(STEP)
        trace.append(world.poses.copy())
    return np.array(trace)
