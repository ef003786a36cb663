"""Cheapest ways over a grid: eight neighbours, and no cutting of a blocked cell's corner.

A grid is either boolean (True is passable) or holds each cell's cost per cell length: at least 1,
and infinite where it is blocked. A step costs its length times the mean of its two cells' costs.
Cells are (row, column).
"""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled

Cell = tuple[int, int] | Array
_DIAGONAL = math.sqrt(2)
_SLACK = 0.1  # of cell cost that a straight line may add
_PATIENCE = 12  # cells tried beyond the last one that a straight line reached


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


def straightened(grid: Array, cells: Array) -> Array:
    """The corners of a path, once it is pulled straight wherever that costs no more."""
    return np.asarray(cells[_corners(_cell_costs(grid), np.ascontiguousarray(cells))])


def _cell_costs(grid: Array) -> Array:
    if grid.dtype == bool:
        grid = np.where(grid, np.float32(1), np.float32(math.inf))
    return np.ascontiguousarray(grid, dtype=np.float32)


def _passable(costs: Array, cell: Cell) -> bool:
    inside = 0 <= cell[0] < costs.shape[0] and 0 <= cell[1] < costs.shape[1]
    return bool(inside and math.isfinite(costs[cell[0], cell[1]]))


@compiled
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


@compiled
def _corners(costs: Array, cells: Array) -> Array:
    kept = np.zeros(len(cells), dtype=np.bool_)
    kept[0] = True
    here = 0
    while here < len(cells) - 1:
        reached, total, worst = here + 1, 0.0, float(costs[cells[here, 0], cells[here, 1]])
        for there in range(here + 1, len(cells)):
            cost = float(costs[cells[there, 0], cells[there, 1]])
            total, worst = total + cost, max(worst, cost)
            line_mean, line_worst = _line_costs(costs, cells[here], cells[there])
            if line_worst <= worst + _SLACK and line_mean <= total / (there - here) + _SLACK:
                reached = there
            elif there > reached + _PATIENCE:
                break
        kept[reached] = True
        here = reached
    return kept


@compiled
def _line_costs(costs: Array, start: Array, end: Array) -> tuple[float, float]:
    """The mean and the highest cost under a straight line."""
    down, across = end[0] - start[0], end[1] - start[1]
    count = 2 * max(abs(down), abs(across))
    total, worst = 0.0, 0.0
    for index in range(1, count + 1):
        row = int(start[0] + 0.5 + down * index / count)
        column = int(start[1] + 0.5 + across * index / count)
        total, worst = total + costs[row, column], max(worst, float(costs[row, column]))
    return total / count, worst
