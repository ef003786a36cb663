"""A phase-functioned neural network (Holden, Komura and Saito 2017).

The weights of each layer are a closed Catmull-Rom spline in the phase of the stride, which runs
from 0 to 1 between two strikes of the left heel.
"""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.compiled import compiled

CONTROL_POINTS = 4

# Seconds from now at which the network is told the speed and the rate of turn.
WINDOW = (-0.6, -0.3, 0.0, 0.3, 0.6)
# An input: speeds, rates of turn, the style, and root and feet of the frame before.
BEFORE = slice(13, 24)
# An output: the root; each foot's x and y, the sole's height and its pitch; the angles of the
# pelvis and all above it; strides per second. All are seen from a point that moves evenly.
ROOT, FEET, ANGLES, CADENCE = slice(0, 3), slice(3, 11), slice(11, 37), 37
ROOT_AND_FEET, ARM_ANGLES = slice(0, 11), slice(23, 37)


@dataclass(frozen=True)
class Style:
    """Step length and arm swing as multiples of the usual, and frailty from 0 to 1."""

    step: float = 1.0
    swing: float = 1.0
    frailty: float = 0.0


ELDERLY = Style(step=0.76, swing=0.5, frailty=1.0)


@dataclass(frozen=True)
class PhaseNetwork:
    """Each layer has the shape (control points, inputs + 1, outputs); its last row is the bias."""

    first: Array
    second: Array
    third: Array

    def __call__(self, phase: float, inputs: Array) -> Array:
        return _forward(phase, inputs, self.first, self.second, self.third)


@compiled
def spline_weights(phase: float) -> Array:
    """What each control point contributes at this phase."""
    position = phase % 1.0 * CONTROL_POINTS
    index, w = int(position), position % 1.0
    weights = np.empty(CONTROL_POINTS)
    weights[(index - 1) % CONTROL_POINTS] = ((2 - w) * w - 1) * w / 2
    weights[index % CONTROL_POINTS] = (3 * w - 5) * w * w / 2 + 1
    weights[(index + 1) % CONTROL_POINTS] = ((4 - 3 * w) * w + 1) * w / 2
    weights[(index + 2) % CONTROL_POINTS] = (w - 1) * w * w / 2
    return weights


@compiled
def _forward(phase: float, inputs: Array, first: Array, second: Array, third: Array) -> Array:
    weights, values = spline_weights(phase), inputs
    for depth, layer in enumerate((first, second, third)):
        outputs = np.zeros(layer.shape[2])
        for point in range(CONTROL_POINTS):
            for row in range(layer.shape[1]):
                factor = weights[point] * (values[row] if row < len(values) else 1.0)
                for column in range(len(outputs)):
                    outputs[column] += factor * layer[point, row, column]
        for column in range(len(outputs) if depth < 2 else 0):
            if outputs[column] < 0:
                outputs[column] = math.expm1(outputs[column])
        values = outputs
    return values
