"""One hand's force loop: from a device's packets to the wrench that it is to show.

It never waits for the contact loop. Between updates it moves its own copy of the held part against
the planes of the last interim, through the same coupling.
"""

import math
from collections.abc import Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.assembly import Hand
from tandem_geometry.arms import vectors as v
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_haptics import exchange, protocol
from tandem_haptics.physics import motion, poses, stepping
from tandem_haptics.protocol import Command, Force, State

PERIOD = 1 / exchange.FORCE_RATE
OLDEST_INTERIM = 0.004  # seconds over which the part is moved on to the present
LEAST_COASTING = 0.01  # seconds for which a hand goes on at its speed when packets are late
WEIGHT_RAMP = 0.2  # seconds
_FIRST_DELAY = 0.004  # seconds round the loop, until it has been measured
_DELAY_MEMORY = 0.5  # seconds
_SENT = 1024


class ForceLoop:
    """`grip` is for the contact loop, and `interim` from it. `home` is the hand's first pose."""

    def __init__(self, hand: Hand, home: Array, is_felt: bool) -> None:
        self.grip, self.interim = exchange.new_grip(hand, home), exchange.Interim()
        self.grip_data = self.grip.view(np.uint8)
        self._hand, self._feedback = hand, hand.feedback if is_felt else "none"
        self._own, self._head, self._part = (
            self.grip[0],
            self.interim.head[0],
            self.interim.bodies[1],
        )
        # The hand at the last packet, and the handle's frame: its turn and origin in the world.
        self._frames = np.array([home, home])
        self._velocities = np.zeros((2, 6))
        self._state: State | None = None
        self._command: tuple[int, float] = (0, -math.inf)
        self._heard = self._updated = -math.inf
        self._interval, self._delay = PERIOD, _FIRST_DELAY
        self._sent_at, self._ticks = [0.0] * _SENT, 0
        self._is_fresh, self._held_for = False, 0.0

    def serve(self, packets: Sequence[bytes], now: float) -> bytes | None:
        """A whole tick: takes what has arrived, and returns the answer."""
        for packet in packets:
            self.receive(packet, now)
        return self.tick(now)

    def receive(self, data: bytes, now: float) -> bool:
        """True if it was a State that counts."""
        packet = protocol.unpack(data)
        if isinstance(packet, Command):
            self._obey(packet, now)
        if not isinstance(packet, State):
            return False
        last = self._state
        # After a silence it may be a device that has started again, from anywhere.
        is_resumed = last is not None and now - self._heard > protocol.FADE_END
        if last and not is_resumed and not protocol.is_newer(packet.sequence, last.sequence):
            return False
        seconds = 0.0
        if last and not is_resumed:
            seconds = min(max(packet.time - last.time, PERIOD / 4), protocol.FADE_END)
            self._time_the_loop(packet.echo, seconds, now)
        stays = packet.clutch or is_resumed or bool(last and last.clutch)
        place = self._hand.scale, packet.position, packet.orientation
        _follow(self.grip, self._frames, *place, stays, seconds)
        if packet.grab != bool(last and last.grab):
            self._close(packet.grab)
        self._state, self._heard = packet, now
        return True

    def update(self, interim: bytes | bytearray, now: float) -> None:
        self.interim.data[:] = interim
        self._is_fresh, self._updated = True, now

    def tick(self, now: float) -> bytes | None:
        """The packet for the device, once there is one."""
        self._ticks += 1
        self._own["ticks"] = self._ticks
        if self._state is None:
            return None
        silence = now - self._heard
        coasting = max(LEAST_COASTING, 1.5 * self._interval)
        holding, interim = bool(self._part["held"]), self.interim
        self._held_for = self._held_for + PERIOD if holding else 0.0
        weight = self._hand.weight * min(1.0, self._held_for / WEIGHT_RAMP)
        share = protocol.fade(max(silence, now - self._updated)) * (self._feedback != "none")
        age = min(now - self._head["time"], OLDEST_INTERIM) if self._is_fresh else -1.0
        _coast(self.grip, self._frames, min(silence, coasting), silence > coasting)
        arrays = self.grip, interim.head, interim.bodies, interim.contacts, self._velocities
        touching = _feel(*arrays, age, weight)
        turn_share = share / self._hand.scale * (self._feedback == "wrench")
        force, torque = _clamped(self.grip, share, turn_share)
        self._own["linked"], self._is_fresh = silence < protocol.FADE_END, False
        self._sent_at[self._ticks % _SENT] = now
        sound = int(self._head["knocks"]), self._head["loudness"], self._head["pitch"]
        echo = self._state.sequence
        return Force(self._ticks, echo, holding, touching, force, torque, *sound).pack()

    def _time_the_loop(self, echo: int, seconds: float, now: float) -> None:
        share = min(1.0, seconds / _DELAY_MEMORY)
        self._interval += min(1.0, 10 * share) * (seconds - self._interval)
        is_known = echo != 0 and (self._ticks - echo) % 2**32 < _SENT
        round_trip = now - self._sent_at[echo % _SENT] if is_known else 0.0
        before = self._delay
        self._delay += share * (round_trip + max(self._interval, PERIOD) - before)
        if self._feedback != "none" and int(2e4 * before) != int(2e4 * self._delay):
            self._own["gains"] = exchange.gains_for(self._hand, self._delay)

    def _obey(self, command: Command, now: float) -> None:
        sequence, time = self._command
        if protocol.is_newer(command.sequence, sequence) or now - time > 1.0:
            self._command = command.sequence, now
            self._own["words"][protocol.WORDS.index(command.word)] += 1
            if command.word in ("grab", "release"):
                self._close(command.word == "grab")

    def _close(self, closed: bool) -> None:
        self._own["closed"] = closed
        self._own["changes"] += 1


