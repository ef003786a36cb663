"""Where things are, as attributes that follow the simulation."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from geometry_msgs.msg import Point, Quaternion, Vector3
from pyoxigraph import Literal, Triple

from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_interfaces.msg import WorldState
from tandem_rdf.graph import Graph
from tandem_rdf.http import Refusal
from tandem_rdf.vocabulary import RDF, ROS, TD
from tandem_ros.rdf_messages import from_rdf, type_term
from tandem_web.resources import Commit, Resource, Respond
from tandem_web.world.entities import component

# A tenth of a millimetre. What only trembles on a table does not count as changing.
DIGITS = 4
MAX_COORDINATE = 10_000
Mover = Callable[[slice, Array, Respond], None]


class PosePart(Resource):
    """A position or an orientation. With a `mover` it can be PUT."""

    def __init__(self, pose: Resource, name: str, mover: Mover | None) -> None:
        super().__init__(pose, name, TD.Attribute)
        self._kind = Point if name == "position" else Quaternion
        self.span: slice = slice(3) if name == "position" else slice(3, 7)
        self._fields = [ROS[field] for field in self._kind.get_fields_and_field_types()]
        self._type = Triple(self.iri, RDF.type, type_term(self._kind))
        self._mover = mover
        self._values: list[float] = []
        self.writes = ("PUT",) if mover else ()

    def show(self, values: list[float]) -> None:
        if values != self._values:
            self._values = values
            self.set_state(self._triples)

    def _triples(self) -> list[Triple]:
        pairs = zip(self._fields, self._values, strict=True)
        return [self._type, *(Triple(self.iri, key, Literal(value)) for key, value in pairs)]

    def check_put(self, state: list[Triple]) -> Commit:
        if (mover := self._mover) is None:
            return super().check_put(state)
        given = [triple for triple in state if triple != self._type]
        names = ", ".join(f"ros:{field}" for field in self._kind.get_fields_and_field_types())
        if odd := [
            it for it in given if it.subject != self.iri or it.predicate not in self._fields
        ]:
            raise Refusal(409, f"a {self.name} holds only its own {names}, not {odd[0]}"[:400])
        if {triple.predicate for triple in given} != set(self._fields):
            raise Refusal(409, f"a {self.name} needs all of {names}")
        values = checked_values(from_rdf(self._kind, Graph(given), self.iri))
        return lambda respond: mover(self.span, values, respond)


def checked_values(message: Point | Vector3 | Quaternion) -> Array:
    values = np.array([getattr(message, field) for field in message.get_fields_and_field_types()])
    if not (np.abs(values) <= MAX_COORDINATE).all():
        raise Refusal(422, f"values must be finite and at most {MAX_COORDINATE:,}")
    if isinstance(message, Quaternion):
        if (length := np.linalg.norm(values)) < 1e-6:
            raise Refusal(422, "an orientation is a quaternion, which cannot be all zero")
        values /= length
    return values


class PoseComponent:
    """`row` is x, y, z, qx, qy, qz, qw, unrounded."""

    def __init__(self, entity: Resource, mover: Mover | None = None) -> None:
        pose = component(entity, "pose")
        self._parts = [PosePart(pose, name, mover) for name in ("position", "orientation")]
        self.show(np.array([0.0, 0, 0, 0, 0, 0, 1]))

    def show(self, row: Array) -> None:
        self.row = row
        rounded = (row.round(DIGITS) + 0.0).tolist()
        for part in self._parts:
            part.show(rounded[part.span])


@dataclass
class Model:
    """Something that physics knows, and what is fixed to it, each with its 4x4 offset."""

    entity: Resource
    pose: PoseComponent
    riders: list[tuple[Resource, PoseComponent, Array]] = field(default_factory=list)

    def show(self, row: Array) -> None:
        self.pose.show(row)
        for _, pose, offset in self.riders:
            pose.show(pose_row_of(matrix_of(row) @ offset))


class MovingPoses:
    """Applies the newest /world_state to the models that have moved since the last look."""

    def __init__(self, models: dict[str, Model], people: set[str]) -> None:
        self._models, self._people = models, people
        self._newest: WorldState | None = None
        self._seen: WorldState | None = None
        self._owners: list[str | None] = []

    def take(self, state: WorldState) -> None:
        self._newest = state

    def refresh(self, everything: bool = False) -> None:
        state, before = self._newest, self._seen
        if state is None or (state is before and not everything):
            return
        self._seen, rows = state, np.array(state.poses).reshape(-1, 7)
        moved = np.ones(len(rows), dtype=bool)
        if before is None or before.names != state.names:
            self._owners = self._owners_of(state.names)
        elif not everything:
            moved = (rows != np.reshape(before.poses, (-1, 7))).any(axis=1)
        for index in np.flatnonzero(moved).tolist():
            if (model := self._models.get(self._owners[index] or "")) is not None:
                model.show(rows[index])

    def _owners_of(self, names: list[str]) -> list[str | None]:
        """A person is where their first segment, the pelvis, is."""
        owners: list[str | None] = []
        unplaced = set(self._people)
        for name in names:
            model, _, link = name.partition("/")
            owners.append(model if not link or model in unplaced else None)
            unplaced.discard(model)
        return owners
