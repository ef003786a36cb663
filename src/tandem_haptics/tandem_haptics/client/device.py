"""One step of the client: from gamepad, keys and voice to Tandem, and back to hand and ear."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tandem_haptics.client.audio import Loudspeaker
from tandem_haptics.client.gamepad import Controls, Gamepad, motor_levels
from tandem_haptics.client.handle import Handle
from tandem_haptics.client.keyboard import (
    CLUTCH_KEY,
    FINE_KEY,
    MOTION_KEYS,
    QUIT_KEY,
    WORD_KEYS,
    Keyboard,
)
from tandem_haptics.client.link import Link
from tandem_haptics.client.voices import Voice
from tandem_haptics.protocol import fade

# Seconds between steps. Gamepads report no more often.
PERIOD = 0.004
# After a stall the handle goes on from where it was, and does not leap.
LONGEST_STEP = 0.05
# What is left of every speed and step in the fine mode.
FINE = 0.1


class Device:
    """`say` gets what the user should be told. Times are seconds since the start."""

    def __init__(
        self,
        link: Link,
        gamepad: Gamepad | None,
        keyboard: Keyboard,
        voice: Voice | None,
        loudspeaker: Loudspeaker | None,
        say: Callable[[str], None],
    ) -> None:
        self._link, self._gamepad, self._keyboard = link, gamepad, keyboard
        self._voice, self._loudspeaker, self._say = voice, loudspeaker, say
        self._handle = Handle()
        self._now = 0.0
        self._fine = self._clutch = self._clutch_key = self._quitting = False

    @property
    def has_quit(self) -> bool:
        return self._quitting and not self._link.has_unsent_commands

    def step(self, now: float) -> None:
        elapsed, self._now = min(now - self._now, LONGEST_STEP), now
        self._render()
        controls = self._read_gamepad()
        for word in controls.words:
            self._link.command(word)
        for word in self._voice.words(now) if self._voice else ():
            self._say(f"heard '{word}'")
            self._link.command(word)
        for key in self._keyboard.read():
            self._press(key)
        self._fine ^= controls.toggles_fine
        self._clutch = controls.clutch or self._clutch_key
        self._move(elapsed * np.array(controls.velocity))
        position, orientation = self._handle.position, self._handle.orientation
        self._link.send(now, position, orientation, grab=controls.grab, clutch=self._clutch)

    def status(self) -> str:
        """Short enough for one line of 80 columns."""
        force, silence = self._link.force, self._link.silence(self._now)
        if force is None or not fade(silence):
            parts = ["no answer"]
        else:
            hand = ("holding" if force.holding else "empty") + ", touching" * force.touching
            parts = [f"{hand}, {fade(silence) * math.hypot(*force.force):.1f} N"]
        parts.append(" ".join(f"{1000 * it:z.1f}" for it in self._handle.position) + " mm")
        parts += ["fine"] * self._fine + ["clutch"] * self._clutch
        return " | ".join(parts)

    def _render(self) -> None:
        knocked = self._link.receive(self._now)
        force = self._link.force
        if knocked and force and self._loudspeaker:
            self._loudspeaker.knock(force.loudness, force.pitch)
        if self._gamepad:
            self._gamepad.rumble(*motor_levels(force, self._link.silence(self._now)))

    def _read_gamepad(self) -> Controls:
        if self._gamepad is None:
            return Controls()
        before = self._gamepad.name
        controls = self._gamepad.read()
        if (name := self._gamepad.name) != before:
            self._say(f"using the gamepad {name}" if name else "the gamepad was unplugged")
        return controls

    def _press(self, key: str) -> None:
        if key in WORD_KEYS:
            self._link.command(WORD_KEYS[key])
        elif key in MOTION_KEYS:
            self._move(np.array(MOTION_KEYS[key]))
        self._fine ^= key == FINE_KEY
        self._clutch_key ^= key == CLUTCH_KEY
        self._quitting |= key == QUIT_KEY

    def _move(self, motion: NDArray[np.float64]) -> None:
        self._handle.move(FINE * motion if self._fine else motion)
