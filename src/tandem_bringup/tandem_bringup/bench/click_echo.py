"""Our CLICK server with no physics behind it, in a process of its own: ADDRESS."""

import sys
from contextlib import closing

import numpy as np

from tandem_core.signals import JOINT_SENSORS, ArmReading, ArmSignals, Commands, Readings
from tandem_sim.click.server import ClickServer


class EchoPlant:
    """Its joints are wherever they were last told to be."""

    def __init__(self) -> None:
        joints, sensors = ("joint1", "joint2"), {"external_1": "force_torque"}
        self.signals = {
            "robot": ArmSignals(joints, ("position",) * 2, JOINT_SENSORS, sensors, ("gripper",))
        }
        self.tracked, self.tick_seconds = ["box"], 0.001
        self._time, self._joints, self._six = 0.0, np.zeros(2), np.arange(1.0, 7.0)

    def readings(self) -> Readings:
        arm = ArmReading(self._joints, self._joints, self._joints, {"external_1": self._six})
        return Readings(self._time, {"robot": arm}, {"box": self._six})

    def advance(self, commands: Commands) -> bool:
        self._time, self._joints = self._time + self.tick_seconds, commands["robot"].values
        return True

    def reset(self) -> None:
        self._time, self._joints = 0.0, np.zeros(2)


if __name__ == "__main__":
    with closing(ClickServer(sys.argv[1])) as ours:
        ours.serve(EchoPlant(), lambda: False)