@compiled
def _follow(
    grip: Array,
    frames: Array,
    scale: float,
    position: protocol.Vector,
    orientation: protocol.Quaternion,
    stays: bool,
    seconds: float,
) -> None:
    """Moves the hand with the handle, or else the handle's frame so that the hand `stays`."""
    hand, frame, handle, new = frames[0], frames[1], np.empty((4, 4)), np.empty((4, 4))
    x, y, z, w = orientation
    poses.set_pose(v.times(scale, position), x, y, z, w, handle)
    if stays:
        poses.relative(handle, hand, frame)
        poses.set_column(frame, 3, v.minus(v.origin(hand), v.origin(handle)))
    poses.compose(handle, frame, new)
    poses.set_column(new, 3, v.plus(v.origin(frame), v.origin(handle)))
    rate = 1 / seconds if seconds > 0 else 0.0
    shift, turn = v.minus(v.origin(new), v.origin(hand)), poses.turn_between(hand, new)
    for k in range(3):
        grip[0].velocity[k], grip[0].velocity[3 + k] = rate * shift[k], rate * turn[k]
    poses.copy(new, hand)


@compiled_lean
def _coast(grip: Array, frames: Array, seconds: float, stops: bool) -> None:
    if stops:
        for k in range(6):
            grip[0].velocity[k] = 0.0
    poses.advance(frames[0], (0.0, 0.0, 0.0), grip[0].velocity, seconds, grip[0].pose)


@compiled
def _feel(
    grip: Array,
    head: Array,
    bodies: Array,
    planes: Array,
    velocities: Array,
    age: float,
    weight: float,
) -> bool:
    """Sets the wrench on the hand. `age` is that of a new interim, and else negative."""
    part, count, hand = bodies[1], head[0].count, grip[0]
    for k in range(6):
        hand.wrench[k] = 0.0
        velocities[1, k] *= part.held
    if not part.held:
        return False
    if age > 0:
        poses.advance(part.pose, v.of(part.center), part.velocity, age, part.pose)
    for k in range(6):
        part.velocity[k] = velocities[1, k]
    for index in range(count):
        plane = planes[index]
        moved = plane.speed * (age if age >= 0 else PERIOD)
        v.store(v.along(v.of(plane.on_plane), moved, v.of(plane.normal)), plane.on_plane)
    exchange.couple(hand, head[0].offset, part)
    # One body is awake, and nothing was tried. As constants, these would compile the solver anew.
    stepping.solve(bodies, planes, count, part.slot + 1, PERIOD, velocities, not part.held)
    motion.measure_coupling(part, velocities[1], PERIOD)
    poses.advance(part.pose, v.of(part.center), velocities[1], PERIOD, part.pose)
    for k in range(6):
        hand.wrench[k] = -part.coupling[k]
    hand.wrench[2] -= weight * exchange.felt_weight(part.mass, hand.gains[0, 2])
    touching = False
    for index in range(count):
        touching |= planes[index].impulse > 0
    return touching


@compiled_lean
def _clamped(grip: Array, share: float, turn_share: float) -> tuple[v.Vector, v.Vector]:
    """Force and torque at the handle."""
    hand = grip[0]
    force, torque = v.of(hand.wrench), poses.spin(hand.wrench)
    force = v.times(share * min(1.0, hand.gains[0, 2] / max(v.length(force), 1e-12)), force)
    torque = v.times(turn_share * min(1.0, hand.gains[1, 2] / max(v.length(torque), 1e-12)), torque)
    for k in range(3):
        hand.wrench[k], hand.wrench[3 + k] = force[k], torque[k]
    return force, torque
