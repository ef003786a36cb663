"""One step of the bodies: solve, sweep for what that runs into, and solve again until nothing."""

import math
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.arms.vectors import Vector
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_haptics.physics import impulses, motion, poses, records, sweep

MOST_ROUNDS = 8
# Of a contact in N/m. One of 10 N then gives 0.2 µm in a step. The soft one is for each kilogram
# above one, as a mirror in Gazebo resists in proportion to its mass.
STIFFNESS, SOFT_STIFFNESS = 5e7, 2e4
RESTORED = 0.3  # of the skin's dent, in a step
# Metres per second at which the skin swells again, and at which its core and the body push out.
# A faster swelling would keep parts rocking, and a wedged one would be squeezed.
RESTORING, RECOVERING = 1e-5, 0.003
CORE = 2e-6  # metres
KEPT_IMPULSE = 0.8  # of the last step's, which the skin bears without giving
BOUNCE_PASSES = 12
SLOWEST_BOUNCE = 0.05  # metres per second
STILL = 2e-4  # metres per second, of any of a body's points
FASTEST_TURN = 0.1  # radians a step, within which points move almost straight


@compiled
def step(
    bodies: Array,
    contacts: Array,
    count: int,
    features: Array,
    boxes: Array,
    links: Array,
    seconds: float,
) -> tuple[int, float, float]:
    """Returns the number of contacts, the largest force on a body, and the deepest contact."""
    if not _wake(bodies, contacts, count):
        return count, 0.0, 0.0
    count = sweep.keep_holding(bodies, contacts, count, features)
    _bounce(bodies, contacts, count)
    velocities, safe = np.empty((len(bodies), 6)), 1.0
    for index in range(len(bodies)):
        for k in range(6):
            velocities[index, k] = bodies[index].velocity[k]
        poses.copy(bodies[index].pose, bodies[index].next)
    for attempt in range(MOST_ROUNDS):
        awake = _wake(bodies, contacts, count)
        solve(bodies, contacts, count, awake, seconds, velocities, attempt > 0)
        _try(bodies, velocities, seconds)
        count, urgent, safe = sweep.sweep(bodies, contacts, count, features, boxes, links)
        if not urgent:
            break
    if safe < 1:
        _try(bodies, velocities, safe * seconds)
    force, depth = _note_contacts(bodies, contacts, count, seconds)
    for index in range(len(bodies)):
        _move_on(bodies[index], velocities[index], seconds)
    return count, force, depth


@compiled
def solve(
    bodies: Array,
    contacts: Array,
    count: int,
    awake: int,
    seconds: float,
    velocities: Array,
    was_tried: bool,
) -> None:
    """Improves the `velocities` of the bodies that have a slot, and sets the contacts' impulses."""
    masses, momenta, flat = np.empty((awake, 6, 6)), np.empty((awake, 6)), np.empty(6 * awake)
    for index in range(len(bodies)):
        slot = bodies[index].slot
        if slot >= 0:
            motion.set_up(bodies[index], seconds, masses[slot], momenta[slot])
            for k in range(6):
                flat[6 * slot + k] = velocities[index, k]
    rows, sources, used = np.empty(count, records.ROW), np.empty(count, np.int64), 0
    for index in range(count):
        if _set_row(bodies, contacts[index], velocities, seconds, was_tried, rows[used]):
            sources[used] = index
            used += 1
    for _ in range(MOST_ROUNDS):
        impulses.solve(masses, momenta, rows[:used], flat)
        if not _brake_spins(masses, flat, seconds):
            break
    for index in range(used):
        contacts[sources[index]].impulse = rows[index].impulse
    for index in range(len(bodies)):
        slot = bodies[index].slot
        if slot >= 0:
            for k in range(6):
                velocities[index, k] = flat[6 * slot + k]


