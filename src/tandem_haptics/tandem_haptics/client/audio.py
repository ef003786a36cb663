"""The default loudspeaker and microphone, through SDL's audio queues."""

import ctypes

import numpy as np
import sdl2
from numpy.typing import NDArray

from tandem_core import knocks
from tandem_haptics.client import sdl

_SAMPLES_A_BLOCK = 512


class _AudioDevice:
    """Mono floats at `rate`, which SDL converts for the hardware. Raises sdl.Unavailable."""

    def __init__(self, rate: int, *, capture: bool) -> None:
        sdl.start(sdl2.SDL_INIT_AUDIO)
        wanted = sdl2.SDL_AudioSpec(rate, sdl2.AUDIO_F32SYS, 1, _SAMPLES_A_BLOCK)
        self._device = sdl2.SDL_OpenAudioDevice(None, capture, wanted, None, 0)
        if not self._device:
            error = sdl.Unavailable()
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
            raise error
        sdl2.SDL_PauseAudioDevice(self._device, 0)

    def close(self) -> None:
        sdl2.SDL_CloseAudioDevice(self._device)
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


class Loudspeaker(_AudioDevice):
    def __init__(self) -> None:
        super().__init__(knocks.RATE, capture=False)

    def knock(self, loudness: float, pitch: float) -> None:
        """It cuts off the knock before, so that the sound never lags behind a rattle."""
        sound = knocks.knock(loudness, pitch).tobytes()
        sdl2.SDL_ClearQueuedAudio(self._device)
        sdl2.SDL_QueueAudio(self._device, sound, len(sound))


class Microphone(_AudioDevice):
    def __init__(self, rate: int) -> None:
        super().__init__(rate, capture=True)

    def read(self) -> NDArray[np.float32]:
        """The samples since the last call."""
        buffer = ctypes.create_string_buffer(sdl2.SDL_GetQueuedAudioSize(self._device))
        size = sdl2.SDL_DequeueAudio(self._device, buffer, len(buffer))
        return np.frombuffer(buffer.raw[:size], np.float32)
