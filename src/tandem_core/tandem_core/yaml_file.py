"""YAML 1.2 read into a tree in which every value knows its file and line."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from tandem_core.errors import InputError
from tandem_core.text_file import read_text
from tandem_core.yaml_limits import MAX_BYTES, within_limits

_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|nan)", re.IGNORECASE)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_BARE_COLOR = re.compile(r":\s+(#[0-9a-fA-F]{6})\b")
_QUOTED_OR_TAB = re.compile(r"""("[^"]*"|'[^']*')|\t""")
_STANDARD_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {
    _STANDARD_TAG + kind for kind in ("str", "int", "float", "bool", "null", "map", "seq")
}


@dataclass(frozen=True)
class Node:
    """A YAML value. In a mapping, `line` is the line of the value's key.

    `value` is a dict of str to Node, a list of Node, or a str, int, float, bool or None.
    `text` is a scalar as it was written, so that a name such as 007 can stay text.
    """

    value: Any
    file: Path | str
    line: int | None = None
    text: str = ""

    def plain(self) -> Any:
        """The same data as ordinary dicts, lists and scalars."""
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return self.value

    def error(self, cause: str) -> InputError:
        """An error that points at this value."""
        return InputError(cause, self.file, self.line)

    def shown(self) -> str:
        """This value in a few words, for a message."""
        if isinstance(self.value, dict):
            return "a mapping"
        if isinstance(self.value, list):
            return f"a list of {len(self.value)}"
        if self.value is None:
            return "empty"
        text = self.text if len(self.text) <= 60 else self.text[:57] + "..."
        if not isinstance(self.value, str):
            return text
        # Quotes alone would not tell the reader that they are the fault.
        return f"the text {text!r}" if _FLOAT.fullmatch(text) else repr(text)


def read_yaml(path: Path | str, limit_bytes: int = MAX_BYTES) -> Node:
    """The one document of a file. An empty file gives a Node whose value is None."""
    return parse_yaml(read_text(path, limit_bytes), Path(path))


def parse_yaml(text: str, file: Path | str) -> Node:
    """The one document of `text`; `file` names it in errors."""
    lines = [_without_separating_tabs(line) for line in text.split("\n")]
    with _parsed(lines, file) as stream:
        return _TreeBuilder(stream, file, lines).document()


def checked_yaml_text(path: Path | str) -> str:
    """For a library that parses the file itself, with tags of its own and no limits."""
    lines = [_without_separating_tabs(line) for line in read_text(path, MAX_BYTES).split("\n")]
    with _parsed(lines, path) as stream:
        for _ in stream:
            pass
    return "\n".join(lines)


@contextmanager
def _parsed(lines: list[str], file: Path | str) -> Iterator[Iterator[Any]]:
    """The parser's events. Its errors, which arise as they are taken, become ours."""
    spaced = "\n".join(lines)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield within_limits(YAML(typ="safe", pure=True).parse(spaced), file)
    except MarkedYAMLError as error:
        raise _syntax_error(error, file, lines) from None
    except ReaderError as error:
        line = spaced.count("\n", 0, error.position) + 1
        raise InputError("holds a control character, which YAML forbids", file, line) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        # The parser reports unknown %YAML versions and impossible escapes in these ways.
        raise InputError(f"is not valid YAML: {error}", file) from None


def _without_separating_tabs(line: str) -> str:
    """YAML allows tabs between the parts of a line, which ruamel refuses. Indentation stays."""
    if "\t" not in line:
        return line
    content = line.strip(" \t")
    if not content or content.startswith("#"):
        return " " * (len(line) - len(line.lstrip(" \t"))) + content
    indentation = line[: len(line) - len(line.lstrip(" \t"))]
    return indentation + _QUOTED_OR_TAB.sub(lambda found: found[1] or " ", content)


