"""An arm's force-torque sensors and IMUs, and the noise of all its readings."""

import numpy as np

from tandem_core.frames import Array
from tandem_core.random_streams import random_stream
from tandem_core.scenario.mechanism import Sensor
from tandem_geometry import turns
from tandem_geometry.arms import vectors
from tandem_geometry.arms.assembly import links_beyond
from tandem_geometry.arms.dynamics import GRAVITY
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.compiled import compiled
from tandem_geometry.inertia import MASSLESS
from tandem_sim.physics import Physics

_BLOCK = 500


class Noise:
    """A tick's draws follow from the seed and its number, so a restarted run has the same."""

    def __init__(self, seed: int, name: str, deviations: Array) -> None:
        self._seed, self._name, self._deviations = seed, name, deviations
        self._block, self._draws = -1, np.empty(0)

    def at(self, tick: int) -> Array:
        block, row = divmod(tick, _BLOCK)
        if block != self._block:
            random = random_stream(self._seed, f"{self._name}/noise/{block}")
            shape = (_BLOCK, *self._deviations.shape)
            self._block, self._draws = block, random.standard_normal(shape) * self._deviations
        return np.asarray(self._draws[row])


class BodySensor:
    """Accelerations are the change of the link's twist over a tick.

    A wrench is that of the nearest joint, less what the mass between joint and sensor takes.
    """

    def __init__(
        self, arm: InstalledArm, name: str, spec: Sensor, physics: Physics, seed: int, tick: float
    ) -> None:
        self._arm, self._spec, self._physics, self._tick = arm.name, spec, physics, tick
        urdf = arm.urdf
        carrier, self._offset = urdf.carrier(spec.link)
        self._link, self._joint = (f"{arm.name}/{carrier}",), urdf.joint_above(carrier)
        beyond, between = links_beyond(urdf, spec.link), MASSLESS
        for link in urdf.links.values():
            top, pose = urdf.carrier(link.name)
            if top == carrier and link.name not in beyond:
                between += link.inertia.moved(pose)
        self._between = float(between.mass), between.center, between.tensor
        deviations = np.repeat([spec.linear_noise, spec.angular_noise], 3)
        self._noise, self._twist = Noise(seed, f"{arm.name}/{name}", deviations), np.zeros(6)

    def restart(self) -> None:
        self._twist = self._physics.twists(self._link)[0]

    def read(self, tick: int) -> Array:
        before, self._twist = self._twist, self._physics.twists(self._link)[0]
        motion = _own_motion(self._physics.poses(self._link), self._twist, before, self._tick)
        if self._spec.kind == "imu" or self._joint is None:
            values = _inertial(motion, self._offset)
        else:
            passed = self._physics.joint_wrench(self._arm, self._joint.name)
            values = _felt(motion, self._offset, passed, *self._between)
        return np.asarray(values + self._noise.at(tick))


@compiled
def _own_motion(rows: Array, twist: Array, before: Array, dt: float) -> Array:
    """Specific force at the link's origin, spin and its rate, along the link's axes."""
    turn, rates, motion = turns.matrices(rows[:, 3:])[0], (twist - before) / dt, np.empty((3, 3))
    rates[2] += GRAVITY
    for row, vector in enumerate((rates[:3], twist[3:], rates[3:])):
        vectors.store(vectors.turned_back(turn, vectors.of(vector)), motion[row])
    return motion


@compiled
def _specific_force(motion: Array, at: Array) -> Array:
    return motion[0] + np.cross(motion[2], at) + np.cross(motion[1], np.cross(motion[1], at))  # type: ignore[no-any-return]


@compiled
def _in_frame(frame: Array, linear: Array, angular: Array) -> Array:
    both = vectors.turned_back(frame, vectors.of(linear)) + vectors.turned_back(
        frame, vectors.of(angular)
    )
    return np.array(both)


@compiled
def _inertial(motion: Array, offset: Array) -> Array:
    return _in_frame(offset, _specific_force(motion, offset[:3, 3]), motion[1])


@compiled
def _felt(
    motion: Array, offset: Array, passed: Array, mass: float, center: Array, tensor: Array
) -> Array:
    taken = mass * _specific_force(motion, center)
    spin, spin_rate = (tensor * motion[1]).sum(axis=1), (tensor * motion[2]).sum(axis=1)
    force = passed[:3] - taken
    torque = passed[3:] - spin_rate - np.cross(motion[1], spin) - np.cross(center, taken)
    return _in_frame(offset, -force, np.cross(offset[:3, 3], force) - torque)
