"""Reads triples maps, in the vocabulary of R2RML and RML, or in that of w3id.org/rml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode

from tandem_rdf.graph import Graph
from tandem_rdf.vocabulary import Namespace, Term, local_name, text_of

_SPACES = tuple(
    map(
        Namespace,
        ("http://www.w3.org/ns/r2rml#", "http://semweb.mmlab.be/ns/rml#", "http://w3id.org/rml/"),
    )
)
FORMULATIONS = ("JSONPath", "XPath", "CSV")
_KINDS = {
    "subject": ("IRI", "BlankNode"),
    "predicate": ("IRI",),
    "object": ("IRI", "BlankNode", "Literal"),
    "graph": ("IRI",),
}
_PIECE = re.compile(r"((?:[^\\{}]|\\.)*)(?:\{((?:[^\\{}]|\\.)+)\}|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Source:
    name: str
    formulation: str
    iterator: str


@dataclass(frozen=True)
class TermMap:
    """A constant, a reference, or a template: text and references by turns."""

    constant: Term | None = None
    reference: str = ""
    template: tuple[str, ...] = ()
    kind: str = "IRI"
    datatype: NamedNode | None = None
    language: str = ""


@dataclass(frozen=True)
class Join:
    """The subjects of another map. `conditions` pair a reference of ours with one of its."""

    parent: "TriplesMap"
    conditions: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Property:
    predicates: list[TermMap]
    objects: list[TermMap | Join]
    graphs: list[TermMap]


@dataclass(eq=False)
class TriplesMap:
    source: Source
    subject: TermMap
    classes: list[Term]
    graphs: list[TermMap]
    properties: list[Property] = field(default_factory=list)

    def references(self) -> list[str]:
        """What its subject and its objects read of a record."""
        ways = [self.subject, *(way for it in self.properties for way in it.objects)]
        own = [way for way in ways if isinstance(way, TermMap)]
        return [name for way in own for name in (way.reference, *way.template[1::2]) if name]


def read_mapping(graph: Graph, names: Sequence[Term]) -> list[TriplesMap]:
    """The named maps and those that they join. A name may also be a resource that links to maps."""
    reader = _Reader(graph)
    for name in names:
        linked = [it for key in graph.predicates(name) for it in graph.items(name, key)]
        nodes = [name] if reader.values(name, "logicalSource") else linked
        if not (nodes := [node for node in nodes if reader.values(node, "logicalSource")]):
            raise graph.error(name, "is no triples map, and links to none")
        for node in nodes:
            reader.triples_map(node)
    return list(reader.maps.values())


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.maps: dict[Term, TriplesMap] = {}

    def values(self, node: Term, name: str) -> list[Term]:
        return [value for space in _SPACES for value in self._graph.all(node, space[name])]

    def triples_map(self, node: Term) -> TriplesMap:
        if node not in self.maps:
            if len(subjects := self._term_maps(node, "subject")) != 1:
                raise self._graph.error(node, f"needs one subject map, and has {len(subjects)}")
            holders = self.values(node, "subjectMap")
            classes = [kind for holder in holders for kind in self.values(holder, "class")]
            graphs = [each for holder in holders for each in self._term_maps(holder, "graph")]
            self.maps[node] = TriplesMap(self._source(node), subjects[0], classes, graphs)
            self.maps[node].properties += map(
                self._property, self.values(node, "predicateObjectMap")
            )
        return self.maps[node]

    def _text(self, node: Term, *names: str) -> str:
        return next((text_of(it) for name in names for it in self.values(node, name)), "")

    def _source(self, node: Term) -> Source:
        if len(holders := self.values(node, "logicalSource")) != 1:
            raise self._graph.error(node, "needs one logical source")
        holder = holders[0]
        name = next(
            (self._text(it, "path") or text_of(it) for it in self.values(holder, "source")), ""
        )
        formulation = local_name(
            next(iter(self.values(holder, "referenceFormulation")), _SPACES[0].CSV)
        )
        if formulation not in FORMULATIONS:
            raise self._graph.error(
                node, f"reads {formulation}; Tandem reads {', '.join(FORMULATIONS)}"
            )
        return Source(name, formulation, self._text(holder, "iterator"))

    def _property(self, node: Term) -> Property:
        joins = [
            self._join(it)
            for it in self.values(node, "objectMap")
            if self.values(it, "parentTriplesMap")
        ]
        objects: list[TermMap | Join] = [*self._term_maps(node, "object"), *joins]
        if not (objects and (predicates := self._term_maps(node, "predicate"))):
            raise self._graph.error(
                node, "(a predicate-object map) needs a predicate and an object"
            )
        return Property(predicates, objects, self._term_maps(node, "graph"))

    def _join(self, node: Term) -> Join:
        conditions = [
            (self._text(it, "child"), self._text(it, "parent"))
            for it in self.values(node, "joinCondition")
        ]
        return Join(self.triples_map(self.values(node, "parentTriplesMap")[0]), tuple(conditions))

    def _term_maps(self, node: Term, role: str) -> list[TermMap]:
        holders = [
            it for it in self.values(node, role + "Map") if not self.values(it, "parentTriplesMap")
        ]
        maps = [TermMap(it) for it in self.values(node, role)] + [
            self._term_map(it, role) for it in holders
        ]
        if role != "object" and any(isinstance(each.constant, Literal) for each in maps):
            raise self._graph.error(node, f"has a literal for a {role}")
        return maps

    def _term_map(self, node: Term, role: str) -> TermMap:
        reference, language = self._text(node, "reference", "column"), self._text(node, "language")
        datatype = next(
            (it for it in self.values(node, "datatype") if isinstance(it, NamedNode)), None
        )
        constant, template = (
            next(iter(self.values(node, "constant")), None),
            self._text(node, "template"),
        )
        is_literal = role == "object" and (reference or language or datatype)
        kind = next(
            map(local_name, self.values(node, "termType")), "Literal" if is_literal else "IRI"
        )
        if kind not in _KINDS[role] and constant is None:
            raise self._graph.error(node, f"(a {role} map) cannot have the term type {kind}")
        if language and (
            datatype or not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", language)
        ):
            raise self._graph.error(
                node, f"has the language {language[:40]!r}, which is no tag, or has a datatype too"
            )
        if constant is None and not (reference or template or kind == "BlankNode"):
            raise self._graph.error(
                node, f"(a {role} map) needs a constant, a reference or a template"
            )
        if isinstance(constant, Literal) and (language or datatype):
            return TermMap(
                template=(constant.value,), kind="Literal", datatype=datatype, language=language
            )
        return TermMap(
            constant, reference, self._template(node, template), kind, datatype, language
        )

    def _template(self, node: Term, text: str) -> tuple[str, ...]:
        pieces, at = [], 0
        while at < len(text):
            if (found := _PIECE.match(text, at)) is None:
                raise self._graph.error(node, f"has a template with a stray brace: {text[:80]}")
            pieces += [re.sub(r"\\(.)", r"\1", it) for it in found.groups() if it is not None]
            at = found.end()
        return tuple(pieces)
