"""Settings that Gazebo reads from the process's environment."""

import os
import signal
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SYSTEM_EGL_FOLDERS = ("/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d")


def prepare_process() -> None:
    """Keep this server to itself, and choose what it renders on. Call it before Gazebo starts."""
    _stay_on_loopback()
    # Frames are told apart by topic alone, so no other server may ever share the partition.
    os.environ["GZ_PARTITION"] = f"tandem-{uuid.uuid4().hex}"
    # With no display, ogre2 renders through EGL, on the first device that EGL lists.
    os.environ.pop("DISPLAY", None)
    # Without this folder Mesa makes one of its own, and crashes if two renderers do so at once.
    if not os.access(os.environ.get("XDG_RUNTIME_DIR", ""), os.W_OK):
        os.environ["XDG_RUNTIME_DIR"] = tempfile.gettempdir()
    # From the root folder, where containers and services start, Gazebo finds none of its plug-ins.
    if Path.cwd() == Path("/"):
        os.chdir(tempfile.gettempdir())
    if os.environ.get("TANDEM_RENDERER") != "cpu" and has_gpu(Path("/dev")):
        os.environ.setdefault("__EGL_VENDOR_LIBRARY_DIRS", egl_folders())


def start_discovery() -> None:
    """Call it early. A server waits until its process has listened for others for two seconds."""
    _stay_on_loopback()
    from gz.transport import Node

    # The first node starts the listening, which goes on without it.
    Node()


def _stay_on_loopback() -> None:
    os.environ.setdefault("GZ_IP", "127.0.0.1")


@contextmanager
def own_signal_handlers() -> Iterator[None]:
    """Take Ctrl-C and SIGTERM back from a new server, which would only stop stepping on them."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    if threading.current_thread() is threading.main_thread():
        for number, handler in handlers.items():
            if handler is not None:
                signal.signal(number, handler)


def has_gpu(devices: Path) -> bool:
    """Whether this user may open a graphics card's device file."""
    cards = [*devices.glob("nvidia[0-9]*"), *devices.glob("dri/renderD*")]
    return any(os.access(card, os.R_OK | os.W_OK) for card in cards)


def egl_folders() -> str:
    """Where EGL looks for drivers: the system's first, then our Mesa, which needs no GPU."""
    own = Path(os.environ.get("CONDA_PREFIX", "/usr"), "share/glvnd/egl_vendor.d")
    return os.pathsep.join([*SYSTEM_EGL_FOLDERS, str(own)])
