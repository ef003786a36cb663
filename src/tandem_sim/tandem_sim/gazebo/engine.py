"""The Gazebo server, stepped inside this process."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from gz import math as gz_math
from gz import sim as gz_sim
from gz.msgs.entity_factory_pb2 import EntityFactory
from gz.msgs.entity_pb2 import Entity
from gz.msgs.light_pb2 import Light as LightMessage

from tandem_core.errors import RunError
from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_sim.gazebo.arm_joints import ArmJoints
from tandem_sim.gazebo.arm_sdf import arm_joint_name, link_name
from tandem_sim.gazebo.inbox import PATIENCE, Stream
from tandem_sim.gazebo.robot_sdf import joint_name
from tandem_sim.gazebo.server import Server, is_keeping_worlds, keep, take_kept
from tandem_sim.gazebo.spawning import check_description
from tandem_sim.gazebo.world_sdf import body_description, light_name, write_world
from tandem_sim.lighting import Light
from tandem_sim.physics import BELT_JOINT, Contact, Frame, Physics
from tandem_sim.scene import Body, Scene
from tandem_sim.side_thread import SideThread

# Before a run's clock starts, loose things settle and the renderer starts on its own thread.
WARM_UP_STEPS = 100


class GazeboPhysics(Physics):
    """DART for physics and ogre2 for sensors. `meanwhile` runs while the world loads."""

    def __init__(self, scene: Scene, meanwhile: Callable[[], None] | None = None) -> None:
        self._scene = scene
        self._folder = TemporaryDirectory(prefix="tandem-world-")
        world = write_world(scene, Path(self._folder.name))
        kept = take_kept(world.fixed_text)
        self._server = kept or Server(world.path, scene, world.fixed_text)
        self._inbox, self._ecm = self._server.inbox, self._server.ecm
        loaded = world.fixed if kept else []
        self._fixed, self._may_be_kept = {"floor", *world.fixed}, bool(world.fixed_text)
        # A kept server counts as if it had just been started, and given its fixed models.
        self._steps = 1 + len(loaded)
        self._rendering: list[Stream] = []
        self._world = gz_sim.World(gz_sim.world_entity(self._ecm))
        self._models: dict[str, Any] = {}
        self._links: dict[str, Any] = {}
        self._moving: list[str] = []
        self._models_changed = False
        # The model that each arm is, or is part of.
        self._hosts = {arm.name: arm.spec.attach_to or arm.name for arm in scene.arms}
        load = partial(self._load, {n: it for n, it in world.models.items() if n not in loaded})
        try:
            with closing(SideThread()) as thread:
                thread.run(load, meanwhile) if meanwhile else load()
        except BaseException:
            self._server.close()
            raise

    def _load(self, models: dict[str, str]) -> None:
        scene = self._scene
        self._add_one_by_one(models)
        held = [(body.name, BELT_JOINT) for body in scene.bodies if body.belt_speed is not None]
        held += [
            (arm.name, joint.name) for arm in scene.arms for joint in arm.urdf.movable_joints()
        ]
        rolling = [
            (it.name, joint.name) for it in scene.robots for joint in it.urdf.movable_joints()
        ]
        self._joints = {key: self._find_joint(*key) for key in rolling + held}
        self._arms = {
            arm.name: ArmJoints(arm, self._joints, self._ecm, self._inbox) for arm in scene.arms
        }
        self._thrown = [body for body in scene.bodies if body.twist is not None]
        # What the next step is to start from. Until then it is what is reported.
        self._set_bodies: dict[str, tuple[Array, Array]] = {}
        self._set_arms: dict[str, Array] = {}
        if (
            any(arm.spec.suction or arm.spec.all_sensors for arm in scene.arms)
            or scene.is_controlled
        ):
            loose = [body.name for body in scene.bodies if body.inertia is not None]
            links = [f"{arm.name}/{link}" for arm in scene.arms for link in arm.chain.links[:-1]]
            for name in loose + links:
                self._link(name).enable_velocity_checks(self._ecm, True)
        self._server.servo = lambda: self._hold(held)
        self._contacts: list[Contact] = []
        self._warm_up()
        self._start = self._steps
        for body in self._thrown:
            self.set_motion(body.name, pose_row_of(body.pose), body.twist or ())

    def _run(self, steps: int) -> None:
        self._server.run(steps)
        self._steps += steps
        self._rendering = [s for s in self._inbox.streams if self._steps % s.period == 0]

    def _add_one_by_one(self, models: dict[str, str]) -> None:
        """DART takes in the models of one step in the order of their addresses in memory, and that
        order decides the last digits of every contact between them. One a step has no such order.
        """
        for name, description in models.items():
            self._command("create", EntityFactory(name=name, sdf=description))
            self._run(1)
        self._index_models()
        if lost := models.keys() - self._models.keys():
            raise RunError(f"Gazebo could not load {min(lost)}; its own message is above")

    def _hold(self, joints: list[tuple[str, str]]) -> None:
        """Until the clock starts. Arms that were added early have sagged for a few steps."""
        for key in joints:
            position = self._joints[key].position(self._ecm)
            self.drive_joint(*key, -0.2 * position[0] / self._scene.step if position else 0.0)
        for body in self._thrown:
            self.drive_link(body.name, [0.0] * 6)

    def _warm_up(self) -> None:
        """Take a fixed number of steps, however long the renderer needs to come up."""
        streams = self._inbox.streams
        # Sensors fire at multiples of their period, which must fall on the ends of ticks.
        per_tick = self._scene.steps_per_tick
        first = self._steps
        last = math.ceil((first + WARM_UP_STEPS) / per_tick) * per_tick
        while self._steps < last - 1:
            waiting = any(stream.queue.empty() for stream in streams)
            if waiting:
                # Gazebo holds a step back while its renderer is busy, but only once that thread
                # has woken. The pauses grow, so that they add up to our patience.
                time.sleep(PATIENCE * 5 * (self._steps - first) ** 4 / (last - first) ** 5 + 0.002)
            self._run(1)
        if any(stream.queue.empty() for stream in streams):
            raise RunError("Gazebo's renderer did not start; see docs/simulation.md")
        self._run(1)
        self._inbox.take_contacts()

    def _await_frames(self) -> list[Frame]:
        step, due, self._rendering = self._scene.step, self._rendering, []
        run_time = round((self._steps - self._start) * step, 9)
        return [Frame(s.robot, s.kind, run_time, s.take(self._steps * step)) for s in due]

    def step(self, servo: Callable[[], None]) -> list[Frame]:
        # The renderer reads the newest poses, so no step may be taken until it has finished.
        frames = self._await_frames()
        self._server.servo = servo
        if self._set_bodies or self._set_arms:
            self._server.servo = lambda: self._start_as_set(servo)
        self._run(self._scene.steps_per_tick)
        self._contacts = self._inbox.take_contacts()
        if self._models_changed:
            self._index_models()
        return frames

    def _start_as_set(self, servo: Callable[[], None]) -> None:
        """Gazebo takes a link's velocity along the axes that it had before it was placed."""
        servo()
        bodies, arms, self._set_bodies, self._set_arms = self._set_bodies, self._set_arms, {}, {}
        for name, (pose, twist) in bodies.items():
            if name in self._models:
                turn = matrix_of(self.poses([name])[0])[:3, :3]
                self.place(name, pose)
                self.drive_link(name, (twist.reshape(2, 3) @ turn).ravel().tolist())
        for name, states in arms.items():
            self._arms[name].reset(states)
        self._server.servo = servo

    def run_freely(self, seconds: float) -> None:
        """Let the server run as Gazebo does by itself: frames are rendered, and thrown away."""
        for _ in range(math.ceil(seconds)):
            self._run(round(seconds / math.ceil(seconds) / self._scene.step))
            self._await_frames()
            self._inbox.discard()

    def _index_models(self) -> None:
        ecm = self._ecm
        models = [gz_sim.Model(entity) for entity in sorted(self._world.models(ecm))]
        self._models = {model.name(ecm): model for model in models}
        self._moving = [name for name, model in self._models.items() if not model.static(ecm)]
        self._links = {}
        self._models_changed = False

    def _link(self, name: str) -> Any:
        if name not in self._links:
            model_name, _, link = name.partition("/")
            model = self._models[self._hosts.get(model_name, model_name)]
            link = link_name(model_name, link) if link and model_name in self._hosts else link
            entity = (
                model.link_by_name(self._ecm, link) if link else model.canonical_link(self._ecm)
            )
            self._links[name] = gz_sim.Link(entity)
        return self._links[name]

    def _find_joint(self, robot: str, name: str) -> Any:
        name = arm_joint_name(robot, name) if robot in self._hosts else joint_name(name)
        model = self._models[self._hosts.get(robot, robot)]
        joint = gz_sim.Joint(model.joint_by_name(self._ecm, name))
        joint.enable_position_check(self._ecm, True)
        return joint

    def contacts(self) -> list[Contact]:
        return self._contacts

    def models(self, moving_only: bool = False) -> list[str]:
        return self._moving if moving_only else list(self._models)

    def poses(self, names: Sequence[str]) -> Array:
        rows = []
        for name in names:
            pose = self._link(name).world_pose(self._ecm)
            turn = pose.rot()
            rows.append((pose.x(), pose.y(), pose.z(), turn.x(), turn.y(), turn.z(), turn.w()))
        return self._as_set(np.array(rows).reshape(-1, 7), names, 0)

    def twists(self, names: Sequence[str]) -> Array:
        rows = np.zeros((len(names), 6))
        for row, name in zip(rows, names, strict=True):
            link = self._link(name)
            linear, angular = (
                link.world_linear_velocity(self._ecm),
                link.world_angular_velocity(self._ecm),
            )
            if linear is not None:
                row[:] = linear.x(), linear.y(), linear.z(), angular.x(), angular.y(), angular.z()
        return self._as_set(rows, names, 1)

    def _as_set(self, rows: Array, names: Sequence[str], kind: int) -> Array:
        for row, name in zip(rows, names, strict=True) if self._set_bodies else ():
            if name in self._set_bodies:
                row[:] = self._set_bodies[name][kind]
        return rows

    def set_motion(self, name: str, pose: Array, twist: Sequence[float]) -> None:
        self._set_bodies[name] = pose, np.array(twist, dtype=float)

    def set_joints(self, arm: str, states: Array) -> None:
        self._set_arms[arm] = states
        model = next(it for it in self._scene.arms if it.name == arm)
        self._set_bodies |= model.link_motions(states)

    def joint_wrench(self, arm: str, joint: str) -> Array:
        return self._arms[arm].wrench(joint)

    def push_link(self, name: str, force: Array, torque: Array) -> None:
        wrench = (gz_math.Vector3d(*vector.tolist()) for vector in (force, torque))
        self._link(name).add_world_wrench(self._ecm, *wrench)

    def joint_position(self, robot: str, joint: str) -> float:
        return float(self._joints[robot, joint].position(self._ecm)[0])

    def drive_joint(self, robot: str, joint: str, velocity: float) -> None:
        self._joints[robot, joint].set_velocity(self._ecm, [velocity])

    def joint_states(self, arm: str) -> Array:
        return self._set_arms[arm] if arm in self._set_arms else self._arms[arm].states()

    def push_joint(self, arm: str, joint: str, effort: float) -> None:
        self._joints[arm, joint].set_force(self._ecm, [effort])

    def limit_effort(self, arm: str, joint: str, effort: float) -> None:
        self._joints[arm, joint].set_effort_limits(self._ecm, [gz_math.Vector2d(-effort, effort)])

    def reset_joint(self, model: str, joint: str) -> None:
        self._joints[model, joint].reset_position(self._ecm, [0.0])

    def drive_link(self, name: str, local_twist: Sequence[float]) -> None:
        link = self._link(name)
        link.set_linear_velocity(self._ecm, gz_math.Vector3d(*local_twist[:3]))
        link.set_angular_velocity(self._ecm, gz_math.Vector3d(*local_twist[3:]))

    def place(self, model: str, pose: Array) -> None:
        self._may_be_kept &= model not in self._fixed
        x, y, z, qx, qy, qz, qw = pose.tolist()
        placed = gz_math.Pose3d(gz_math.Vector3d(x, y, z), gz_math.Quaterniond(qw, qx, qy, qz))
        self._models[model].set_world_pose_cmd(self._ecm, placed)

    def spawn(self, name: str, description: str, pose: Array) -> None:
        request = EntityFactory(name=name, sdf=check_description(description))
        at, turn = request.pose.position, request.pose.orientation
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = pose.tolist()
        self._command("create", request)

    def add(self, body: Body) -> None:
        # Gazebo remembers a mesh by its file's name.
        mesh_file = Path(self._folder.name, f"added-{self._steps}-{body.name}.obj")
        self._command(
            "create",
            EntityFactory(
                name=body.name, sdf=body_description(body, mesh_file, self._scene.materials)
            ),
        )

    def delete(self, model: str) -> None:
        self._may_be_kept &= model not in self._fixed
        self._command("remove", Entity(name=model, type=Entity.MODEL))

    def _command(self, service: str, request: Any) -> None:
        self._server.command(service, request)
        self._models_changed = True

    def set_lights(self, lights: Sequence[Light]) -> None:
        for light in lights:
            # The setters of gz.sim.Light reset every other property, so send the whole light.
            request = LightMessage(
                name=light_name(light), type=LightMessage.DIRECTIONAL, intensity=1
            )
            request.direction.x, request.direction.y, request.direction.z = light.direction
            request.diffuse.r, request.diffuse.g, request.diffuse.b = light.color
            request.diffuse.a = request.specular.a = 1
            self._command("light_config", request)

    def close(self) -> None:
        self._arms, self._server.servo = {}, lambda: None
        if self._may_be_kept and is_keeping_worlds():
            self._clear()
            keep(self._server)
        else:
            self._server.close()
        self._ecm = None
        self._folder.cleanup()

    def _clear(self) -> None:
        """Leaves only the fixed models. They go in the reverse of the order in which they came."""
        self._run(1)
        self._index_models()
        for name in reversed([name for name in self._models if name not in self._fixed]):
            self.delete(name)
            self._run(1)
        self._run(1)
        self._inbox.discard()
