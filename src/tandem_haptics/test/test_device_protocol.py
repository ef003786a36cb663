import math
import struct
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_haptics.protocol import WORDS, Command, Force, State, fade, is_newer, unpack

STATE = State(1, 2, True, False, 0.5, (1.0, 2.0, -2.0), (0.0, 0.0, 0.0, 1.0))
FORCE = Force(258, 1, False, True, (1.0, 0.0, 0.0), (0.0, 0.0, -2.0), 7, 0.5, 2.0)
# IEEE 754 doubles, lowest byte first.
ZERO, HALF, ONE = "0000000000000000", "000000000000e03f", "000000000000f03f"
TWO, MINUS_TWO = "0000000000000040", "00000000000000c0"

counters = st.integers(0, 2**32 - 1)
vectors = st.tuples(*[st.floats(-50, 50)] * 3)
quaternions = st.tuples(*[st.floats(-2, 2)] * 4).filter(lambda it: math.hypot(*it) > 0.01)
flags = st.booleans()
states = st.builds(State, counters, counters, flags, flags, st.floats(0, 2e9), vectors, quaternions)
sounds = (counters, st.floats(0, 1), st.floats(0, 2e4))
forces = st.builds(Force, counters, counters, flags, flags, vectors, vectors, *sounds)
commands = st.builds(Command, counters, st.sampled_from(WORDS))


def test_the_bytes_are_those_of_the_manual():
    handle = HALF + ONE + TWO + MINUS_TWO + 3 * ZERO + ONE
    assert STATE.pack() == b"TDS1" + bytes.fromhex("01000000 02000000 01 00 0000" + handle)
    wrench, sound = ONE + 4 * ZERO + MINUS_TWO, "07000000 00000000" + HALF + TWO
    assert FORCE.pack() == b"TDF1" + bytes.fromhex("02010000 01000000 00 01 0000" + wrench + sound)
    assert Command(3, "snap").pack() == b"TDC1\x03\0\0\0snap\0\0\0\0"


@given(forces | commands)
def test_forces_and_commands_arrive_as_sent(packet):
    assert unpack(packet.pack()) == packet


@given(states)
def test_a_state_arrives_with_its_orientation_normalised(state):
    arrived = unpack(state.pack())
    length = math.sqrt(sum(part**2 for part in state.orientation))
    assert arrived.orientation == pytest.approx([part / length for part in state.orientation])
    assert replace(arrived, orientation=state.orientation) == state


@given(states | forces | commands, st.integers(0, 100))
def test_a_packet_of_another_length_is_rubbish(packet, length):
    data = packet.pack()
    assert (unpack(data.ljust(100, b"\0")[:length]) is None) == (length != len(data))


@given(st.sampled_from([STATE, FORCE]), st.integers(2, 9), st.floats())
def test_whatever_number_is_accepted_is_finite(packet, slot, number):
    data = bytearray(packet.pack())
    struct.pack_into("<d", data, 8 * slot, number)
    arrived = unpack(bytes(data))
    assert arrived is None or not ("nan" in repr(arrived) or "inf" in repr(arrived))


@given(st.binary(max_size=100))
def test_noise_is_rubbish(data):
    assert unpack(data) is None


@pytest.mark.parametrize(
    "packet",
    [
        replace(STATE, position=(60.0, 60.0, 60.0)),
        replace(STATE, position=(math.nan, 0.0, 0.0)),
        replace(STATE, position=(1.7e308, 1.7e308, 1.7e308)),
        replace(STATE, time=math.inf),
        replace(STATE, orientation=(0.0, 0.0, 0.0, 0.0)),
        replace(STATE, orientation=(math.inf, math.nan, 0.0, 1.0)),
        replace(FORCE, force=(0.0, 1e6, 0.0)),
        replace(FORCE, torque=(0.0, math.nan, 0.0)),
        replace(FORCE, loudness=1.5),
        replace(FORCE, pitch=-1.0),
    ],
)
def test_absurd_numbers_are_rubbish(packet):
    assert unpack(packet.pack()) is None


def test_only_the_four_words_are_commands():
    assert unpack(b"TDC1\x01\0\0\0quit\0\0\0\0") is None
    assert unpack(b"TDC2\x01\0\0\0grab\0\0\0\0") is None
    with pytest.raises(ValueError, match="Valid: grab, release, snap, magnet"):
        Command(1, "quit").pack()


def test_counters_wrap_when_packed():
    assert unpack(Command(2**32 + 5, "grab").pack()).sequence == 5


@given(counters, st.integers(1, 2**31 - 1))
def test_a_later_sequence_is_newer_across_the_wrap(earlier, steps):
    later = (earlier + steps) % 2**32
    assert is_newer(later, earlier)
    assert not is_newer(earlier, later)
    assert not is_newer(earlier, earlier)


@pytest.mark.parametrize(
    ("silence", "share"),
    [(0.0, 1), (0.05, 1), (0.075, 0.75), (0.1, 0.5), (0.15, 0), (math.inf, 0), (math.nan, 0)],
)
def test_force_fades_with_silence(silence, share):
    assert fade(silence) == pytest.approx(share)
