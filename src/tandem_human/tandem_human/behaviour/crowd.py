"""All people of a scenario, living in one scene."""

import math

from tandem_core.scenario import Scenario
from tandem_human.behaviour.life import Life
from tandem_human.behaviour.obstacles import Disc
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS

# Seconds. Steering and stepping stay stable up to here.
_LONGEST_STEP = 0.06


class Crowd:
    """The same scenario always gives the same start, in any process."""

    def __init__(self, scenario: Scenario) -> None:
        self.scene = Scene(scenario)
        people = scenario.people_present()
        for name, person in people.items():
            if person.pose is not None:
                self.scene.people[name] = (Disc(person.pose.x, person.pose.y, BODY_RADIUS),)
        self.lives = [Life(self.scene, name) for name in people]

    def advance_to(self, time: float) -> list[tuple[str, str]]:
        """Moves everybody on, and returns who said what meanwhile."""
        span = time - self.scene.time
        steps = math.ceil(span / _LONGEST_STEP - 1e-9)
        for step in range(steps - 1, -1, -1):
            self.scene.time = time - step * span / steps
            for life in self.lives:
                life.update(span / steps)
        said = [(life.name, life.voice.reply(time, life.mover.activity)) for life in self.lives]
        return [(name, text) for name, text in said if text is not None]

    def hear(self, speaker: str) -> None:
        """People heed robots only; they do not chat with each other."""
        if speaker in self.scene.robots:
            for life in self.lives:
                life.hear(self.scene.robots[speaker].disc)
