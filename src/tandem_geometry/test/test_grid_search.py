import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import lil_matrix
from scipy.sparse.csgraph import dijkstra

from tandem_geometry.grid_search import distances_from, shortest_path


@pytest.mark.parametrize(
    ("name", "problems", "count"),
    [
        ("arena.map", "arena.map.scen", 160),
        ("random-32-32-10.map", "random-32-32-10-random-1.scen", 461),
    ],
)
def test_every_movingai_length_is_the_published_optimum(shared_data, name, problems, count):
    folder = shared_data / "maps/movingai"
    rows = (folder / name).read_text().splitlines()[4:]
    grid = np.array([[cell == "." for cell in row] for row in rows])
    lines = (folder / problems).read_text().splitlines()[1:]
    assert len(lines) == count
    for line in lines:
        *_, x0, y0, x1, y1, optimum = line.split()
        path = shortest_path(grid, (int(y0), int(x0)), (int(y1), int(x1)))
        walked = np.linalg.norm(np.diff(path.cells, axis=0), axis=1).sum()
        assert path.cost == pytest.approx(float(optimum), abs=1e-4)
        assert walked == pytest.approx(float(optimum), abs=1e-4)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10**6))
def test_costs_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    costs = random.choice([1, 1, 2.5, 7, math.inf], size=(6, 7))
    costs[0, 0] = 1
    graph = lil_matrix((42, 42))
    for a in np.ndindex(6, 7):
        for b in np.ndindex(6, 7):
            touched = costs[[a[0], a[0], b[0], b[0]], [a[1], b[1], a[1], b[1]]]
            if 0 < math.dist(a, b) < 1.5 and np.isfinite(touched).all():
                graph[a[0] * 7 + a[1], b[0] * 7 + b[1]] = (
                    math.dist(a, b) * (costs[a] + costs[b]) / 2
                )
    expected = dijkstra(graph.tocsr(), indices=0).reshape(6, 7)
    np.testing.assert_allclose(distances_from(costs, (0, 0)), expected)
    path = shortest_path(costs, (0, 0), (5, 6))
    assert (path.cost if path else math.inf) == pytest.approx(expected[5, 6])


def test_no_path_squeezes_between_two_corners():
    assert shortest_path(np.eye(2, dtype=bool), (0, 0), (1, 1)) is None


@pytest.mark.parametrize("cell", [(-1, 0), (0, 3), (1, 1)])
def test_ends_off_the_grid_or_blocked_have_no_path(cell):
    grid = np.ones((3, 3), dtype=bool)
    grid[1, 1] = False
    assert shortest_path(grid, (0, 0), cell) is None
    assert shortest_path(grid, cell, (0, 0)) is None
    assert np.isinf(distances_from(grid, cell)).all()


def test_distances_end_at_the_limit():
    row = distances_from(np.ones((1, 5), dtype=bool), (0, 0), limit=2)[0]
    assert row.tolist() == [0, 1, 2, math.inf, math.inf]
