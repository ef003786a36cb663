"""Text files as editors and spreadsheets really save them."""

import codecs
import math
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tandem_core.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_DOS_END_OF_FILE = "\x1a"
MAX_LINE = 2**20


def require_file(path: Path, limit_bytes: float = math.inf) -> int:
    """The size of a regular file of at most `limit_bytes`. A pipe could keep a reader waiting."""
    with _explained(path):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError("is a folder, not a file", path)
    if not stat.S_ISREG(status.st_mode):
        raise InputError("is not a regular file", path)
    if status.st_size > limit_bytes:
        sizes = f"{status.st_size:,} bytes; the limit is {limit_bytes:,}"
        raise InputError(f"is too large: {sizes}", path)
    return status.st_size


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    """The content of a regular file of at most `limit_bytes`, or an InputError."""
    require_file(path, limit_bytes)
    with _explained(path):
        return path.read_bytes()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except ValueError:
        raise InputError("is not a valid file name", ascii(str(path))) from None


def read_text(path: Path | str, limit_bytes: int) -> str:
    """The text of a UTF-8, UTF-16, UTF-32 or Windows-1252 file, with every line ending in LF."""
    return decoded(read_bytes(Path(path), limit_bytes), path)


def decoded(data: bytes, path: Path | str) -> str:
    """As `read_text`, for what has been read already. `path` is for errors."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"is not text: it cannot be read as {encoding}", path) from None
    if "\0" in text:
        raise InputError("is not text: it holds zero bytes", path)
    text = text.lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str, path: Path | str, longest: int = MAX_LINE) -> Iterator[tuple[int, str]]:
    """Each line with its ending, after its number. A list of them could be 30 times the text."""
    for number, found in enumerate(re.finditer(r".*\n|.+", text), start=1):
        if len(line := found[0]) > longest:
            raise InputError(f"this line is longer than {longest:,} characters", path, number)
        yield number, line


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of its first, ASCII, characters.
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    if zeros == [True, False, True, False]:
        return "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
