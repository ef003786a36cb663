"""How deep the recorded parts are in each other, by a method other than the solver's."""

import numpy as np

from tandem_core.scenario import Scenario
from tandem_evaluation.assembly.history import History
from tandem_geometry.cad import overlap
from tandem_geometry.cad.surroundings import surroundings

MOST_POSES = 2000  # of each part; more are thinned out evenly


def deepest_overlap(history: History, scenario: Scenario, moved: set[str]) -> float:
    """In metres, with another part, floor, walls, or furniture that has not been `moved`."""
    movers = {name: times[1:] for name, times in history.times.items() if len(times) > 1}
    if not movers:
        return 0.0
    shapes = {name: item.shape for name, item in history.items.items()}
    bodies = {name: overlap.Body(it.vertices, it.faces) for name, it in shapes.items()}
    around = [it for name, it in surroundings(scenario.world).items() if name not in moved]
    fixed = [(overlap.Body(it.vertices, it.faces), it.pose) for it in around]
    deepest = 0.0
    for name, times in movers.items():
        for time in times[np.unique(np.linspace(0, len(times) - 1, MOST_POSES).astype(int))]:
            own = bodies[name], history.pose(name, time)
            others = [(bodies[it], history.pose(it, time)) for it in bodies if it != name]
            deepest = max(deepest, *(overlap.depth(*own, *other) for other in fixed + others))
    return deepest
