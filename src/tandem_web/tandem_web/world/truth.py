"""/world/: everything as it really is."""

from functools import partial

import numpy as np

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_geometry.base_urdf import base_urdf
from tandem_interfaces.msg import People, WorldState
from tandem_rdf.vocabulary import TD
from tandem_ros import qos
from tandem_ros.node import TandemNode
from tandem_web.resources import Resource
from tandem_web.world.entities import add_room, add_wall, component
from tandem_web.world.equipment import Decode, Equipment
from tandem_web.world.objects import Objects
from tandem_web.world.poses import Model, MovingPoses, PoseComponent
from tandem_web.world.simulator import Simulator
from tandem_web.world.zones import Zones


class World(Resource):
    def __init__(self, root: Resource, node: TandemNode, equipment: Equipment) -> None:
        super().__init__(root, "world/")
        scenario = node.scenario
        self.models: dict[str, Model] = {}
        self.actors: dict[str, Resource] = {}
        self._simulator = Simulator(node, self.models)
        self._objects = Objects(self, self.models, self._simulator)
        self._add_actors(scenario, equipment)
        self._add_objects(scenario)
        rooms, walls = Resource(self, "rooms/"), Resource(self, "walls/")
        for name, room in scenario.world.rooms.items():
            add_room(rooms, name, room)
        for name, wall in scenario.world.walls.items():
            add_wall(walls, name, wall)
        Zones(self, node)
        self._moving = MovingPoses(self.models, set(scenario.people_present()))
        self.site.sources.append(self._moving.refresh)
        node.create_subscription(WorldState, "/world_layout", self._on_layout, qos.LATCHED)
        node.create_subscription(WorldState, "/world_state", self._moving.take, qos.STREAM)
        if scenario.people_present():
            equipment.listen(People, "/people", self._on_people)

    def _add_actors(self, scenario: Scenario, equipment: Equipment) -> None:
        groups = (
            ("robots/", TD.Robot, scenario.robots),
            ("arms/", TD.Arm, scenario.arms),
            ("people/", TD.Person, scenario.people_present()),
        )
        for group, kind, names in groups:
            container = Resource(self, group)
            for name in names:
                entity = Resource(container, name + "/", TD.Entity, kind)
                mover = partial(self._simulator.move, name) if kind == TD.Robot else None
                self.actors[name], pose = entity, PoseComponent(entity, mover)
                if (arm := scenario.arms.get(name)) and arm.attach_to:
                    self.models[arm.attach_to].riders.append((entity, pose, arm.pose.matrix()))
                else:
                    self.models[name] = Model(entity, pose)
                equipment.fit(entity, name)
                if kind == TD.Person:
                    for attribute in ("activity", "room", "held"):
                        Resource(component(entity, "state"), attribute, TD.Attribute)

    def _add_objects(self, scenario: Scenario) -> None:
        parts = scenario.world.objects
        fixed = {name: it for name, it in parts.items() if it.mass is None and it.attach_to}
        for name, part in parts.items():
            if part.arrives:
                self._objects.expect(name, part)
            elif name not in fixed:
                self._objects.add(name, part)
        for name, part in fixed.items():
            carrier, offset = _carrier_of(scenario, name)
            self._objects.add_rider(carrier, name, part, offset)

    def _on_layout(self, layout: WorldState) -> None:
        with self.site.lock:
            self._objects.follow(layout.names)
            for name, row in zip(layout.names, np.reshape(layout.poses, (-1, 7)), strict=True):
                model = self.models.get(name)
                if model is not None and (model.riders or (model.pose.row != row).any()):
                    model.show(row)
            self._moving.refresh(everything=True)

    def _on_people(self, decode: Decode) -> None:
        rooms = self.children["rooms/"].children
        for person in decode().people:
            if (model := self.models.get(person.name)) is None:
                continue
            state = component(model.entity, "state").children
            room, held = (
                rooms.get(person.room + "/"),
                (self.models.get(it.name) for it in person.held),
            )
            state["activity"].says([(TD.activity, person.activity)])
            state["room"].says([(TD.room, room.iri)] if room else [])
            state["held"].says([(TD.holds, thing.entity.iri) for thing in held if thing])


def _carrier_of(scenario: Scenario, name: str) -> tuple[str, Array]:
    """The model that a fixed object is part of, and its pose in that model."""
    parts, offset = scenario.world.objects, np.eye(4)
    while name in parts and parts[name].mass is None and (parent := parts[name].attach_to):
        name, offset = parent, parts[name].pose.matrix() @ offset
    if name in parts:
        return name, offset
    robot, _, link = name.partition("/")
    return robot, base_urdf(scenario.robots[robot]).link_pose(link) @ offset
