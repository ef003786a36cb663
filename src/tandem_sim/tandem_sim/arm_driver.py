"""What an arm's own electronics do: joint servos, mimic joints and encoders."""

import math
from collections.abc import Sequence

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import dynamics
from tandem_geometry.arms.installed import InstalledArm
from tandem_sim.physics import Physics

COMMAND_TIMEOUT = 0.1  # seconds after which a velocity or a torque is no longer applied
FASTEST = 10.0  # per second, for a joint with no limit
# A finger that mimics is this much stronger than its leader, as if they were geared together.
GEARING = 3.0


class ArmDriver:
    """The arm's joints take commands of its `control` kind; any other joint holds a position.

    `positions`, `velocities` and `efforts` are the encoders' readings, in the order of `names`.
    """

    def __init__(
        self, arm: InstalledArm, physics: Physics, step: float, steps_per_tick: int
    ) -> None:
        self.arm, self.name, self._physics = arm, arm.name, physics
        joints = arm.urdf.movable_joints()
        self.names = [joint.name for joint in joints]
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self._tick, self._shares = (
            step * steps_per_tick,
            np.arange(1, steps_per_tick + 1) / steps_per_tick,
        )
        self._leaders = np.array([self._numbers[joint.mimics or joint.name] for joint in joints])
        self._multipliers, self._offsets, self._lower, self._upper, self._strength, speeds = (
            np.array([getattr(joint, field) for joint in joints])
            for field in ("multiplier", "offset", "lower", "upper", "effort", "velocity")
        )
        self._mimics = self._leaders != np.arange(len(joints))
        self._fastest = np.minimum(speeds, FASTEST)
        self._is_arm = np.isin(self.names, arm.chain.joints)
        self._targets = np.array([arm.start[name] for name in self.names])
        self._rates, self._due, self._sent = np.zeros((3, len(joints)))
        self._torques, self._expiry = np.zeros(len(joints)), np.zeros(len(joints))
        self._has_torque, self._pushes = np.zeros(len(joints), dtype=bool), [0.0] * len(joints)
        self._plan: list[list[float]] = []
        self._has_motor = [not joint.passive for joint in joints]
        for finger in arm.fingers:
            self._limit(self._numbers[finger.joint.name], finger.effort)
        self.read_encoders()

    def command(
        self,
        names: Sequence[str],
        positions: Sequence[float],
        velocities: Sequence[float],
        efforts: Sequence[float],
        due: float,
        now: float,
    ) -> None:
        """Positions are for the time `due`. Unknown joints, missing values and NaN are ignored."""

        def given(values: Sequence[float], index: int) -> bool:
            return index < len(values) and math.isfinite(values[index])

        for index, name in enumerate(names or self.arm.chain.joints):
            if (joint := self._numbers.get(name)) is None or self._mimics[joint]:
                continue
            control = self.arm.spec.control if self._is_arm[joint] else "position"
            if not given(
                {"position": positions, "velocity": velocities, "torque": efforts}[control], index
            ):
                continue
            self._expiry[joint] = now + COMMAND_TIMEOUT
            self._rates[joint] = velocities[index] if given(velocities, index) else 0.0
            if control == "position":
                self._targets[joint], self._due[joint] = (
                    positions[index],
                    min(due, now + self._tick),
                )
            elif control == "torque":
                self._torques[joint], self._has_torque[joint] = efforts[index], True
            if not self._is_arm[joint] and given(efforts, index) and efforts[index] > 0:
                self._limit(joint, efforts[index])

    def command_each(self, joints: Array, values: Array, due: float, now: float) -> None:
        """One finite value for each of these numbered joints, of the kind that it takes."""
        control, own = self.arm.spec.control, self._is_arm[joints]
        self._expiry[joints], self._rates[joints] = now + COMMAND_TIMEOUT, 0.0
        if control == "velocity":
            self._rates[joints[own]] = values[own]
        elif control == "torque":
            self._torques[joints[own]], self._has_torque[joints[own]] = values[own], True
        if control == "position" or not own.all():
            placed = ~own | (control == "position")
            self._targets[joints[placed]], self._due[joints[placed]] = values[placed], due

    def restart(self) -> None:
        """Its joints have been put into another state, which it now holds or goes on from."""
        self.read_encoders()
        self._targets, self._sent = self.positions.copy(), self.velocities.copy()

    def _limit(self, leader: int, effort: float) -> None:
        effort = min(effort, self._strength[leader])
        for joint in np.flatnonzero(self._leaders == leader):
            limit = effort * (GEARING if self._mimics[joint] else 1)
            self._physics.limit_effort(self.name, self.names[joint], limit)

    def prepare(self, now: float) -> None:
        """Works out the coming tick. Velocities change evenly over its steps."""
        is_live = now < self._expiry
        if (self._has_torque & is_live).all():
            self._targets, self._plan = self.positions.copy(), [self._pushes] * len(self._shares)
            self._pushes = np.minimum(
                np.maximum(self._torques, -self._strength), self._strength
            ).tolist()
            return
        rates = self._rates * is_live
        wanted = self._targets + self._rates * (np.minimum(now, self._expiry) - self._due)
        if self.arm.spec.control == "velocity":
            is_free = self._is_arm & is_live
            wanted[is_free] = self.positions[is_free]
            self._targets[is_free] = (self.positions + self._tick * rates)[is_free]
            self._due[is_free] = self._expiry[is_free]
        gain = 0.4 / self._tick
        speeds = np.clip(rates + gain * (wanted - self.positions), -self._fastest, self._fastest)
        room = (
            (self._lower - self.positions) / self._tick,
            (self._upper - self.positions) / self._tick,
        )
        speeds = np.clip(speeds, *room)
        if self._mimics.any():
            # A finger that is pushed back must not pass that on, or the two would rattle.
            pursued = np.clip(self.velocities, np.minimum(speeds, 0), np.maximum(speeds, 0))
            leading = np.where(self._has_torque, self.velocities, pursued)[self._leaders]
            led = self._multipliers * self.positions[self._leaders] + self._offsets
            following = self._multipliers * leading + gain / 2 * (led - self.positions)
            speeds = np.where(self._mimics, np.clip(following, *room), speeds)
        self._plan = (self._sent + np.outer(self._shares, speeds - self._sent)).tolist()[::-1]
        self._sent = speeds
        if self._has_torque.any():
            self._targets = np.where(self._has_torque & is_live, self.positions, self._targets)
            torques = self._torques
            if (self._has_torque & ~is_live).any():
                torques = np.where(is_live, torques, self._holding_torques())
            self._pushes = np.clip(torques, -self._strength, self._strength).tolist()

    def _holding_torques(self) -> Array:
        """Those that bring the arm to rest where its last torque command left it."""
        chain, rate, torques = self.arm.chain, 0.3 / self._tick, np.zeros(len(self.names))
        own = [self._numbers[name] for name in chain.joints]
        positions, velocities = self.positions[own], self.velocities[own]
        wanted = rate**2 * (self._targets[own] - positions) - 2 * rate * velocities
        torques[own] = dynamics.efforts(chain.bodies, chain.frames(positions), velocities, wanted)
        return torques

    def servo(self) -> None:
        """Run before each physics step."""
        physics, speeds = self._physics, self._plan.pop()
        for name, speed, pushed, push, has_motor in zip(
            self.names,
            speeds,
            self._has_torque.tolist(),
            self._pushes,
            self._has_motor,
            strict=True,
        ):
            if not has_motor:
                continue
            if pushed:
                physics.push_joint(self.name, name, push)
            else:
                physics.drive_joint(self.name, name, speed)

    def read_encoders(self) -> None:
        self.states = self._physics.joint_states(self.name).T
        self.positions, self.velocities, self.efforts = self.states
