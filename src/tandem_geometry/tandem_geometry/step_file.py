"""Turns a STEP file into triangles. Open CASCADE can crash on a faulty one, so a child does it."""

import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tandem_core.errors import InputError
from tandem_core.text_file import decoded

# Radians between neighbouring facets. A cylinder's volume is then 0.02% short.
FACET_ANGLE = 0.07
MEMORY_LIMIT, SECONDS_LIMIT = 8 * 2**30, 600
_UNITS = {
    "in": rb"CONVERSION_BASED_UNIT\s*\(\s*'INCH",
    "mm": rb"\.MILLI\.\s*,\s*\.METRE\.",
    "cm": rb"\.CENTI\.\s*,\s*\.METRE\.",
}
_PROGRAM = f"""
import resource, signal, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
    resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_LIMIT}, {MEMORY_LIMIT}))
signal.setitimer(signal.ITIMER_PROF, {SECONDS_LIMIT})
sys.modules["trimesh"] = None  # cascadio would spend a second on importing it
import cascadio
facets = dict(tol_linear=1.0, tol_angular={FACET_ANGLE}, tol_relative=True)
cascadio.step_to_glb(*sys.argv[1:], **facets, merge_primitives=True)
"""


def step_unit(data: bytes, file: Path) -> str:
    """The one that it was drawn in. `file` is for errors."""
    content = _content(data, file)
    return next((name for name, it in _UNITS.items() if re.search(it, content, re.I)), "m")


def _content(data: bytes, file: Path) -> bytes:
    # Names may be in any code page, and Open CASCADE takes those as they are.
    with suppress(InputError):
        data = decoded(data, file).encode()
    if b"ISO-10303-21" not in data[:2000]:
        raise InputError("is no STEP file: it does not begin with ISO-10303-21", file)
    if b"END-ISO-10303-21" not in data:
        raise InputError("is cut short: it does not end with END-ISO-10303-21", file)
    return data


def step_as_glb(data: bytes, file: Path) -> bytes:
    """In metres."""
    with TemporaryDirectory() as folder:
        source, result = Path(folder, "part.step"), Path(folder, "part.glb")
        source.write_bytes(_content(data, file))
        command = [sys.executable, "-P", "-c", _PROGRAM, str(source), str(result)]
        child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if child.returncode == -signal.SIGPROF:
            raise InputError(f"needs more than {SECONDS_LIMIT} s to be turned into a mesh", file)
        if child.returncode or not result.is_file():
            said = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            cause = (
                "is damaged, is nested too deeply or holds no surface: Open CASCADE failed on it"
            )
            raise InputError(f"{cause} ({said})" if said else cause, file)
        return result.read_bytes()
