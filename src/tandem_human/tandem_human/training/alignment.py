"""Dynamic time warping."""

import numpy as np

from tandem_core.frames import Array

# What a step costs in which one series waits for the other, beside the squared distances.
_WAITING = 0.01


def warp_to(reference: Array, series: Array) -> Array:
    """For each row of `reference`, the matching frame of `series`, rising from end to end."""
    apart = ((reference[:, None] - series) ** 2).sum(-1)
    total = np.full(np.add(apart.shape, 1), np.inf)
    total[0, 0] = 0
    for row, column in np.ndindex(apart.shape):
        waiting = min(total[row, column + 1], total[row + 1, column]) + _WAITING
        total[row + 1, column + 1] = apart[row, column] + min(total[row, column], waiting)
    row, column = apart.shape
    sums, counts = np.zeros(row), np.zeros(row)
    while row:
        sums[row - 1] += column - 1
        counts[row - 1] += 1
        steps = (
            (row - 1, column - 1, 0.0),
            (row - 1, column, _WAITING),
            (row, column - 1, _WAITING),
        )
        row, column, _ = min(steps, key=lambda step: total[step[0], step[1]] + step[2])
    frames = sums / counts
    frames[0], frames[-1] = 0, len(series) - 1
    return frames
