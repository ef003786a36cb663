"""A stable motion generator that is learned from recorded motions."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.json_file import read_json
from tandem_core.text_file import read_text

FORMAT, FORMAT_VERSION, SIZE_LIMIT = "tandem-flow", 1, 10 * 2**20
REGIONS, ITERATIONS = 8, 3000
CONTRACTION = 0.2  # per second: the least rate at which the distance to the attractor shrinks
ARRIVAL_WEIGHT = 10.0  # of the error in each motion's last velocity
OVERRUN = 0.08  # seconds, at the final velocity, by which the attractor lies beyond the goal


@dataclass(frozen=True)
class LearnedFlow:
    """A mix of linear systems: velocity = sum of weight(offset) * matrix @ (offset - attractor).

    Each matrix is negative definite, so the distance to the attractor shrinks from every state.
    The attractor lies beyond the goal, which is thus passed at speed.
    """

    attractor: Array
    centres: Array
    widths: Array
    matrices: Array

    def weights(self, offsets: Array) -> Array:
        squares = ((offsets[..., None, :] - self.centres) ** 2).sum(axis=-1) / self.widths**2
        logs = -squares / 2 - 3 * np.log(self.widths)
        shares = np.exp(logs - logs.max(axis=-1, keepdims=True))
        return np.asarray(shares / shares.sum(axis=-1, keepdims=True))

    def __call__(self, offset: Array) -> Array:
        weights, away = self.weights(offset), offset - self.attractor
        return np.asarray(np.einsum("...k,kij,...j->...i", weights, self.matrices, away))


def learn_flow(motions: Sequence[tuple[Array, Array]]) -> LearnedFlow:
    """Each motion is its positions and velocities, of shape (n, 3), and ends at the goal."""
    offsets = np.vstack([positions - positions[-1] for positions, _ in motions])
    velocities = np.vstack([speeds for _, speeds in motions])
    attractor = OVERRUN * np.mean([speeds[-1] for _, speeds in motions], axis=0)
    centres, labels = kmeans2(offsets, REGIONS, minit="++", rng=0)
    spreads = [np.sqrt(((offsets[labels == k] - it) ** 2).mean()) for k, it in enumerate(centres)]
    flow = LearnedFlow(attractor, centres, np.add(spreads, 0.005), np.zeros((REGIONS, 3, 3)))
    # Errors count relative to the distance, so that the last centimetres are fitted best.
    scale = 1 / np.maximum(np.linalg.norm(offsets - attractor, axis=1, keepdims=True), 1e-3)
    scale[np.cumsum([len(positions) for positions, _ in motions]) - 1] *= ARRIVAL_WEIGHT
    features = flow.weights(offsets)[:, :, None] * (scale * (offsets - attractor))[:, None]
    flow.matrices[:] = _stable_least_squares(features.reshape(len(offsets), -1), scale * velocities)
    return flow


def _stable_least_squares(features: Array, targets: Array) -> Array:
    """Accelerated gradient steps, each projected onto the contracting matrices."""
    normal = features.T @ features / len(features) + 1e-6 * np.eye(3 * REGIONS)
    moments, step = targets.T @ features / len(features), 1 / np.linalg.eigvalsh(normal)[-1]
    best = ahead = np.zeros((REGIONS, 3, 3))
    for number in range(ITERATIONS):
        slope = np.hstack(list(ahead)) @ normal - moments
        moved = ahead - step * np.stack(np.split(slope, REGIONS, axis=1))
        rates, axes = np.linalg.eigh((moved + moved.mT) / 2)
        moved -= (axes * np.maximum(rates + CONTRACTION, 0)[:, None]) @ axes.mT
        best, ahead = moved, moved + number / (number + 3) * (moved - best)
    return best


def flows_text(flows: Mapping[str, LearnedFlow]) -> str:
    arms = {
        arm: {key: it.tolist() for key, it in vars(flow).items()} for arm, flow in flows.items()
    }
    return json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION, "arms": arms}) + "\n"


def read_flows(path: Path) -> dict[str, LearnedFlow]:
    """By arm."""
    content = read_json(read_text(path, SIZE_LIMIT), path)
    try:
        if content["format"] != FORMAT:
            raise ValueError
        if (version := content.get("format_version", 1)) > FORMAT_VERSION:
            raise InputError(f"has format version {version}, which needs a newer Tandem", path)
        flows = {
            arm: LearnedFlow(*(np.array(it[key.name], dtype=float) for key in fields(LearnedFlow)))
            for arm, it in content["arms"].items()
        }
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("is no motion generator from `tandem learn`", path) from None
    for arm, flow in flows.items():
        count, arrays = flow.widths.size, list(vars(flow).values())
        fits = [it.shape for it in arrays] == [(3,), (count, 3), (count,), (count, 3, 3)]
        are_numbers = all((np.abs(it) < 1e15).all() for it in arrays)
        if not (fits and are_numbers and (flow.widths > 0).all()):
            raise InputError(f"has missing or misshapen values for {arm}", path)
        if np.linalg.eigvalsh(flow.matrices + flow.matrices.mT).max() >= 0:
            raise InputError(f"is not stable for {arm}: a matrix is not negative definite", path)
    return flows
