"""Signals, readings and commands as CLICK's messages, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.signals import (
    JOINT_SENSORS,
    ArmCommand,
    ArmReading,
    ArmSignals,
    Commands,
    Readings,
)
from tandem_sim.click.schema import MESSAGES, VERSION, Kind, Value

_OF_JOINTS = dict(
    zip(JOINT_SENSORS, (Value.ANGLE, Value.ANGULAR_VELOCITY, Value.TORQUE), strict=True)
)
# For each kind of sensor: its values' types, and their fields.
_OF_SENSORS = {
    "force_torque": {Value.FORCE_3D: "force", Value.TORQUE_3D: "torque"},
    "imu": {Value.ACCELERATION_3D: "acceleration", Value.ANGULAR_VELOCITY_3D: "angular_velocity"},
    "switch": {Value.ACTIVATED: "activated"},
}
_REUSES = 1000


def kind_of(data: bytes) -> int:
    return int(MESSAGES["Any"].FromString(data).kind)


def bare(kind: Kind) -> bytes:
    """A message with nothing but its kind, and the version where it has one."""
    version = VERSION * (kind == Kind.HANDSHAKE_INIT)
    return bytes(MESSAGES["HandshakeInit"](kind=kind, version=version).SerializeToString())


def error(text: str) -> bytes:
    return bytes(MESSAGES["Error"](kind=Kind.ERROR, text=text).SerializeToString())


def handshake(signals: Mapping[str, ArmSignals], tracked: Sequence[str], tick: float) -> bytes:
    kinds = {kind for it in signals.values() for kind in it.kinds}
    message = MESSAGES["Handshake"](
        kind=Kind.HANDSHAKE, version=VERSION, settings={"time_step": tick}
    )
    message.control_type = _OF_JOINTS[min(kinds)] if len(kinds) == 1 else Value.MULTIPLE
    for arm, it in signals.items():
        offer = message.objects[arm]
        offer.controls[:] = offer.sensed_joints[:] = it.joints
        offer.control_types[:] = [_OF_JOINTS[kind] for kind in it.kinds]
        offer.joint_sensors[:] = [_OF_JOINTS[kind] for kind in it.joint_sensors]
        offer.events.update(dict.fromkeys(it.events, Value.ACTIVATED))
        for name, kind in it.sensors.items():
            offer.sensors[name].types[:] = list(_OF_SENSORS[kind])
    for name in tracked:
        message.objects[name].object_sensors[:] = [Value.POSITION, Value.RPY]
    return bytes(message.SerializeToString(deterministic=True))


def offered_joints(data: bytes) -> dict[str, tuple[str, ...]]:
    """Of each object of a handshake."""
    return {
        name: tuple(it.controls)
        for name, it in MESSAGES["Handshake"].FromString(data).objects.items()
    }


class SensorWriter:
    """Fills one message again and again, which costs less than making it."""

    def __init__(self, signals: Mapping[str, ArmSignals]) -> None:
        self._signals = signals
        self._begin()

    def _begin(self) -> None:
        self._message, self._writes = MESSAGES["Sensor"](kind=Kind.SENSOR), 0
        self._objects: dict[str, Array] | None = None
        self._arms: dict[str, tuple[Any, dict[str, list[Any]]]] = {}
        for arm, it in self._signals.items():
            report = self._message.objects[arm]
            slots = {
                name: [
                    (report.sensors[name].readings.add(), field)
                    for field in _OF_SENSORS[kind].values()
                ]
                for name, kind in it.sensors.items()
            }
            self._arms[arm] = report, slots

    def write(self, readings: Readings) -> bytes:
        # A message never gives memory back.
        self._writes += 1
        if self._writes > _REUSES:
            self._begin()
        message = self._message
        message.variables.time = readings.time
        for arm, (report, slots) in self._arms.items():
            reading = readings.arms[arm]
            report.position[:] = reading.positions.tolist()
            report.velocity[:] = reading.velocities.tolist()
            report.torque[:] = reading.torques.tolist()
            for name, parts in slots.items():
                values = reading.sensors[name].tolist()
                for start, (slot, field) in zip((0, 3), parts, strict=False):
                    if field == "activated":
                        slot.activated = bool(values[0])
                    else:
                        getattr(slot, field).values[:] = values[start : start + 3]
        if readings.objects is not self._objects:
            self._objects = readings.objects
            for name, pose in readings.objects.items():
                seen = message.objects[name].object_sensors
                del seen[:]
                seen.add().position.values[:], seen.add().rpy.values[:] = pose.reshape(
                    2, 3
                ).tolist()
        return bytes(message.SerializeToString())


def readings_of(data: bytes, signals: Mapping[str, ArmSignals]) -> Readings:
    message, arms = MESSAGES["Sensor"].FromString(data), {}
    for arm, it in signals.items():
        report = message.objects[arm]
        sensors = {name: _joined(report.sensors[name].readings) for name in it.sensors}
        joints = (np.array(getattr(report, kind)[:]) for kind in JOINT_SENSORS)
        arms[arm] = ArmReading(next(joints), next(joints), next(joints), sensors)
    seen = {
        name: it.object_sensors for name, it in sorted(message.objects.items()) if name not in arms
    }
    return Readings(message.variables.time, arms, {n: _joined(it) for n, it in seen.items() if it})


def _joined(readings: Any) -> Array:
    values: list[float] = []
    for reading in readings:
        field = reading.WhichOneof("value")
        values += (
            [reading.activated] if field in (None, "activated") else getattr(reading, field).values
        )
    return np.array(values, dtype=float)


def control(commands: Commands) -> bytes:
    message = MESSAGES["Control"](kind=Kind.CONTROL)
    for arm, command in commands.items():
        message.objects[arm].values[:] = command.values.tolist()
        message.objects[arm].events.update({name: bool(it) for name, it in command.events.items()})
    return bytes(message.SerializeToString())


def commands_of(data: bytes, signals: Mapping[str, ArmSignals]) -> Commands:
    """Raises an InputError for values in an older field that does not suit the joints."""
    commands, orders = {}, MESSAGES["Control"].FromString(data).objects
    for arm in orders:
        values, events = (), {}
        for field, content in orders[arm].ListFields():
            if field.name == "events":
                events = dict(content)
            elif values:
                raise InputError(f"{arm[:80]} got values in more than one field")
            elif (
                field.name != "values"
                and arm in signals
                and set(signals[arm].kinds) != {field.name}
            ):
                wanted = ", ".join(sorted(set(signals[arm].kinds)))
                raise InputError(
                    f"{arm} got a {field.name} for each joint, and is controlled by {wanted}"
                )
            else:
                values = content[:]
        commands[arm] = ArmCommand(np.array(values, dtype=float), events)
    return commands
