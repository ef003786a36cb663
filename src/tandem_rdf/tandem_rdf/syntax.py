"""Reads and writes RDF documents."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import Literal, Quad, RdfFormat, Store, Triple

from tandem_core.errors import InputError
from tandem_core.json_file import read_json
from tandem_core.text_file import read_text
from tandem_rdf.vocabulary import PREFIXES, XSD

TURTLE, JSON_LD = "text/turtle", "application/ld+json"
TRIG, N_TRIPLES, N_QUADS = "application/trig", "application/n-triples", "application/n-quads"
FORMATS = {
    TURTLE: RdfFormat.TURTLE,
    JSON_LD: RdfFormat.JSON_LD,
    TRIG: RdfFormat.TRIG,
    N_TRIPLES: RdfFormat.N_TRIPLES,
    N_QUADS: RdfFormat.N_QUADS,
}
# Every Turtle file is a TriG file, and editors save named graphs under either ending.
ENDINGS = {".ttl": TRIG, ".trig": TRIG, ".jsonld": JSON_LD, ".nt": N_TRIPLES, ".nq": N_QUADS}
MAX_FILE_BYTES = 32 * 2**20
MAX_STATEMENTS, MAX_DEPTH = 1_000_000, 10_000
# As N-Quads. Each use of a prefix is a copy of it.
MAX_CHARACTERS = 8 * MAX_FILE_BYTES
_TOO_MUCH = f"expands to more than {MAX_STATEMENTS:,} statements or {MAX_CHARACTERS:,} characters"
# A shorter text cannot stand for that many, and counting them would slow every small message.
_HARMLESS_LENGTH = 10_000
# Quoted triples nest, and the parser's stack is finite.
_MAX_QUOTES = 1000
_BRACKET = re.compile(
    r"""(?P<opens>[(\[])|(?P<closes>[)\]])|\#[^\n\r]*|\\.|<[^<>\s]*>
    | (?P<long>"{3}|'{3})(?:\\.|(?!(?P=long)).)*+(?P=long)?
    | (?P<short>["'])(?:\\.|(?!(?P=short)).)*+(?P=short)?""",
    re.VERBOSE | re.DOTALL,
)
_PLACE = re.compile(r"^Parser error (?:at|between) line .*?: ")


def parse(data: bytes, media_type: str, base: str) -> list[Quad]:
    """A message's statements, whose blank nodes have random labels."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the body is not UTF-8") from None
    return [quad for quad, _ in _statements(text, media_type, base, "body", io.BytesIO)]


def read_file(path: Path, base: str) -> list[tuple[Quad, int]]:
    """A file's statements, each with the line on which it ends."""
    text = read_text(path, MAX_FILE_BYTES)
    if re.match(r"\s*<(\?xml|rdf:RDF)\s", text):
        raise InputError("is RDF/XML, which Tandem does not read; save it as Turtle", path)
    by_content = JSON_LD if re.match(r'\s*\[?\s*\{\s*"', text) else TRIG
    return list(_statements(text, ENDINGS.get(path.suffix.lower(), by_content), base, path, _Lines))


def serialise(statements: Iterable[Any], media_type: str, prefixed: bool = True) -> bytes:
    """Of triples or quads. Turtle and N-Triples drop the names of graphs."""
    syntax = FORMATS[media_type]
    if not syntax.supports_datasets:
        statements = dict.fromkeys(it.triple if type(it) is Quad else it for it in statements)
    prefixes = PREFIXES if prefixed and media_type != JSON_LD else None
    return pyoxigraph.serialize(statements, format=syntax, prefixes=prefixes) or b""


def as_stored(triple: Triple) -> Triple:
    """As a store returns it: "1.50"^^xsd:double is then 1.5, and an xsd:int an xsd:integer."""
    if not isinstance(triple.object, Literal) or triple.object.datatype == XSD.string:
        return triple
    store = Store()
    store.add(Quad(triple.subject, triple.predicate, triple.object))
    stored: Quad = next(iter(store))
    return stored.triple


class _Lines(io.BytesIO):
    """Hands the parser a line at a time, so that we know how far it has come."""

    line = 0
    _at_start = True

    def read(self, size: int | None = -1) -> bytes:
        piece = self.readline(size)
        self.line += bool(piece) and self._at_start
        self._at_start = piece.endswith(b"\n")
        return piece


def _check_json_ld(document: Any, source: Path | str) -> None:
    """The parser expands a whole object before it gives the first statement."""
    waiting, values, longest_name = [(document, False)], 0, 0
    while waiting:
        value, is_name = waiting.pop()
        values += 1
        if isinstance(value, dict):
            waiting += [(it, is_name or key in ("@context", "@id")) for key, it in value.items()]
            longest_name = max(longest_name, 0, *map(len, value))
        elif isinstance(value, list):
            waiting += [(it, is_name) for it in value]
        elif is_name and isinstance(value, str):
            longest_name = max(longest_name, len(value))
        if values * longest_name > MAX_CHARACTERS or values + len(waiting) > 4 * MAX_STATEMENTS:
            raise InputError(_TOO_MUCH, source)


def _check_nesting(text: str, source: Path | str) -> None:
    if text.count("<<") > _MAX_QUOTES:
        raise InputError(f"has '<<' over {_MAX_QUOTES:,} times", source)
    if text.count("[") + text.count("(") <= MAX_DEPTH:
        return
    depth = 0
    for found in _BRACKET.finditer(text):
        if (depth := depth + bool(found["opens"]) - bool(found["closes"])) > MAX_DEPTH:
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"is nested more than {MAX_DEPTH:,} levels deep", source, line)


def _statements(
    text: str, media_type: str, base: str, source: Path | str, reader: type[io.BytesIO]
) -> Iterator[tuple[Quad, int]]:
    if media_type == JSON_LD:
        _check_json_ld(read_json(text, source), source)
    else:
        _check_nesting(text, source)
    stream, characters = reader(text.encode(errors="replace")), 0
    try:
        quads = pyoxigraph.parse(stream, FORMATS[media_type], base_iri=base)
        for count, quad in enumerate(quads):
            characters += len(str(quad)) if len(text) > _HARMLESS_LENGTH else 0
            if count == MAX_STATEMENTS or characters > MAX_CHARACTERS:
                raise InputError(_TOO_MUCH, source)
            yield quad, getattr(stream, "line", 0)
    except SyntaxError as error:
        cause = _PLACE.sub("", error.msg)[:300]
        if "LoadDocumentCallback" in cause:
            cause = "names a remote JSON-LD context; write the context into the document"
        raise InputError(cause, source, error.lineno) from None
    except (OSError, MemoryError) as error:
        raise InputError(f"cannot be read as RDF: {error}", source) from None
