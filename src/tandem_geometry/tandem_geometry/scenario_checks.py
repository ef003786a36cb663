"""The checks of a scenario that need its geometry or the files that it names."""

from collections.abc import Sequence
from pathlib import Path

from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_with_source


def load_checked(
    name_or_path: str | Path, overrides: Sequence[str] = (), seed: int | None = None
) -> Scenario:
    """A scenario that is fit to run, or an InputError with file and line."""
    return load_with_source(name_or_path, overrides, seed)[0]
