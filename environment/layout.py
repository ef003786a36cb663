"""Where the checkout and the user's cache keep things."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Iterable, NamedTuple

CHECKOUT = Path(__file__).resolve().parent.parent
PINS = CHECKOUT / "environment" / "pins"
# For users whose own cache has a path that conda packages cannot work under.
SPARE_CACHES = Path("/var/tmp")


class SetupError(Exception):
    """Set-up cannot go on. Shown without a traceback."""


def digest(parts: Iterable[bytes]) -> str:
    """A short name for some content."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()[:12]


def requirement_lines(path: Path) -> list[str]:
    lines = (line.strip() for line in path.read_text().splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _suits_conda(path: Path) -> bool:
    return not any(character in str(path) for character in " \t\n:;'\"$")


def _spare_home() -> Path:
    return SPARE_CACHES / f"tandem-{os.getuid()}"


def _check_spare(home: Path) -> None:
    """Anybody may create that name, and programs are run from there."""
    if home == _spare_home() and os.path.lexists(home):
        status = home.lstat()
        if status.st_uid != os.getuid() or status.st_mode & 0o022:
            raise SetupError(f"{home} is not yours alone; set TANDEM_HOME to another folder")


class Layout(NamedTuple):
    """The cache. `root` holds all that was made from one set of pins, for every checkout."""

    home: Path
    root: Path

    @staticmethod
    def find() -> Layout:
        chosen = os.environ.get("TANDEM_HOME")
        cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        home = Path(chosen or f"{cache}/tandem").expanduser().resolve()
        if not (chosen or _suits_conda(home)):
            home = _spare_home()
        _check_spare(home)
        if not _suits_conda(home):
            raise SetupError(
                f"conda packages do not work under '{home}'; "
                "set TANDEM_HOME to a folder with no spaces, quotes or colons in its path"
            )
        names = ("conda.txt", "pypi.txt", "pypi-data.txt", "pclick.txt")
        pins = (line.encode() for name in names for line in requirement_lines(PINS / name))
        return Layout(home, home / f"pins-{digest(pins)}")

    def claim(self) -> None:
        """Call it before anything in the cache is written or run."""
        if self.home == _spare_home():
            self.home.mkdir(mode=0o700, exist_ok=True)
            _check_spare(self.home)

    @property
    def prefix(self) -> Path:
        """The conda environment."""
        return self.root / "env"

    @property
    def pclick(self) -> Path:
        """The environment of Algoryx's CLICK client, whose pins clash with ours."""
        return self.prefix / "peers" / "pclick"

    @property
    def workspace(self) -> Path:
        """colcon's folders for this checkout's Python packages."""
        return self.root / "checkouts" / digest([os.fsencode(CHECKOUT)])
