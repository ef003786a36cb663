"""What the force loop and the contact loop tell each other. Only the newest of each counts."""

from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.assembly import Hand
from tandem_geometry.arms import vectors as v
from tandem_geometry.compiled import compiled_lean
from tandem_haptics import protocol
from tandem_haptics.physics import poses, records, stepping
from tandem_haptics.physics.world import GRAVITY

CONTACT_RATE, FORCE_RATE, DISPLAY_RATE = 1000, 1200, 30
MOST_PLANES = 16
DAMPING_TIME = 0.01  # seconds: the coupling's damping over its stiffness, unless delay forbids

# A hand in the world, from the force loop.
GRIP = np.dtype(
    [
        ("pose", "f8", (4, 4)),
        ("velocity", "f8", (6,)),
        ("gains", "f8", (2, 3)),
        ("wrench", "f8", (6,)),
        # Counts, so that a message may be skipped: of force ticks, grabs and releases, and words.
        ("ticks", "i8"),
        ("changes", "i8"),
        ("words", "i8", (len(protocol.WORDS),)),
        ("closed", "?"),
        ("linked", "?"),
    ],
    align=True,
)

_HEAD = np.dtype(
    [
        ("time", "f8"),
        # The part's turn in the hand, and from the hand to its centre of mass in the world.
        ("offset", "f8", (4, 4)),
        ("count", "i8"),
        ("knocks", "i8"),
        ("loudness", "f8"),
        ("pitch", "f8"),
    ],
    align=True,
)


class Interim:
    """The held part and the planes that it touches, in one block of bytes.

    The first of the two `bodies` is the world, which has the planes. The second is the part.
    """

    def __init__(self) -> None:
        parts = [(_HEAD, 1), (records.BODY, 2), (records.CONTACT, MOST_PLANES)]
        ends = np.cumsum([kind.itemsize * count for kind, count in parts]).tolist()
        self.data = bytearray(ends[-1])
        self.head, self.bodies, self.contacts = (
            np.frombuffer(self.data, kind, count, start)
            for (kind, count), start in zip(parts, [0, *ends], strict=False)
        )
        self.bodies["pose"] = self.bodies["next"] = np.eye(4)
        self.bodies["slot"] = -1


def new_grip(hand: Hand, home: Array) -> Array:
    grip = np.zeros(1, GRIP)
    grip["pose"], grip["gains"] = home, gains_for(hand, 0.0)
    return grip


@compiled_lean
def felt_weight(mass: float, max_force: float) -> float:
    """In newtons. Half of the device's force is left for contacts."""
    return min(mass * GRAVITY, max_force / 2)


def gains_for(hand: Hand, delay: float) -> Array:
    """Stiffness, damping and limit in the world, for pull and turn, at a loop's `delay`.

    A late spring gives energy as a damper of minus stiffness times delay would take it, so the
    damper must outweigh that. A late damper in turn must be weak beside the handle's mass.
    """
    stiffness, damping = hand.stiffness, hand.stiffness * DAMPING_TIME
    if delay > 0:
        damping = min(max(damping, 1.5 * delay * stiffness), hand.handle_mass / (2 * delay))
        stiffness = min(stiffness, damping / (1.5 * delay))
    pull, turn = 1 / hand.scale, hand.scale * hand.handle_inertia / hand.handle_mass
    return np.array(
        [
            (pull * stiffness, pull * damping, hand.max_force),
            (turn * stiffness, turn * damping, hand.scale * hand.max_torque),
        ]
    )


@compiled_lean
def couple(grip: Any, offset: Array, body: Any) -> None:
    """Gives the body its goal. The hand turns it about its centre of mass."""
    for index in range(3):
        poses.set_column(body.goal, index, v.turned(grip.pose, poses.column(offset, index)))
    center = v.plus(v.origin(grip.pose), v.origin(offset))
    poses.set_column(body.goal, 3, v.minus(center, v.turned(body.goal, v.of(body.center))))
    for k in range(6):
        body.goal_velocity[k] = grip.velocity[k]
        body.gains[k // 3, k % 3] = grip.gains[k // 3, k % 3]


@compiled_lean
def pull(grip: Array, head: Array, bodies: Array, held: int) -> None:
    couple(grip[0], head[0].offset, bodies[held])


@compiled_lean
def describe(
    bodies: Array, contacts: Array, count: int, held: int, head: Array, pair: Array, planes: Array
) -> None:
    """Fills in an interim. Of too many contacts, those that push hardest are kept."""
    pair[1] = bodies[held]
    pair[1].carrier, pair[1].slot, used = 1, 0, 0
    for index in range(count):
        contact = contacts[index]
        a, b = bodies[contact.a].carrier, bodies[contact.b].carrier
        if (a == held) == (b == held):
            continue
        place = min(used, MOST_PLANES - 1)
        if used == MOST_PLANES:
            for other in range(MOST_PLANES):
                place = other if planes[other].impulse < planes[place].impulse else place
            if planes[place].impulse >= contact.impulse:
                continue
        used = min(used + 1, MOST_PLANES)
        point, normal, gap = stepping.where(bodies, contact)
        normal, against = (normal, bodies[b]) if a == held else (v.times(-1.0, normal), bodies[a])
        plane = planes[place]
        plane.a, plane.b, plane.kind = 1, 0, max(contact.kind, records.PLANE)
        v.store(poses.seen_from(bodies[held].pose, point), plane.point)
        v.store(v.along(point, -gap, normal), plane.on_plane)
        v.store(normal, plane.normal)
        plane.speed = contact.speed + stepping.speed_along(against, against.velocity, point, normal)
        plane.friction, plane.impulse = contact.friction, contact.impulse
    head[0].count = used