def _syntax_error(error: MarkedYAMLError, file: Path | str, lines: list[str]) -> InputError:
    mark = error.problem_mark or error.context_mark
    last = min(mark.line if mark else 0, len(lines) - 1)
    first = min(error.context_mark.line, last) if error.context_mark else last
    if "\t" in lines[last].rstrip():
        return InputError("holds a tab; YAML is indented with spaces", file, last + 1)
    for index in range(max(first - 1, 0), last + 1):
        if ":\N{NO-BREAK SPACE}" in lines[index] or lines[index].startswith("\N{NO-BREAK SPACE}"):
            return InputError("holds a no-break space where YAML needs a space", file, index + 1)
    if "flow" in (error.context or ""):
        for index in range(first, last + 1):
            if color := _BARE_COLOR.search(lines[index]):
                return _color_error(color[1], file, index + 1)
    context = f" ({error.context} from line {first + 1})" if error.context else ""
    return InputError(f"is not valid YAML: {error.problem}{context}", file, last + 1)


def _color_error(color: str, file: Path | str, line: int) -> InputError:
    return InputError(f'# starts a comment in YAML; write "{color}" with quotes', file, line)


def _scalar_value(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    return text


class _TreeBuilder:
    """Builds from parser events, which know their lines."""

    def __init__(self, stream: Iterator[Any], file: Path | str, lines: list[str]) -> None:
        self._stream = stream
        self._file = file
        self._lines = lines
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        root = Node(None, self._file, 1)
        for event in self._stream:
            if isinstance(event, events.DocumentStartEvent):
                document = self._node(next(self._stream))
                if document.value is not None and root.value is not None:
                    raise document.error("a second YAML document starts here; keep one")
                root = root if document.value is None else document
        return root

    def _node(self, event: Any) -> Node:
        here = Node(None, self._file, event.start_mark.line + 1)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise here.error(f"*{event.anchor} refers to no finished anchor above it")
            return self._anchors[event.anchor]
        if event.tag is not None and str(event.tag) not in _PLAIN_TAGS:
            raise here.error(f"the YAML tag {event.tag} is not supported")
        node = self._content(event, here)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _content(self, event: Any, here: Node) -> Node:
        if isinstance(event, events.MappingStartEvent):
            return Node(self._mapping(), here.file, here.line)
        if isinstance(event, events.SequenceStartEvent):
            items = [self._node(item) for item in self._until_end()]
            return Node(items, here.file, here.line)
        is_text = str(event.tag) == _STANDARD_TAG + "str" if event.tag else bool(event.style)
        value = event.value if is_text else _scalar_value(event.value)
        if is_text:
            # JSON writes a character beyond U+FFFF as two escapes.
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Node(value, here.file, here.line, value if is_text else event.value)

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event

    def _mapping(self) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for event in self._until_end():
            key = self._node(event)
            if isinstance(key.value, dict | list):
                raise key.error(f"a key must be text, not {key.shown()}")
            if key.text in entries:
                first = entries[key.text].line
                raise key.error(f"the key {key.shown()} is given twice, first on line {first}")
            value = replace(self._node(next(self._stream)), line=key.line)
            if value.value is None and not value.text:
                self._refuse_bare_color(key, event.end_mark.column)
            entries[key.text] = value
        return _with_merged(entries)

    def _refuse_bare_color(self, key: Node, column: int) -> None:
        if key.line is not None and key.line <= len(self._lines):
            color = _BARE_COLOR.match(self._lines[key.line - 1], column)
            if color:
                raise _color_error(color[1], self._file, key.line)


def _with_merged(entries: dict[str, Node]) -> dict[str, Node]:
    """Applies the merge key `<<`: own keys win, then the earlier source."""
    merge = entries.pop("<<", None)
    if merge is None:
        return entries
    for source in merge.value if isinstance(merge.value, list) else [merge]:
        if not isinstance(source.value, dict):
            raise merge.error(f"<< takes mappings, not {source.shown()}")
        for key, value in source.value.items():
            entries.setdefault(key, value)
    return entries
