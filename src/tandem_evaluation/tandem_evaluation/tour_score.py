"""Judges a tour by where the robot really was."""

import math
from dataclasses import dataclass

from tandem_core.scenario import Scenario
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import TaskEvent
from tandem_evaluation.tracks import Tracks
from tandem_evaluation.verdict import Metrics, Verdict, counted
from tandem_geometry.placement import tour_goals

REACHED_WITHIN = 0.35  # metres from the robot's true centre to the goal


@dataclass(frozen=True)
class Goal:
    """A tour's goal, counted from 1. `miss` is the true gap when the robot claimed to be there."""

    robot: str
    number: int
    place: tuple[float, float]
    miss: float | None

    @property
    def reached(self) -> bool:
        return self.miss is not None and self.miss <= REACHED_WITHIN


def check_goals(recording: Recording, scenario: Scenario, tracks: Tracks) -> list[Goal]:
    """The goals come from the scenario, not from the robot. Claims are matched to them in order."""
    events = recording.table(TaskEvent) if len(recording.times) else []
    goals = []
    for robot in scenario.robots:
        places = tour_goals(scenario, robot)
        misses: dict[int, float] = {}
        following = 0
        for event in events:
            if event.robot != robot or event.kind != "goal_reached":
                continue
            meant = (event.x, event.y)
            ahead = range(following, len(places))
            index = next((n for n in ahead if math.dist(places[n], meant) < REACHED_WITHIN), None)
            if index is not None:
                true_place = tracks.robots[robot][recording.state_at(event.time).start]
                misses[index] = math.dist(true_place, places[index])
                following = index + 1
        goals += [Goal(robot, n + 1, place, misses.get(n)) for n, place in enumerate(places)]
    return goals


def score_tour(goals: list[Goal], collisions: int, timed_out: bool) -> Verdict:
    reached = sum(goal.reached for goal in goals)
    unfounded = sum(goal.miss is not None and not goal.reached for goal in goals)
    reason = f"reached {reached} of {counted(len(goals), 'goal')} with "
    reason += counted(collisions, "collision") if collisions else "no collision"
    if timed_out and reached < len(goals):
        reason += "; the time ran out"
    if unfounded:
        reason += f"; the robot wrongly believed that it had reached {unfounded} more"
    metrics: Metrics = {"goals_reached": reached, "goals_total": len(goals)}
    return Verdict(reached == len(goals) and not collisions, reason, metrics)
