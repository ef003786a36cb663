"""Cheapest ways over a grid: eight neighbours, and no cutting of a blocked cell's corner.

A grid is either boolean (True is passable) or holds each cell's cost per cell length: at least 1,
and infinite where it is blocked. A step costs its length times the mean of its two cells' costs.
Cells are (row, column).
"""

import heapq
import math
from dataclasses import dataclass

import numpy as np
from numba import njit

from tandem_core.frames import Array

Cell = tuple[int, int] | Array
_DIAGONAL = math.sqrt(2)


@dataclass(frozen=True, eq=False)
class GridPath:
    """The cells (n, 2) from start to goal, and their cost in cell lengths."""

    cells: Array
    cost: float


def shortest_path(grid: Array, start: Cell, goal: Cell) -> GridPath | None:
    """The cheapest path, by A*. None if there is none, or an end is blocked or off the grid."""
    costs = _cell_costs(grid)
    if not (_passable(costs, start) and _passable(costs, goal)):
        return None
    row, column = int(goal[0]), int(goal[1])
    totals, steps = _search(costs, int(start[0]), int(start[1]), row, column, math.inf)
    if math.isinf(totals[row, column]):
        return None
    return GridPath(_trace_back(steps, row, column), float(totals[row, column]))


def distances_from(grid: Array, start: Cell, limit: float = math.inf) -> Array:
    """The cost from `start` to every cell, by Dijkstra; infinite beyond `limit` or reach."""
    costs = _cell_costs(grid)
    if not _passable(costs, start):
        return np.full(costs.shape, math.inf)
    return np.asarray(_search(costs, int(start[0]), int(start[1]), -1, -1, float(limit))[0])


def _cell_costs(grid: Array) -> Array:
    if grid.dtype == bool:
        grid = np.where(grid, np.float32(1), np.float32(math.inf))
    return np.ascontiguousarray(grid, dtype=np.float32)


def _passable(costs: Array, cell: Cell) -> bool:
    inside = 0 <= cell[0] < costs.shape[0] and 0 <= cell[1] < costs.shape[1]
    return bool(inside and math.isfinite(costs[cell[0], cell[1]]))


@njit(cache=True)
def _search(
    costs: Array, start_row: int, start_column: int, goal_row: int, goal_column: int, limit: float
) -> tuple[Array, Array]:
    """Each cell's total cost, and the step that led to it as 3 * (down + 1) + (right + 1)."""
    rows, columns = costs.shape
    totals = np.full((rows, columns), np.inf)
    steps = np.full((rows, columns), 4, dtype=np.int8)
    done = np.zeros((rows, columns), dtype=np.bool_)
    totals[start_row, start_column] = 0.0
    frontier = [(0.0, start_row * columns + start_column)]
    while frontier:
        row, column = divmod(heapq.heappop(frontier)[1], columns)
        if done[row, column]:
            continue
        if row == goal_row and column == goal_column:
            break
        done[row, column] = True
        for step in range(9):
            r, c = row + step // 3 - 1, column + step % 3 - 1
            if r < 0 or r >= rows or c < 0 or c >= columns or done[r, c]:
                continue
            if costs[r, c] == np.inf or costs[row, c] == np.inf or costs[r, column] == np.inf:
                continue
            length = _DIAGONAL if r != row and c != column else 1.0
            total = totals[row, column] + length * 0.5 * (costs[row, column] + costs[r, c])
            if total < totals[r, c] and total <= limit:
                totals[r, c] = total
                steps[r, c] = step
                if goal_row >= 0:
                    down, across = abs(goal_row - r), abs(goal_column - c)
                    total += max(down, across) + (_DIAGONAL - 1) * min(down, across)
                heapq.heappush(frontier, (total, r * columns + c))
    return totals, steps


def _trace_back(steps: Array, row: int, column: int) -> Array:
    cells = [(row, column)]
    while (step := int(steps[row, column])) != 4:
        row, column = row - (step // 3 - 1), column - (step % 3 - 1)
        cells.append((row, column))
    return np.array(cells[::-1])
