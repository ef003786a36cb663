"""A scenario's world in motion, without ROS."""

import math
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array, matrix_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.scatter import scattered
from tandem_geometry.figure import Figure
from tandem_geometry.sighting import Sighting
from tandem_sim.arm_driver import ArmDriver
from tandem_sim.arm_equipment import ArmEquipment
from tandem_sim.divergence import Diverged, is_sound
from tandem_sim.layout import Layout
from tandem_sim.lighting import daylight
from tandem_sim.machinery import Belt, Traveller
from tandem_sim.mirror import Mirror
from tandem_sim.physics import Contact, Frame, Physics
from tandem_sim.puppet import Puppet
from tandem_sim.robot_driver import RobotDriver
from tandem_sim.scene import Scene, build_scene, lone_body
from tandem_sim.side_thread import SideThread
from tandem_sim.tracker import Tracker

# Seconds between changes of the light. The sun moves two degrees in that time.
LIGHT_PERIOD = 600.0


def physics_for(
    scenario: Scenario, scene: Scene, meanwhile: Callable[[], None] | None = None
) -> Physics:
    """Only the engine that is used is imported. One that is slow to load calls `meanwhile`."""
    if scenario.physics.engine == "mujoco":
        from tandem_sim.mujoco.engine import MujocoPhysics

        return MujocoPhysics(scene)
    from tandem_sim.gazebo.engine import GazeboPhysics

    return GazeboPhysics(scene, meanwhile)


