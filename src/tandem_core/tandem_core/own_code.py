"""Users' Python, in a file or an installed package. A fault in it is bad input, with its line."""

import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tandem_core.errors import InputError, suggestion

# The entry point groups through which packages plug in.
METRICS, CONSTRAINTS, TREE_NODES = "tandem.metrics", "tandem.constraints", "tandem.tree_nodes"


def load_names(file: Path) -> dict[str, Any]:
    """Executes the file, and returns what it defines."""
    with blamed_on(file):
        return runpy.run_path(str(file))


def find_installed(group: str, name: str) -> EntryPoint:
    """Executes nothing. Raises an InputError with the cause alone."""
    entries = entry_points(group=group)
    found = {it.value: it for it in entries.select(name=name)}
    if not found:
        hint = suggestion(name, entries.names)
        raise InputError(f"no installed package has {name} in its entry points {group}; {hint}")
    if len(found) > 1:
        raise InputError(f"{name} in {group} is installed as {' and as '.join(sorted(found))}")
    return next(iter(found.values()))


def load_installed(group: str, name: str) -> tuple[Any, Path]:
    """What the entry point names, and the package's folder or only file, for `blamed_on`."""
    entry = find_installed(group, name)
    if (source := _source_of(entry)) is None:
        raise InputError(f"{name} in {group} is {entry.value}, but there is no such module")
    with blamed_on(source):
        return entry.load(), source


def _source_of(entry: EntryPoint) -> Path | None:
    spec = find_spec(entry.module.partition(".")[0])
    places = [*(spec.submodule_search_locations or ()), spec.origin] if spec else []
    return Path(places[0]) if places and places[0] else None


@contextmanager
def blamed_on(source: Path) -> Iterator[None]:
    """`source` is a file, or a package's folder."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise _fault_in(source, error) or InputError(_cause_of(error), source) from None


def fault_of_tree_nodes(error: BaseException) -> InputError | None:
    """If it came from a plug-in's. They are ticked among our own, where nothing can be blamed."""
    for entry in entry_points(group=TREE_NODES):
        source = None if entry.module.startswith("tandem_agents.") else _source_of(entry)
        if source and (fault := _fault_in(source, error)):
            return fault
    return None


def _fault_in(source: Path, error: BaseException) -> InputError | None:
    """At the innermost of the user's lines."""
    places = [(it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place for place in places if Path(place[0]).is_relative_to(source)]
    return InputError(_cause_of(error), Path(own[-1][0]), own[-1][1]) if own else None


def _cause_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {getattr(error, 'msg', error)}"
