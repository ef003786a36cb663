"""Statements indexed by subject, for reading descriptions in the order they were written."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from tandem_core.errors import InputError
from tandem_rdf.vocabulary import RDF, RDFS, Term, local_name, text_of

Place = tuple[Path, int]


class Graph:
    """Names of graphs play no part. Errors name the file and line of a statement, where known."""

    def __init__(self, statements: Iterable[Quad | Triple] = ()) -> None:
        self._subjects: dict[Term, dict[NamedNode, dict[Term, Place | None]]] = {}
        for statement in statements:
            self.add(statement)

    def add(self, statement: Quad | Triple, place: Place | None = None) -> None:
        values = self._subjects.setdefault(statement.subject, {})
        values.setdefault(statement.predicate, {}).setdefault(statement.object, place)

    def __contains__(self, subject: Term) -> bool:
        return subject in self._subjects

    def subjects(self, predicate: NamedNode | None = None, value: Term | None = None) -> list[Term]:
        """All, or those that have `predicate`, or those for which it has `value`."""
        return [
            subject
            for subject, values in self._subjects.items()
            if predicate is None
            or (predicate in values and (value is None or value in values[predicate]))
        ]

    def predicates(self, subject: Term) -> list[NamedNode]:
        return list(self._subjects.get(subject, ()))

    def all(self, subject: Term, predicate: NamedNode) -> list[Term]:
        return list(self._subjects.get(subject, {}).get(predicate, ()))

    def first(self, subject: Term, predicate: NamedNode) -> Term | None:
        return next(iter(self.all(subject, predicate)), None)

    def required(self, subject: Term, predicate: NamedNode) -> Term:
        if (value := self.first(subject, predicate)) is None:
            raise self.error(subject, f"has no {local_name(predicate)}")
        return value

    def is_a(self, subject: Term, kind: NamedNode) -> bool:
        return kind in self.all(subject, RDF.type)

    def text(self, subject: Term, predicate: NamedNode) -> str:
        value = self.first(subject, predicate)
        return "" if value is None else text_of(value)

    def flag(self, subject: Term, predicate: NamedNode) -> bool:
        return self.text(subject, predicate).strip().lower() in ("true", "1")

    def number(self, subject: Term, predicate: NamedNode, default: float | None = None) -> float:
        if default is not None and not self.text(subject, predicate):
            return default
        text = text_of(self.required(subject, predicate))
        try:
            if abs(number := float(text)) < 1e300:
                return number
        except ValueError:
            pass
        cause = f"has {text[:40]!r} for {local_name(predicate)}, which is no finite number"
        raise self.error(subject, cause, predicate)

    def items(self, subject: Term, predicate: NamedNode, whole: bool = True) -> list[Term]:
        """The members of each rdf:List among the values, and the other values themselves.

        Unless they must be `whole`, lists may break off.
        """
        found = []
        for cell in self.all(subject, predicate):
            if cell != RDF.nil and self.first(cell, RDF.first) is None:
                found.append(cell)
                continue
            seen = set()
            while cell != RDF.nil:
                member, rest = self.first(cell, RDF.first), self.first(cell, RDF.rest)
                if cell in seen or member is None or rest is None:
                    if not whole:
                        break
                    cause = f"has a list for {local_name(predicate)} that does not end in rdf:nil"
                    raise self.error(subject, cause, predicate)
                seen.add(cell)
                found.append(member)
                cell = rest
        return found

    def reached_from(self, starts: Iterable[Term], through: Any = Term) -> set[Term]:
        """The starts, and all that their statements lead to by terms of the type `through`."""
        reached = set(queue := list(starts))
        for subject in queue:
            for values in self._subjects.get(subject, {}).values():
                queue += (
                    new := [it for it in values if isinstance(it, through) and it not in reached]
                )
                reached.update(new)
        return reached

    def label(self, subject: Term) -> str:
        """Its rdfs:label, else the end of its IRI, else that of its type."""
        named = self.first(subject, RDF.type) if isinstance(subject, BlankNode) else subject
        return self.text(subject, RDFS.label) or (local_name(named) if named else "a blank node")

    def place(self, subject: Term, predicate: NamedNode | None = None) -> Place | None:
        values: dict[Any, dict[Term, Place | None]] = self._subjects.get(subject, {})
        places = values.get(predicate) or next(iter(values.values()), {})
        return next(iter(places.values()), None)

    def error(self, subject: Term, cause: str, predicate: NamedNode | None = None) -> InputError:
        """An error that reads `LABEL cause`."""
        name = repr(subject.value[:60]) if isinstance(subject, Literal) else self.label(subject)
        return InputError(f"{name[:80]} {cause}", *(self.place(subject, predicate) or ()))
