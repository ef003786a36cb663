"""Finds the RViz layout that suits a run."""

from pathlib import Path

from tandem_core.resources import resource
from tandem_core.scenario import Scenario


def layout_file(name: str, scenario: Scenario) -> Path:
    """Where people are optional, a layout has a second form that shows them."""
    with_people = resource(f"config/rviz/{name}_with_people.rviz")
    if scenario.people_present() and with_people.exists():
        return with_people
    return resource(f"config/rviz/{name}.rviz")
