"""Which viewpoint comes next: the solution of a Markov decision process, or a baseline.

A state is where the robot is and which viewpoints it has seen. An action drives to an unseen
viewpoint and scans there. That ends the search with the probability of the places that are seen
from there for the first time, and otherwise leads to the state with one more viewpoint seen. The
cost is time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array

# The states double with each viewpoint; this many make about 50,000.
EXACT_UP_TO = 12


@dataclass(frozen=True, eq=False)
class Choices:
    """The n unseen viewpoints, with times in seconds."""

    probability: Array
    """(n,) that the person is seen from each, and from no other."""
    reach: Array
    """(n,) from where the robot is."""
    travel: Array
    """(n, n) from one to another."""
    scan: Array
    """(n,) for a whole scan. Somebody who is there is seen half-way through, on average."""
    shared: Sequence[tuple[Array, float]] = ()
    """Groups of viewpoints, as masks (n,), and the probability of being seen from any of one."""


def shortlist(probability: Array, time: Array) -> Array:
    """The indices of the viewpoints to plan over: all, or those that promise most per second."""
    return np.sort(np.argsort(-probability / time, kind="stable")[:EXACT_UP_TO])


def best_order(choices: Choices, elsewhere: float = 0.0) -> tuple[list[int], float]:
    """The order with the least expected time to find, and that time, by backward induction.

    `elsewhere` is the probability of viewpoints left out, which wait until these are seen.
    """
    count = len(choices.probability)
    total = choices.probability.sum() + sum(share for _, share in choices.shared) + elsewhere
    bits = 1 << np.arange(count)
    is_seen = (np.arange(1 << count)[:, None] & bits) > 0
    left = 1 - is_seen @ choices.probability / total
    for group, share in choices.shared:
        left -= is_seen[:, group].any(axis=1) * share / total
    # Each state's expected time to go, times the chance of getting there: so it needs no division.
    value = np.zeros((1 << count, count))

    def costs(seen: Array, travel: Array) -> Array:
        """The cost of each action, by set seen, by place of the robot."""
        afterwards = value[seen[:, None] | bits, np.arange(count)]
        on_arrival = (left[seen, None] + left[seen[:, None] | bits]) / 2 * choices.scan + afterwards
        on_arrival[is_seen[seen]] = np.inf
        return np.asarray(left[seen, None, None] * travel + on_arrival[:, None])

    sizes = is_seen.sum(axis=1)
    for size in range(count - 1, 0, -1):
        layer = np.flatnonzero(sizes == size)
        value[layer] = costs(layer, choices.travel).min(axis=2)

    first_costs = costs(np.array([0]), choices.reach[None])
    order = [int(first_costs.argmin())]
    while len(order) < count:
        seen_so_far = bits[order].sum(keepdims=True)
        order.append(int(costs(seen_so_far, choices.travel[order[-1:]]).argmin()))
    return order, float(first_costs.min())


def nearest_room_first(reach: Array, rooms: Sequence[str], current_room: str) -> int:
    """The baseline: finish the current room, then go to the nearest viewpoint of another."""
    here = [index for index, room in enumerate(rooms) if room == current_room]
    return min(here or range(len(rooms)), key=lambda index: reach[index])
