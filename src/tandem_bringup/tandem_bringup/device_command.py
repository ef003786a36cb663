"""The command that runs the shipped device. It imports late, so that help comes quickly."""

import signal
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tandem_bringup.progress import StatusLine, say
from tandem_core.errors import InputError
from tandem_haptics.protocol import HOST, LEFT_PORT, RIGHT_PORT

if TYPE_CHECKING:
    from tandem_haptics.client.device import Device

app = typer.Typer()


@app.command()
def device(
    port: Annotated[
        int, typer.Option(min=1, max=65_535, metavar="N", help=f"The left hand's is {LEFT_PORT}.")
    ] = RIGHT_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where Tandem runs: IPv4 or a name.")
    ] = HOST,
    listen: Annotated[
        bool, typer.Option("--listen", help="Take spoken commands from the microphone.")
    ] = False,
    wav: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take them from a recording, in real time.")
    ] = None,
    gamepad: Annotated[
        int, typer.Option(min=1, metavar="N", help="Which of several gamepads.")
    ] = 1,
) -> None:
    """Guide a part of a running assembly with a gamepad, keys and speech."""
    if listen and wav:
        raise InputError("give --listen or --wav, not both")
    # These unwind as Ctrl-C does, so that the motors stop and the terminal is restored.
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    with ExitStack() as opened:
        _run(_open(opened, host, port, listen, wav, gamepad))


def _open(
    opened: ExitStack, host: str, port: int, listen: bool, wav: Path | None, number: int
) -> "Device":
    from tandem_haptics.client.audio import Loudspeaker
    from tandem_haptics.client.device import Device
    from tandem_haptics.client.gamepad import Gamepad
    from tandem_haptics.client.keyboard import HELP, Keyboard
    from tandem_haptics.client.link import Link
    from tandem_haptics.client.sdl import Unavailable
    from tandem_haptics.client.voices import LiveVoice, RecordedVoice, Voice

    link = opened.enter_context(closing(Link(host, port)))
    voice: Voice | None = None
    if listen:
        voice = opened.enter_context(closing(LiveVoice()))
    elif wav:
        from tandem_haptics.speech import heard_in

        heard = heard_in(wav)
        voice = RecordedVoice(heard)
        say(f"{wav}: {', '.join(it.word for it in heard) or 'no command was recognised'}")

    gamepad = loudspeaker = None
    try:
        gamepad = opened.enter_context(closing(Gamepad(number)))
    except Unavailable as error:
        say(f"gamepads cannot be used ({error})")
    try:
        loudspeaker = opened.enter_context(closing(Loudspeaker()))
    except Unavailable as error:
        say(f"contacts are silent: there is no audio device ({error})")

    keyboard = opened.enter_context(closing(Keyboard(sys.stdin.fileno() if sys.stdin else None)))
    signal.signal(signal.SIGCONT, lambda _number, _frame: keyboard.take_terminal())
    if keyboard.is_terminal:
        say(HELP)
    say(f"sending to {link.address}; a gamepad can be plugged in at any time")
    return Device(link, gamepad, keyboard, voice, loudspeaker, say)


def _run(client: "Device") -> None:
    from tandem_haptics.client.device import PERIOD

    status, start = StatusLine(), time.monotonic()
    try:
        while not client.has_quit:
            client.step(time.monotonic() - start)
            status.update(client.status)
            time.sleep(PERIOD - (time.monotonic() - start) % PERIOD)
    finally:
        say("the device has stopped")
