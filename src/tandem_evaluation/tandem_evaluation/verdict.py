"""What scoring says about one task."""

from dataclasses import dataclass, field

Metrics = dict[str, float | int | bool | None]
Details = dict[str, str | None]


@dataclass(frozen=True)
class Verdict:
    """`metrics` are numbers and flags, with the unit in the name. `details` are words."""

    success: bool
    reason: str
    metrics: Metrics = field(default_factory=dict)
    details: Details = field(default_factory=dict)


def counted(count: int, noun: str) -> str:
    """Such as `1 collision` or `2 collisions`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
