"""A gamepad as a device with six degrees of freedom, through SDL's game controller API."""

import math
from dataclasses import dataclass

import sdl2

from tandem_haptics.client import sdl
from tandem_haptics.protocol import FADE_END, Force, fade

# At full deflection, in m/s and rad/s.
SPEED = 0.15
TURN_RATE = math.radians(60)
# Worn sticks rest this far from their centre.
DEAD_ZONE = 0.15
# The force in N and the torque in N m at which each motor runs at its strongest.
FULL_FORCE = 10.0
FULL_TORQUE = 0.5

_FULL_AXIS, _FULL_MOTOR = 32_767, 65_535
_WORD_BUTTONS = {sdl2.SDL_CONTROLLER_BUTTON_X: "snap", sdl2.SDL_CONTROLLER_BUTTON_Y: "magnet"}


@dataclass(frozen=True)
class Controls:
    """`velocity` is along x, y and z in m/s, then about them in rad/s."""

    velocity: tuple[float, ...] = (0.0,) * 6
    grab: bool = False
    clutch: bool = False
    toggles_fine: bool = False
    words: tuple[str, ...] = ()


def deflection(raw: int) -> float:
    """From -1 to 1. It is squared beyond the dead zone, for finer control near the centre."""
    beyond = (min(abs(raw) / _FULL_AXIS, 1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE)
    return math.copysign(max(beyond, 0.0) ** 2, raw)


def motor_levels(force: Force | None, silence: float) -> tuple[float, float]:
    """The heavy motor for the force and the light one for the torque, from 0 to 1.

    They run only on contact: the weight of a carried part would be a constant buzz.
    """
    if force is None or not force.touching:
        return 0.0, 0.0
    heavy = min(math.hypot(*force.force) / FULL_FORCE, 1.0)
    light = min(math.hypot(*force.torque) / FULL_TORQUE, 1.0)
    return fade(silence) * heavy, fade(silence) * light


class Gamepad:
    """The `number`th gamepad, from 1, whenever it is plugged in. `name` is None while it is not."""

    def __init__(self, number: int = 1) -> None:
        sdl.start(sdl2.SDL_INIT_GAMECONTROLLER)
        self.name: str | None = None
        self._number = number
        self._pad: sdl2.SDL_GameController | None = None
        self._down: set[int] = set()

    def close(self) -> None:
        self.rumble(0.0, 0.0)
        self._let_go()
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def read(self) -> Controls:
        sdl2.SDL_PumpEvents()
        sdl2.SDL_FlushEvents(sdl2.SDL_FIRSTEVENT, sdl2.SDL_LASTEVENT)
        if self._pad and not sdl2.SDL_GameControllerGetAttached(self._pad):
            self._let_go()
        if not self._pad and not self._find():
            return Controls()

        buttons = range(sdl2.SDL_CONTROLLER_BUTTON_MAX)
        down = {it for it in buttons if sdl2.SDL_GameControllerGetButton(self._pad, it)}
        pressed, self._down = down - self._down, down
        return Controls(
            velocity=self._velocity(),
            grab=sdl2.SDL_CONTROLLER_BUTTON_RIGHTSHOULDER in down,
            clutch=sdl2.SDL_CONTROLLER_BUTTON_LEFTSHOULDER in down,
            toggles_fine=sdl2.SDL_CONTROLLER_BUTTON_B in pressed,
            words=tuple(word for button, word in _WORD_BUTTONS.items() if button in pressed),
        )

    def rumble(self, heavy: float, light: float) -> None:
        """SDL stops the motors after FADE_END. A gamepad without any ignores this."""
        if self._pad:
            levels = round(heavy * _FULL_MOTOR), round(light * _FULL_MOTOR)
            sdl2.SDL_GameControllerRumble(self._pad, *levels, round(1000 * FADE_END))

    def _velocity(self) -> tuple[float, ...]:
        def axis(which: int) -> float:
            return deflection(sdl2.SDL_GameControllerGetAxis(self._pad, which))

        # SDL's sticks count to the right and towards the user.
        away = -axis(sdl2.SDL_CONTROLLER_AXIS_LEFTY)
        left = -axis(sdl2.SDL_CONTROLLER_AXIS_LEFTX)
        up = axis(sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT)
        down = axis(sdl2.SDL_CONTROLLER_AXIS_TRIGGERLEFT)
        roll = axis(sdl2.SDL_CONTROLLER_AXIS_RIGHTX)
        pitch = -axis(sdl2.SDL_CONTROLLER_AXIS_RIGHTY)
        turn_left = sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT in self._down
        turn_right = sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT in self._down
        linear = (SPEED * it for it in (away, left, up - down))
        angular = (TURN_RATE * it for it in (roll, pitch, turn_left - turn_right))
        return (*linear, *angular)

    def _find(self) -> bool:
        indices = [it for it in range(sdl2.SDL_NumJoysticks()) if sdl2.SDL_IsGameController(it)]
        if len(indices) >= self._number:
            self._pad = sdl2.SDL_GameControllerOpen(indices[self._number - 1]) or None
        if self._pad:
            name = sdl2.SDL_GameControllerName(self._pad) or b"gamepad"
            self.name = name.decode(errors="replace")
        return bool(self._pad)

    def _let_go(self) -> None:
        if self._pad:
            sdl2.SDL_GameControllerClose(self._pad)
        self._pad, self.name, self._down = None, None, set()
