"""Reads SPARQL Update into queries and templates.

pyoxigraph's own `update` matches only the default graph, labels blank nodes at random, carries out
LOAD by itself and does not say what it changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pyoxigraph import BlankNode, DefaultGraph, Variable

from tandem_core.errors import InputError
from tandem_rdf.sparql.patterns import Pattern, read_iri, read_patterns
from tandem_rdf.sparql.query import Query, Remote, document_query, read_query
from tandem_rdf.sparql.tokens import (
    Token,
    after_brackets,
    joined,
    key_at,
    outside_brackets,
    split_prologue,
    tokenise,
)

_ANY = "?s ?p ?o"

_MAX_REPEATED = 16 * 2**20


@dataclass(frozen=True)
class Operation:
    """For each solution of `where`, or once without it, statements go and come."""

    delete: list[Pattern] = field(default_factory=list)
    insert: list[Pattern] = field(default_factory=list)
    where: Query | None = None


@dataclass(frozen=True)
class Update:
    text: str
    operations: list[Operation]

    @property
    def queries(self) -> list[Query]:
        return [each.where for each in self.operations if each.where is not None]

    @cached_property
    def remotes(self) -> list[Remote]:
        return [remote for query in self.queries for remote in query.remotes]


def read_update(text: str, bound: Sequence[str] = ()) -> Update:
    """`bound` names variables of the WHERE clauses that get their values when it is run."""
    tokens = tokenise(text)
    ends = [index for index in outside_brackets(tokens) if tokens[index].key == ";"]
    prologue: list[Token] = []
    operations, repeated = [], 0
    for before, end in zip([-1, *ends], [*ends, len(tokens)], strict=True):
        declarations, body = split_prologue(tokens[before + 1 : end])
        prologue = prologue + declarations
        # Each operation is parsed with all the declarations before it.
        if (repeated := repeated + len(joined(prologue))) > _MAX_REPEATED:
            raise InputError(
                f"with its prefixes, an update expands to over {_MAX_REPEATED:,} characters"
            )
        if body:
            operations += _operations(prologue, body, bound)
    return Update(text, operations)


def _operations(
    prologue: list[Token], tokens: list[Token], bound: Sequence[str]
) -> list[Operation]:
    verb, silent = tokens[0].key, key_at(tokens, 1) == "SILENT"
    rest = tokens[1 + silent :]
    if verb in ("INSERT", "DELETE") and key_at(tokens, 1) == "DATA":
        patterns = _template(prologue, tokens[2:], verb)
        if any(isinstance(term, Variable) for pattern in patterns for term in pattern):
            raise InputError(f"{verb} DATA cannot hold variables")
        return [Operation(insert=patterns) if verb == "INSERT" else Operation(delete=patterns)]
    if verb == "DELETE" and key_at(tokens, 1) == "WHERE":
        return [_modify(prologue, [tokens[0], *tokens[2:], *tokens[1:]], bound)]
    if verb in ("WITH", "INSERT", "DELETE"):
        return [_modify(prologue, tokens, bound)]
    if verb == "LOAD":
        return [_load(prologue, rest, silent)]
    if verb == "CREATE":
        _graph(prologue, rest)
        return []
    if verb in ("CLEAR", "DROP"):
        return read_update(_clearing(prologue, rest)).operations
    if verb in ("ADD", "COPY", "MOVE"):
        return read_update(_transfer(prologue, verb, rest)).operations
    raise InputError(f"expected an update such as INSERT, and found {tokens[0].text[:40]!r}")


def _template(prologue: list[Token], block: list[Token], verb: str) -> list[Pattern]:
    if key_at(block, 0) != "{" or after_brackets(block, 0) != len(block):
        raise InputError(f"{verb} must be followed by one block in braces")
    patterns = read_patterns(prologue, block[1:-1])
    if verb == "DELETE" and any(isinstance(term, BlankNode) for it in patterns for term in it):
        raise InputError("DELETE cannot hold blank nodes")
    return patterns


def _modify(prologue: list[Token], tokens: list[Token], bound: Sequence[str]) -> Operation:
    graph = read_iri(prologue, tokens[1:2]) if tokens[0].key == "WITH" else None
    index = 0 if graph is None else 2
    templates: dict[str, list[Pattern]] = {"DELETE": [], "INSERT": []}
    for verb in templates:
        if key_at(tokens, index) == verb:
            start, index = index + 1, after_brackets(tokens, index + 1)
            templates[verb] = [
                (*it[:3], graph) if graph and isinstance(it[3], DefaultGraph) else it
                for it in _template(prologue, tokens[start:index], verb)
            ]
    keys = [token.key for token in tokens]
    if "WHERE" not in keys[index:] or keys[index] not in ("USING", "WHERE"):
        raise InputError("expected WHERE after the templates, or DATA before one")
    where = keys.index("WHERE", index)
    dataset = [Token("word", "FROM") if it.key == "USING" else it for it in tokens[index:where]]
    pattern = joined(tokens[where + 1 :])
    if graph and not dataset:
        pattern = f"{{ GRAPH {graph} {pattern} }}"
    query = read_query(f"{joined(prologue)} SELECT * {joined(dataset)} WHERE {pattern}", bound)
    return Operation(templates["DELETE"], templates["INSERT"], query)


def _load(prologue: list[Token], tokens: list[Token], silent: bool) -> Operation:
    if len(tokens) > 1 and tokens[1].key != "INTO":
        raise InputError("expected INTO GRAPH after the address to LOAD")
    graph = read_iri(prologue, tokens[3:]) if len(tokens) > 1 else DefaultGraph()
    remote = Remote(read_iri(prologue, tokens[:1]).value, None, ("s", "p", "o"), silent)
    everything = (Variable("s"), Variable("p"), Variable("o"), graph)
    return Operation(insert=[everything], where=document_query(remote))


def _graph(prologue: list[Token], tokens: list[Token]) -> str:
    """The pattern for all statements of `DEFAULT`, or of `GRAPH <name>`."""
    if [token.key for token in tokens] == ["DEFAULT"]:
        return _ANY
    name = read_iri(prologue, tokens[key_at(tokens, 0) == "GRAPH" :])
    return f"GRAPH {name} {{ {_ANY} }}"


def _clearing(prologue: list[Token], tokens: list[Token]) -> str:
    several: dict[tuple[str, ...], str]
    several = {("NAMED",): f"GRAPH ?g {{ {_ANY} }}", ("ALL",): _ANY}
    pattern = several.get(tuple(token.key for token in tokens)) or _graph(prologue, tokens)
    return f"DELETE WHERE {{ {pattern} }}"


def _transfer(prologue: list[Token], verb: str, tokens: list[Token]) -> str:
    keys = [token.key for token in tokens]
    if "TO" not in keys:
        raise InputError(f"expected TO in {verb}")
    split = keys.index("TO")
    source, target = _graph(prologue, tokens[:split]), _graph(prologue, tokens[split + 1 :])
    if source == target:
        return ""
    # The default graph is the union of all, so emptying it would empty the source too.
    emptied = f"DELETE WHERE {{ {target} }} ;" if verb != "ADD" and target != _ANY else ""
    moved = f"DELETE {{ {source} }}" if verb == "MOVE" else ""
    return f"{emptied} {moved} INSERT {{ {target} }} WHERE {{ {source} }}"
