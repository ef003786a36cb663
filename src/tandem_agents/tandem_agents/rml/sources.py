"""The records of a JSON, XML or CSV document, and the values that references find in them."""

import io
import json
import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import Any
from xml.etree.ElementTree import ElementTree, ParseError, iterparse

import elementpath
import jsonpath

from tandem_agents.rml.description import Source
from tandem_core.csv_file import csv_rows, header_line
from tandem_core.errors import InputError, suggestion
from tandem_core.json_file import read_json
from tandem_core.text_file import decoded
from tandem_core.xml_file import parse_xml, without_declaration

# Gives the values of a reference. A null or an empty cell is no value.
Record = Callable[[str], list[str]]
# Editors leave "UTF-8" in a declaration whatever they save. Any other name is meant.
_OTHER_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-)""", re.IGNORECASE)


def read_records(source: Source, data: bytes, references: Collection[str]) -> list[Record]:
    """The `references` of a mapping tell a table's header from the titles above it."""
    if source.formulation == "CSV":
        return _csv_records(source, decoded(data, source.name), references)
    return (_json_records if source.formulation == "JSONPath" else _xml_records)(source, data)


def _csv_records(source: Source, text: str, references: Collection[str]) -> list[Record]:
    numbered = csv_rows(text, source.name, header_line(text, references) or 0)
    header, *rows = [row for _, row in numbered] or [[]]
    columns = {name.strip(): index for index, name in enumerate(header)}
    folded = {name.casefold(): name for name in columns}

    def cell(row: list[str], name: str) -> list[str]:
        name = name if name in columns else folded.get(name.casefold(), name)
        if name not in columns:
            raise InputError(
                f"has no column {name[:80]!r}; {suggestion(name, columns)}", source.name
            )
        return [value for value in row[columns[name] : columns[name] + 1] if value]

    return [partial(cell, row) for row in rows]


def _json_records(source: Source, data: bytes) -> list[Record]:
    def values(record: Any, reference: str) -> list[str]:
        is_key = isinstance(record, dict) and reference in record
        found = [record[reference]] if is_key else _find(reference, record)
        flat = [each for it in found for each in (it if isinstance(it, list) else [it])]
        return [it if isinstance(it, str) else json.dumps(it) for it in flat if it is not None]

    found = _find(source.iterator or "$", read_json(decoded(data, source.name), source.name))
    return [
        partial(values, each) for it in found for each in (it if isinstance(it, list) else [it])
    ]


def _find(path: str, document: Any) -> list[Any]:
    if not isinstance(document, dict | list):
        return [document] if path in ("$", "@") else []
    try:
        return list(_json_path(path).findall(document))
    except (jsonpath.JSONPathError, RecursionError) as error:
        if path.startswith(("$", "@")):
            raise InputError(
                f"the JSONPath {path[:80]!r} fails: {str(error).splitlines()[0]}"
            ) from None
        # A plain key that this record lacks, and that is no path either.
        return []


@lru_cache(maxsize=1024)
def _json_path(path: str) -> Any:
    return jsonpath.compile("$" + path[1:] if path.startswith("@") else path)


def _xml_records(source: Source, data: bytes) -> list[Record]:
    """Paths use the document's own prefixes. An element of its default namespace needs none."""
    if not _OTHER_ENCODING.match(data):
        data = without_declaration(decoded(data, source.name)).encode()
    parse_xml(data, source.name)
    try:
        events = iterparse(io.BytesIO(data), events=("start-ns",))
        prefixes = dict(prefix for _, prefix in events)
        root = events.root  # type: ignore[attr-defined]
        tree = elementpath.get_node_tree(ElementTree(root), namespaces=prefixes)
    except (ParseError, ValueError) as error:
        raise InputError(f"is not XML that can be read: {error}", source.name) from None
    parser, paths = elementpath.XPath2Parser(namespaces=prefixes), dict[str, Any]()

    def select(item: Any, path: str) -> list[Any]:
        try:
            paths[path] = paths.get(path) or parser.parse(path)
            return list(paths[path].select(elementpath.XPathContext(tree, item=item)))
        except (elementpath.ElementPathError, RecursionError) as error:
            raise InputError(f"the XPath {path[:80]!r} fails: {error}") from None

    def values(item: Any, reference: str) -> list[str]:
        found = select(item, reference)
        return [text for it in found if (text := paths[reference].string_value(it))]

    return [partial(values, item) for item in select(None, source.iterator or "/*")]
