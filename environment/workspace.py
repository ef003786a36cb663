"""Build the packages in src/ with colcon."""

from __future__ import annotations

import os
import shutil
from functools import partial
from pathlib import Path

from environment.layout import CHECKOUT, Layout, SetupError, digest
from environment.steps import Step, run_logged
from environment.variables import add_prefixes, base_variables, prepend

CMAKE_FIXES = CHECKOUT / "environment" / "wheel_targets.cmake"
# The folders that tandem_bringup installs, one link a file.
SHARED_FOLDERS = ("config", "launch", "urdf", "worlds")
# It keeps a plain `colcon build` from hiding a real package behind one of compat/.
IGNORE_MARK = "COLCON_IGNORE"


class Workspace:
    """Message packages are cached by content for all checkouts; Python is linked, not copied."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._overlays = overlays()
        sources = CHECKOUT / "src"
        self._python = sorted(path.parent for path in sources.glob("*/setup.py"))
        ours = [path.parent for path in sources.glob("*/CMakeLists.txt")]
        restated = [path.parent for path in sources.glob("compat/*/CMakeLists.txt")]
        needed = ours + [source for source in restated if not self._installed(source.name)]
        self._messages = {source: self._message_folder(source) for source in sorted(needed)}

    def steps(self) -> list[Step]:
        steps = [
            Step(folder / "done", "built", partial(self._build_messages, source, folder))
            for source, folder in self._messages.items()
        ]
        for source in self._python:
            stamp = self._layout.workspace / f"{source.name}.done"
            steps.append(Step(stamp, _python_key(source), partial(self._build_python, source)))
        return steps

    def variables(self) -> dict[str, str]:
        variables = base_variables(self._layout)
        add_prefixes(variables, self._overlays)
        add_prefixes(variables, (folder / "install" for folder in self._messages.values()))
        prepend(variables, "AMENT_PREFIX_PATH", [self._layout.workspace / "install"])
        # Here lies each package's metadata, by which Python finds its entry points.
        built = self._layout.workspace / "build"
        prepend(variables, "PYTHONPATH", [built / source.name for source in self._python])
        # The sources themselves, so that tracebacks and tools name the files that one edits.
        prepend(variables, "PYTHONPATH", self._python)
        return variables

    def _installed(self, package: str) -> bool:
        return has_package(package, [self._layout.prefix, *self._overlays])

    def _message_folder(self, source: Path) -> Path:
        files = [file for file in files_in(source) if file.name != IGNORE_MARK]
        names = [os.fsencode(file.relative_to(source)) for file in files]
        contents = [file.read_bytes() for file in (*files, CMAKE_FIXES)]
        return self._layout.root / "messages" / f"{source.name}-{digest(names + contents)}"

    def _build_messages(self, source: Path, folder: Path) -> None:
        # From a copy, because ROS's generators cannot cope with spaces in a path. The build
        # folder of an interrupted attempt stays, and the build goes on from there.
        unmarked = shutil.ignore_patterns(IGNORE_MARK)
        shutil.copytree(source, folder / "src", ignore=unmarked, dirs_exist_ok=True)
        fixes = shutil.copy2(CMAKE_FIXES, folder)
        options = ["--paths", "src", "--cmake-args", "-GNinja", f"-DCMAKE_PROJECT_INCLUDE={fixes}"]
        self._colcon(source.name, folder, options)
        shutil.rmtree(folder / "build")

    def _build_python(self, source: Path) -> None:
        folder = self._layout.workspace
        shutil.rmtree(folder / "build" / source.name, ignore_errors=True)
        # colcon reads --paths as patterns, so it gets a plain name whatever the checkout's.
        link = folder / "src" / source.name
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(source)
        self._colcon(source.name, folder, ["--symlink-install", "--paths", f"src/{source.name}"])

    def _colcon(self, package: str, folder: Path, options: list[str]) -> None:
        meta = str(CHECKOUT / "colcon.meta")
        command = [f"{self._layout.prefix}/bin/colcon", "build", "--merge-install", "--metas", meta]
        variables = base_variables(self._layout)
        run_logged(f"building {package}", command + options, folder / "colcon.log", variables)


def check_checkout() -> None:
    if os.pathsep in str(CHECKOUT):
        raise SetupError(f"PYTHONPATH cannot hold '{CHECKOUT}'; move it to a path with no colon")
    for name in SHARED_FOLDERS:
        if not (CHECKOUT / name).is_dir():
            raise SetupError(f"{CHECKOUT / name} is missing; clone or install Tandem again")
        if (CHECKOUT / "src" / "tandem_bringup" / name).is_file():
            raise SetupError(
                f"src/tandem_bringup/{name} is a file in place of a link; "
                "clone Tandem again, on a file system that has symbolic links"
            )


def has_package(name: str, prefixes: list[Path]) -> bool:
    entry = f"share/ament_index/resource_index/packages/{name}"
    return any((prefix / entry).exists() for prefix in prefixes)


def overlays() -> list[Path]:
    """The prefixes in the user's own colcon install folders, be they merged or one per package."""
    prefixes = []
    for path in filter(None, os.environ.get("TANDEM_OVERLAY", "").split(os.pathsep)):
        folder = Path(path).expanduser().resolve()
        if not folder.is_dir():
            raise SetupError(f"TANDEM_OVERLAY names {path}, which is not a folder")
        merged = (folder / "share").is_dir()
        prefixes += [folder] if merged else sorted(share.parent for share in folder.glob("*/share"))
    return prefixes


def _python_key(source: Path) -> str:
    """What a linked install depends on: the package's description, and which files it shares."""
    description = [(source / name).read_bytes() for name in ("package.xml", "setup.py")]
    shared = [file for name in SHARED_FOLDERS for file in files_in(source / name)]
    return digest(description + [os.fsencode(file) for file in shared])


def files_in(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return sorted(path for path in files if path.is_file())
