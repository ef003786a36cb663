"""Fits the phase network to examples, by backpropagation with Adam."""

import math

import numpy as np

from tandem_core.frames import Array
from tandem_human.motion import phase_network as net
from tandem_human.motion.phase_network import PhaseNetwork

_HIDDEN = 64
_BATCH = 256
_RATE, _DECAY = 0.003, 1e-5
# In standard deviations. The network runs on its own outputs, and must find back from their errors.
_NOISE_BEFORE, _NOISE = 0.7, 0.03


def fit_network(
    phases: Array, inputs: Array, outputs: Array, steps: int, random: np.random.Generator
) -> PhaseNetwork:
    (x, x_mean, x_size), (y, y_mean, y_size) = _standardised(inputs), _standardised(outputs)
    blends = np.array([net.spline_weights(phase) for phase in phases], dtype="f4")
    noise = np.full(x.shape[1], _NOISE, "f4")
    noise[net.BEFORE] = _NOISE_BEFORE
    emphasis = np.ones(y.shape[1], "f4")
    emphasis[net.ROOT_AND_FEET], emphasis[net.CADENCE] = 3, 6

    sizes = [(x.shape[1], _HIDDEN), (_HIDDEN, _HIDDEN), (_HIDDEN, y.shape[1])]
    layers = [
        random.normal(0, rows**-0.5, (net.CONTROL_POINTS, rows + 1, columns)).astype("f4")
        for rows, columns in sizes
    ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(1, steps + 1):
        batch = random.integers(len(x), size=_BATCH)
        noisy = x[batch] + noise * random.standard_normal((_BATCH, len(noise)), dtype="f4")
        slopes = gradients(layers, blends[batch], noisy, y[batch], emphasis)[1]
        rate = _RATE * math.sqrt(1 - 0.999**step) * (1 + math.cos(math.pi * step / steps)) / 2
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8) + _DECAY * layer

    # The spline's weights add up to one, so the scaling folds into the layers.
    first, second, third = (layer.astype(float) for layer in layers)
    first[:, :-1] /= x_size[:, None]
    first[:, -1] -= x_mean @ first[:, :-1]
    third *= y_size
    third[:, -1] += y_mean
    return PhaseNetwork(first, second, third)


def gradients(
    layers: list[Array], blends: Array, inputs: Array, wanted: Array, emphasis: Array
) -> tuple[float, list[Array]]:
    """Half the mean weighted squared error of a batch, and its gradient for each layer."""
    values, spread_inputs, steepness = inputs, [], []
    for depth, layer in enumerate(layers):
        # Blending the weights is the same as feeding each control point its share of the input.
        biased = np.hstack([values, np.ones_like(values[:, :1])])
        spread_inputs.append((blends[:, :, None] * biased[:, None]).reshape(len(values), -1))
        values = spread_inputs[-1] @ layer.reshape(-1, layer.shape[2])
        if depth < len(layers) - 1:
            steepness.append(np.exp(np.minimum(values, 0)))
            values = np.maximum(values, 0) + steepness[-1] - 1
    error = emphasis * (values - wanted) / len(values)
    loss, slopes = float((error * (values - wanted)).sum() / 2), []
    for depth, layer in reversed(list(enumerate(layers))):
        slopes.append((spread_inputs[depth].T @ error).reshape(layer.shape))
        if depth:
            spread = (error @ layer.reshape(-1, layer.shape[2]).T).reshape(
                len(error), len(layer), -1
            )
            error = (blends[:, None] @ spread)[:, 0, :-1] * steepness[depth - 1]
    return loss, slopes[::-1]


def _standardised(values: Array) -> tuple[Array, Array, Array]:
    mean, size = values.mean(0), values.std(0) + 0.005
    return ((values - mean) / size).astype("f4"), mean, size
