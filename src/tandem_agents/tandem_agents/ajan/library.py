"""A scenario's RDF files: templates, trees, actions, mappings and domain knowledge."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import BlankNode, NamedNode, Quad

from tandem_core.errors import InputError, suggestion
from tandem_core.resources import resource
from tandem_core.scenario.saving import lasting_name
from tandem_rdf.blanks import Blanks
from tandem_rdf.graph import Graph, Place
from tandem_rdf.sparql.base import Base
from tandem_rdf.sparql.circumstances import Circumstances
from tandem_rdf.syntax import read_file
from tandem_rdf.vocabulary import ACTN, AJAN, BT, OWN, RDF, TD, Term, text_of

TREE_TYPES = (BT.BehaviorTree, BT.Root)
_DESCRIPTIONS = (*TREE_TYPES, AJAN.AgentTemplate, ACTN.ServiceAction)


def shipped_files() -> list[Path]:
    return sorted(resource("config/agents").glob("*.ttl"))


def read_statements(path: Path, blanks: Blanks) -> list[tuple[Quad, int]]:
    """Relative IRIs lead into the run, and are the same wherever the file lies."""
    read = read_file(path, f"{OWN}/files/{quote(lasting_name(path))}")
    if not read:
        raise InputError("holds no statements", path)
    quads = blanks.relabel(quad for quad, _ in read)
    return [(quad, line) for quad, (_, line) in zip(quads, read, strict=True)]


class Library:
    """Files that describe no template, tree or action are the domain's knowledge.

    A file that holds a td:Revision replaces what earlier ones say of its named subjects.
    """

    def __init__(self, files: Sequence[Path]) -> None:
        self.graph = Graph()
        self._placed: list[tuple[Quad, Place | None]] = []
        self._domain: list[Quad] = []
        blanks = Blanks("file")
        for path in dict.fromkeys(files):
            placed = [(quad, (path, line)) for quad, line in read_statements(path, blanks)]
            kinds = {quad.object for quad, _ in placed if quad.predicate == RDF.type}
            if TD.Revision in kinds:
                self._replace(placed)
                continue
            self._add(placed)
            if kinds.isdisjoint(_DESCRIPTIONS):
                self._domain += [quad for quad, _ in placed]

    @property
    def statements(self) -> list[Quad]:
        return [quad for quad, _ in self._placed]

    def revised(self, quads: Sequence[Quad]) -> "Library":
        library = Library([])
        library.graph, library._placed, library._domain = self.graph, self._placed, self._domain
        library._replace([(quad, None) for quad in quads])
        return library

    def _add(self, placed: Sequence[tuple[Quad, Place | None]]) -> None:
        self._placed += placed
        for quad, place in placed:
            self.graph.add(quad, place)

    def _replace(self, placed: Sequence[tuple[Quad, Place | None]]) -> None:
        """Blank nodes go with their subjects, unless something else leads to them too."""
        graph, new = self.graph, [it for it in placed if it[0].object != TD.Revision]
        named = {quad.subject for quad, _ in new if isinstance(quad.subject, NamedNode)}
        going = graph.reached_from(named, BlankNode)
        going -= graph.reached_from(set(graph.subjects()) - going, BlankNode)
        kept = [it for it in self._placed if it[0].subject not in going]
        self.graph, self._placed = Graph(), []
        self._add([*kept, *new])

    @cached_property
    def everything(self) -> Base:
        return Base(Circumstances(), self.statements)

    @cached_property
    def domain(self) -> Base:
        return Base(Circumstances(), self._domain)

    def of_type(self, *kinds: NamedNode) -> list[Term]:
        graph = self.graph
        return [
            it for it in graph.subjects(RDF.type) if any(graph.is_a(it, kind) for kind in kinds)
        ]

    def template(self, name: str) -> Term:
        return self._named(name, "agent template", AJAN.AgentTemplate)

    def tree(self, name: str) -> Term:
        return self._named(name, "tree", *TREE_TYPES)

    def _named(self, name: str, what: str, *kinds: NamedNode) -> Term:
        """By its IRI or its label."""
        known = self.of_type(*kinds)
        found = [it for it in known if name in (text_of(it), self.graph.label(it))]
        if len(found) > 1:
            raise InputError(f"{name[:80]!r} fits {found[0]} and {found[1]}; give the IRI")
        if not found:
            hint = suggestion(name, map(self.graph.label, known))
            raise InputError(f"there is no {what} {name[:200]!r}; {hint}")
        return found[0]
