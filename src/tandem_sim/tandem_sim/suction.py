"""A suction cup, as forces between two bodies that any engine can take."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.mechanism import SuctionCup
from tandem_geometry import turns
from tandem_geometry.arms import distance_field, kinematics, vectors
from tandem_geometry.arms.distance_field import obstacles_of
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.compiled import compiled
from tandem_sim.physics import Contact, Physics
from tandem_sim.scene import Scene

LOOK_PERIOD = 0.01  # seconds between looks for what is near the lip
FASTEST = 5.0  # metres per second at which lip and object may close
LEAK = 0.004  # metres by which the rim may miss the surface, once the bellows have bent


@dataclass
class Seal:
    """The lip's frame at rest, as a 4x4 pose in the object's."""

    name: str
    anchor: Array


class Suction:
    """The lip is a spring and a damper. Unsealed, it only pushes.

    With vacuum on, it seals on a surface that is square to it and fills its rim. It lets go when
    pull, shear or peeling exceed what the vacuum holds.
    """

    def __init__(self, arm: InstalledArm, cup: SuctionCup, scene: Scene, physics: Physics) -> None:
        self._cup, self._physics, self._step = cup, physics, scene.step
        link, self._offset = arm.urdf.carrier(arm.tip)
        self._link, self._lip = f"{arm.name}/{link}", f"{arm.name}/{arm.tip}"
        loose = [body for body in scene.bodies if body.inertia is not None]
        self._shapes = {
            body.name: obstacles_of([it for part in body.parts.values() for it in part])
            for body in loose
        }
        self._sizes = np.array([_extent(self._shapes[body.name]) for body in loose])
        self._springs = np.array(
            [cup.stiffness, cup.damping, cup.bending_stiffness, cup.bending_damping]
        )
        self._bulks = {
            body.name: np.r_[it.mass, np.linalg.eigvalsh(it.tensor)[0], it.center]
            for body in loose
            if (it := body.inertia)
        }
        self._near: list[str] = []
        self._steps, self._look_every = 0, max(round(LOOK_PERIOD / scene.step), 1)
        self.is_on, self.vacuum = False, 0.0
        self.seal: Seal | None = None
        self.contact: Contact | None = None

    def servo(self) -> None:
        """Run before each physics step."""
        if self.seal is None and self._steps % self._look_every == 0:
            self._look()
        self._steps += 1
        cup, self.contact = self._cup, None
        rate = 1 / cup.grip_time if self.is_on and self.seal else -1 / cup.release_time
        self.vacuum = min(max(self.vacuum + rate * self._step, 0.0), 1.0)
        for name in [self.seal.name] if self.seal else self._near:
            if self._meet(name):
                break

    def _look(self) -> None:
        present = self._physics.models(moving_only=True)
        known = [
            (name, size)
            for name, size in zip(self._shapes, self._sizes, strict=True)
            if name in present
        ]
        rows = self._physics.poses([self._link, *(name for name, _ in known)])
        lip = _frames(rows[:1])[0] @ self._offset[:, 3]
        away = np.linalg.norm(rows[1:, :3] - lip[:3], axis=1).tolist()
        room = FASTEST * self._step * self._look_every
        self._near = [
            name for (name, size), it in zip(known, away, strict=True) if it < size + room
        ]

    def _meet(self, name: str) -> bool:
        """Applies the forces between cup and object, if there are any."""
        physics, cup, names = self._physics, self._cup, (self._link, name)
        if name not in physics.models(moving_only=True):
            self.seal = None
            return False
        frames = _frames(physics.poses(names))
        lip = frames[0] @ self._offset
        if self.seal is None:
            depth, normal, fits = _under_lip(self._shapes[name], frames[1], lip, cup.radius)
            if depth <= 0:
                return False
            rest = _lying_on(lip, depth, normal)
            is_square = -normal @ lip[:3, 2] > math.cos(math.radians(cup.tilt_deg))
            if self.is_on and fits and is_square:
                self.seal = Seal(name, np.linalg.inv(frames[1]) @ rest)
        else:
            rest = frames[1] @ self.seal.anchor
        gains = _softened(self._springs, self._bulks[name], frames[1], rest[:3, 3], self._step)
        force, torque = _spring(frames, physics.twists(names), lip, rest, gains)
        outwards = -rest[:3, 2]
        if self.seal is not None and not self._holds(force, torque, outwards):
            self.seal, self._near = None, [name]
        if self.seal is None:
            force, torque = min(force @ outwards, 0.0) * outwards, np.zeros(3)
        on_cup, on_object = _about_origins(frames, rest, force, torque)
        physics.push_link(self._link, -force, on_cup)
        physics.push_link(name, force, on_object)
        at, depths = rest[None, :3, 3], np.zeros(1)
        self.contact = Contact(self._lip, f"{name}/body", at, outwards[None], depths, -force)
        return True

    def _holds(self, force: Array, torque: Array, outwards: Array) -> bool:
        """A cup that is on holds a little even as its vacuum begins to build."""
        cup, pull, twist = self._cup, force @ outwards, torque @ outwards
        pressed = max(self.vacuum, 0.1 * self.is_on) * cup.vacuum * math.pi * cup.radius**2 - pull
        shear = math.sqrt(max(force @ force - pull**2, 0.0)) + abs(twist) / cup.radius
        peel = math.sqrt(max(torque @ torque - twist**2, 0.0))
        has_vacuum = self.is_on or self.vacuum > 0
        return bool(
            has_vacuum and shear <= cup.lip_friction * pressed and peel <= cup.radius * pressed
        )

    def state(self) -> dict[str, Any]:
        """As JSON can hold it."""
        seal = self.seal and {"name": self.seal.name, "anchor": self.seal.anchor.tolist()}
        return {"is_on": self.is_on, "vacuum": self.vacuum, "seal": seal}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.is_on, self.vacuum, seal = bool(state["is_on"]), float(state["vacuum"]), state["seal"]
        if seal and seal["name"] in self._shapes:
            self.seal = Seal(seal["name"], np.array(seal["anchor"], float).reshape(4, 4))


def _extent(shapes: Array) -> float:
    reach = np.linalg.norm(shapes["pose"][:, :3, 3], axis=1) + np.linalg.norm(
        shapes["half"], axis=1
    )
    return float(reach.max(initial=0.0))


@compiled
def _softened(springs: Array, bulk: Array, frame: Array, point: Array, step: float) -> Array:
    """The springs act a step late, so they are softened where a light object would be unstable.

    `bulk` is the object's mass, least moment and centre of mass.
    """
    lever = vectors.length(
        vectors.minus(vectors.placed(frame, vectors.of(bulk[2:])), vectors.of(point))
    )
    gains = springs.copy()
    for first, inertia in ((0, 1 / (1 / bulk[0] + lever**2 / bulk[1])), (2, bulk[1])):
        gains[first : first + 2] *= min(
            0.8 * inertia / (springs[first + 1] * step + springs[first] * step**2), 1.0
        )
    return gains


@compiled
def _frames(rows: Array) -> Array:
    frames = np.zeros((len(rows), 4, 4))
    frames[:, :3, :3], frames[:, :3, 3], frames[:, 3, 3] = (
        turns.matrices(rows[:, 3:]),
        rows[:, :3],
        1,
    )
    return frames


@compiled
def _surface(shapes: Array, frame: Array, point: vectors.Vector) -> tuple[float, vectors.Vector]:
    own = vectors.turned_back(frame, vectors.minus(point, vectors.origin(frame)))
    least, normal = np.inf, (0.0, 0.0, 1.0)
    for shape in shapes:
        gap, slope = distance_field.distance(shape, own)
        if gap < least:
            least, normal = gap, slope
    return least, vectors.turned(frame, normal)


@compiled
def _under_lip(shapes: Array, frame: Array, lip: Array, radius: float) -> tuple[float, Array, bool]:
    """How deep the lip's centre is in the object, its normal, and whether the rim fits."""
    gap, normal = _surface(shapes, frame, vectors.origin(lip))
    centre, fits = vectors.along(vectors.origin(lip), -gap, normal), True
    for number in range(8 if gap < 0 else 0):
        angle = number * math.pi / 4
        spoke = vectors.turned(lip, (radius * math.cos(angle), radius * math.sin(angle), 0.0))
        spoke = vectors.along(spoke, -vectors.dot(spoke, normal), normal)
        fits = fits and abs(_surface(shapes, frame, vectors.plus(centre, spoke))[0]) < LEAK
    return -gap, np.array(normal), fits


