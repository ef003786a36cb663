"""What parts are made of. The figures are typical of dry, clean surfaces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Substance:
    """`density` is in kg/m3. `friction` and `restitution` are against the same substance."""

    density: float
    friction: float
    restitution: float
    color: str


SUBSTANCES = {
    "steel": Substance(7850.0, 0.2, 0.5, "#8d949c"),
    "aluminium": Substance(2700.0, 0.3, 0.4, "#c4c8cc"),
    "brass": Substance(8500.0, 0.25, 0.4, "#c9a544"),
    "plastic": Substance(1050.0, 0.3, 0.4, "#3f7fbf"),
    "wood": Substance(600.0, 0.4, 0.3, "#c79b5f"),
    "rubber": Substance(1100.0, 0.9, 0.7, "#34373b"),
}