class Simulation:
    """After each `step`, `names` and `poses` hold everything that can move.

    `frames` are the noisy sensor frames taken a tick earlier, and `contacts` those of the tick.
    `sightings` are the trackers' reports that are due, by robot; the scenario's is under None.
    `has_new_layout` says that a model has come, gone or been put elsewhere.
    """

    def __init__(
        self,
        scenario: Scenario,
        figures: tuple[Figure, ...] = (),
        meanwhile: Callable[[], None] | None = None,
    ) -> None:
        self.scenario = scenario
        self.scene = build_scene(scenario, figures)
        self.physics: Physics = physics_for(scenario, self.scene, meanwhile)
        self._side_thread = SideThread()
        self.robots = {
            body.name: RobotDriver(body, self.physics, self.scene.step, scenario.seed)
            for body in self.scene.robots
        }
        self.people = {
            it.name: Puppet(it.name, (s.name for s in it.segments), it.start_poses, self.physics)
            for it in figures
        }
        scene, physics = self.scene, self.physics
        has_mirror = any(not part.fixed for part in scene.parts)
        self.mirror = Mirror(scene.parts, physics) if has_mirror else None
        self._puppets = [*self.people.values(), *([self.mirror] if self.mirror else [])]
        self.arms = {
            arm.name: ArmDriver(arm, physics, scene.step, scene.steps_per_tick)
            for arm in scene.arms
        }
        self.equipment = {
            name: ArmEquipment(driver, scene, physics, scenario.seed)
            for name, driver in self.arms.items()
        }
        self._cups = [it.suction for it in self.equipment.values() if it.suction]
        self._watched = {body.name for body in scene.bodies if body.is_watched}
        objects = scenario.world.objects
        self._belts = {
            name: Belt(name, it.belt, physics) for name, it in objects.items() if it.belt
        }
        self._travellers = [
            Traveller(it, it.timetable, physics) for it in scene.bodies if it.timetable
        ]
        self._machines: list[ArmDriver | Belt] = [*self.arms.values(), *self._belts.values()]
        self._driven = {
            *(puppet.name for puppet in self._puppets),
            *(part.name for part in scene.parts),
            *self.arms,
            *self._belts,
            *(it.name for it in self._travellers),
        }
        carriers = {None: scenario.tracker} | {n: it.tracker for n, it in scenario.robots.items()}
        true = scattered(scenario)
        self.trackers: dict[str | None, Tracker] = {
            robot: Tracker(true, figures, robot) for robot, spec in carriers.items() if spec
        }
        self.sightings: dict[str | None, Sighting] = {}
        self._layout = Layout(scene, physics)
        self.has_new_layout = self._is_rearranged = False
        self._links = {puppet.name: puppet.links for puppet in self._puppets}
        self._links |= {name: driver.arm.moving_links for name, driver in self.arms.items()}
        for arm in scene.arms:
            if robot := arm.spec.attach_to:
                self._links[robot] = [robot, *arm.moving_links]
        self._links |= {name: [] for name in self._belts}
        self.tick = 0
        self.frames: list[Frame] = []
        self.contacts: list[Contact] = []
        self.names: list[str] = []
        self._loads = {
            name: robot for name in scenario.world.objects if (robot := self._carrier(name))
        }
        self._moving: list[str] = []
        self._rows: dict[str, int] = {}
        self._read_poses()
        self._before = self.poses

    @property
    def time(self) -> float:
        return round(self.tick * self.scenario.physics.tick, 9)

    def step(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Advance one tick. `meanwhile` runs beside the physics, and must leave this alone."""
        tick, objects = self.scenario.physics.tick, self.scenario.world.objects
        for puppet in self._puppets:
            first = self._rows[puppet.links[0]]
            puppet.drive(self.poses[first : first + len(puppet.links)], self.time, tick)
            held = [name for name in puppet.held if name in self._rows and name in objects]
            if held:
                poses = {name: self.poses[self._rows[name]] for name in held}
                puppet.carry(poses, self.time, tick, self.scene.step)
        for traveller in self._travellers:
            traveller.drive(self.poses[self._rows[traveller.name]], self.time + tick, tick)
        for machine in self._machines:
            machine.prepare(self.time)
        self.has_new_layout = self._layout.deliver(self.time) or self._is_rearranged
        self._is_rearranged = False
        physics_step = partial(self.physics.step, self._servo)
        frames = self._side_thread.run(physics_step, meanwhile) if meanwhile else physics_step()
        self.tick += 1
        self.frames = [self.robots[frame.robot].with_noise(frame) for frame in frames]
        self.contacts = [touch for touch in self.physics.contacts() if not self._is_load(touch)]
        self.contacts += [cup.contact for cup in self._cups if cup.contact]
        if self._watched and self.contacts:
            self.contacts = self._without_idle(self.contacts)
        for robot in self.robots.values():
            robot.read_encoders(tick)
        for name, arm in self.arms.items():
            arm.read_encoders()
            self.equipment[name].read(self.tick)
        self._before = self.poses
        self._read_poses()
        if self.trackers:
            self._track()
        if self.tick % round(LIGHT_PERIOD / tick) == 0:
            self.physics.set_lights(daylight(self.scenario.hour_at(self.time)))

    def _without_idle(self, contacts: list[Contact]) -> list[Contact]:
        """What a job's object touches counts only while an arm touches that object."""
        pairs = [{it.first.partition("/")[0], it.second.partition("/")[0]} for it in contacts]
        touched = self._watched & set().union(*(it for it in pairs if it & self.arms.keys()))
        self.physics.watch(touched)
        active = touched | self._driven - self._belts.keys() | self.robots.keys()
        return [it for it, pair in zip(contacts, pairs, strict=True) if pair & active]

    def _track(self) -> None:
        self.sightings = {}
        for robot, tracker in self.trackers.items():
            if self.has_new_layout:
                models = self.physics.models()
                tracker.rearrange(dict(zip(models, self.physics.poses(models), strict=True)))
            if seen := tracker.update(self.tick, self.time, self._rows, self.poses):
                self.sightings[robot] = seen

    def _servo(self) -> None:
        for robot in self.robots.values():
            robot.servo()
        for machine in self._machines:
            machine.servo()
        for cup in self._cups:
            cup.servo()

    def resume(self, tick: int) -> None:
        """Goes on from this tick, once the physics has been put into its state."""
        self.tick = tick
        for equipment in self.equipment.values():
            equipment.driver.restart()
            for sensor in equipment.body_sensors.values():
                sensor.restart()
            equipment.read(tick)
        self._read_poses()
        self._before = self.poses

    def _read_poses(self) -> None:
        moving = self.physics.models(moving_only=True)
        changed = moving != self._moving
        if changed:
            self._moving = moving
            self.names = [name for model in moving for name in self._links.get(model, [model])]
            self._rows = {name: row for row, name in enumerate(self.names)}
        self.poses: Array = self.physics.poses(self.names)
        if changed:
            self._before = self.poses
        if not is_sound(self.poses):
            raise Diverged(self.names[[is_sound(row) for row in self.poses].index(False)])

    def _carrier(self, name: str) -> str | None:
        """The robot on which an object starts, if any."""
        parent = self.scenario.world.objects[name].attach_to
        if parent in self.scenario.world.objects:
            return self._carrier(parent)
        return parent and parent.partition("/")[0]

    def _is_load(self, touch: Contact) -> bool:
        """Whether a robot touches what it carries. Once that has fallen off, it counts."""
        first, second = (name.partition("/")[0] for name in (touch.first, touch.second))
        if self._loads.get(second) != first or second not in self._rows:
            return False
        offset = self.poses[self._rows[second], :3] - self.poses[self._rows[first], :3]
        return bool(np.hypot(*offset[:2]) < self.scenario.robots[first].radius)

    def pose(self, name: str) -> Array:
        """The pose row of a model, or of a body segment as `person/segment`."""
        if name not in self._rows:
            self._require(name)
        return np.asarray(self.physics.poses([name])[0])

    def twist(self, name: str) -> Array:
        """Linear and angular velocity in the world frame, averaged over the last tick."""
        row = self._rows.get(self.people[name].links[0] if name in self.people else name)
        if row is None:
            return np.zeros(6)
        now, before = self.poses[row], self._before[row]
        change = np.r_[now[:3] - before[:3], _turn_between(before[3:].tolist(), now[3:].tolist())]
        return np.asarray(change / self.scenario.physics.tick)

    def place(self, name: str, pose: Array) -> None:
        """Put an object or a robot at a pose row during the next tick.

        What lies on a piece of furniture goes with it.
        """
        self._require(name, but={"floor", *self._driven})
        kept = {*self._driven, *self.robots, *(n for it in self.people.values() for n in it.held)}
        loose = {it: self.poses[self._rows[it]] for it in self._moving if it not in kept}
        self._layout.take_along(name, pose, loose)
        self.physics.place(name, pose)
        self._is_rearranged = True

    def spawn(self, name: str, description: str, pose: Array) -> None:
        """Add an SDF or URDF model, or an object's keys as JSON, during the next tick."""
        if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
            raise InputError(
                f"'{name}' is no name: start with a letter, then letters, digits, _ or -"
            )
        if name in self.physics.models():
            raise InputError(f"there is already a '{name}'")
        if description.lstrip().startswith("{"):
            self._layout.add(lone_body(self.scenario.world, name, description, matrix_of(pose)))
        else:
            self.physics.spawn(name, description, pose)

    def delete(self, name: str) -> None:
        """Remove an object during the next tick."""
        self._require(name, but={"floor", *self._driven, *self.robots})
        self._layout.delete(name)
        self._is_rearranged = True

    def _require(self, name: str, but: set[str] | None = None) -> None:
        if name not in self.physics.models():
            raise InputError(f"there is no '{name}'; {suggestion(name, self.physics.models())}")
        if name in (but or ()):
            raise InputError(f"that cannot be done to '{name}' during a run")

    def close(self) -> None:
        self._side_thread.close()
        self.physics.close()


def _turn_between(first: list[float], second: list[float]) -> tuple[float, float, float]:
    """As a rotation vector in the world frame. SciPy's is too slow to call in every tick."""
    (a, b, c, d), (x, y, z, w) = first, second
    axis = (
        d * x - w * a - y * c + z * b,
        d * y - w * b - z * a + x * c,
        d * z - w * c - x * b + y * a,
    )
    sine, cosine = math.hypot(*axis), w * d + x * a + y * b + z * c
    factor = math.copysign(2 * math.atan2(sine, abs(cosine)) / sine, cosine) if sine else 0.0
    return factor * axis[0], factor * axis[1], factor * axis[2]
