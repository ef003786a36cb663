"""The arms' joints in MuJoCo: motors, servos and torque sensors."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors
from tandem_geometry.arms.installed import InstalledArm
from tandem_geometry.compiled import compiled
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
        self._wrenches = np.zeros((len(joints), 6))
        self._measured = (
            data.cfrc_int,
            data.cdof,
            data.subtree_com,
            model.body_rootid,
            data.xpos,
            data.xmat,
        )
        self._places = np.array([self._at, self._dofs, self._spring_at, self._spring_dofs]).T.copy()
        self._places[~self._is_flexible, 2:] = -1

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
        mujoco.mj_rnePostConstraint(self._model, self._data)
        _measure(*self._measured, self._bodies, self._dofs, self._efforts, self._wrenches)

    def states(self, arm: str) -> Array:
        """Of the links, beyond any spring."""
        data = self._data
        return _states(data.qpos, data.qvel, self._efforts, self._places, self._of_arm[arm]).T

    def wrench(self, arm: str, joint: str) -> Array:
        return np.array(self._wrenches[self._numbers[arm, joint]])

    def set(self, arm: str, states: Array) -> None:
        """A spring is wound as far as the effort needs."""
        own, (positions, velocities, efforts) = self._of_arm[arm], states.T
        flexible = self._is_flexible[own]
        wound = np.zeros(len(own))
        wound[flexible] = -efforts[flexible] / self._stiffness[own][flexible]
        self._data.qpos[self._spring_at[own][flexible]] = wound[flexible]
        self._data.qpos[self._at[own]] = positions - wound
        self._data.qvel[self._dofs[own]], self._efforts[own] = velocities, efforts


@compiled
def _states(
    positions: Array, velocities: Array, efforts: Array, places: Array, joints: Array
) -> Array:
    states = np.empty((3, len(joints)))
    for column, joint in enumerate(joints):
        at, dof, spring_at, spring_dof = places[joint]
        states[0, column] = positions[at] + (positions[spring_at] if spring_at >= 0 else 0.0)
        states[1, column] = velocities[dof] + (velocities[spring_dof] if spring_at >= 0 else 0.0)
        states[2, column] = efforts[joint]
    return states


@compiled
def _measure(
    loads: Array,
    axes: Array,
    centres: Array,
    roots: Array,
    origins: Array,
    turns: Array,
    bodies: Array,
    dofs: Array,
    efforts: Array,
    wrenches: Array,
) -> None:
    """MuJoCo's loads are torque first, and about the centre of mass of a body's whole tree."""
    for joint, body in enumerate(bodies):
        efforts[joint] = (loads[body] * axes[dofs[joint]]).sum()
        force, turn = vectors.of(loads[body, 3:]), turns[body].reshape(3, 3)
        lever = vectors.minus(vectors.of(centres[roots[body]]), vectors.of(origins[body]))
        torque = vectors.plus(vectors.of(loads[body]), vectors.cross(lever, force))
        vectors.store(vectors.turned_back(turn, force), wrenches[joint])
        vectors.store(vectors.turned_back(turn, torque), wrenches[joint, 3:])
