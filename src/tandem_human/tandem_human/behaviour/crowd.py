"""All people of a scenario, living in one scene."""

from collections.abc import Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_human.behaviour.life import Life
from tandem_human.behaviour.obstacles import Disc
from tandem_human.behaviour.scene import Scene
from tandem_human.behaviour.spots import BODY_RADIUS
from tandem_human.behaviour.surroundings import Surroundings
from tandem_human.body.pose import BodyPose
from tandem_human.motion.model import FRAME_TIME
from tandem_human.motion.pose_queue import Frame

# Seconds for which pose queues are filled ahead. It is also how long people take to react.
LEAD = 0.2


def segment_rows(frames: Sequence[Frame]) -> Array:
    """Everybody's segments as pose rows (people, 16, 7), worked out in one go."""
    poses = [frame.pose for frame in frames]
    rows = BodyPose(np.zeros((len(poses), 3)), np.array([pose.turns for pose in poses])).rows()
    rows[..., :3] *= np.array([pose.scale for pose in poses])[:, None, None]
    rows[..., :3] += np.array([pose.root for pose in poses])[:, None]
    return rows


class Crowd:
    """The same scenario always gives the same start, in any process."""

    def __init__(self, scenario: Scenario, frame_time: float = FRAME_TIME) -> None:
        self.scene = Scene(scenario, frame_time)
        people = scenario.people_present()
        for name, person in people.items():
            if person.pose is not None:
                self.scene.people[name] = (Disc(person.pose.x, person.pose.y, BODY_RADIUS),)
        surroundings = Surroundings(self.scene)
        self.lives = [Life(self.scene, surroundings, name) for name in people]
        self._frames = 0

    def play(self, time: float) -> list[Frame]:
        """Everybody at `time`, which must not run backwards."""
        self.advance_to(time + LEAD)
        return [life.queue.play(time) for life in self.lives]

    def advance_to(self, time: float) -> None:
        """Fills everybody's queue up to `time`."""
        while self.scene.time < time - 1e-9:
            self._frames += 1
            self.scene.time = self._frames * self.scene.frame_time
            for life in self.lives:
                life.update()

    def replies(self) -> list[tuple[str, str]]:
        """Who says what by now."""
        time = self.scene.time
        said = [(life.name, life.voice.reply(time, life.mover.activity)) for life in self.lives]
        return [(name, text) for name, text in said if text is not None]

    def hear(self, speaker: str) -> None:
        """People heed robots only; they do not chat with each other."""
        if speaker in self.scene.robots:
            for life in self.lives:
                life.hear(self.scene.robots[speaker].disc)
