"""Groups a robot's contacts, which physics reports tick by tick, into separate touches."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_evaluation.recording import Recording
from tandem_evaluation.tracks import Tracks

SAME_TOUCH = 0.5  # seconds: bodies that rub or bounce lose contact for a few ticks
MOVING_SPEED = 0.02  # m/s
MOVING_TURN_RATE = 0.1  # rad/s: the same speed at the rim of a robot of 0.2 m radius


@dataclass(frozen=True)
class Touch:
    """A robot's contact with one other model. `part` is the link of it that was touched first."""

    start: float
    end: float
    robot: str
    other: str
    part: str
    is_person: bool
    while_moving: bool
    place: tuple[float, float]


def find_touches(recording: Recording, tracks: Tracks) -> list[Touch]:
    """Every touch of a robot with anything, by time. Two robots that meet make one."""
    names = [name.partition("/") for name in recording.collision_names()]
    of_robot = np.array([model in tracks.robots for model, _, _ in names], dtype=bool)
    by_pair: dict[tuple[str, str], list[tuple[float, str, Array]]] = defaultdict(list)
    for block in recording.contacts() if len(recording.times) else ():
        for contact in block[of_robot[block["a"]] | of_robot[block["b"]]]:
            own, other = sorted(
                (contact["a"], contact["b"]), key=lambda n: (~of_robot[n], names[n])
            )
            if names[own][0] != names[other][0]:
                seen = (float(contact["time"]), names[other][2], contact["position"][:2])
                by_pair[names[own][0], names[other][0]].append(seen)
    touches = []
    for (robot, model), contacts in by_pair.items():
        times, parts, places = zip(*sorted(contacts, key=lambda seen: seen[0]), strict=True)
        breaks = np.flatnonzero(np.diff(times) > SAME_TOUCH) + 1
        for rows in np.split(np.arange(len(times)), breaks):
            first, last = int(rows[0]), int(rows[-1])
            when, where = np.array(times[first : last + 1]), np.array(places[first : last + 1])
            x, y = where[0].tolist()
            moving = _robot_moves(recording, tracks.robots[robot], robot, when, where)
            is_person = model in tracks.people
            touches.append(
                Touch(
                    times[first], times[last], robot, model, parts[first], is_person, moving, (x, y)
                )
            )
    return sorted(touches, key=lambda touch: (touch.start, touch.robot, touch.other))


def _robot_moves(
    recording: Recording, path: Array, robot: str, times: Array, places: Array
) -> bool:
    """Whether the robot was moving as the touch began, or drove into it later.

    Speed during the touch is not enough: a person who walks into a standing robot shoves it.
    """
    numbers = recording.numbers_at(times)
    before = max(int(numbers[0]) - 1, 0)
    twists = recording.twists(robot, before, int(numbers[-1]) - before + 1)
    if np.hypot(*twists[0, :2]) > MOVING_SPEED or abs(twists[0, 5]) > MOVING_TURN_RATE:
        return True
    velocities = twists[numbers - before, :2]
    towards = places - path[numbers]
    towards /= np.maximum(np.linalg.norm(towards, axis=1, keepdims=True), 1e-9)
    closing = (velocities * towards).sum(axis=1)
    # A contact that came without a place counts against the robot in any direction.
    closing = np.where(np.isnan(closing), np.linalg.norm(velocities, axis=1), closing)
    return bool((closing > MOVING_SPEED).any())
