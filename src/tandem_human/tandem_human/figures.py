"""The bodies of a scenario's people, posed as the run begins."""

from tandem_core.scenario import Scenario
from tandem_geometry.figure import Figure
from tandem_human.behaviour.crowd import Crowd
from tandem_human.body.segments import body_segments

_unplayed: list[Crowd] = []


def build_figures(scenario: Scenario) -> tuple[Figure, ...]:
    """One for each person who is present, in the scenario's order."""
    if not scenario.people_present():
        return ()
    _unplayed[:] = [crowd := Crowd(scenario)]
    return tuple(
        Figure(life.name, body_segments(scenario.people[life.name]), life.mover.pose.rows())
        for life in crowd.lives
    )


def crowd_of(scenario: Scenario) -> Crowd:
    """The one that posed the figures, if this process has made it: placing people takes time."""
    if _unplayed and _unplayed[0].scene.scenario is scenario:
        return _unplayed.pop()
    return Crowd(scenario)
