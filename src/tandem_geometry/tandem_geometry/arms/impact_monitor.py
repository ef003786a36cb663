"""Finds impacts in what an arm's encoders and torque sensors report."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario.mechanism import JointNoise
from tandem_geometry.arms import dynamics, kinematics
from tandem_geometry.arms.chain import Chain
from tandem_geometry.compiled import compiled, compiled_lean

# Samples: the longest window in which an impact is sought, and those before that it is set against.
WINDOW, BEFORE = 5, 8
# Of the squared, whitened change. Noise alone exceeds it about once in a hundred million.
THRESHOLD = 50.0
BLOW = 42.0  # so many times the threshold counts even if it does not brake the arm
# The share of a joint's effort limit by which its torque may change unexplained, and the tip's
# speed in m/s at which that doubles. A fast arm flings its load about.
MODEL_ERROR, FAST = 0.002, 0.6
# The root of twice the joules of motion that an impulse must oppose, for it to brake the arm.
LEAST_LOSS = 0.08
# In a rigid grip the torques rattle. That is measured by their whitened second difference, which
# is capped and averaged. All above its quiet level raises the threshold.
RATTLE_CAP, RATTLE_RATE, QUIET, RATTLE_GAIN = 1000.0, 0.02, 9.0, 60.0
DEAD_TIME = 0.06  # seconds after an impact, in which its bounces are no new ones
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
        self._rattles, self._quiet_until = np.zeros(WINDOW + 2), -np.inf

    def update(
        self, time: float, positions: Array, velocities: Array, torques: Array, expects: bool
    ) -> Impact | None:
        """`expects` says whether the controller is counting on an impact just now."""
        state = time, positions, velocities, torques
        window = _advance(
            self._bodies,
            self._history,
            self._rattles,
            *state,
            *self._noise,
            self._jacobian,
            self._change,
        )
        if not window or time < self._quiet_until:
            return None
        self._quiet_until = time + DEAD_TIME
        return Impact(
            float(self._history[-window - 1, 0]), time, self._on_tip(self._change), expects
        )

    def force(self) -> Array:
        """The newtons on the tip that explain the latest samples, a load's weight included."""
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
    rattles: Array,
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
    unexplained = (mass * (velocities - earlier)).sum(axis=1) + (time - history[-1, 0]) * (
        bias - torques
    )
    history[:-1] = history[1:].copy()
    history[-1, 0], history[-1, 1 : 1 + dofs], history[-1, 1 + dofs :] = (
        time,
        velocities,
        unexplained,
    )
    if np.isnan(history[1, -1]):
        return 0
    scatter, impulses = speed_noise**2 * (mass @ mass), history[:, 1 + dofs :]
    bend, step = impulses[-1] - 2 * impulses[-2] + impulses[-3], time - history[-2, 0]
    rattle = _whitened(bend, 20 * scatter, step**2 * (6 * torque_noise**2 + model_error**2))
    rattles[:-1] = rattles[1:].copy()
    rattles[-1] += RATTLE_RATE * (min(rattle, RATTLE_CAP) - rattles[-1])
    threshold = THRESHOLD + RATTLE_GAIN * max(rattles[0] - QUIET, 0.0)
    doubt = model_error * (1 + ((jacobian[:3] * velocities).sum(axis=1) ** 2).sum() / FAST**2)
    best, length = threshold, 0
    for window in range(1, WINDOW + 1):
        start, first = len(history) - 1 - window, len(history) - 1 - window - BEFORE
        seconds = time - history[start, 0]
        ratio = seconds / (history[start, 0] - history[first, 0])
        change = impulses[start + 1 :].sum(axis=0) - ratio * impulses[first + 1 : start + 1].sum(
            axis=0
        )
        # Of the velocities' noise, only that at the ends of each sum is left.
        own = seconds**2 * (torque_noise**2 * (1 / window + 1 / BEFORE) + doubt**2)
        size = _whitened(change, (1 + (1 + ratio) ** 2 + ratio**2) * scatter, own)
        if size > best:
            loss = -(change @ history[start, 1 : 1 + dofs]) / np.sqrt(
                _whitened(change, mass, 0 * own)
            )
            if loss > LEAST_LOSS or size > BLOW * threshold:
                best, length = size, window
                found[:] = change
    return length


@compiled_lean
def _eliminate(matrix: Array, vector: Array) -> float:
    total = 0.0
    for pivot in range(len(vector)):
        total += vector[pivot] ** 2 / matrix[pivot, pivot]
        for row in range(pivot + 1, len(vector)):
            factor = matrix[row, pivot] / matrix[pivot, pivot]
            vector[row] -= factor * vector[pivot]
            for column in range(pivot + 1, row + 1):
                matrix[row, column] -= factor * matrix[column, pivot]
    return total


@compiled
def _whitened(vector: Array, matrix: Array, diagonal: Array) -> float:
    """vector @ inverse(matrix + diagonal) @ vector. LAPACK would take longer to be called."""
    return _eliminate(matrix + np.diag(diagonal), vector.copy())
