"""A recording as the messages that RViz shows, in the order of their times."""

import heapq
from collections.abc import Iterator
from operator import itemgetter

from rosgraph_msgs.msg import Clock

from tandem_bringup.export import machines, people, things
from tandem_bringup.export.frames import Message, MovingFrames
from tandem_core.scenario import Scenario
from tandem_evaluation.bag import topics
from tandem_evaluation.recording import Recording
from tandem_ros.convert import stamp
from tandem_sim.scene import build_scene


class Playback:
    """Each stream reads the states by itself, in blocks, so a long run fits in memory."""

    def __init__(self, scenario: Scenario, recording: Recording) -> None:
        self._scenario, self._recording = scenario, recording
        self._scene = build_scene(scenario, ())

    def messages(self) -> Iterator[Message]:
        """A message may be changed once the next of its stream has been asked for."""
        scenario, scene, recording = self._scenario, self._scene, self._recording
        streams = [
            self._clock(),
            machines.descriptions(scenario, scene),
            things.layouts(scenario, scene, recording),
            self._true_frames(),
            things.parts(scene, recording),
            *(machines.beliefs(scenario, it.name, recording) for it in scene.robots),
            *(machines.joints(scenario, it, recording) for it in scene.arms),
            people.bodies(scenario, recording),
        ]
        return heapq.merge(*streams, key=itemgetter(1))

    def _clock(self) -> Iterator[Message]:
        for time in self._recording.times.tolist():
            yield topics.CLOCK, time, Clock(clock=stamp(time))

    def _true_frames(self) -> Iterator[Message]:
        """Of the robots' roots and of loose objects. Links and segments have a slash."""
        roots = machines.root_frames(self._scene)
        for block in self._recording.blocks():
            columns = [number for number, name in enumerate(block.names) if "/" not in name]
            names = [block.names[column] for column in columns]
            frames = MovingFrames([("map", roots.get(name, name)) for name in names])
            for time, rows in zip(block.times.tolist(), block.poses[:, columns], strict=True):
                yield from frames.at(time, rows)
