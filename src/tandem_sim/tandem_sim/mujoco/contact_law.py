"""A contact pair in MuJoCo's terms."""

from functools import cache

import numpy as np
from scipy.optimize import brentq

from tandem_core.scenario.contact import ContactPair

# Nearly rigid, so that grips do not creep.
FIRM = (0.999, 0.999, 0.001, 0.5, 2.0)
# Of a bouncing contact, in steps. A stiffer one would rebound by where in a step it began.
_SOFTEST, _STIFFEST, _DEADEST = 1e-4, 0.2, 4.0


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
        stiffness, damping = _bounce(pair.restitution)
        solref, of_friction = (-stiffness / step**2, -damping / step), dead_solref(step)
    return {
        "friction": [pair.friction, pair.friction, 0.0, 0.0, 0.0],
        "solref": list(solref),
        "solreffriction": list(of_friction),
        "solimp": list(solimp),
    }


@cache
def _bounce(restitution: float) -> tuple[float, float]:
    """Stiffness and damping, in steps. The integrator damps a spring more the stiffer it is."""
    if restitution < _rebound(_STIFFEST, 0.0):
        wanted = max(restitution, _rebound(_STIFFEST, _DEADEST))
        return _STIFFEST, float(brentq(lambda it: _rebound(_STIFFEST, it) - wanted, 0, _DEADEST))
    wanted = min(restitution, _rebound(_SOFTEST, 0.0))
    return float(brentq(lambda it: _rebound(it, 0.0) - wanted, _SOFTEST, _STIFFEST)), 0.0


def _rebound(stiffness: float, damping: float) -> float:
    """Of backward Euler steps on a spring, averaged over the depth at which it is first felt."""
    speeds = []
    for depth in np.linspace(0.05, 0.95, 10).tolist():
        inwards = 1.0
        while depth > 0 and (force := stiffness * (depth + inwards) + damping * inwards) > 1e-9:
            inwards -= force / (1 + stiffness + damping)
            depth += inwards
        speeds.append(-inwards)
    return float(np.mean(speeds))
