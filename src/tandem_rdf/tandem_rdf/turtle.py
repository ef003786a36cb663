"""Writes Turtle as people do, with blank nodes in brackets and lists in parentheses.

pyoxigraph writes a statement at a time, which makes a tree unreadable.
"""

import re
from collections import Counter
from collections.abc import Iterable

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from tandem_rdf.graph import Graph
from tandem_rdf.vocabulary import ACTN, BT, HTTP, OWN, PREFIXES, RDF, STRIPS, TD, XSD, Term

_PREFIXES = PREFIXES | {"actn": ACTN.prefix, "bt": BT.prefix, "http": HTTP.prefix}
_PREFIXES |= {"strips": STRIPS.prefix}
_LOCAL_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_BARE = {XSD.integer: r"-?[0-9]+", XSD.boolean: "true|false"}
# Deeper blank nodes get labels, which keeps this writer and any parser within their stacks.
MAX_DEPTH = 100


def revision_text(statements: Iterable[Quad]) -> str:
    """A file whose descriptions replace earlier ones of the same subjects."""
    return turtle_text([Triple(BlankNode(), RDF.type, TD.Revision), *statements])


def turtle_text(statements: Iterable[Quad | Triple]) -> str:
    """A run's own addresses are written without their host, as files name them."""
    return _Writer(Graph(statements)).text()


class _Writer:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._uses = Counter(
            value
            for subject in graph.subjects()
            for key in graph.predicates(subject)
            for value in graph.all(subject, key)
        )
        self._written: set[Term] = set()
        self._labels: dict[Term, str] = {}
        self._prefixes: set[str] = set()

    def text(self) -> str:
        blocks = []
        # What is used once is written in its place, unless it lies in a cycle or too deep.
        for subject in sorted(self._graph.subjects(), key=self._is_used_once):
            if subject not in self._written:
                self._written.add(subject)
                is_loose = isinstance(subject, BlankNode) and not self._uses[subject]
                name = "[]" if is_loose else self._name(subject)
                blocks.append(f"{name} {self._properties(subject, 1)} .\n")
        header = [f"@prefix {it}: <{_PREFIXES[it]}> .\n" for it in sorted(self._prefixes)]
        return "\n".join(["".join(header), *blocks])

    def _is_used_once(self, term: Term) -> bool:
        return isinstance(term, BlankNode) and self._uses[term] == 1

    def _fits_in_place(self, term: Term) -> bool:
        return self._is_used_once(term) and term not in self._written

    def _properties(self, subject: Term, depth: int) -> str:
        lines = [
            ("a" if key == RDF.type else self._name(key))
            + " "
            + ", ".join(self._value(it, depth) for it in self._graph.all(subject, key))
            for key in sorted(self._graph.predicates(subject), key=lambda key: key != RDF.type)
        ]
        return f" ;\n{'  ' * depth}".join(lines)

    def _value(self, term: Term, depth: int) -> str:
        if not self._fits_in_place(term) or depth > MAX_DEPTH:
            return self._name(term)
        if cells := self._cells(term):
            self._written.update(cells)
            items = (self._value(self._graph.all(it, RDF.first)[0], depth + 1) for it in cells)
            indent = "\n" + "  " * depth
            return "(" + "".join(f"{indent}  {item}" for item in items) + f"{indent})"
        self._written.add(term)
        return f"[ {self._properties(term, depth + 1)} ]"

    def _cells(self, cell: Term) -> list[Term]:
        """Of a list that says nothing more and that nothing else points into; else none."""
        cells: dict[Term, None] = {}
        while cell != RDF.nil:
            first, rest = (self._graph.all(cell, key) for key in (RDF.first, RDF.rest))
            is_plain = len(first) == len(rest) == 1 and len(self._graph.predicates(cell)) == 2
            if not (is_plain and self._fits_in_place(cell)) or cell in cells:
                return []
            cells[cell], cell = None, rest[0]
        return list(cells)

    def _name(self, term: Term) -> str:
        if isinstance(term, BlankNode):
            return self._labels.setdefault(term, f"_:b{len(self._labels) + 1}")
        if isinstance(term, Literal):
            return _literal(term)
        if not isinstance(term, NamedNode):
            return f"<<( {' '.join(map(self._name, term))} )>>"
        for prefix, start in _PREFIXES.items():
            if term.value.startswith(start) and _LOCAL_NAME.fullmatch(term.value[len(start) :]):
                self._prefixes.add(prefix)
                return f"{prefix}:{term.value[len(start) :]}"
        path = term.value.removeprefix(OWN)
        return f"<{path}>" if re.fullmatch(r"(/[\w#=-][\w#=.-]*)*/?", path) and path else str(term)


def _literal(term: Literal) -> str:
    if term.datatype in _BARE and re.fullmatch(_BARE[term.datatype], term.value):
        return term.value
    if term.datatype == XSD.string and "\n" in term.value:
        escaped = re.sub(r'"(?="|\Z)', r'\\"', term.value.replace("\\", "\\\\"))
        return '"""' + re.sub(r"[^\n -~]", lambda it: f"\\U{ord(it[0]):08X}", escaped) + '"""'
    return str(term)
