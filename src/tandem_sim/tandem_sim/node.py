"""The simulator node: it owns the clock, and stands where the hardware would."""

import numpy as np
from rosgraph_msgs.msg import Clock
from visualization_msgs.msg import MarkerArray

from gazebo_msgs.msg import ContactsState
from tandem_interfaces.msg import AssemblyState, People, TrackedObjects, WorldState
from tandem_ros import qos
from tandem_ros.convert import floats, header, seconds, stamp, transform_message
from tandem_ros.node import NodeSetup, TandemNode
from tandem_ros.tracking import tracked_message, tracker_topic
from tandem_sim.arm_topics import ArmTopics
from tandem_sim.contact_messages import contacts_message
from tandem_sim.display import world_markers
from tandem_sim.robot_topics import RobotTopics
from tandem_sim.simulation import Simulation
from tandem_sim.world_services import WorldServices
from tf2_msgs.msg import TFMessage


class SimulatorNode(TandemNode):
    """Has no timer: the runner calls `step`, as fast as it can or paced to the wall clock."""

    def __init__(self, setup: NodeSetup) -> None:
        super().__init__(setup)
        self.simulation = Simulation(self.scenario, setup.figures(), setup.meanwhile)
        self._clock_topic = self.create_publisher(Clock, "/clock", qos.STREAM)
        self._state = self.create_publisher(WorldState, "/world_state", qos.COMPLETE)
        self._contacts = self.create_publisher(ContactsState, "/contacts", qos.COMPLETE)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.COMPLETE)
        self._robots = {
            name: RobotTopics(self, driver) for name, driver in self.simulation.robots.items()
        }
        roots = {
            it.name: it.spec.names.frame(it.name, it.urdf.root)
            for it in self.simulation.scene.robots
        }
        self._arms = [
            ArmTopics(self, it, roots.get(it.driver.arm.spec.attach_to or "", "map"))
            for it in self.simulation.equipment.values()
        ]
        self._jointed: list[RobotTopics | ArmTopics] = [*self._robots.values(), *self._arms]
        self._trackers = {
            robot: (
                self.create_publisher(TrackedObjects, tracker_topic(robot), qos.STREAM),
                roots.get(robot or "", "map"),
            )
            for robot in self.simulation.trackers
        }
        # With mobile robots alone, RViz shows their maps instead.
        self._shows_objects = bool(self._arms or self.scenario.assembly or not self._robots)
        if self._shows_objects:
            markers = self.create_publisher(MarkerArray, "/world/markers", qos.LATCHED)
            markers.publish(world_markers(self.simulation.scene))
        fixed = [link for robot in self._jointed for link in robot.static_transforms()]
        tf_static = self.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
        tf_static.publish(TFMessage(transforms=fixed))
        self._world = WorldServices(self, self.simulation)
        self.create_subscription(People, "/people", self._on_people, qos.COMPLETE)
        if self.simulation.mirror:
            self.create_subscription(AssemblyState, "/assembly/state", self._on_parts, qos.COMPLETE)

    @property
    def tick(self) -> int:
        return self.simulation.tick

    @property
    def time(self) -> float:
        return self.simulation.time

    def _on_people(self, message: People) -> None:
        for person in message.people:
            if puppet := self.simulation.people.get(person.name):
                due = seconds(message.header.stamp)
                puppet.set_target(np.array(person.segment_poses), due)
                puppet.hold({thing.name: np.array(thing.pose) for thing in person.held}, due)

    def _on_parts(self, message: AssemblyState) -> None:
        if self.simulation.mirror:
            self.simulation.mirror.follow(message.names, np.array(message.poses), self.time)

    def step(self) -> None:
        """Advance one tick and publish what is due."""
        self.simulation.step()
        self.publish_tick()

    def publish_tick(self) -> None:
        simulation, now = self.simulation, self.time
        self._clock_topic.publish(Clock(clock=stamp(now)))
        if simulation.contacts:
            self._contacts.publish(contacts_message(simulation.contacts, header(now)))
        state = WorldState(
            header=header(now),
            tick=simulation.tick,
            names=simulation.names,
            poses=floats(simulation.poses),
            robot_twists=floats(np.array([simulation.twist(name) for name in self._robots])),
        )
        self._state.publish(state)
        for name, robot in self._robots.items():
            robot.publish_state(now)
            if simulation.contacts:
                robot.publish_bumps(simulation.contacts, simulation.pose(name), now)
        for frame in simulation.frames:
            self._robots[frame.robot].publish_frame(frame)
        for carrier, seen in simulation.sightings.items():
            publisher, frame_id = self._trackers[carrier]
            publisher.publish(tracked_message(seen, frame_id))
        for arm in self._arms:
            arm.publish_state(now)
        if self._tf.get_subscription_count():
            self._publish_frames(now)
        self._world.after_tick()

    def _publish_frames(self, now: float) -> None:
        moving = [link for robot in self._jointed for link in robot.transforms(now)]
        for name, pose in zip(self.simulation.names, self.simulation.poses, strict=True):
            if self._shows_objects and name in self.scenario.world.objects:
                moving.append(transform_message(pose, now, "map", name))
        self._tf.publish(TFMessage(transforms=moving))

    def close(self) -> None:
        self.simulation.close()
