from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_agents.search_policy import (
    EXACT_UP_TO,
    Choices,
    best_order,
    nearest_room_first,
    shortlist,
)


def expected_time(choices, order, elsewhere):
    """Each place's time of discovery, weighted by its probability."""
    clock, total, at, shared = 0.0, 0.0, None, list(choices.shared)
    for index in order:
        clock += choices.reach[index] if at is None else choices.travel[at, index]
        new = choices.probability[index] + sum(share for group, share in shared if group[index])
        shared = [(group, share) for group, share in shared if not group[index]]
        total += new * (clock + choices.scan[index] / 2)
        clock += choices.scan[index]
        at = index
    everywhere = choices.probability.sum() + sum(share for _, share in choices.shared) + elsewhere
    return (total + elsewhere * clock) / everywhere


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 6), st.integers(0, 10**6), st.sampled_from([0.0, 0.7]))
def test_no_order_beats_the_solution(count, seed, elsewhere):
    random = np.random.default_rng(seed)
    choices = Choices(
        probability=random.random(count) ** 3 + 1e-3,
        reach=random.uniform(0, 20, count),
        travel=random.uniform(0, 20, (count, count)),
        scan=random.uniform(1, 8, count),
        shared=[(np.arange(count) % 2 == room, random.random()) for room in range(min(count, 2))],
    )
    order, time = best_order(choices, elsewhere)
    best = min(expected_time(choices, other, elsewhere) for other in permutations(range(count)))
    assert sorted(order) == list(range(count))
    assert time == pytest.approx(best)
    assert expected_time(choices, order, elsewhere) == pytest.approx(best)


def test_a_fairly_likely_room_on_the_way_comes_before_the_likeliest():
    along = np.array([10.0, 20.0, -3.0])
    travel = np.abs(along[:, None] - along)
    choices = Choices(np.array([0.3, 0.69, 0.01]), np.abs(along), travel, np.full(3, 2.0))
    assert best_order(choices)[0] == [0, 1, 2]


def test_of_many_viewpoints_the_most_promising_are_planned_over():
    kept = shortlist(np.arange(1.0, 51.0), np.ones(50))
    assert kept.tolist() == list(range(50 - EXACT_UP_TO, 50))


def test_the_baseline_finishes_a_room_and_then_takes_the_nearest():
    reach, rooms = np.array([5.0, 1.0, 3.0]), ["lounge", "hall", "lounge"]
    assert nearest_room_first(reach, rooms, "lounge") == 2
    assert nearest_room_first(reach, rooms, "kitchen") == 1
