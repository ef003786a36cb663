"""The client, with SDL's virtual gamepad and audio drivers, against a socket that plays Tandem."""

import ctypes
import math
import os
import select
import signal
import socket
import subprocess
import sys
import termios
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import sdl2
from scipy.spatial.transform import Rotation

from tandem_bringup import device_command
from tandem_core.errors import InputError
from tandem_haptics.client.audio import Loudspeaker
from tandem_haptics.client.device import Device
from tandem_haptics.client.gamepad import Gamepad
from tandem_haptics.client.keyboard import Keyboard
from tandem_haptics.client.link import Link
from tandem_haptics.client.voices import LiveVoice, RecordedVoice
from tandem_haptics.protocol import Command, Force, State, unpack
from tandem_haptics.speech import heard_in
from tandem_haptics.wav_file import read_wav

COMMANDS = Path(__file__).parent / "data" / "commands.wav"
# Only a guard against hanging.
PATIENCE = 120
PUSH = Force(1, 0, True, True, (3.0, 0.0, 4.0), (0.0, 0.0, 0.0), 0, 0.0, 0.0)
LEFT_X, LEFT_Y, RIGHT_X, RIGHT_Y, LEFT_TRIGGER, RIGHT_TRIGGER = range(6)
FULL = 32_767


class Tandem:
    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(PATIENCE)
        self.port = self.socket.getsockname()[1]
        self.commands = []

    def state(self):
        while True:
            data, self.client = self.socket.recvfrom(256)
            if isinstance(packet := unpack(data), State):
                return packet
            assert isinstance(packet, Command)
            self.commands.append(packet)

    def words(self):
        return [it.word for it in dict.fromkeys(self.commands)]

    def send(self, data):
        self.socket.sendto(data, self.client)


class VirtualPad:
    def __init__(self):
        self.motors = (0, 0)
        description = sdl2.SDL_VirtualJoystickDesc()
        description.version = sdl2.SDL_VIRTUAL_JOYSTICK_DESC_VERSION
        description.type = sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        description.naxes, description.nbuttons, description.name = 6, 15, b"Test pad"
        description.Rumble = self._callback = type(description.Rumble)(self._rumble)
        self._index = sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(description))
        self._joystick = sdl2.SDL_JoystickOpen(self._index)
        assert self._joystick, sdl2.SDL_GetError()
        self.axis(LEFT_TRIGGER, -FULL - 1)
        self.axis(RIGHT_TRIGGER, -FULL - 1)

    def _rumble(self, _, heavy, light):
        self.motors = (heavy / 65_535, light / 65_535)
        return 1  # Success for SDL 3, which lies under this SDL 2 and calls us directly.

    def axis(self, axis, value):
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, value)

    def button(self, name, down=True):
        button = getattr(sdl2, f"SDL_CONTROLLER_BUTTON_{name}")
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, button, down)

    def unplug(self):
        sdl2.SDL_JoystickClose(self._joystick)
        sdl2.SDL_JoystickDetachVirtual(self._index)


class Bench:
    """A client that is stepped by a clock of our own, with its keys on a pipe."""

    def __init__(self, opened, tandem, voice=None, loudspeaker=None):
        self.tandem, self.now, self.said, self.pad = tandem, 0.0, [], None
        self.link = opened.enter_context(closing(Link("127.0.0.1", tandem.port)))
        # Its number is beyond any real gamepads of this machine.
        with closing(Gamepad()):
            real = sum(map(sdl2.SDL_IsGameController, range(sdl2.SDL_NumJoysticks())))
            gamepad = opened.enter_context(closing(Gamepad(real + 1)))
        keys, typed = os.pipe()
        opened.callback(os.close, keys)
        self.keys = opened.enter_context(os.fdopen(typed, "wb", buffering=0))
        opened.callback(self.unplug)
        parts = (self.link, gamepad, Keyboard(keys), voice, loudspeaker)
        self.device = Device(*parts, self.said.append)

    def plug(self):
        self.pad = VirtualPad()
        self.run(0.02)
        return self.pad

    def unplug(self):
        if self.pad:
            self.pad.unplug()
        self.pad = None

    def run(self, seconds=0.01):
        for _ in range(round(seconds / 0.01)):
            self.now += 0.01
            self.device.step(self.now)
            state = self.tandem.state()
        return state

    def answer(self, packet):
        self.tandem.send(packet if isinstance(packet, bytes) else packet.pack())
        assert select.select([self.link._socket], [], [], PATIENCE)[0]
        return self.run()


