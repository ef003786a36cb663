"""What a page can choose from: scenarios to start, and models to add."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from tandem_core.errors import InputError
from tandem_core.scenario import Scenario
from tandem_core.scenario.catalogue import built_in_models, built_in_scenarios
from tandem_core.scenario.loader import load_model, load_unchecked
from tandem_core.scenario.world import Part
from tandem_viewer.scenery import Json

# Simulated seconds that somebody who takes part is given.
TIME_TO_TAKE_PART = 1800


def scenarios(own: Iterable[str | Path]) -> list[Json]:
    """The user's `own` first. One that cannot be loaded is left out."""
    found = []
    for name in dict.fromkeys([*map(str, own), *built_in_scenarios()]):
        with suppress(InputError):
            scenario = load_unchecked(name)[0]
            found.append(
                {"scenario": name, "name": scenario.name, "description": scenario.description}
                | {"settings": list(scenario.settings), "taking_part": taking_part(scenario)}
            )
    return found


def taking_part(scenario: Scenario) -> list[str]:
    """The overrides that leave a role to the person at the screen; none if there is no role."""
    overrides = [
        f"robots.{name}.search.care_time={TIME_TO_TAKE_PART}"
        for name, robot in scenario.robots.items()
        if robot.search is not None
    ]
    overrides += ["assembly.operator.present=false"] if scenario.assembly else []
    return overrides and [*overrides, f"duration={scenario.duration + TIME_TO_TAKE_PART:g}"]


@cache
def models() -> list[str]:
    """The objects of the catalogue that can join a run."""
    names = []
    for name, path in built_in_models().items():
        with suppress(InputError):
            model = load_model(path)[1]
            names += [name] if isinstance(model, Part) and not (model.belt or model.travel) else []
    return sorted(names)
