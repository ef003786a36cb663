"""Finds impacts in what an arm's encoders and torque sensors report."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.mechanism import JointNoise
from tandem_geometry.arms import dynamics, kinematics
from tandem_geometry.arms.chain import Chain
from tandem_geometry.compiled import compiled

# Samples: the longest window in which an impact is sought, and those before it that it is set against.
WINDOW, BEFORE = 4, 8
# Of the squared, whitened change. Noise alone exceeds it less than once in ten million windows.
THRESHOLD = 50.0
# So many times that counts even if it does not brake the arm.
BLOW = 30.0
MODEL_ERROR = 0.002  # the share of a joint's effort limit by which the torques may change unexplained
LEAST_SPEED = 0.03  # metres or radians a second against the impulse, for it to brake the arm
DEAD_TIME = 0.04  # seconds after an impact, in which its bounces are no new ones
_UNLIMITED = 100.0  # taken for the limit of a joint that has none


@dataclass(frozen=True)
class Impact:
    """It began at `time` and was noticed at `noticed`. `impulse` is on the tip, in N s so far."""

    time: float
    noticed: float
    impulse: Array
    is_expected: bool


class ImpactMonitor:
    """An impact is a sudden change of the momentum that the torques do not explain.

    A load or a steady push changes it too, but slowly, so the monitor need not know of them.
    """

    def __init__(self, chain: Chain, noise: JointNoise | None) -> None:
        # Torques are measured beyond the joints' friction.
        self._bodies = chain.bodies.copy()
        self._bodies["friction"] = self._bodies["damping"] = 0.0
        noise, dofs = noise or JointNoise(), len(chain.joints)
        limits = np.where(np.isfinite(chain.effort), chain.effort, _UNLIMITED)
        self._noise = noise.velocity, noise.torque, MODEL_ERROR * limits
        # Newest last: the time, the velocities, and the unexplained impulse since the one before.
        self._history = np.full((WINDOW + BEFORE + 1, 1 + 2 * dofs), np.nan)
        self._jacobian, self._change = np.empty((6, dofs)), np.empty(dofs)
        self._quiet_until = -np.inf

    def update(
        self, time: float, positions: Array, velocities: Array, torques: Array, expects: bool
    ) -> Impact | None:
        """`expects` says whether the controller is counting on an impact just now."""
        state = time, positions, velocities, torques
        window = _advance(self._bodies, self._history, *state, *self._noise, self._jacobian, self._change)
        if not window or time < self._quiet_until:
            return None
        self._quiet_until = time + DEAD_TIME
        return Impact(float(self._history[-window, 0]), time, self._on_tip(self._change), expects)

    def force(self) -> Array:
        """The newtons on the tip that would explain the latest samples, a load's weight included."""
        history, dofs = self._history, len(self._change)
        if np.isnan(history[1, -1]):
            return np.zeros(3)
        return self._on_tip(history[1:, -dofs:].sum(axis=0) / (history[-1, 0] - history[0, 0]))

    def _on_tip(self, efforts: Array) -> Array:
        jacobian = self._jacobian
        return np.linalg.solve(jacobian @ jacobian.T + 1e-6 * np.eye(6), jacobian @ efforts)[:3]


@compiled
def _advance(
    bodies: Array,
    history: Array,
    time: float,
    positions: Array,
    velocities: Array,
    torques: Array,
    speed_noise: float,
    torque_noise: float,
    model_error: Array,
    jacobian: Array,
    found: Array,
) -> int:
    """Takes in a sample. Returns the number of samples that an impact has lasted, or 0."""
    dofs, frames = len(positions), np.empty((len(bodies), 4, 4))
    if time <= history[-1, 0]:
        return 0
    kinematics.place_tip(bodies, positions, frames, jacobian)
    mass, earlier = dynamics.mass_matrix(bodies, frames, dofs), history[-1, 1 : 1 + dofs].copy()
    bias = dynamics.efforts(bodies, frames, earlier, np.zeros(dofs))
    unexplained = (mass * (velocities - earlier)).sum(axis=1) + (time - history[-1, 0]) * (bias - torques)
    history[:-1] = history[1:].copy()
    history[-1, 0], history[-1, 1 : 1 + dofs], history[-1, 1 + dofs :] = time, velocities, unexplained
    if np.isnan(history[1, -1]):
        return 0
    best, length, squared = THRESHOLD, 0, mass @ mass
    for window in range(1, WINDOW + 1):
        start, first = len(history) - 1 - window, len(history) - 1 - window - BEFORE
        seconds = time - history[start, 0]
        ratio = seconds / (history[start, 0] - history[first, 0])
        change = history[start + 1 :, 1 + dofs :].sum(axis=0)
        change -= ratio * history[first + 1 : start + 1, 1 + dofs :].sum(axis=0)
        if (np.abs(change) < model_error * seconds).all():
            continue
        # Of the velocities' noise, only that at the ends of each sum is left.
        spread = speed_noise**2 * (1 + (1 + ratio) ** 2 + ratio**2) * squared
        own = torque_noise**2 * (1 / window + 1 / BEFORE) + model_error**2
        size = change @ np.linalg.solve(spread + np.diag(seconds**2 * own), change)
        speeds = history[start, 1 : 1 + dofs]
        jump = velocities - speeds - ratio * (speeds - history[first, 1 : 1 + dofs])
        # A load that lags behind the motors pushes against the change of speed; an impact makes it.
        is_cause = change @ jump > 0
        brakes = change @ speeds < -LEAST_SPEED * np.linalg.norm(change)
        if size > best and is_cause and (brakes or size > BLOW * THRESHOLD):
            best, length = size, window
            found[:] = change
    return length
