"""A contact pair in MuJoCo's terms."""

from functools import cache

import numpy as np
from scipy.optimize import brentq

from tandem_core.scenario.contact import ContactPair

# Nearly rigid, so that grips do not creep.
FIRM = (0.999, 0.999, 0.001, 0.5, 2.0)
# Radians of a bouncing contact's oscillation in one step.
_SOFTEST, _STIFFEST = 0.01, 5.0


def dead_solref(step: float) -> tuple[float, float]:
    """No bounce. An overlap shrinks by a twentieth in a step; faster, and grips would rattle."""
    return -0.2 / step**2, -4 / step


def pair_parameters(pair: ContactPair, step: float) -> dict[str, list[float]]:
    """As `MjSpec.add_pair` takes them."""
    solref, solimp, of_friction = dead_solref(step), FIRM, (0.0, 0.0)
    if soft := pair.mujoco:
        solref = (-soft.stiffness, -soft.damping)
        solimp = (soft.impedance, soft.full_impedance, soft.depth, 0.5, 2.0)
        of_friction = (-1.0, -(soft.friction_damping or soft.damping))
    elif pair.restitution:
        solref, of_friction = (-((_swing(pair.restitution) / step) ** 2), 0.0), dead_solref(step)
    return {
        "friction": [pair.friction, pair.friction, 0.0, 0.0, 0.0],
        "solref": list(solref),
        "solreffriction": list(of_friction),
        "solimp": list(solimp),
    }


@cache
def _swing(restitution: float) -> float:
    """The integrator damps a spring more the stiffer it is. This one loses just enough."""
    wanted = np.clip(restitution, _rebound(_STIFFEST), _rebound(_SOFTEST))
    return float(brentq(lambda swing: _rebound(swing) - wanted, _SOFTEST, _STIFFEST))


def _rebound(swing: float) -> float:
    """Of backward Euler steps on a spring, averaged over the depth at which it is first felt."""
    speeds = []
    for depth in np.linspace(0.05, 0.95, 10).tolist():
        inwards = 1.0
        while depth > 0 and (push := swing**2 * (depth + inwards) / (1 + swing**2)) > 0:
            inwards -= push
            depth += inwards
        speeds.append(-inwards)
    return float(np.mean(speeds))
