"""Turns a STEP file into triangles. Open CASCADE can crash on a faulty one, so a child does it."""

import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tandem_core.errors import InputError

# Radians between neighbouring facets. A cylinder's volume is then 0.02% short.
FACET_ANGLE = 0.07
MEMORY_LIMIT, SECONDS_LIMIT = 8 * 2**30, 600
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


def step_as_glb(data: bytes, file: Path) -> bytes:
    """In metres. `file` is for errors."""
    if b"ISO-10303-21" not in data[:2000]:
        raise InputError("is no STEP file: it does not begin with ISO-10303-21", file)
    if b"END-ISO-10303-21" not in data:
        raise InputError("is cut short: it does not end with END-ISO-10303-21", file)
    with TemporaryDirectory() as folder:
        source, result = Path(folder, "part.step"), Path(folder, "part.glb")
        source.write_bytes(data)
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
