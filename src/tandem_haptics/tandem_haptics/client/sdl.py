"""Starting SDL in a program that has no window and handles its own signals."""

import sdl2


class Unavailable(Exception):
    """SDL cannot give what was asked for. The text is SDL's own reason."""

    def __init__(self) -> None:
        super().__init__(sdl2.SDL_GetError().decode(errors="replace"))


def start(subsystem: int) -> None:
    """SDL counts the starts, so each needs its own SDL_QuitSubSystem."""
    sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
    sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
    if sdl2.SDL_InitSubSystem(subsystem) != 0:
        raise Unavailable
