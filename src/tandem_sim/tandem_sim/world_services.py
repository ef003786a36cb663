"""gazebo_msgs' view of the world: model states, spawn, delete, get and set."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Pose, Twist
from rclpy.node import Node
from rclpy.task import Future

from gazebo_msgs.msg import EntityState, ModelStates
from gazebo_msgs.srv import DeleteEntity, GetEntityState, SetEntityState, SpawnEntity
from tandem_core.errors import InputError
from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_interfaces.msg import ObjectChange, WorldState
from tandem_ros import qos
from tandem_ros.convert import floats, header, pose_message, pose_row
from tandem_ros.world_changes import OBJECT_CHANGES
from tandem_sim.contact_messages import vector
from tandem_sim.simulation import Simulation

WORLD_FRAMES = ("", "world", "map")
STATE_PERIOD = 0.1


class WorldServices:
    """A change takes effect in the next tick, and is answered after it."""

    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation = node, simulation
        self._states = node.create_publisher(ModelStates, "/model_states", qos.NEWEST)
        self._period = max(1, round(STATE_PERIOD / simulation.scenario.physics.tick))
        self._waiting: list[Future] = []
        self._layout = node.create_publisher(WorldState, "/world_layout", qos.LATCHED)
        self._publish_layout()
        self._changes = node.create_publisher(ObjectChange, OBJECT_CHANGES, qos.COMPLETE)
        node.create_service(SpawnEntity, "/spawn_entity", self._spawn)
        node.create_service(DeleteEntity, "/delete_entity", self._delete)
        node.create_service(GetEntityState, "/get_entity_state", self._get)
        node.create_service(SetEntityState, "/set_entity_state", self._set)

    def after_tick(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting or self._simulation.has_new_layout:
            self._publish_layout()
        for future in waiting:
            future.set_result(None)
        simulation = self._simulation
        if simulation.tick % self._period == 0 and self._states.get_subscription_count():
            names = simulation.physics.models()
            poses = [pose_message(row) for row in simulation.physics.poses(names)]
            twists = [_twist_message(simulation.twist(name)) for name in names]
            self._states.publish(ModelStates(name=names, pose=poses, twist=twists))

    def _publish_layout(self) -> None:
        simulation, names = self._simulation, self._simulation.physics.models()
        layout = WorldState(header=header(simulation.time), tick=simulation.tick, names=names)
        layout.poses = floats(simulation.physics.poses(names))
        self._layout.publish(layout)

    def _announce(self, change: ObjectChange) -> None:
        change.header = header(self._simulation.time)
        self._changes.publish(change)

    def _next_tick(self) -> Future:
        self._waiting.append(Future())
        return self._waiting[-1]

    def _reference(self, frame: str) -> Array:
        return np.eye(4) if frame in WORLD_FRAMES else matrix_of(self._simulation.pose(frame))

    def _in_world(self, pose: Pose, frame: str) -> Array:
        row = pose_row(pose)
        if not np.isfinite(row).all() or np.abs(row).max() > 10_000:
            raise InputError("a pose must be finite and within 10 km of the origin")
        # A quaternion left all zero, as some clients do, means no turn.
        row[6] += float(np.linalg.norm(row[3:]) < 1e-9)
        return pose_row_of(self._reference(frame) @ matrix_of(row))

    async def _spawn(self, request: Any, response: Any) -> Any:
        try:
            pose = self._in_world(request.initial_pose, request.reference_frame)
            self._simulation.spawn(request.name, request.xml, pose)
        except InputError as error:
            response.status_message = str(error)
            return response
        await self._next_tick()
        response.success = request.name in self._simulation.physics.models()
        if response.success:
            keys = request.xml if request.xml.lstrip().startswith("{") else ""
            self._announce(
                ObjectChange(name=request.name, present=True, description=keys, pose=pose)
            )
        else:
            response.status_message = "Gazebo refused the model; its reason is in the run's output"
        return response

    async def _delete(self, request: Any, response: Any) -> Any:
        try:
            self._simulation.delete(request.name)
        except InputError as error:
            response.status_message = str(error)
            return response
        await self._next_tick()
        response.success = request.name not in self._simulation.physics.models()
        if response.success:
            self._announce(ObjectChange(name=request.name))
        return response

    async def _set(self, request: Any, response: Any) -> Any:
        state = request.state
        try:
            self._simulation.place(state.name, self._in_world(state.pose, state.reference_frame))
        except InputError as error:
            # This service's answer has no field for a reason.
            self._node.get_logger().warning(f"set_entity_state: {error}")
            return response
        await self._next_tick()
        response.success = True
        return response

    def _get(self, request: Any, response: Any) -> Any:
        simulation, frame = self._simulation, request.reference_frame
        try:
            reference, pose = self._reference(frame), matrix_of(simulation.pose(request.name))
        except InputError as error:
            self._node.get_logger().warning(f"get_entity_state: {error}")
            return response
        relative = (simulation.twist(request.name) - simulation.twist(frame)).reshape(2, 3)
        response.header = header(simulation.time, frame or "map")
        response.state = EntityState(
            name=request.name,
            pose=pose_message(pose_row_of(np.linalg.inv(reference) @ pose)),
            twist=_twist_message((relative @ reference[:3, :3]).ravel()),
            reference_frame=frame,
        )
        response.success = True
        return response


def _twist_message(twist: Array) -> Twist:
    return Twist(linear=vector(twist[:3]), angular=vector(twist[3:]))
