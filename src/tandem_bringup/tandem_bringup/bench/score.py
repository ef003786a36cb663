"""One result of a benchmark."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """A ratio of which more is better, and the measurements that it was made from."""

    name: str
    ratio: float
    target: float
    measured: dict[str, float]

    @property
    def met(self) -> bool:
        return self.ratio >= self.target

    def as_record(self) -> dict[str, object]:
        verdict = {"name": self.name, "ratio": self.ratio, "target": self.target, "met": self.met}
        return {**verdict, **self.measured}

    def as_text(self) -> str:
        verdict = "met" if self.met else "MISSED"
        measured = ", ".join(f"{name} {value:.4g}" for name, value in self.measured.items())
        return f"{self.name:<28}{self.ratio:6.2f}  target {self.target:<5.2g}{verdict:<7}{measured}"