def _lying_on(lip: Array, depth: float, normal: Array) -> Array:
    """The lip's frame, moved and tilted onto the surface."""
    across = lip[:3, int(abs(lip[:3, 0] @ normal) > 0.9)]
    across = across - (across @ normal) * normal
    rest = np.eye(4)
    rest[:3, 0], rest[:3, 2] = across / np.linalg.norm(across), -normal
    rest[:3, 1], rest[:3, 3] = np.cross(rest[:3, 2], rest[:3, 0]), lip[:3, 3] + depth * normal
    return rest


@compiled
def _spring(
    frames: Array, twists: Array, lip: Array, rest: Array, gains: Array
) -> tuple[Array, Array]:
    """The force and torque on the object, at the lip's place of rest."""
    slip, spin = np.zeros(3), twists[0, 3:] - twists[1, 3:]
    for side, sign in enumerate((1.0, -1.0)):
        slip += sign * (
            twists[side, :3] + np.cross(twists[side, 3:], rest[:3, 3] - frames[side, :3, 3])
        )
    force = gains[0] * (lip[:3, 3] - rest[:3, 3]) + gains[1] * slip
    return force, gains[2] * np.array(kinematics.turn_between(rest, lip)) + gains[3] * spin


@compiled
def _about_origins(frames: Array, rest: Array, force: Array, torque: Array) -> tuple[Array, Array]:
    on_cup = -torque - np.cross(rest[:3, 3] - frames[0, :3, 3], force)
    return on_cup, torque + np.cross(rest[:3, 3] - frames[1, :3, 3], force)
