"""Applies triples maps to documents."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any
from urllib.parse import quote

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from tandem_agents.rml.description import Join, Source, TermMap, TriplesMap
from tandem_agents.rml.sources import Record, read_records
from tandem_core.csv_file import MAYBE_THOUSANDS
from tandem_core.errors import InputError
from tandem_rdf.vocabulary import OWN, RDF, XSD, Term, local_name

MAX_STATEMENTS = 1_000_000
BASE = f"{OWN}/mapped/"
_FRACTIONS = (XSD.decimal, XSD.double, XSD.float)
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_TOO_MANY = f"a mapping may make {MAX_STATEMENTS:,} statements"


def apply_mapping(
    maps: Sequence[TriplesMap], documents: Mapping[str, bytes], base: str = BASE
) -> list[Quad]:
    """`documents` are by the names of the sources. Blank nodes have random labels."""
    quads: dict[Quad, None] = {}
    mapper = _Mapper(maps, documents, base)
    for triples_map in maps:
        for count, quad in enumerate(mapper.statements(triples_map), len(quads)):
            if count >= MAX_STATEMENTS:
                raise InputError(_TOO_MANY)
            quads[quad] = None
    return list(quads)


class _Mapper:
    def __init__(
        self, maps: Sequence[TriplesMap], documents: Mapping[str, bytes], base: str
    ) -> None:
        self._base = base
        self._blanks: dict[object, BlankNode] = defaultdict(BlankNode)
        self._index = cache(self._subjects_by_key)

        @cache
        def records(source: Source) -> list[Record]:
            references = [name for it in maps if it.source == source for name in it.references()]
            return read_records(source, documents[source.name], references)

        self._records = records

    def statements(self, mapped: TriplesMap) -> Iterator[Quad]:
        for record in self._records(mapped.source):
            subjects: list[Any] = self._terms(mapped.subject, record)
            graphs = self._graphs(mapped.graphs, record)
            for terms in product(subjects, [RDF.type], mapped.classes, graphs or [DefaultGraph()]):
                yield Quad(*terms)
            for each in mapped.properties:
                predicates: list[Any] = [
                    it for key in each.predicates for it in self._terms(key, record)
                ]
                values = [it for way in each.objects for it in self._objects(way, mapped, record)]
                places = graphs + self._graphs(each.graphs, record) or [DefaultGraph()]
                yield from (Quad(*terms) for terms in product(subjects, predicates, values, places))

    def _graphs(self, maps: Sequence[TermMap], record: Record) -> list[Any]:
        names = [name for each in maps for name in self._terms(each, record)]
        return [DefaultGraph() if local_name(name) == "defaultGraph" else name for name in names]

    def _objects(self, way: TermMap | Join, mapped: TriplesMap, record: Record) -> list[Term]:
        if isinstance(way, TermMap):
            return self._terms(way, record)
        if not way.conditions and way.parent.source == mapped.source:
            return self._terms(way.parent.subject, record)
        keys = _combinations([record(own) for own, _ in way.conditions])
        return [subject for key in keys for subject in self._index(way).get(key, ())]

    def _subjects_by_key(self, join: Join) -> dict[tuple[str, ...], list[Term]]:
        index: dict[tuple[str, ...], list[Term]] = defaultdict(list)
        for record in self._records(join.parent.source):
            for key in _combinations([record(theirs) for _, theirs in join.conditions]):
                index[key] += self._terms(join.parent.subject, record)
        return index

    def _terms(self, way: TermMap, record: Record) -> list[Term]:
        if way.constant is not None:
            return [way.constant]
        if not (way.reference or way.template):
            return [self._blanks[way, record]]
        escape = _iri_safe if way.kind == "IRI" else str
        pieces = [
            list(map(escape, record(piece))) if index % 2 else [piece]
            for index, piece in enumerate(way.template)
        ]
        texts = record(way.reference) if way.reference else map("".join, _combinations(pieces))
        return [term for text in texts if (term := self._term(way, text)) is not None]

    def _term(self, way: TermMap, text: str) -> Term | None:
        """A value that makes no valid IRI makes no statement."""
        text = text.encode(errors="replace").decode()
        if way.kind == "BlankNode":
            return self._blanks[text]
        if way.datatype in _FRACTIONS and _DECIMAL_COMMA.fullmatch(text):
            if MAYBE_THOUSANDS.fullmatch(text):
                raise InputError(f"{text} may be thousands or a decimal; use a point")
            text = text.replace(",", ".")
        try:
            if way.kind == "Literal":
                return Literal(text, datatype=way.datatype, language=way.language or None)
            return NamedNode(text if re.match(r"[A-Za-z][\w+.-]*:", text) else self._base + text)
        except ValueError:
            return None


def _combinations(choices: list[list[str]]) -> Iterator[tuple[str, ...]]:
    if math.prod(map(len, choices)) > MAX_STATEMENTS:
        raise InputError(_TOO_MANY)
    return product(*choices)


def _iri_safe(value: str) -> str:
    """R2RML escapes all that is reserved in an IRI, and leaves letters beyond ASCII alone."""
    return re.sub(r"[^\w.~-]+", lambda found: quote(found[0], safe="", errors="replace"), value)