@pytest.fixture
def tandem():
    peer = Tandem()
    with peer.socket:
        yield peer


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def bench(opened, tandem):
    return Bench(opened, tandem)


def motion(state):
    return [*state.position, *Rotation.from_quat(state.orientation).as_rotvec(degrees=True)]


@pytest.mark.parametrize(
    ("axis", "value", "expected"),
    [
        (LEFT_Y, -FULL, [0.15, 0, 0, 0, 0, 0]),
        (LEFT_X, -FULL, [0, 0.15, 0, 0, 0, 0]),
        (RIGHT_TRIGGER, FULL, [0, 0, 0.15, 0, 0, 0]),
        (LEFT_TRIGGER, FULL, [0, 0, -0.15, 0, 0, 0]),
        (RIGHT_X, FULL, [0, 0, 0, 60, 0, 0]),
        (RIGHT_Y, -FULL, [0, 0, 0, 0, 60, 0]),
        (LEFT_X, FULL // 10, [0, 0, 0, 0, 0, 0]),
    ],
)
def test_a_second_of_each_stick_moves_the_handle_as_the_manual_says(bench, axis, value, expected):
    bench.plug().axis(axis, value)
    assert motion(bench.run(1.0)) == pytest.approx(expected, abs=1e-6)


def test_the_fine_mode_turns_at_a_tenth_of_the_rate(bench):
    pad = bench.plug()
    pad.button("B")
    pad.button("DPAD_LEFT")
    assert motion(bench.run(1.0)) == pytest.approx([0, 0, 0, 0, 0, 6])


def test_buttons_grab_clutch_and_give_each_command_once(bench, tandem):
    pad = bench.plug()
    for name in ("RIGHTSHOULDER", "X", "Y"):
        pad.button(name)
    state = bench.run(0.3)
    assert (state.grab, state.clutch) == (True, False)
    pad.button("RIGHTSHOULDER", False)
    pad.button("LEFTSHOULDER")
    state = bench.run()
    assert (state.grab, state.clutch) == (False, True)
    assert tandem.words() == ["snap", "magnet"]
    assert len(tandem.commands) == 10


def test_an_unplugged_gamepad_lets_go_and_stops_and_another_takes_over(bench):
    pad = bench.plug()
    pad.button("RIGHTSHOULDER")
    pad.axis(LEFT_Y, -FULL)
    before = bench.run(0.1)
    bench.unplug()
    after = bench.run(0.1)
    assert (before.grab, after.grab, after.position) == (True, False, before.position)
    bench.plug().axis(LEFT_Y, FULL)
    assert bench.run(0.1).position == pytest.approx((0, 0, 0))
    using = "using the gamepad Test pad"
    assert bench.said == [using, "the gamepad was unplugged", using]


def test_rumble_follows_the_contact_is_clamped_and_fades(bench):
    pad = bench.plug()
    bench.answer(replace(PUSH, touching=False))
    assert pad.motors == (0, 0)
    bench.answer(replace(PUSH, sequence=2))
    assert pad.motors == pytest.approx((0.5, 0), abs=1e-3)
    assert bench.device.status() == "holding, touching, 5.0 N | 0.0 0.0 0.0 mm"
    bench.answer(replace(PUSH, sequence=3, force=(900.0, 0, 0), torque=(0, 0.25, 0)))
    assert pad.motors == pytest.approx((1, 0.5), abs=1e-3)
    bench.run(0.1)
    assert pad.motors == pytest.approx((0.5, 0.25), abs=1e-3)
    bench.run(0.06)
    assert pad.motors == (0, 0)
    assert bench.device.status().startswith("no answer")


def test_late_packets_and_rubbish_are_dropped_but_a_new_run_is_followed(bench):
    assert bench.run().echo == 0
    assert bench.answer(replace(PUSH, sequence=500)).echo == 500
    for stray in (replace(PUSH, sequence=499), b"rubbish", b"", Command(501, "grab")):
        assert bench.answer(stray).echo == 500
    bench.run(0.2)
    assert bench.answer(PUSH).echo == 1


def test_keys_move_turn_and_command_and_arrows_are_not_letters(bench, tandem):
    for typed in (b"iiG\x1b[", b"D\x1b[5~\x1b[15~\x1bOR\x1bs\xc3\xa45fkcss\n"):
        bench.keys.write(typed)
        bench.run()
    bench.keys.close()
    state = bench.run(0.2)
    assert motion(state) == pytest.approx([0.0038, 0.002, 0.002, 0, 0, 2])
    assert state.clutch
    assert tandem.words() == ["grab", "snap", "snap"]
    assert not bench.device.has_quit


def test_a_recording_gives_each_command_at_its_time(opened, tandem):
    bench = Bench(opened, tandem, RecordedVoice(heard_in(COMMANDS)))
    said = []
    for _ in range(5):
        bench.run(1.1 if said else 0.3)
        said.append(len(tandem.words()))
    assert said == [0, 1, 2, 3, 4]
    assert tandem.words() == ["grab", "snap", "magnet", "release"]


def test_the_microphone_gives_commands(opened, tandem, monkeypatch, tmp_path):
    # The disk driver reads the samples as its device has them, for which SDL takes 44.1 kHz.
    read_wav(COMMANDS, 44_100)[:55_000].tofile(tmp_path / "in.raw")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILEIN", str(tmp_path / "in.raw"))
    bench = Bench(opened, tandem, opened.enter_context(closing(LiveVoice())))
    give_up = time.monotonic() + PATIENCE
    while not tandem.commands and time.monotonic() < give_up:
        bench.run()
        time.sleep(0.01)
    assert tandem.words() == ["grab"]


def test_only_a_rise_of_the_count_knocks(opened, tandem, monkeypatch, tmp_path):
    sound = tmp_path / "out.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(sound))
    with closing(Loudspeaker()) as loudspeaker:
        bench = Bench(opened, tandem, loudspeaker=loudspeaker)
        bench.run()
        for sequence, (count, pitch) in enumerate([(7, 300.0), (9, 1000.0), (9, 2000.0)], 1):
            bench.answer(replace(PUSH, sequence=sequence, knocks=count, loudness=1, pitch=pitch))
        give_up = time.monotonic() + PATIENCE
        while not any(sound.read_bytes()) and time.monotonic() < give_up:
            time.sleep(0.02)
    left = np.fromfile(sound, np.float32)[::2]
    spectrum = np.abs(np.fft.rfft(left))
    assert np.fft.rfftfreq(len(left), 1 / 44_100)[spectrum.argmax()] == pytest.approx(1000, abs=30)


def test_listening_without_a_microphone_is_bad_input(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    with pytest.raises(InputError, match="--listen found no microphone"):
        LiveVoice()


def test_the_client_waits_for_a_tandem_that_is_not_there_yet(tandem):
    tandem.socket.connect(tandem.socket.getsockname())  # It now refuses everyone else.
    with closing(Link("127.0.0.1", tandem.port)) as link:
        for now in range(3):
            link.send(now, (0, 0, 0), (0, 0, 0, 1), grab=False, clutch=False)
            assert not link.receive(now)
        assert link.silence(3) == math.inf


def test_a_malformed_host_is_bad_input(tandem):
    with pytest.raises(InputError, match="is not a host name"):
        Link("ä..ö", tandem.port)


def start(opened, tandem, stdin):
    command = [sys.executable, "-m", "tandem_bringup", "device", "--port", str(tandem.port)]
    variables = os.environ | {"SDL_AUDIODRIVER": "none"}
    process = subprocess.Popen(
        command, env=variables, stdin=stdin, stderr=subprocess.PIPE, text=True
    )
    opened.enter_context(process)
    opened.callback(process.kill)
    return process


def test_the_command_takes_keys_from_a_pipe_and_needs_no_audio(opened, tandem):
    process = start(opened, tandem, stdin=subprocess.PIPE)
    errors = process.communicate("gq", PATIENCE)[1]
    assert process.returncode == 0
    assert "contacts are silent" in errors
    for _ in range(2):
        tandem.state()
    assert tandem.words() == ["grab"]


def test_the_terminal_gives_keys_at_once_and_is_restored_after_ctrl_c(opened, tandem):
    ours, theirs = os.openpty()
    opened.callback(os.close, ours)
    opened.callback(os.close, theirs)
    settings = termios.tcgetattr(theirs)
    # A test run in the background inherits an ignored SIGINT, which its children would too.
    opened.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start(opened, tandem, stdin=theirs)
    tandem.state()
    assert termios.tcgetattr(theirs) != settings
    os.write(ours, b"m")
    give_up = time.monotonic() + PATIENCE
    while not tandem.commands and time.monotonic() < give_up:
        tandem.state()
    process.send_signal(signal.SIGINT)
    errors = process.communicate(timeout=PATIENCE)[1]
    assert (tandem.words(), process.returncode) == (["magnet"], 130)
    assert "Traceback" not in errors
    assert termios.tcgetattr(theirs) == settings


def test_two_sources_of_speech_are_refused(tandem):
    with pytest.raises(InputError, match="give --listen or --wav, not both"):
        device_command.device(port=tandem.port, listen=True, wav=COMMANDS)
