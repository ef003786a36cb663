"""The bodies of a scenario's people, posed as the run begins."""

from tandem_core.scenario import Scenario
from tandem_geometry.figure import Figure
from tandem_human.behaviour.crowd import Crowd
from tandem_human.body.segments import body_segments


def build_figures(scenario: Scenario) -> tuple[Figure, ...]:
    """One for each person who is present, in the scenario's order."""
    if not scenario.people_present():
        return ()
    return tuple(
        Figure(life.name, body_segments(scenario.people[life.name]), life.mover.pose.rows())
        for life in Crowd(scenario).lives
    )
