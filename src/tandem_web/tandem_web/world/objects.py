"""The container of objects, through which they are spawned, moved, changed and deleted."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from pyoxigraph import Triple

from gazebo_msgs.srv import DeleteEntity, SpawnEntity
from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.scenario.world import Part
from tandem_rdf.graph import Graph
from tandem_rdf.http import Message, Refusal
from tandem_rdf.vocabulary import RDFS, TD
from tandem_ros.convert import pose_message
from tandem_web.resources import DONE, Commit, Resource, Respond, created
from tandem_web.world import descriptions
from tandem_web.world.entities import add_body, component
from tandem_web.world.poses import Model, PoseComponent
from tandem_web.world.simulator import Simulator

MAX_OBJECTS = 20_000
_NAME = re.compile(r"[A-Za-z][\w-]{0,63}", re.ASCII)
_RESERVED = ("floor", "walls")
# The simulator knows an object's contacts by its name, and the others hold only at the start.
_NOT_SPAWNED = {"model", "pose", "attach_to", "velocity", "scatter", "material", "contacts"}


class ObjectEntity(Resource):
    """One that is a model of its own in physics, and not driven."""

    writes = ("DELETE",)
    parent: "Objects"

    def delete(self, respond: Respond) -> None:
        self.parent.take_out(self.label, respond)


class Properties(Resource):
    """Colour, size and mass. A PUT takes the object out of the world for one tick."""

    writes = ("PUT",)

    def __init__(self, entity: ObjectEntity, original: Part, part: Part) -> None:
        super().__init__(component(entity, "body"), "properties", TD.Attribute)
        self._entity, self._original = entity, original
        self.set_state(partial(descriptions.properties_of, part, self.iri))

    def check_put(self, state: list[Triple]) -> Commit:
        part = descriptions.with_properties(self._original, Graph(state), self.iri)
        return partial(self._entity.parent.replace, self._entity.label, part)


class Objects(Resource):
    writes = ("POST",)

    def __init__(self, world: Resource, models: dict[str, Model], simulator: Simulator) -> None:
        super().__init__(world, "objects/")
        self._models, self._simulator = models, simulator
        self._coming: dict[str, Part] = {}
        # Each object as it first was and as it last was, and where the deleted ones were.
        self._originals: dict[str, Part] = {}
        self._parts: dict[str, Part] = {}
        self._last_poses: dict[str, Array] = {}
        self._riders: dict[str, list[tuple[str, Part, Array]]] = defaultdict(list)

    def add(self, name: str, part: Part | None = None) -> Model:
        """Of a model that came by /spawn_entity, only the pose is known."""
        part = part or self._coming.get(name)
        with self.site.lock:
            if name not in self._models:
                is_driven = bool(part and (part.belt or part.travel))
                kind = Resource if is_driven else ObjectEntity
                entity = kind(self, name + "/", TD.Entity, TD.Object)
                mover = None if is_driven else partial(self._simulator.move, name)
                self._models[name] = Model(entity, PoseComponent(entity, mover))
                if part is not None:
                    add_body(entity, part)
                    self._parts[name] = part
                if part is not None and isinstance(entity, ObjectEntity):
                    Properties(entity, self._originals.setdefault(name, part), part)
                for rider in self._riders.get(name, ()) if part else ():
                    self._show_rider(name, *rider)
            return self._models[name]

    def add_rider(self, carrier: str, name: str, part: Part, offset: Array) -> None:
        """One that is fixed to a model, and comes and goes with it."""
        self._riders[carrier].append((name, part, offset))
        if carrier in self._models:
            self._show_rider(carrier, name, part, offset)

    def _show_rider(self, carrier: str, name: str, part: Part, offset: Array) -> None:
        entity, model = Resource(self, name + "/", TD.Entity, TD.Object), self._models[carrier]
        entity.says([(TD.fixedTo, model.entity.iri)])
        model.riders.append((entity, PoseComponent(entity), offset))
        add_body(entity, part)

    def expect(self, name: str, part: Part) -> None:
        """One that the simulator will add by itself."""
        self._coming[name] = part

    def forget(self, name: str) -> None:
        with self.site.lock:
            if (model := self._models.pop(name, None)) is not None:
                self._last_poses[name] = model.pose.row
                for entity in (model.entity, *(rider[0] for rider in model.riders)):
                    entity.remove()

    def follow(self, names: list[str]) -> None:
        """Adds and removes entities, so that the models are those of `names`."""
        for name in names:
            if name not in self._models and name not in _RESERVED:
                self.add(name)
        present = set(names)
        for name in [name for name in self._models if name not in present]:
            self.forget(name)

    def post(self, request: Message, respond: Respond) -> None:
        if len(self.children) + len(self._coming) >= MAX_OBJECTS:
            raise Refusal(507, f"a world may hold {MAX_OBJECTS:,} objects")
        graph = Graph(self.site.read(request, self.iri.value + "new/"))
        if wishes := graph.subjects(TD.restores):
            self._restore(graph.text(wishes[0], TD.restores), respond)
            return
        subject = descriptions.described_object(graph)
        names = (request.headers.get("slug", ""), graph.text(subject, RDFS.label), "part")
        name = self.free_name(
            next(wish for wish in names if _NAME.fullmatch(wish)),
            lambda name: name in self._models or name in self._coming or name in _RESERVED,
        )
        part, row = descriptions.new_part(graph, subject), descriptions.pose_of(graph, subject)
        self._spawn(name, part, row, respond, created)

    def take_out(self, name: str, respond: Respond) -> None:
        def deleted() -> Message:
            self.forget(name)
            return DONE

        self._simulator.call(DeleteEntity, DeleteEntity.Request(name=name), respond, deleted)

    def replace(self, name: str, part: Part, respond: Respond) -> None:
        def put_back(response: Message) -> None:
            if response.ok:
                self._spawn(name, part, self._last_poses[name], respond, lambda _: DONE)
            else:
                respond(response)

        self.take_out(name, put_back)

    def _restore(self, address: str, respond: Respond) -> None:
        name = address.removeprefix(self.iri.value).removesuffix("/")
        if name not in self._parts or name not in self._last_poses:
            raise InputError(f"td:restores must name a deleted object, not <{address[:200]}>")
        if name in self._models:
            raise Refusal(409, f"{name} is in the world")
        self._spawn(name, self._parts[name], self._last_poses[name], respond, created)

    def _spawn(
        self,
        name: str,
        part: Part,
        row: Array,
        respond: Respond,
        success: Callable[[Resource], Message],
    ) -> None:
        def answer(response: Message) -> None:
            self._coming.pop(name, None)
            respond(response)

        spawn = SpawnEntity.Request(name=name, xml=part.model_dump_json(exclude=_NOT_SPAWNED))
        spawn.initial_pose = pose_message(row)
        self._simulator.call(SpawnEntity, spawn, answer, lambda: success(self.add(name).entity))
        self._coming[name] = part
