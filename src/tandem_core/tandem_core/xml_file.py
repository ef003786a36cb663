"""XML read into a tree whose elements know their line, at a cost that follows from its length."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tandem_core.errors import InputError

MAX_DEPTH, MAX_ELEMENTS = 200, 1_000_000
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*\?>")


@dataclass(frozen=True)
class XmlDocument:
    """Tags keep their prefixes, as in `xacro:macro`."""

    root: Element
    lines: dict[Element, int]


def without_declaration(text: str) -> str:
    """With every line in its place.

    Editors keep a declaration when they change the encoding, and put blank lines before it.
    """
    found = _DECLARATION.match(text)
    return "\n" * found[0].count("\n") + text[found.end() :] if found else text


def parse_xml(content: str | bytes, file: Path | str, most: int = MAX_ELEMENTS) -> XmlDocument:
    """What this accepts is safe to give to any XML parser. `most` counts elements."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    lines: dict[Element, int] = {}
    depth = 0

    def refuse(cause: str) -> NoReturn:
        raise InputError(cause, file, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            refuse(f"is nested more than {MAX_DEPTH} levels deep")
        if len(lines) == most:
            refuse(f"has more than {most:,} elements")
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def declare_attribute(_tag: str, _name: str, _kind: str, default: str | None, _: int) -> None:
        # Each element would get a copy of it.
        if default is not None:
            refuse("XML attribute lists with defaults are not allowed")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = lambda *_: refuse("XML entities are not allowed")
    parser.AttlistDeclHandler = declare_attribute
    try:
        parser.Parse(without_declaration(content) if isinstance(content, str) else content, True)
    except expat.ExpatError as error:
        raise xml_error(error, file) from None
    except (LookupError, ValueError) as error:
        refuse(f"this is not XML that can be read: {error}")
    return XmlDocument(builder.close(), lines)


def xml_error(error: expat.ExpatError, file: Path | str) -> InputError:
    return InputError(f"this is not valid XML: {expat.ErrorString(error.code)}", file, error.lineno)
