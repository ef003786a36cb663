"""MuJoCo, stepped inside this process."""

import sys
from collections.abc import Callable, Sequence, Set
from functools import cache
from typing import Any, NoReturn

import mujoco
import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, pose_row_of
from tandem_core.materials import FLOOR
from tandem_sim.divergence import Diverged
from tandem_sim.lighting import Light
from tandem_sim.mujoco.joints import Joints
from tandem_sim.mujoco.rows import free_rows, pose_rows, twist_rows
from tandem_sim.mujoco.world import compile_world
from tandem_sim.physics import BELT_JOINT, Contact, Frame, Physics
from tandem_sim.scene import Body, Scene

_FROM_ROW = [6, 3, 4, 5]
# After each of these, MuJoCo puts the whole world back to its start.
_BAD_POSITION = int(mujoco.mjtWarning.mjWARN_BADQPOS)
_RESETS = (
    _BAD_POSITION,
    *map(int, (mujoco.mjtWarning.mjWARN_BADQVEL, mujoco.mjtWarning.mjWARN_BADQACC)),
)


class MujocoPhysics(Physics):
    """Between steps, the first half of the next one has been taken: poses and twists are fresh."""

    def __init__(self, scene: Scene) -> None:
        # Its own handler would leave a log file in the working folder.
        mujoco.set_mju_user_warning(_warn)
        self._scene = scene
        self.model, self._pieces = compile_world(scene)
        self.data: Any = mujoco.MjData(self.model)
        model = self.model
        self._ids = {model.body(number).name: number for number in range(model.nbody)}
        self._ids |= {
            it.name: self._ids[f"{it.name}/{it.segments[0].name}"] for it in scene.figures
        }
        self._ids |= {it.name: self._ids[f"{it.name}/{it.urdf.root}"] for it in scene.arms}
        jointed = [*(it.name for it in scene.figures), *(it.name for it in scene.arms)]
        self._models = [FLOOR, *(body.name for body in scene.bodies), *jointed]
        self._moving = [*(body.name for body in scene.bodies if body.moves), *jointed]
        self._joints = Joints(scene.arms, model, self.data)
        self._belts = {
            it.name: self._along_belt(it) for it in scene.bodies if it.belt_speed is not None
        }
        self._arms = {arm.name for arm in scene.arms}
        self._watchers = {*jointed, *(it.name for it in scene.bodies if it.timetable)}
        self._watched: Set[str] | None = None
        self.watch(set())
        self._contacts, self._belt_speeds = list[Contact](), dict.fromkeys(self._belts, 0.0)
        self._is_stale = self._is_pushed = False
        self._warnings = self.data.warning.number
        self._positions, self._turns = self.data.xpos, self.data.xquat
        self._motions = self.data.cvel, self.data.subtree_com, model.body_rootid
        # Where in the positions each free body's pose is, and -1 for any other body.
        self._free_at = np.full(model.nbody, -1)
        is_free = model.jnt_type == mujoco.mjtJoint.mjJNT_FREE
        self._free_at[model.jnt_bodyid[is_free]] = model.jnt_qposadr[is_free]
        self._selections: dict[tuple[str, ...], Array] = {}
        for body in (body for body in scene.bodies if body.moves):
            self.set_motion(body.name, pose_row_of(body.pose), body.twist or (0.0,) * 6)
        for figure in scene.figures:
            for segment, pose in zip(figure.segments, figure.start_poses, strict=True):
                self.set_motion(f"{figure.name}/{segment.name}", pose, (0.0,) * 6)
        self._is_stale = True

    def _along_belt(self, belt: Body) -> tuple[Array, Array]:
        """Its geoms, and its x in the frame of each."""
        geoms = np.flatnonzero(self.model.geom_bodyid == self._ids[belt.name])
        axes, self.model.geom_surfacevel[geoms] = self.model.geom_surfacevel[geoms, :3], 0.0
        return geoms, axes

    def _refresh(self) -> None:
        if self._is_stale:
            mujoco.mj_step1(self.model, self.data)
            self._is_stale = False
            self._check()

    def _check(self) -> None:
        counts = self._warnings.tolist()
        for kind in (kind for kind in _RESETS if counts[kind]):
            model, at = self.model, self.data.warning[kind].lastinfo
            starts = model.jnt_qposadr if kind == _BAD_POSITION else model.jnt_dofadr
            body = model.jnt_bodyid[np.searchsorted(starts, at, "right") - 1]
            self._warnings[:] = 0
            raise Diverged(model.body(body).name)

    def step(self, servo: Callable[[], None]) -> list[Frame]:
        model, data = self.model, self.data
        if not self._watchers:
            # Only belts have a servo here, and they keep their speed for a tick.
            servo()
            self.coast((), 1)
            return []
        touching: dict[tuple[str, str], Contact] = {}
        for left in reversed(range(self._scene.steps_per_tick)):
            self._refresh()
            servo()
            self._refresh()
            self._joints.apply()
            mujoco.mj_step2(model, data)
            if not left:
                self._joints.measure()
            if data.ncon:
                touching |= self._touching()
            if self._is_pushed:
                data.xfrc_applied, self._is_pushed = 0.0, False
            self._is_stale = True
        self._contacts = [touching[pair] for pair in sorted(touching)]
        self._check()
        return []

    def start_over(self) -> None:
        """Forgets all motion. Each free body then has to be given its own again."""
        mujoco.mj_resetData(self.model, self.data)
        self._is_stale = True

    def coast(self, names: Sequence[str], ticks: int) -> Array:
        model, data, steps = self.model, self.data, self._scene.steps_per_tick
        positions, now = np.empty((ticks, model.nq)), data.qpos
        for row in positions:
            mujoco.mj_step(model, data, steps)
            row[:] = now
        self._is_stale = True
        self._check()
        return free_rows(positions, self._selected(names, refresh=False), self._free_at)

    def _touching(self) -> dict[tuple[str, str], Contact]:
        """A contact's normal points from its first geom to its second."""
        found, watched = self.data.contact, self._is_watched
        points: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for number, (a, b) in enumerate(found.geom.tolist()):
            if not (watched[a] or watched[b]):
                continue
            first, second = self._pieces[a].part, self._pieces[b].part
            is_first = watched[a] and (first < second or not watched[b])
            pair = (first, second) if is_first else (second, first)
            if pair[1] != f"{FLOOR}/body" or pair[0].partition("/")[0] in self._arms:
                points.setdefault(pair, []).append((number, -1 if is_first else 1))
        if not points:
            return {}
        wrenches = np.zeros((self.data.ncon, 6))
        frames, touching = found.frame.reshape(-1, 3, 3), {}
        for pair, each in points.items():
            numbers, sign = [number for number, _ in each], each[0][1]
            for number in numbers:
                mujoco.mj_contactForce(self.model, self.data, number, wrenches[number])
            own = sign * frames[numbers]
            force = wrenches[numbers, :3].ravel() @ own.reshape(-1, 3)
            touching[pair] = Contact(
                *pair, found.pos[numbers], own[:, 0], -found.dist[numbers], force
            )
        return touching

    def watch(self, bodies: Set[str]) -> None:
        if bodies != self._watched:
            self._watched, names = bodies, {*bodies, *self._watchers}
            self._is_watched = [piece.part.partition("/")[0] in names for piece in self._pieces]

    def contacts(self) -> list[Contact]:
        return self._contacts

    def models(self, moving_only: bool = False) -> list[str]:
        return self._moving if moving_only else self._models

    def _selected(self, names: Sequence[str], refresh: bool = True) -> Array:
        if refresh:
            self._refresh()
        if (key := tuple(names)) not in self._selections:
            self._selections[key] = np.array([self._ids[name] for name in names], dtype=int)
        return self._selections[key]

    def poses(self, names: Sequence[str]) -> Array:
        ids = self._selected(names)
        return pose_rows(self._positions, self._turns, ids, self.data.qpos, self._free_at)

    def twists(self, names: Sequence[str]) -> Array:
        ids = self._selected(names)
        return twist_rows(*self._motions, self._positions, ids)

    def joint_position(self, robot: str, joint: str) -> float:
        return float(self.data.joint(f"{robot}/{joint}").qpos[0])

    def drive_joint(self, robot: str, joint: str, velocity: float) -> None:
        if joint == BELT_JOINT and robot in self._belts:
            if velocity != self._belt_speeds[robot]:
                self._belt_speeds[robot], (geoms, axes) = velocity, self._belts[robot]
                self.model.geom_surfacevel[geoms, :3], self._is_stale = velocity * axes, True
        else:
            self._joints.drive(robot, joint, velocity)

    def joint_states(self, arm: str) -> Array:
        return self._joints.states(arm)

    def joint_wrench(self, arm: str, joint: str) -> Array:
        return self._joints.wrench(arm, joint)

    def set_joints(self, arm: str, states: Array) -> None:
        self._joints.set(arm, states)
        self._is_stale = True

    def push_joint(self, arm: str, joint: str, effort: float) -> None:
        self._joints.push(arm, joint, effort)

    def limit_effort(self, arm: str, joint: str, effort: float) -> None:
        self._joints.limit(arm, joint, effort)

    def reset_joint(self, model: str, joint: str) -> None:
        """A belt's surface moves while the belt stands, so there is nothing to put back."""

    def _free(self, name: str) -> tuple[Array, Array]:
        """The positions and velocities of a free body, to be written to."""
        joint = self.model.body_jntadr[self._ids[name]]
        at, moves = self.model.jnt_qposadr[joint], self.model.jnt_dofadr[joint]
        self._is_stale = True
        return self.data.qpos[at : at + 7], self.data.qvel[moves : moves + 6]

    def drive_link(self, name: str, local_twist: Sequence[float]) -> None:
        position, velocity = self._free(name)
        velocity[:] = local_twist
        mujoco.mju_rotVecQuat(velocity[:3], velocity[:3].copy(), position[3:])

    def push_link(self, name: str, force: Array, torque: Array) -> None:
        body, data = self._ids[name], self.data
        (x, y, z), (a, b, c) = (data.xpos[body] - data.xipos[body]).tolist(), force.tolist()
        u, v, w = torque.tolist()
        data.xfrc_applied[body] += (
            a,
            b,
            c,
            u + y * c - z * b,
            v + z * a - x * c,
            w + x * b - y * a,
        )
        self._is_pushed = True

    def set_motion(self, name: str, pose: Array, twist: Sequence[float]) -> None:
        position, velocity = self._free(name)
        self.data.qacc_warmstart = 0.0
        position[:3], position[3:], velocity[:3] = pose[:3], pose[_FROM_ROW], twist[:3]
        mujoco.mju_rotVecQuat(velocity[3:], np.array(twist[3:]), position[3:] * (1, -1, -1, -1))

    def place(self, model: str, pose: Array) -> None:
        if (mocap := self.model.body_mocapid[self._ids[model]]) >= 0:
            self.data.mocap_pos[mocap], self.data.mocap_quat[mocap] = pose[:3], pose[_FROM_ROW]
            self._is_stale = True
        else:
            self.set_motion(model, pose, (0.0,) * 6)

    def spawn(self, name: str, description: str, pose: Array) -> None:
        _refuse("spawning")

    def add(self, body: Body) -> None:
        _refuse("spawning")

    def delete(self, model: str) -> None:
        _refuse("deleting")

    def set_lights(self, lights: Sequence[Light]) -> None:
        """Nothing is rendered."""

    def close(self) -> None:
        """Nothing outlives the object."""


@cache
def _warn(text: str) -> None:
    if "simulation is unstable" not in text:
        print(f"MuJoCo: {text}", file=sys.stderr)


def _refuse(feature: str) -> NoReturn:
    raise InputError(f"the MuJoCo back end lacks {feature} of objects during a run")