@compiled_lean
def _brake_spins(masses: Array, flat: Array, seconds: float) -> bool:
    """Damps each body that would turn too far, and says whether there was one."""
    found = False
    for slot in range(len(masses)):
        turn = seconds * v.length((flat[6 * slot + 3], flat[6 * slot + 4], flat[6 * slot + 5]))
        if turn > FASTEST_TURN:
            found = True
            for k in range(9):
                masses[slot, 3 + k // 3, 3 + k % 3] *= 1 + (turn / FASTEST_TURN) ** 2
    return found


@compiled_lean
def _wake(bodies: Array, contacts: Array, count: int) -> int:
    """Bodies that touch sleep and wake together. Gives each that is awake a slot."""
    changed = True
    while changed:
        changed = False
        for index in range(count):
            a = bodies[bodies[contacts[index].a].carrier]
            b = bodies[bodies[contacts[index].b].carrier]
            if a.movable and b.movable and a.still != b.still:
                a.still = b.still = min(a.still, b.still)
                changed = True
    awake = 0
    for index in range(len(bodies)):
        body = bodies[index]
        is_awake = body.movable and body.carrier == index and body.still < records.ASLEEP
        body.slot = awake if is_awake else -1
        awake += is_awake
    return awake


@compiled_lean
def where(bodies: Array, contact: Any) -> tuple[Vector, Vector, float]:
    """Its point and normal in the world, and its distance."""
    a, b = bodies[contact.a], bodies[contact.b]
    point, normal = v.placed(a.pose, v.of(contact.point)), v.turned(b.pose, v.of(contact.normal))
    return point, normal, v.dot(normal, v.minus(point, v.placed(b.pose, v.of(contact.on_plane))))


@compiled_lean
def _arm(body: Any, point: Vector) -> Vector:
    return v.minus(point, v.placed(body.pose, v.of(body.center)))


@compiled_lean
def speed_along(body: Any, velocity: Array, point: Vector, way: Vector) -> float:
    return v.dot(way, v.plus(v.of(velocity), v.cross(poses.spin(velocity), _arm(body, point))))


@compiled_lean
def _set_row(
    bodies: Array, contact: Any, velocities: Array, seconds: float, was_tried: bool, row: Any
) -> bool:
    a, b = bodies[contact.a], bodies[contact.b]
    point, normal, gap = where(bodies, contact)
    tangent = v.cross(normal, (1.0, 0.0, 0.0) if abs(normal[0]) < 0.6 else (0.0, 1.0, 0.0))
    tangent = v.times(1 / v.length(tangent), tangent)
    ways, heaviest, parting = (normal, tangent, v.cross(normal, tangent)), 0.0, 0.0
    for side in range(2):
        index, sign = (b.carrier, -1.0) if side else (a.carrier, 1.0)
        body = bodies[index]
        row.slots[side] = body.slot
        if body.slot >= 0:
            heaviest = max(heaviest, body.mass)
            parting += sign * speed_along(body, velocities[index], point, normal)
            for line in range(3):
                moment = v.cross(_arm(body, point), ways[line])
                for k in range(3):
                    row.jacobian[line, side, k] = sign * ways[line][k]
                    row.jacobian[line, side, 3 + k] = sign * moment[k]
    closing = (records.SKIN - gap) / seconds
    row.firmness = max(STIFFNESS * seconds**2, 1000 * heaviest)
    if contact.kind == records.SOFT_PLANE:
        row.firmness = SOFT_STIFFNESS * max(1.0, heaviest) * seconds**2
        closing = min(closing, closing * RESTORED)
    elif closing > 0:
        swelling = KEPT_IMPULSE * contact.impulse / row.firmness + RESTORING
        pushing_out = min(max(RESTORED * (CORE - gap) / seconds, 0.0), RECOVERING)
        closing = min(RESTORED * closing, swelling + pushing_out)
    row.least_speed = closing + contact.speed
    if was_tried:
        # Points of a turning body move on arcs, and the last attempt shows by how much.
        arrival = poses.seen_from(b.next, v.placed(a.next, v.of(contact.point)))
        reached = v.dot(v.of(contact.normal), v.minus(arrival, v.of(contact.on_plane)))
        row.least_speed += parting - (reached - gap) / seconds
    row.friction, row.impulse = contact.friction, contact.impulse
    return heaviest > 0


@compiled_lean
def _move_plane(plane: Any, seconds: float) -> None:
    moved = plane.speed * seconds
    v.store(v.along(v.of(plane.on_plane), moved, v.of(plane.normal)), plane.on_plane)
    plane.travel -= moved
    plane.speed *= plane.travel > 0


@compiled
def _bounce(bodies: Array, contacts: Array, count: int) -> None:
    """Impulses with which the contacts that closed in the last step part again."""
    given = np.zeros(count)
    for index in range(BOUNCE_PASSES * count):
        contact = contacts[index % count]
        if contact.bounce <= 0:
            continue
        point, normal, _ = where(bodies, contact)
        pair = bodies[contact.a].carrier, bodies[contact.b].carrier
        lacking, mobility = contact.bounce, 0.0
        for side in range(2):
            body = bodies[pair[side]]
            if body.slot >= 0:
                lacking -= (1 - 2 * side) * speed_along(body, body.velocity, point, normal)
                moment = v.cross(_arm(body, point), normal)
                mobility += 1 / body.mass + v.dot(moment, _spin_from(body, moment))
        impulse = max(lacking / mobility, -given[index % count]) if mobility else 0.0
        given[index % count] += impulse
        for side in range(2):
            body = bodies[pair[side]]
            if body.slot >= 0:
                push = v.times((1 - 2 * side) * impulse, normal)
                spin = _spin_from(body, v.cross(_arm(body, point), push))
                for k in range(3):
                    body.velocity[k] += push[k] / body.mass
                    body.velocity[3 + k] += spin[k]


@compiled_lean
def _spin_from(body: Any, moment: Vector) -> Vector:
    return v.turned(body.pose, v.turned(body.inverse_inertia, v.turned_back(body.pose, moment)))


@compiled_lean
def _try(bodies: Array, velocities: Array, seconds: float) -> None:
    for index in range(len(bodies)):
        body = bodies[index]
        if body.slot >= 0:
            poses.advance(body.pose, v.of(body.center), velocities[index], seconds, body.next)
    for index in range(len(bodies)):
        body = bodies[index]
        if body.carrier != index:
            poses.compose(bodies[body.carrier].next, body.offset, body.next)


@compiled
def _note_contacts(
    bodies: Array, contacts: Array, count: int, seconds: float
) -> tuple[float, float]:
    """Knocks and bounces, from the velocities before the step."""
    pushes, force, depth = np.zeros((len(bodies), 3)), 0.0, 0.0
    for index in range(len(bodies)):
        bodies[index].touching, bodies[index].knock = False, 0.0
    for index in range(count):
        contact = contacts[index]
        one, other = bodies[contact.a], bodies[contact.b]
        a, b = bodies[one.carrier], bodies[other.carrier]
        point, normal, gap = where(bodies, contact)
        has_bounced, contact.bounce = contact.bounce > 0, 0.0
        if contact.kind < records.PLANE:
            depth = max(depth, -gap)
        else:
            _move_plane(contact, seconds)
        if contact.impulse <= 0:
            continue
        a.touching = b.touching = True
        for k in range(3):
            pushes[one.carrier, k] += contact.impulse * normal[k] / seconds
            pushes[other.carrier, k] -= contact.impulse * normal[k] / seconds
        speed = speed_along(b, b.velocity, point, normal) + contact.speed
        speed -= speed_along(a, a.velocity, point, normal)
        for body, met in ((contact.a, contact.b), (contact.b, contact.a)):
            if speed > bodies[body].knock:
                bodies[body].knock, bodies[body].knocked = speed, met
        if speed > SLOWEST_BOUNCE and not (a.held or b.held or has_bounced):
            is_hard = contact.kind < records.PLANE
            contact.bounce = is_hard * speed * math.sqrt(one.restitution * other.restitution)
    for index in range(len(bodies)):
        force = max(force, v.length(v.of(pushes[index])))
    return force, depth


@compiled_lean
def _move_on(body: Any, velocity: Array, seconds: float) -> None:
    if body.held:
        motion.measure_coupling(body, velocity, seconds)
    poses.copy(body.next, body.pose)
    if body.slot < 0:
        return
    speed = v.length(v.of(velocity)) + body.radius * v.length(poses.spin(velocity))
    body.still = 0 if body.held or speed > STILL else body.still + 1
    for k in range(6):
        body.velocity[k] = velocity[k] if body.still < records.ASLEEP else 0.0
