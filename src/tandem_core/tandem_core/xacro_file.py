"""Reads a robot's description as text, with its xacro macros expanded."""

import contextlib
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.parsers import expat

from tandem_core.companion_files import package_places
from tandem_core.errors import InputError
from tandem_core.text_file import read_text
from tandem_core.xml_file import parse_xml, without_declaration, xml_error
from tandem_core.yaml_file import checked_yaml_text

SIZE_LIMIT = 8 * 2**20
# Of a file, and of an expansion. A large industrial arm takes a few thousand elements.
MAX_ELEMENTS, MAX_CHARACTERS = 50_000, 8 * SIZE_LIMIT
# One that is never closed reaches to the end. Searching on from each would take quadratic time.
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_GAZEBO = re.compile(r"<gazebo\b[^<>]*/>|<gazebo\b.*?(</gazebo>|\Z)", re.DOTALL)
_XACRO = re.compile(r"<xacro:|\$\{|\$\((find|arg|env|optenv|eval)\b")


def is_xacro(text: str) -> bool:
    """A plain URDF may keep `$(find ...)` in its plug-ins' settings, which we do not read."""
    text = _COMMENT.sub("", text)
    return "<xacro:" in text or bool(_XACRO.search(_GAZEBO.sub("", text)))


def description_text(path: Path, arguments: Mapping[str, str] | None = None) -> str:
    """The URDF that a file holds or expands to."""
    text = read_text(path, SIZE_LIMIT)
    return expanded(path, arguments or {}) if is_xacro(text) else text


def expanded(path: Path, arguments: Mapping[str, str]) -> str:
    import xacro

    expansion = _Expansion(path)
    with _our_files(xacro, expansion), contextlib.redirect_stderr(io.StringIO()):
        try:
            xacro.init_stacks(str(path))
            document = xacro.parse(None, str(path))
            xacro.process_doc(document, mappings=dict(arguments))
            document.writexml(expansion, "", "  ", "\n")
            return expansion.getvalue()
        # Expressions are the user's Python, and can raise anything.
        except Exception as error:
            raise _explained(error, Path(xacro.filestack[-1] or path), xacro.macrostack) from None


class _Expansion(io.StringIO):
    """Takes the text that a file expands to, and counts the work on the way there."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._elements = self._characters = 0

    def count(self, elements: int = 0, characters: int = 0) -> None:
        self._elements += elements
        self._characters += characters
        if self._elements > MAX_ELEMENTS:
            raise InputError(f"its macros expand to over {MAX_ELEMENTS:,} elements", self.path)
        if self._characters > MAX_CHARACTERS:
            raise InputError(f"its macros expand to over {MAX_CHARACTERS:,} characters", self.path)

    def write(self, text: str) -> int:
        self.count(characters=len(text))
        return super().write(text)


@contextlib.contextmanager
def _our_files(xacro: Any, expansion: _Expansion) -> Iterator[None]:
    """Xacro itself finds only installed packages, reads only UTF-8, and sets no limit."""
    from xml.dom import minidom

    from xacro import substitution_args

    originals = xacro.parse, xacro.eval_all, xacro.eval_text, substitution_args._eval_find

    def parse(_stream: object, name: str) -> Any:
        text = read_text(name, SIZE_LIMIT)
        expansion.count(len(parse_xml(text, name, MAX_ELEMENTS).lines), len(text))
        try:
            return minidom.parseString(without_declaration(text))
        # Unlike ours, this parser minds a prefix that is not declared.
        except expat.ExpatError as error:
            raise xml_error(error, name) from None

    def evaluate(node: Any, *arguments: Any) -> Any:
        comments = [it.data for it in node.childNodes if it.nodeType == it.COMMENT_NODE]
        expansion.count(1 + len(comments), sum(map(len, comments)))
        return originals[1](node, *arguments)

    def substitute(*arguments: Any) -> Any:
        value = originals[2](*arguments)
        expansion.count(characters=len(value) if isinstance(value, str) else 0)
        return value

    def find(package: str) -> str:
        tried = package_places(expansion.path, package)
        if (found := next(filter(Path.is_dir, tried), None)) is None:
            raise LookupError(f"package '{package}' is missing; tried {', '.join(map(str, tried))}")
        return str(found)

    xacro.parse, xacro.eval_all, xacro.eval_text = parse, evaluate, substitute
    substitution_args._eval_find = find
    # With `parse` replaced, it opens only the files of `load_yaml`.
    xacro.open = lambda name: io.StringIO(checked_yaml_text(name))
    try:
        yield
    finally:
        xacro.parse, xacro.eval_all, xacro.eval_text, substitution_args._eval_find = originals
        del xacro.open


def _explained(error: Exception, file: Path, macros: list[Any]) -> InputError:
    inner: Any = error
    while inner is not None:
        if isinstance(inner, InputError):
            return inner
        if isinstance(inner, RecursionError):
            return InputError("its macros or includes call each other without end", file)
        inner = getattr(inner, "exc", None)
    cause = re.sub(r"<class '[\w.]+'>: ", "", " ".join(str(error).split())) or type(error).__name__
    files = [file]
    if macros:
        files.insert(0, Path(macros[-1].history[-1][-1] or file))
        cause += f" (in the macro {macros[-1].body.getAttribute('name')})"
    if "Undefined substitution argument" in cause:
        cause += "; give it a default, or set it under the arm's `arguments`"
    file = next((each for each in files if _line_of(cause, each)), files[0])
    return InputError(f"xacro: {cause}", file, _line_of(cause, file))


def _line_of(cause: str, file: Path) -> int | None:
    """Xacro keeps no lines, so look for the text that its message quotes."""
    quoted = re.findall(r"expression '(.+?)'(?: |$)|(xacro:[\w.]+)|'(.+?)'|argument (\w+)", cause)
    words = [word for groups in zip(*quoted, strict=True) for word in groups if word][:1]
    with contextlib.suppress(InputError):
        text = read_text(file, SIZE_LIMIT)
        for word in words:
            if word in text:
                return text.count("\n", 0, text.index(word)) + 1
    return None
