"""One arm under an impact controller: the QP's reference, and the torques that follow it."""

import math
from dataclasses import replace

import numpy as np

from tandem_core.frames import Array
from tandem_core.signals import DONE, EXPECT_IMPACT, SEALED, SUCTION, ArmCommand, ArmReading
from tandem_geometry.arms import dynamics, kinematics
from tandem_geometry.arms.impact_monitor import Impact, ImpactMonitor
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.compiled import compiled
from tandem_geometry.inertia import MASSLESS, Inertia
from tandem_manipulation.impacts.aims import RAMP
from tandem_manipulation.planning.constraint import Constraint
from tandem_manipulation.planning.soft import PostureAttraction
from tandem_manipulation.unit import make_robot

JOINT_STIFFNESS = 600.0  # N m per radian, as far as the bandwidths allow
SLOWEST, FASTEST = 25.0, 60.0  # radians per second, of the error's modes
DELAY_PHASE = 0.35  # radians that the round trip may cost at the fastest mode
SMOOTHING = 6  # steps of the QP that are averaged, so that no jerk sets a load swinging
DAMPING_RATIO = 0.8
VELOCITY_GAIN = 30.0  # per second, under velocity control


class DrivenArm:
    """`robot` is the reference. `push` is a force that the tip adds, in the world's axes.

    `impact` is the newest that the monitor has found since the last call of `aim`.
    """

    def __init__(self, arm: InstalledArm, round_trip: float) -> None:
        self.arm, self.name, self._dofs = arm, arm.name, len(arm.chain.joints)
        spec = arm.spec.model_copy(update={"controller": "qp"})
        self.robot = make_robot(replace(arm.chain, bodies=arm.chain.bodies.copy()), spec)
        self.robot.obstacles, self.robot.accelerations = arm.layout, self.robot.speeds / RAMP
        self.monitor = ImpactMonitor(arm.chain, spec.joint_noise)
        models = spec.all_joints
        self._rotors = np.array(
            [models[it].rotor_inertia if it in models else 0.0 for it in arm.chain.joints]
        )
        self._fastest = min(FASTEST, DELAY_PHASE / round_trip)
        self._others = np.array([arm.start[name] for name in arm.signals.joints[self._dofs :]])
        self.positions, self.velocities = arm.chain.rest, np.zeros(self._dofs)
        self.push: Array = np.zeros(3)
        self.impact: Impact | None = None
        self.is_sealed = self.expects_impact = False
        self.suction_until = -math.inf
        self._recent, self._steps = np.zeros((SMOOTHING, 3, self._dofs)), 0
        self.halt()
        self.planned(0.0)

    def read(self, time: float, reading: ArmReading) -> None:
        dofs = self._dofs
        self.positions, self.velocities = reading.positions[:dofs], reading.velocities[:dofs]
        self.is_sealed = SEALED in reading.sensors and bool(reading.sensors[SEALED][0])
        state = self.positions, self.velocities, reading.torques[:dofs]
        self.impact = self.monitor.update(time, *state, self.expects_impact) or self.impact

    def aim(self, *aims: Constraint) -> None:
        self.robot.aims, self.impact = [*aims, PostureAttraction(self.arm.chain.rest)], None

    def halt(self) -> None:
        """After an impact: the reference jumps to where the arm is, and to rest."""
        self.robot.place(self.positions)
        self.robot.aims, self.expects_impact = (), False
        self._recent[:, 0], self._recent[:, 1:] = self.positions, 0.0

    def carry(self, load: Inertia = MASSLESS) -> None:
        """Given in the tip's frame."""
        self.robot.chain = self.robot.chain.loaded(inertia=load)

    def tip(self) -> Array:
        """As measured."""
        return np.asarray(self.arm.chain.frames(self.positions)[-1])

    def planned(self, until: float) -> None:
        """The reference has been moved on to this time."""
        self._until, robot = until, self.robot
        self._recent[self._steps % SMOOTHING] = robot.positions, robot.velocities, robot.changes
        self._steps += 1
        self._reference = self._recent.sum(axis=0) / SMOOTHING
        state = self.arm.chain.bodies, self.robot.frames, self._rotors
        self._stiffness, self._damping = _gains(*state, self._fastest)

    def command(self, time: float, tick: float, is_done: bool) -> ArmCommand:
        robot, control = self.robot, self.arm.spec.control
        early = max(self._until - time - tick * (control == "position"), 0.0)
        places, speeds = _between(self._reference, robot.dt, early)
        if control == "torque":
            reference, measured = (
                (places, speeds, self._reference[2]),
                (self.positions, self.velocities),
            )
            gains = self._stiffness, self._damping, self._rotors
            values = _torques(robot.chain.bodies, *reference, *measured, *gains, self.push)
        elif control == "velocity":
            values = speeds + VELOCITY_GAIN * (places - self.positions)
        else:
            values = places
        events = {EXPECT_IMPACT: self.expects_impact, DONE: is_done}
        if self.arm.spec.suction:
            events[SUCTION] = time < self.suction_until
        return ArmCommand(np.concatenate([values, self._others]), events)


@compiled
def _gains(bodies: Array, frames: Array, rotors: Array, fastest: float) -> tuple[Array, Array]:
    """Stiffness and damping that give each mode of the arm's inertia the same damping ratio."""
    mass = dynamics.mass_matrix(bodies, frames, len(rotors)) + np.diag(rotors)
    inertias, modes = np.linalg.eigh(mass)
    rates = np.minimum(np.maximum(np.sqrt(JOINT_STIFFNESS / inertias), SLOWEST), fastest)
    weighted = modes * inertias * rates
    return (weighted * rates) @ modes.T, 2 * DAMPING_RATIO * weighted @ modes.T


@compiled
def _between(reference: Array, dt: float, early: float) -> tuple[Array, Array]:
    """The smooth motion that the QP's steps stand for, `early` seconds before the end of one."""
    positions, velocities, changes = reference[0], reference[1], reference[2]
    speeds = velocities - early * changes
    return positions - dt / 2 * velocities - early / 2 * (speeds + velocities), speeds


@compiled
def _torques(
    bodies: Array,
    places: Array,
    speeds: Array,
    changes: Array,
    positions: Array,
    velocities: Array,
    stiffness: Array,
    damping: Array,
    rotors: Array,
    push: Array,
) -> Array:
    frames, jacobian = np.empty((len(bodies), 4, 4)), np.empty((6, len(places)))
    kinematics.place_tip(bodies, positions, frames, jacobian)
    torques = dynamics.efforts(bodies, frames, speeds, changes) + rotors * changes
    torques += (stiffness * (places - positions) + damping * (speeds - velocities)).sum(axis=1)
    return torques + (jacobian[:3].T * push).sum(axis=1)  # type: ignore[no-any-return]
