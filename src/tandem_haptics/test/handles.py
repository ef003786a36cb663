"""A simulated device on the real loops, with a network between them."""

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.scenario import Scenario
from tandem_haptics import protocol
from tandem_haptics.force_loop import PERIOD
from tandem_haptics.operator.line import Line
from tandem_haptics.stepped import Stepped

CUBE = {"pose": {"z": 1}, "shapes": [{"size": (0.02, 0.02, 0.02)}], "friction": 0}
# The cube touches it when it has moved by 5 mm along x.
WALL = {"fixed": True, "pose": {"x": 0.065, "z": 1}, "shapes": [{"size": (0.1, 1, 1)}]}
TO_WALL = 0.005


def loops_for(parts, **assembly):
    keys = {"parts": parts, "operator": {"present": False}} | assembly
    return Stepped(Scenario.model_validate({"assembly": keys}))


class Handle:
    """Starts at the cube, and holds it. `force` and `torque` are what it shows."""

    def __init__(self, parts=None, loss=0.0, jitter=0.0, seed=0, mode="haptics", **hand):
        hands = {"right": {"pose": {"z": 1}, "weight": False} | hand}
        self.loops = loops_for(parts or {"cube": CUBE, "wall": WALL}, hands=hands, mode=mode)
        random = np.random.default_rng(seed)
        self.up, self.down = Line(loss, jitter, random), Line(loss, jitter, random)
        self.place, self.turn = np.zeros(3), np.zeros(3)
        self.grab, self.clutch, self.sends = True, False, True
        self.ticks, self.updates, self.shown = 0, 0, None
        self.loops.station.top.body("cube")["gravity"] = 0
        self.wait(0.3)

    @property
    def force(self):
        return np.array(self.shown.force)

    @property
    def torque(self):
        return np.array(self.shown.torque)

    @property
    def part(self):
        return self.loops.station.top.poses["cube"]

    def tick(self, updates_contacts=True):
        self.ticks += 1
        now, echo = self.ticks * PERIOD, self.shown.sequence if self.shown else 0
        pose = tuple(self.place), tuple(Rotation.from_rotvec(self.turn).as_quat())
        state = protocol.State(self.ticks, echo, self.grab, self.clutch, now, *pose)
        self.up.send(state.pack() if self.sends else None, now)
        self.down.send(self.loops.loops["right"].serve(self.up.arrived(now), now), now)
        while (self.updates + 1) / 1000 <= now:
            self.updates += 1
            if updates_contacts:
                self.loops.contact_update(self.updates / 1000)
        for packet in map(protocol.unpack, self.down.arrived(now)):
            if not self.shown or packet.sequence > self.shown.sequence:
                self.shown = packet

    def wait(self, seconds, **options):
        for _ in range(round(seconds / PERIOD)):
            self.tick(**options)

    def move(self, place, turn=(0, 0, 0), seconds=0.2, **options):
        start = self.place, self.turn
        for share in np.linspace(0, 1, round(seconds / PERIOD)):
            self.place = start[0] + share * (place - start[0])
            self.turn = start[1] + share * (turn - start[1])
            self.tick(**options)


def work_of_shaking(handle, hertz, seconds, middle=TO_WALL, reach=0.001):
    """Joules that the handle has been given after each tick, as it taps the wall from outside."""
    handle.move((middle - reach, 0, 0))
    handle.wait(0.1)
    works = []
    for tick in range(1, round(seconds / PERIOD) + 1):
        place = np.array([middle - reach * np.cos(2 * np.pi * hertz * tick * PERIOD), 0, 0])
        works.append(handle.force @ (place - handle.place))
        handle.place = place
        handle.tick()
    return np.cumsum(works)
