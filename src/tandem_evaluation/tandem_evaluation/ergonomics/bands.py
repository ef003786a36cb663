"""The two methods, and the risk bands of their scores."""

from collections.abc import Callable
from dataclasses import dataclass

from tandem_core.frames import Array
from tandem_evaluation.ergonomics.posture import Exertion, Posture
from tandem_evaluation.ergonomics.reba import reba
from tandem_evaluation.ergonomics.rula import rula


@dataclass(frozen=True)
class Band:
    """Scores from `low` to `high`. `level` runs from 0 to 4, and is comparable across methods."""

    low: int
    high: int
    meaning: str
    level: int

    @property
    def label(self) -> str:
        return f"{self.low}" if self.low == self.high else f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Method:
    """`steps` fills in the worksheet for one side of the body."""

    key: str
    steps: Callable[[Posture, Exertion, int], dict[str, Array]]
    bands: tuple[Band, ...]

    @property
    def name(self) -> str:
        return self.key.upper()

    @property
    def highest(self) -> int:
        return self.bands[-1].high

    def band_of(self, score: int) -> Band:
        return next(band for band in self.bands if score <= band.high)


METHODS = (
    Method(
        "rula",
        rula,
        (
            Band(1, 2, "acceptable", 0),
            Band(3, 4, "look into it", 2),
            Band(5, 6, "change it soon", 3),
            Band(7, 7, "change it now", 4),
        ),
    ),
    Method(
        "reba",
        reba,
        (
            Band(1, 1, "negligible risk", 0),
            Band(2, 3, "low risk", 1),
            Band(4, 7, "medium risk", 2),
            Band(8, 10, "high risk", 3),
            Band(11, 15, "very high risk", 4),
        ),
    ),
)
