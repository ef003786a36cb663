"""Objects as RDF describes them: new ones, and the properties that can be changed."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Quaternion, Vector3
from pydantic import ValidationError
from pyoxigraph import Literal, NamedNode, Triple

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.scenario.catalogue import built_in_models
from tandem_core.scenario.loader import load_model
from tandem_core.scenario.values import dotted
from tandem_core.scenario.world import Part
from tandem_geometry.resizing import extent_of, resized
from tandem_rdf.graph import Graph
from tandem_rdf.http import Refusal
from tandem_rdf.vocabulary import RDF, RDFS, TD, Term, local_name
from tandem_ros.rdf_messages import from_rdf, to_rdf
from tandem_web.world.poses import DIGITS, checked_values

_PROPERTIES = (TD.size, TD.kilograms, TD.color)
_KEYS = (TD.model, TD.kind, *_PROPERTIES, TD.position, TD.orientation)


def described_object(graph: Graph) -> Term:
    subjects = {*graph.subjects(TD.model), *graph.subjects(TD.size)}
    if len(subjects) != 1:
        raise InputError("describe one object, with td:model or td:size")
    subject = subjects.pop()
    _check_keys(graph, subject, _KEYS)
    return subject


def new_part(graph: Graph, subject: Term) -> Part:
    keys: dict[str, Any] = {}
    if model := graph.text(subject, TD.model):
        catalogue = built_in_models()
        spec = load_model(catalogue[model])[1] if model in catalogue else None
        if not isinstance(spec, Part):
            raise InputError(f"{model[:80]!r} is no object of the catalogue, such as 'cup'")
        keys = spec.model_dump(exclude={"model"})
    if graph.first(subject, TD.size) is not None:
        size = _message(graph, subject, TD.size, Vector3)
        kind = local_name(graph.first(subject, TD.kind) or TD.box)
        keys["shapes"] = [{"kind": kind, "size": (size.x, size.y, size.z)}]
    return _with_mass_and_color(keys, graph, subject)


def pose_of(graph: Graph, subject: Term) -> Array:
    parts = ((TD.position, Point), (TD.orientation, Quaternion))
    return np.concatenate([checked_values(_message(graph, subject, *part)) for part in parts])


def properties_of(part: Part, subject: NamedNode) -> list[Triple]:
    size, (x, y, z) = NamedNode(f"{subject.value}#size"), extent_of(part).round(DIGITS).tolist()
    triples = [Triple(subject, TD.color, Literal(part.color)), Triple(subject, TD.size, size)]
    if part.mass is not None:
        triples.append(Triple(subject, TD.kilograms, Literal(part.mass)))
    return triples + to_rdf(Vector3(x=x, y=y, z=z), size)


def with_properties(original: Part, graph: Graph, subject: Term) -> Part:
    """What is left out is as in the original."""
    _check_keys(graph, subject, _PROPERTIES)
    if original.mass is None and graph.first(subject, TD.kilograms) is not None:
        raise Refusal(409, "a fixed object cannot be given a mass; spawn a loose one")
    part = original
    if graph.first(subject, TD.size) is not None:
        extent = checked_values(_message(graph, subject, TD.size, Vector3))
        if not (extent > 0).all():
            raise InputError("td:size needs ros:x, ros:y and ros:z, each above 0")
        if not np.allclose(extent, extent_of(original), rtol=0, atol=10**-DIGITS):
            try:
                part = resized(original, extent)
            except ValidationError:
                raise InputError("at that size, a shape is under 0.1 mm or over 10 km") from None
    changed = _with_mass_and_color(part.model_dump(), graph, subject)
    return changed if changed.mass == part.mass else changed.model_copy(update={"inertia": None})


def _check_keys(graph: Graph, subject: Term, keys: tuple[NamedNode, ...]) -> None:
    if odd := [it for it in graph.predicates(subject) if it not in (*keys, RDF.type, RDFS.label)]:
        hint = suggestion(local_name(odd[0]), map(local_name, keys))
        raise InputError(f"an object has no {odd[0]}; in td:, {hint}")


def _with_mass_and_color(keys: dict[str, Any], graph: Graph, subject: Term) -> Part:
    if graph.first(subject, TD.kilograms) is not None:
        keys["mass"] = graph.number(subject, TD.kilograms)
    if color := graph.text(subject, TD.color):
        keys["color"] = color
    try:
        return Part.model_validate(keys)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{dotted(fault['loc'])}: {fault['msg']}") from None


def _message(graph: Graph, subject: Term, key: NamedNode, kind: Any) -> Any:
    node = graph.first(subject, key)
    if isinstance(node, Literal):
        raise InputError(f"td:{local_name(key)} needs fields, such as [ ros:x 1 ]")
    return kind() if node is None else from_rdf(kind, graph, node, f"{local_name(key)}.")
