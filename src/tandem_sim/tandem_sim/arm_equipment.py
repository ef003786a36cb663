"""An arm as its controller meets it: noisy readings, sensors, a suction cup and events."""

import numpy as np

from tandem_core.frames import Array
from tandem_core.signals import JOINT_SENSORS, SEALED, SUCTION, ArmCommand, ArmReading
from tandem_sim.arm_driver import ArmDriver
from tandem_sim.body_sensors import BodySensor, Noise
from tandem_sim.physics import Physics
from tandem_sim.scene import Scene
from tandem_sim.suction import Suction

_NONE = np.empty(0)


class ArmEquipment:
    """`joint_states` has rows of positions, velocities and efforts, in the driver's order."""

    def __init__(self, driver: ArmDriver, scene: Scene, physics: Physics, seed: int) -> None:
        self.driver, arm = driver, driver.arm
        spec, tick = arm.spec, scene.step * scene.steps_per_tick
        self.suction = Suction(arm, spec.suction, scene, physics) if spec.suction else None
        self.events = dict.fromkeys(arm.signals.events, False)
        self.body_sensors = {
            name: BodySensor(arm, name, it, physics, seed, tick)
            for name, it in spec.all_sensors.items()
            if name in arm.signals.sensors
        }
        self._noise = None
        if noise := spec.joint_noise:
            deviations = [[noise.position], [noise.velocity], [noise.torque]]
            self._noise = Noise(seed, arm.name, np.tile(deviations, len(driver.names)))
        self._own = np.array([driver.names.index(it) for it in arm.signals.joints], dtype=int)
        self._reports = [it in arm.signals.joint_sensors for it in JOINT_SENSORS]
        self.read(0)

    def read(self, tick: int) -> None:
        """After the driver has read its encoders."""
        true = self.driver.states
        self.joint_states: Array = true if self._noise is None else true + self._noise.at(tick)
        self.sensors = {name: sensor.read(tick) for name, sensor in self.body_sensors.items()}
        if self.suction and SEALED in self.driver.arm.signals.sensors:
            self.sensors[SEALED] = np.array([float(self.suction.seal is not None)])

    def reading(self) -> ArmReading:
        rows = zip(self.joint_states.take(self._own, axis=1), self._reports, strict=True)
        positions, velocities, torques = (row if shown else _NONE for row, shown in rows)
        return ArmReading(positions, velocities, torques, self.sensors)

    def switch(self, event: str, state: bool) -> None:
        self.events[event] = state
        if event == SUCTION and self.suction:
            self.suction.is_on = state

    def command(self, command: ArmCommand, now: float, tick: float) -> None:
        """Positions are for the end of the coming tick."""
        for event, state in command.events.items():
            self.switch(event, bool(state))
        if len(command.values):
            self.driver.command_each(self._own, command.values, now + tick, now)
