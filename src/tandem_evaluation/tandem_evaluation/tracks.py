"""Where robots and people really went, and how near they came to each other."""

import math
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_evaluation.bodies import body_in
from tandem_evaluation.recording import Recording


@dataclass(frozen=True)
class Approach:
    """The gap in metres between a robot's circle and a person's body, at `time`."""

    gap: float
    time: float
    robot: str
    person: str


@dataclass(frozen=True)
class Tracks:
    """For each robot and person, (x, y) at each recorded state; NaN while not in the world."""

    robots: dict[str, Array]
    people: dict[str, Array]
    closest: Approach | None

    def distance(self) -> float:
        """Metres that all robots drove."""
        steps = [np.linalg.norm(np.diff(path, axis=0), axis=1) for path in self.robots.values()]
        return float(sum(np.nansum(lengths) for lengths in steps))


def read_tracks(recording: Recording, scenario: Scenario) -> Tracks:
    shape = (len(recording.times), 2)
    robots = {name: np.full(shape, math.nan) for name in scenario.robots}
    people = {name: np.full(shape, math.nan) for name in recording.people}
    paths = robots | {recording.root_of(name): path for name, path in people.items()}
    capsules = {name: recording.capsules(name) for name in people}
    closest = None
    for block in recording.blocks():
        rows = slice(block.start, block.start + len(block.ticks))
        for column, name in enumerate(block.names):
            if name in paths:
                paths[name][rows] = block.poses[:, column, :2]
        for person in people if robots else ():
            body = body_in(block, person, capsules[person])
            for robot in robots:
                if body is None or robot not in block.names:
                    continue
                gaps = body.gaps(robots[robot][rows]) - scenario.robots[robot].radius
                gaps = np.nan_to_num(np.maximum(gaps, 0), nan=math.inf)
                at = int(gaps.argmin())
                if gaps[at] < (closest.gap if closest else math.inf):
                    closest = Approach(float(gaps[at]), float(block.times[at]), robot, person)
    return Tracks(robots, people, closest)


def localisation_errors(recording: Recording, tracks: Tracks) -> Array:
    """Metres between each pose that a robot estimated and its true place at that time."""
    errors = [np.empty(0)]
    for robot, path in tracks.robots.items() if len(recording.times) else ():
        estimates = recording.estimated_poses(robot)
        numbers = recording.numbers_at(estimates[:, 0])
        has_state = (
            np.abs(recording.times[numbers] - estimates[:, 0]) < recording.tick_seconds - 1e-6
        )
        errors.append(np.linalg.norm(path[numbers] - estimates[:, 1:3], axis=1)[has_state])
    every = np.concatenate(errors)
    return np.asarray(every[np.isfinite(every)])
