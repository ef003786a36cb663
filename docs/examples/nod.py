"""Turns an arm's first joint to and fro, under velocity control."""

import numpy as np

from tandem_manipulation.controller import ArmCommand, Controller, Readings


class Nod(Controller):
    def step(self, readings: Readings) -> dict[str, ArmCommand]:
        speeds = np.zeros(len(self.signals["panda"].joints))
        speeds[0] = 0.5 * np.sin(2 * np.pi * readings.time)
        return {"panda": ArmCommand(speeds, {"done": readings.time >= 1})}
