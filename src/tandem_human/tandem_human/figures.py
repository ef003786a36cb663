"""The bodies of a scenario's people, posed as the run begins."""

from tandem_core.frames import Pose2
from tandem_core.scenario import Scenario
from tandem_geometry.figure import Figure
from tandem_human.body.pose import upright
from tandem_human.body.segments import body_segments


def build_figures(scenario: Scenario) -> tuple[Figure, ...]:
    """One for each person who is present, in the scenario's order."""
    figures = []
    for name, person in scenario.people_present().items():
        where = person.pose.on_floor() if person.pose else Pose2()
        pose = upright(person.height / 1.7).placed(where)
        figures.append(Figure(name, body_segments(person), pose.rows()))
    return tuple(figures)
