"""Finds the posture and joint velocities at which to let go of an object."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from tandem_core.frames import Array
from tandem_geometry.arms import kinematics, postures, vectors
from tandem_geometry.arms.chain import Chain
from tandem_geometry.arms.dynamics import GRAVITY
from tandem_geometry.compiled import compiled

SPEED_SHARE = 0.92
# Seconds at the final velocities that must fit within the limits before and after the release.
RUN_UP, RUN_OUT = 0.14, 0.26
LEAVING = 0.3  # the least share of the object's speed that takes it away from the cup
SPIN_COST, POSTURE_COST, LANDING_COST = 0.2, 0.8, 0.3
ATTEMPTS = 12


@dataclass(frozen=True)
class Throw:
    positions: Array
    velocities: Array


def plan_throw(
    chain: Chain,
    speeds: Array,
    layout: Array,
    centre: Array,
    target: Array,
    random: np.random.Generator,
) -> Throw | None:
    """A calm one near rest, for a centre of mass in the tip's frame to fly to `target`."""
    dofs, (lower, upper) = len(speeds), chain.spans()

    def flight(x: Array) -> Array:
        return np.asarray(_flight(chain.bodies, x[:dofs], x[dofs:] * speeds, centre, target))

    def cost(x: Array) -> float:
        away = x[:dofs] - chain.rest
        spin, landing = flight(x)[3:]
        costs = SPIN_COST * spin + LANDING_COST * landing + POSTURE_COST * away @ away
        return float(x[dofs:] @ x[dofs:] + costs)

    def room(x: Array) -> Array:
        ends = np.array([x[:dofs] + it * x[dofs:] * speeds for it in (-RUN_UP, RUN_OUT)])
        margins = np.ravel([ends - lower, upper - ends]) - 0.05
        return np.append(margins, flight(x)[2] - LEAVING)

    bounds = [*zip(lower, upper, strict=True), *[(-SPEED_SHARE, SPEED_SHARE)] * dofs]
    rules = [{"type": "eq", "fun": lambda x: flight(x)[:2]}, {"type": "ineq", "fun": room}]
    for attempt in range(ATTEMPTS):
        start = np.r_[chain.rest, np.zeros(dofs)] + random.normal(0, 0.1 + 0.05 * attempt, 2 * dofs)
        found = minimize(
            cost,
            start,
            method="SLSQP",
            bounds=bounds,
            constraints=rules,
            tol=1e-4,
            options={"maxiter": 200},
        )
        throw = Throw(found.x[:dofs], found.x[dofs:] * speeds)
        first, last = (throw.positions + it * throw.velocities for it in (-RUN_UP, RUN_OUT / 2))
        if found.success and postures.is_free(chain, layout, first, last):
            return throw
    return None


@compiled
def _flight(
    bodies: Array, positions: Array, velocities: Array, centre: Array, target: Array
) -> Array:
    """The miss along x and y, the share of the speed along the tip's z, and the squares of the
    spin and of the speed at landing.
    """
    frames, jacobian = np.empty((len(bodies), 4, 4)), np.empty((6, len(positions)))
    kinematics.place_bodies(bodies, positions, frames)
    x, y, z = vectors.placed(frames[-1], vectors.of(centre))
    kinematics.fill_jacobian(bodies, frames, len(bodies) - 1, (x, y, z), jacobian)
    twist = (jacobian * velocities).sum(axis=1)
    seconds = (
        twist[2] + math.sqrt(max(twist[2] ** 2 + 2 * GRAVITY * (z - target[2]), 1e-9))
    ) / GRAVITY
    leaving = (twist[:3] * frames[-1, :3, 2]).sum() / (vectors.length(vectors.of(twist)) + 1e-9)
    miss = x + seconds * twist[0] - target[0], y + seconds * twist[1] - target[1]
    landing = twist[0] ** 2 + twist[1] ** 2 + (twist[2] - GRAVITY * seconds) ** 2
    return np.array([miss[0], miss[1], leaving, (twist[3:] ** 2).sum(), landing])
