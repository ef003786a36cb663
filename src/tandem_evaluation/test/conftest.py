import numpy as np
import pytest

from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.records import Activity
from tandem_evaluation.results import conclude
from tandem_geometry.figure import Capsule, Figure, Segment

STUDIO = """\
world:
  rooms:
    studio: {outline: [[-1, -1], [6, -1], [6, 4], [-1, 4]]}
  objects:
    crate: {pose: {x: 0, y: 3}, shapes: [{size: [1, 1, 1], pose: {z: 0.5}}]}
robots:
  robot: {model: care_robot, radius: 0.25, pose: {}, search: {}}
people:
  ann: {}
"""
# One capsule along the segment's z axis. Tipped over, it lies from (4, 0) to (4, 1.5).
TRUNK = Segment("pelvis", 60, (Capsule((0, 0, 0), (0, 0, 1.5), 0.2),), ())
LYING = [4, 0, 0.2, -(0.5**0.5), 0, 0, 0.5**0.5]


class ScriptedRun:
    """Records a run whose truth the test dictates. The robot starts at the origin."""

    def __init__(self, out, overrides):
        self.out = out
        out.mkdir()
        (out.parent / "studio.yaml").write_text(STUDIO)
        scenario = load_scenario(out.parent / "studio.yaml", overrides)
        save_scenario(scenario, out / "scenario.yaml")
        self.people = list(scenario.people_present())
        figures = [Figure(name, (TRUNK,), np.array([LYING])) for name in self.people]
        self.recorder = Recorder(out / "run.h5", scenario, figures)
        self.tick = 0
        self.place = np.zeros(2)

    @property
    def time(self):
        return self.tick * 0.02

    def drive(self, seconds, velocity=(0, 0), touching=None, side=(0.25, 0)):
        """`touching` is a collision's name, and `side` where on the robot it touches."""
        for _ in range(round(seconds / 0.02)):
            self.tick += 1
            self.place = self.place + np.multiply(velocity, 0.02)
            if touching:
                at = (*(self.place + side), 0.1)
                self.recorder.add_contact(self.time, touching, "robot/base_link", at)
            names = ["robot", *(f"{name}/pelvis" for name in self.people)]
            poses = np.array([[*self.place, 0, 0, 0, 0, 1], *[LYING] * len(self.people)])
            twist = np.array([*velocity, 0, 0, 0, 0], dtype=float)
            self.recorder.add_state(self.tick, self.time, names, poses, twist)

    def does(self, activity, person="ann", behind_furniture=False):
        self.recorder.add_activity(
            Activity(self.time, person, activity, "studio", behind_furniture)
        )

    def result(self, interrupted=None):
        if interrupted is None:
            self.recorder.finish("done")
        self.recorder.close()
        return conclude(self.out, interrupted)


@pytest.fixture
def scripted(tmp_path):
    def start(*overrides, folder="run"):
        return ScriptedRun(tmp_path / folder, overrides)

    return start
