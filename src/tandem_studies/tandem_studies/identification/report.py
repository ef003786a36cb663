"""The page that plots real tosses against simulated ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_studies.identification.candidate import PARAMETERS
from tandem_studies.identification.comparison import Comparison

WIDTH, HEIGHT, MOST_POINTS = 300, 150, 400
SHOWN = {"Best": 0.0, "First quartile": 0.25, "Median": 0.5, "Third quartile": 0.75, "Worst": 1.0}


@dataclass(frozen=True)
class Plot:
    """Curves are SVG points. `ends` labels the left, right, bottom and top."""

    title: str
    real: str
    simulated: str
    ends: tuple[str, ...]


def _plot(title: str, x: Array, real: Array, simulated: Array, units: tuple[str, str]) -> Plot:
    both = np.nan_to_num(np.r_[real, simulated])
    low, span = both.min(), max(float(np.ptp(both)), 1e-3)

    def curve(y: Array) -> str:
        points = np.c_[WIDTH * x / max(x[-1], 1e-9), HEIGHT * (1 - (np.nan_to_num(y) - low) / span)]
        return " ".join(f"{a:.1f},{b:.1f}" for a, b in points[:: len(points) // MOST_POINTS + 1])

    ends = "0", f"{x[-1]:.2f} {units[0]}", f"{low:.3g}", f"{low + span:.3g}"
    return Plot(f"{title}, {units[1]}", curve(real), curve(simulated), ends)


def _plots(real: Array, simulated: Array, period: float) -> list[Plot]:
    times, first = period * np.arange(len(real)), Rotation.from_quat(real[0, 3:])
    heights = [100 * it[:, 2] for it in (real, simulated)]
    travels = [100 * np.linalg.norm(it[:, :2] - real[0, :2], axis=1) for it in (real, simulated)]
    turns = [
        np.degrees((Rotation.from_quat(it[:, 3:]) * first.inv()).magnitude())
        for it in (real, simulated)
    ]
    return [
        _plot(title, times, pair[0], pair[1], ("s", unit))
        for title, pair, unit in (
            ("Height", heights, "cm"),
            ("Travel", travels, "cm"),
            ("Turn from the start", turns, "degrees"),
        )
    ]


def render_report(result: Mapping[str, Any], shown: Comparison) -> str:
    order = np.argsort(shown.position_errors + shown.rotation_errors)
    picks = {int(order[round(share * (len(order) - 1))]): label for label, share in SHOWN.items()}
    examples = [
        (
            label,
            shown.tosses[n].name,
            shown.position_errors[n],
            shown.rotation_errors[n],
            _plots(shown.tosses[n].poses, shown.simulated[n], shown.tosses[n].period),
        )
        for n, label in picks.items()
    ]
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html.j2").render(
        result=result,
        examples=examples,
        parameters=PARAMETERS[result["engine"]],
        width=WIDTH,
        height=HEIGHT,
    )
