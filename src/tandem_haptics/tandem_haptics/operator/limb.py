"""An arm on a device's handle: a mass on a damped spring, drawn to where its owner aims."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.assembly import Hand
from tandem_geometry.arms import vectors as v
from tandem_geometry.compiled import compiled
from tandem_haptics import protocol
from tandem_haptics.force_loop import PERIOD, WEIGHT_RAMP
from tandem_haptics.physics import poses
from tandem_haptics.protocol import Force, State, Vector

# Of a lightly tensed hand: mass, damping and stiffness, for a shift and for a turn.
IMPEDANCE = ((0.3, 20.0, 500.0), (6e-4, 0.04, 1.0))
TREMOR_BAND = (8.0, 12.0)  # hertz
_WAVES = 3
_NOTHING = (0.0, 0.0, 0.0)
# Its poses: where the handle is, where its move began, and where that ends.
_HANDLE, _START, _END = range(3)


class Limb:
    """Speaks the device protocol. Poses are the hand's in the world, as its owner thinks of them.

    `carried` is the weight in newtons that its owner makes up for.
    """

    def __init__(self, hand: Hand, home: Array, tremor: float, random: np.random.Generator) -> None:
        self.aim, self.is_closed, self.carried = home, False, 0.0
        self.compliance = hand.scale * (1 / IMPEDANCE[0][2] + 1 / hand.stiffness)
        self._home, self._scale = home, hand.scale
        self._impedance = np.array(IMPEDANCE)
        self._impedance[:, 0] += hand.handle_mass, hand.handle_inertia
        self._frames, self._velocity = np.array([np.eye(4)] * 3), np.zeros(6)
        self._move = 0.0, 1.0
        # For each axis and wave: amplitude, angular frequency and phase.
        self._waves = np.empty((3, _WAVES, 3))
        self._waves[..., 0] = tremor * math.sqrt(2 / (3 * _WAVES))
        self._waves[..., 1] = math.tau * random.uniform(*TREMOR_BAND, (3, _WAVES))
        self._waves[..., 2] = random.uniform(0, math.tau, (3, _WAVES))
        self._force: Force | None = None
        self._heard, self._sequence, self._lift = 0.0, 0, 0.0

    @property
    def felt(self) -> Array:
        """The force on the hand, but for the weight."""
        return np.add(self._force.force if self._force else _NOTHING, (0, 0, self._lift))

    def move_to(self, pose: Array, now: float, seconds: float) -> None:
        """With the least jerk, from where the last move ended."""
        self._frames[_START] = self._frames[_END]
        self._frames[_END, :3, :3] = pose[:3, :3] @ self._home[:3, :3].T
        self._frames[_END, :3, 3] = (pose[:3, 3] - self._home[:3, 3]) / self._scale
        self.aim, self._move = pose, (now, seconds)

    def receive(self, data: bytes, now: float) -> None:
        packet, last = protocol.unpack(data), self._force
        if isinstance(packet, Force) and (
            last is None or protocol.is_newer(packet.sequence, last.sequence)
        ):
            self._force, self._heard = packet, now

    def tick(self, now: float) -> bytes:
        last = self._force
        is_holding = last is not None and last.holding
        self._lift = (
            min(self._lift + self.carried * PERIOD / WEIGHT_RAMP, self.carried) * is_holding
        )
        shown = (last.force, last.torque) if last else (_NOTHING, _NOTHING)
        body = self._frames, self._velocity, self._impedance, self._waves
        share = protocol.fade(now - self._heard)
        position, orientation = _advance(*body, *shown, share, self._lift, now, *self._move)
        self._sequence += 1
        echo = last.sequence if last else 0
        return State(self._sequence, echo, self.is_closed, False, now, position, orientation).pack()


@compiled
def _advance(
    frames: Array,
    velocity: Array,
    impedance: Array,
    waves: Array,
    force: Vector,
    torque: Vector,
    share: float,
    lift: float,
    now: float,
    began: float,
    seconds: float,
) -> tuple[Vector, protocol.Quaternion]:
    handle, start, end, aim = frames[_HANDLE], frames[_START], frames[_END], np.empty((4, 4))
    time = min(max((now - began) / seconds, 0.0), 1.0)
    done, rate = time**3 * (10 - 15 * time + 6 * time**2), 30 * (time * (1 - time)) ** 2 / seconds
    way = np.empty(6)
    v.store(v.minus(v.origin(end), v.origin(start)), way[:3])
    v.store(poses.turn_between(start, end), way[3:])
    poses.advance(start, _NOTHING, way, done, aim)
    errors = v.minus(v.origin(aim), v.origin(handle)), poses.turn_between(handle, aim)
    loads = v.along((0.0, 0.0, lift), share, force), v.times(share, torque)
    for k in range(6):
        mass, damping, stiffness = v.of(impedance[k // 3])
        pull = stiffness * errors[k // 3][k % 3] + damping * (rate * way[k] - velocity[k])
        velocity[k] += PERIOD * (pull + loads[k // 3][k % 3]) / mass
    poses.advance(handle, _NOTHING, velocity, PERIOD, handle)
    for axis in range(3):
        way[axis] = handle[axis, 3]
        for wave in range(_WAVES):
            size, frequency, phase = v.of(waves[axis, wave])
            way[axis] += size * math.sin(frequency * now + phase)
    poses.set_pose(_NOTHING, 0.0, 0.0, 0.0, 1.0, aim)
    turn = poses.turn_between(aim, handle)
    angle = max(v.length(turn), 1e-12)
    x, y, z = v.times(math.sin(angle / 2) / angle, turn)
    return v.of(way), (x, y, z, math.cos(angle / 2))
