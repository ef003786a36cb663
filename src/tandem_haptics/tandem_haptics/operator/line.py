"""One way of a simulated network, which loses packets and lets them overtake each other."""

import heapq

import numpy as np


class Line:
    """Each packet is late by up to `jitter` seconds."""

    def __init__(self, loss: float, jitter: float, random: np.random.Generator) -> None:
        self._loss, self._jitter, self._random = loss, jitter, random
        self._under_way: list[tuple[float, bytes]] = []

    def send(self, packet: bytes | None, now: float) -> None:
        if packet is not None and not (self._loss and self._random.random() < self._loss):
            delay = self._jitter * self._random.random() if self._jitter else 0.0
            heapq.heappush(self._under_way, (now + delay, packet))

    def arrived(self, now: float) -> list[bytes]:
        packets = []
        while self._under_way and self._under_way[0][0] <= now:
            packets.append(heapq.heappop(self._under_way)[1])
        return packets
