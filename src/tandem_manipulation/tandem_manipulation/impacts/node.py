"""The node that runs a scenario's arm controller over the topics that hardware would have."""

from functools import partial
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from tandem_core.frames import Array
from tandem_core.signals import JOINT_SENSORS, ArmCommand, ArmReading, Readings, place_and_angles
from tandem_geometry.arms.installed import installed_arms
from tandem_interfaces.msg import TrackedObjects
from tandem_manipulation.impacts.controllers import make_controller, rehearse
from tandem_ros import qos
from tandem_ros.arm_signals import SENSOR_TYPES, sensor_values
from tandem_ros.convert import floats, seconds, stamp
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.tracking import sighting_of, tracker_topic


class ArmControllerNode(TandemNode):
    """Takes a step whenever every arm has sent new joint states. It skips those it is late for."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self._signals = {name: arm.signals for name, arm in installed_arms(self.scenario).items()}
        if not setup.lockstep:
            rehearse(self.scenario)
        self._controller = make_controller(self.scenario, self._signals)
        self._objects: dict[str, Array] = {}
        self._sensors: dict[str, dict[str, Array]] = {arm: {} for arm in self._signals}
        self._states: dict[str, tuple[float, list[Array]]] = {}
        self._stepped, self._said = -1.0, dict[tuple[str, str], bool]()
        listen, offer = self.create_subscription, self.create_publisher
        # Lockstep serves a node's topics in this order, so a step has its tick's sensors.
        listen(TrackedObjects, tracker_topic(None), self._on_tracked, qos.STREAM)
        for arm, signals in self._signals.items():
            for name, kind in signals.sensors.items():
                self._sensors[arm][name] = np.zeros(1 if kind == "switch" else 6)
                listen(
                    SENSOR_TYPES[kind],
                    f"/{arm}/{name}",
                    partial(self._on_sensor, arm, name),
                    qos.NEWEST,
                )
        for arm in self._signals:
            listen(JointState, f"/{arm}/joint_states", partial(self._on_joints, arm), qos.NEWEST)
        self._commands = {
            arm: offer(JointState, f"/{arm}/joint_commands", qos.STREAM) for arm in self._signals
        }
        self._events = {
            (arm, event): offer(Bool, f"/{arm}/{event}", qos.COMPLETE)
            for arm, signals in self._signals.items()
            for event in signals.events
        }

    def _on_tracked(self, message: TrackedObjects) -> None:
        if seen := sighting_of(message, self.now()):
            self._objects = self._objects | {
                name: place_and_angles(it) for name, it in seen.objects.items()
            }

    def _on_sensor(self, arm: str, name: str, message: Any) -> None:
        values = sensor_values(self._signals[arm].sensors[name], message)
        self._sensors[arm] = self._sensors[arm] | {name: values}

    def _on_joints(self, arm: str, state: JointState) -> None:
        signals, fields = self._signals[arm], (state.position, state.velocity, state.effort)
        try:
            own = [state.name.index(joint) for joint in signals.joints]
            rows = [
                np.array(values)[own] if kind in signals.joint_sensors else np.empty(0)
                for kind, values in zip(JOINT_SENSORS, fields, strict=True)
            ]
        except (ValueError, IndexError):
            return
        self._states[arm] = round(seconds(state.header.stamp), 9), rows
        time = min(self._states.get(name, (-1.0,))[0] for name in self._signals)
        if time > self._stepped:
            self._stepped = time
            arms = {
                name: ArmReading(rows[0], rows[1], rows[2], self._sensors[name])
                for name, (_, rows) in self._states.items()
            }
            for name, command in self._controller.step(Readings(time, arms, self._objects)).items():
                self._send(name, command, time + self.scenario.physics.tick)

    def _send(self, arm: str, command: ArmCommand, due: float) -> None:
        for event, state in command.events.items():
            if self._said.get((arm, event), False) != state:
                self._said[arm, event] = state
                self._events[arm, event].publish(Bool(data=bool(state)))
        if len(command.values):
            signals = self._signals[arm]
            message, kinds = JointState(name=signals.joints), np.array(signals.kinds)
            message.header.stamp = stamp(due)
            message.position, message.velocity, message.effort = (
                floats(
                    np.where(kinds == kind, command.values, np.nan)
                    if kind in kinds
                    else np.empty(0)
                )
                for kind in JOINT_SENSORS
            )
            self._commands[arm].publish(message)
