"""The `tandem` command of an installed wheel, which carries the files of a checkout.

pip's folder may be read-only and holds no links, and pip cannot remove what a run would leave
there. So the files are copied to the cache once, and that copy is used as any checkout is.
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

PACKAGED = Path(__file__).resolve().parent.parent
CHECKOUT_ONLY = "tandem: the tests are not installed; run ./tandem test in a checkout"


def main() -> int:
    # Only this process sees `environment` as a top-level package.
    sys.path.insert(0, str(PACKAGED))
    from environment import launcher
    from environment.layout import Layout, SetupError
    from environment.steps import Step, complete

    arguments = sys.argv[1:]
    if arguments[:1] == ["test"]:
        print(CHECKOUT_ONLY, file=sys.stderr)
        return launcher.BAD_INPUT
    is_doctor = arguments[:1] == ["doctor"]
    try:
        layout = Layout.find()
        copy = layout.root / "installed" / _content_name()
        unpacking = Step(copy / ".done", "copied", lambda: _unpack(copy))
        if is_doctor and not unpacking.done():
            return launcher.main(arguments)
        layout.claim()
        complete([unpacking], copy.parent / "lock")
    except (SetupError, OSError) as error:
        return launcher.main(arguments) if is_doctor else launcher.give_up(error)
    except KeyboardInterrupt:
        return launcher.interrupted()
    return os.execv(sys.executable, [sys.executable, str(copy / "tandem"), *arguments])


def _files() -> list[Path]:
    from environment.workspace import files_in

    return [file.relative_to(PACKAGED) for file in files_in(PACKAGED)]


def _content_name() -> str:
    """Two builds with one version number may differ, and must not share a copy."""
    from environment.layout import digest

    parts = ((os.fsencode(file), (PACKAGED / file).read_bytes()) for file in _files())
    return digest(part for pair in parts for part in pair)


def _unpack(copy: Path) -> None:
    from environment.workspace import SHARED_FOLDERS

    shutil.rmtree(copy, ignore_errors=True)
    for file in _files():
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGED / file, copy / file)
        if file.parent.name == "scripts" or file == Path("tandem"):
            (copy / file).chmod(0o755)
    for name in SHARED_FOLDERS:
        (copy / "src" / "tandem_bringup" / name).symlink_to(f"../../{name}")
