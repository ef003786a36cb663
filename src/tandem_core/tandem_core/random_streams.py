"""Named random streams, so that adding a consumer never changes what another one draws."""

import hashlib

import numpy as np


def random_stream(seed: int, name: str) -> np.random.Generator:
    """The generator that `seed` and `name` stand for, the same in every process."""
    digest = hashlib.sha256(f"{seed}/{name}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest, "little"))
