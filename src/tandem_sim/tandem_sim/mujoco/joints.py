"""The arms' joints in MuJoCo: motors, servos and torque sensors."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms.installed import InstalledArm
from tandem_sim.mujoco.world import SERVO, SPRING

STRONGEST = 1e7


class Joints:
    """A servo is a flywheel at the wanted velocity, behind a clutch that slips at the effort limit.

    It thus acts inside the solver, as DART's does.
    """

    def __init__(self, arms: Sequence[InstalledArm], model: Any, data: Any) -> None:
        self._model, self._data = model, data
        joints = [(arm, joint) for arm in arms for joint in arm.urdf.movable_joints()]
        self._numbers = {(arm.name, it.name): number for number, (arm, it) in enumerate(joints)}
        self._of_arm = {
            arm.name: np.array([n for n, (owner, _) in enumerate(joints) if owner is arm])
            for arm in arms
        }
        names = [f"{arm.name}/{joint.name}" for arm, joint in joints]
        motors = np.array([model.joint(name).id for name in names], dtype=int)
        springs = np.array(
            [mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_JOINT, it + SPRING) for it in names], int
        )
        self._is_flexible = springs >= 0
        self._at, self._dofs = model.jnt_qposadr[motors], model.jnt_dofadr[motors]
        self._spring_at, self._spring_dofs = model.jnt_qposadr[springs], model.jnt_dofadr[springs]
        self._stiffness, self._bodies = model.jnt_stiffness[springs], model.jnt_bodyid[motors]
        self._flywheels = np.array([model.joint(it + SERVO).dofadr[0] for it in names], dtype=int)
        self._clutches = np.array([model.tendon(it + SERVO).id for it in names], dtype=int)
        self._strengths = np.array([min(joint.effort, STRONGEST) for _, joint in joints])
        self._speeds: dict[int, float] = {}
        # The joints whose clutches are closed.
        self._driven: list[int] = []
        self._pushes, self._efforts = np.zeros(len(joints)), np.zeros(len(joints))
        self._loads, self._has_springs = np.zeros((len(joints), 6)), self._is_flexible.any()
        self._frames = np.zeros((len(joints), 3, 3)), np.zeros((len(joints), 3))

    def drive(self, arm: str, joint: str, velocity: float) -> None:
        self._speeds[self._numbers[arm, joint]] = velocity

    def push(self, arm: str, joint: str, effort: float) -> None:
        self._pushes[self._numbers[arm, joint]] = effort

    def limit(self, arm: str, joint: str, effort: float) -> None:
        self._strengths[self._numbers[arm, joint]] = effort
        self._driven = [-1]

    def apply(self) -> None:
        """Between the two halves of a step."""
        data = self._data
        if list(self._speeds) != self._driven:
            self._driven, bounds = list(self._speeds), np.zeros(len(self._dofs))
            bounds[self._driven] = self._strengths[self._driven]
            self._model.tendon_frictionloss[self._clutches] = bounds
            mujoco.mj_step1(self._model, data)
        data.qfrc_applied[self._dofs] = self._pushes
        self._pushes[:] = 0.0
        if self._speeds:
            data.qvel[self._flywheels[self._driven]] = list(self._speeds.values())
            self._speeds = {}

    def measure(self) -> None:
        """After a step: what each joint has passed on to its link."""
        if len(self._dofs):
            data, bodies = self._data, self._bodies
            mujoco.mj_rnePostConstraint(self._model, data)
            self._loads = data.cfrc_int[bodies]
            self._efforts = (self._loads * data.cdof[self._dofs]).sum(axis=1)
            centres = data.subtree_com[self._model.body_rootid[bodies]]
            self._frames = data.xmat[bodies].reshape(-1, 3, 3), centres - data.xpos[bodies]

    def states(self, arm: str) -> Array:
        """Of the links, beyond any spring."""
        data = self._data
        positions, velocities = data.qpos[self._at], data.qvel[self._dofs]
        if self._has_springs:
            positions += self._is_flexible * data.qpos[self._spring_at]
            velocities += self._is_flexible * data.qvel[self._spring_dofs]
        return np.asarray(np.array([positions, velocities, self._efforts]).T[self._of_arm[arm]])

    def wrench(self, arm: str, joint: str) -> Array:
        number = self._numbers[arm, joint]
        (torque, force), turn = self._loads[number].reshape(2, 3), self._frames[0][number]
        torque = torque + np.cross(self._frames[1][number], force)
        return np.concatenate([force @ turn, torque @ turn])

    def set(self, arm: str, states: Array) -> None:
        """A spring is wound as far as the effort needs."""
        own, (positions, velocities, efforts) = self._of_arm[arm], states.T
        flexible = self._is_flexible[own]
        wound = np.zeros(len(own))
        wound[flexible] = -efforts[flexible] / self._stiffness[own][flexible]
        self._data.qpos[self._spring_at[own][flexible]] = wound[flexible]
        self._data.qpos[self._at[own]] = positions - wound
        self._data.qvel[self._dofs[own]], self._efforts[own] = velocities, efforts
