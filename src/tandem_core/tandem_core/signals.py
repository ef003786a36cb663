"""What a controller and its arms tell each other in a tick, whichever way it travels."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from tandem_core.errors import suggestion
from tandem_core.frames import Array
from tandem_core.scenario import Scenario

SUCTION, EXPECT_IMPACT, DONE = "suction", "expect_impact", "done"
SEALED = "sealed"
JOINT_SENSORS = ("position", "velocity", "torque")


@dataclass(frozen=True)
class ArmSignals:
    """`kinds` says for each of the `joints` whether it takes a position, velocity or torque.

    `sensors` has the kind of each by name: force_torque, imu or switch.
    """

    joints: tuple[str, ...]
    kinds: tuple[str, ...]
    joint_sensors: tuple[str, ...]
    sensors: dict[str, str]
    events: tuple[str, ...]


@dataclass(frozen=True)
class ArmReading:
    """In the order of its joints; empty if the model does not report it.

    A sensor gives force and torque, or acceleration and angular velocity. A switch gives 0 or 1.
    """

    positions: Array
    velocities: Array
    torques: Array
    sensors: dict[str, Array]


@dataclass(frozen=True)
class Readings:
    """`objects` has x, y, z, roll, pitch and yaw of each, as the tracker last reported it."""

    time: float
    arms: dict[str, ArmReading]
    objects: dict[str, Array]


@dataclass(frozen=True)
class ArmCommand:
    """A value for each of its joints, or none. An event that is left out keeps its state."""

    values: Array
    events: dict[str, bool] = field(default_factory=dict)


Commands = dict[str, ArmCommand]


def command_fault(commands: Commands, signals: dict[str, ArmSignals]) -> str | None:
    for arm, command in commands.items():
        if arm not in signals:
            return f"there is no arm {str(arm)[:80]!r}; {suggestion(str(arm), signals)}"
        joints, events = signals[arm].joints, signals[arm].events
        if len(command.values) not in (0, len(joints)):
            return f"{arm} takes {len(joints)} values, and got {len(command.values)}"
        if not math.isfinite(sum(command.values.tolist())):
            return f"{arm} got a value that is not finite"
        for event in command.events:
            if event not in events:
                return f"{arm} has no event {str(event)[:80]!r}; {suggestion(str(event), events)}"
    return None


def place_and_angles(row: Array) -> Array:
    """x, y, z, roll, pitch and yaw of a pose row."""
    x, y, z, w = (row[3:] / np.linalg.norm(row[3:])).tolist()
    roll = math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    pitch = math.asin(min(max(2 * (w * y - z * x), -1.0), 1.0))
    yaw = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    return np.array([*row[:3], roll, pitch, yaw])


class Controller(ABC):
    """It is made once for each run, and must act on its readings alone."""

    def __init__(self, scenario: Scenario, signals: dict[str, ArmSignals]) -> None:
        self.scenario, self.signals = scenario, signals

    @abstractmethod
    def step(self, readings: Readings) -> Commands:
        """Called once a tick. Over ROS or a lossy link, ticks may be missing."""
