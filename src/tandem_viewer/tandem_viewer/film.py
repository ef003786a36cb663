"""Turns the pictures that a page renders of a replay into a video or a GIF."""

import asyncio
import base64
import binascii
import shutil
import tempfile
from pathlib import Path

from tandem_core.errors import InputError, RunError
from tandem_core.failures import unwritable
from tandem_core.whole_file import written_whole

MOST_PICTURES = 20_000
_PALETTE = (
    "split[a][b];[a]palettegen=stats_mode=diff[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
)
ENCODINGS = {
    "mp4": ("-c:v", "libx264", "-pix_fmt", "yuv420p", "-crf", "20", "-movflags", "+faststart"),
    "webm": ("-c:v", "libvpx-vp9", "-pix_fmt", "yuv420p", "-crf", "32", "-b:v", "0"),
    "gif": ("-filter_complex", _PALETTE, "-loop", "0"),
}


def kind_of(path: Path) -> str:
    if (kind := path.suffix.lower()[1:]) not in ENCODINGS:
        raise InputError(f"a film's name ends in .{', .'.join(ENCODINGS)}", path)
    return kind


class Film:
    """Pictures wait on disk until it is finished or closed."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tandem-film-")
        self.count = 0

    def add(self, picture: str) -> None:
        """A PNG as a data URL."""
        if self.count >= MOST_PICTURES:
            raise InputError(f"a film has at most {MOST_PICTURES:,} pictures; raise its speed")
        try:
            data = base64.b64decode(picture.partition(",")[2], validate=True)
            Path(self._folder.name, f"{self.count:06}.png").write_bytes(data)
        except binascii.Error:
            raise InputError("that is no picture") from None
        except OSError as error:
            raise RunError(f"the film's pictures cannot be kept: {error.strerror}") from None
        self.count += 1

    async def finish(self, path: Path, rate: float) -> None:
        """`rate` is in pictures a second."""
        made = Path(self._folder.name, f"film.{kind_of(path)}")
        command = ["ffmpeg", "-nostdin", "-loglevel", "error", "-framerate", f"{rate:g}"]
        command += ["-f", "image2", "-c:v", "png", "-i", "%06d.png", *ENCODINGS[kind_of(path)]]
        try:
            process = await asyncio.create_subprocess_exec(
                *command, made.name, cwd=made.parent, stderr=asyncio.subprocess.PIPE
            )
            complaint = (await process.communicate())[1].decode(errors="replace")
            if process.returncode:
                raise RunError(f"ffmpeg could not make the film: {complaint[-300:].strip()}")
            with written_whole(path) as unfinished:
                shutil.copyfile(made, unfinished)
        except OSError as error:
            raise unwritable(path, error) from None

    def close(self) -> None:
        self._folder.cleanup()
