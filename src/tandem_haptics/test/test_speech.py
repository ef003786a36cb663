"""The two files in data/ are synthetic: Flite 2.2's voice slt, at 16 kHz and 8 bits.

Each phrase was synthesised alone, trimmed, and joined to the next with silence. other_speech.wav
says "crab", "stop" and "let me grab a coffee".
"""

import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile
from scipy.signal import resample_poly

from tandem_core.errors import InputError
from tandem_core.knocks import write_knocks
from tandem_haptics import wav_file
from tandem_haptics.speech import Recogniser, heard_in
from tandem_haptics.wav_file import read_wav

DATA = Path(__file__).parent / "data"
# Where each word's samples end in commands.wav, in seconds.
ENDS = {"grab": 0.69, "snap": 1.78, "magnet": 2.78, "release": 4.02}
SPEECH = (wavfile.read(DATA / "commands.wav")[1].astype(np.float32) - 128) / 128
PCM, FLOAT, MU_LAW, EXTENSIBLE = 1, 3, 7, 0xFFFE


def wav(data, *, kind=PCM, channels=1, rate=16_000, bits=16, extensible=False, size=None):
    block = channels * bits // 8
    tag = EXTENSIBLE if extensible else kind
    form = struct.pack("<HHIIHH", tag, channels, rate, rate * block, block, bits)
    if extensible:
        form += struct.pack("<HHII", 22, bits, 0, kind) + bytes.fromhex("00001000800000aa00389b71")
    body = b"WAVEbext\x03\0\0\0abc\0fmt " + struct.pack("<I", len(form)) + form
    body += b"data" + struct.pack("<I", size or len(data)) + data
    return b"RIFF" + struct.pack("<I", size or len(body)) + body


def encoded(samples, kind, bits):
    if kind == FLOAT:
        return samples.astype(f"<f{bits // 8}").tobytes()
    whole = np.round(samples * (2 ** (bits - 1) - 1)).astype("<i8") + (128 if bits == 8 else 0)
    return whole.reshape(-1, 1).view(np.uint8)[:, : bits // 8].tobytes()


def test_commands_are_heard_when_they_end_however_the_stream_is_cut():
    heard = heard_in(DATA / "commands.wav")
    assert [it.word for it in heard] == list(ENDS)
    assert [it.time for it in heard] == pytest.approx(list(ENDS.values()), abs=0.15)
    recogniser = Recogniser()
    pieces = np.array_split(read_wav(DATA / "commands.wav", 16_000), 700)
    assert [it for piece in pieces for it in recogniser.feed(piece)] == heard
    assert recogniser.finish() == []


def test_a_quiet_noisy_recording_that_stops_with_its_last_word_is_understood(tmp_path):
    speech = resample_poly(SPEECH[: round(16_000 * ENDS["release"])], 441, 160)
    noise = np.random.default_rng(0).normal(0, 0.004, (len(speech), 2))
    right_only = 0.05 * (np.outer(speech, [0, 1]) + noise)
    file = tmp_path / "Aufnahme 1.WAV"
    file.write_bytes(wav(encoded(right_only, PCM, 24), channels=2, rate=44_100, bits=24))
    assert [it.word for it in heard_in(file)] == list(ENDS)


def test_other_words_sentences_noise_knocks_and_silence_are_no_commands(tmp_path):
    write_knocks(tmp_path / "knocks.wav", [(0.5 + 0.07 * it, 1, 400) for it in range(6)], 1.5)
    burst = np.random.default_rng(0).normal(0, 0.2, 8000).astype(np.float32)
    silence = np.zeros(16_000, np.float32)
    files = [read_wav(it, 16_000) for it in (DATA / "other_speech.wav", tmp_path / "knocks.wav")]
    recogniser = Recogniser()
    assert recogniser.feed(np.concatenate([silence, *files, burst, silence])) == []
    assert [it.word for it in recogniser.feed(SPEECH[:20_000])] == ["grab"]


@pytest.mark.parametrize("extensible", [False, True])
@pytest.mark.parametrize(
    ("kind", "bits", "channels", "rate", "size"),
    [
        (PCM, 8, 1, 8000, None),
        (PCM, 16, 2, 44_100, None),
        (PCM, 16, 1, 11_127, 0xFFFF_FFFF),
        (PCM, 24, 2, 48_000, None),
        (PCM, 32, 6, 96_000, None),
        (FLOAT, 32, 2, 22_050, None),
        (FLOAT, 64, 1, 16_000, None),
    ],
)
def test_every_format_gives_the_same_tone(tmp_path, kind, bits, channels, rate, size, extensible):
    def tone(rate):
        return np.sin(2 * np.pi * 440 * np.arange(rate // 4) / rate)

    data = encoded(np.outer(tone(rate), np.resize([0.9, -0.8], channels)), kind, bits)
    form = {"kind": kind, "bits": bits, "channels": channels, "rate": rate, "size": size}
    (tmp_path / "tone.wav").write_bytes(wav(data, extensible=extensible, **form))
    samples = read_wav(tmp_path / "tone.wav", 16_000)
    np.testing.assert_allclose(samples[100:3900], tone(16_000)[100:3900], atol=0.02)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"ID3\x04 an MP3 under another name", "is not a WAV file"),
        (wav(bytes(100))[:36], "is damaged"),
        (wav(bytes(100), channels=0), "is damaged"),
        (wav(bytes(100))[:-1], "it is cut short"),
        (wav(b""), "holds no sound"),
        (wav(bytes(100), kind=MU_LAW, bits=8), "MULAW.*save it as"),
        (wav(bytes(100), rate=100), "100 samples a second"),
        (wav(struct.pack("<2f", 0, np.nan), kind=FLOAT, bits=32), "not finite"),
        (wav(bytes(48_000), rate=8000), "lasts 3.0 s; the limit is 2 s"),
        (wav(bytes(60_000)), "is too large"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(wav_file, "LONGEST_SECONDS", 2)
    monkeypatch.setattr(wav_file, "LARGEST_BYTES", 50_000)
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.wav: .*{cause}"):
        heard_in(tmp_path / "bad.wav")


@given(st.dictionaries(st.integers(4, 79), st.integers(0, 255), max_size=4))
def test_a_damaged_header_gives_samples_or_an_input_error(tmp_path_factory, changes):
    content = bytearray(wav(bytes(range(240)), extensible=True))
    for place, value in changes.items():
        content[place] = value
    file = tmp_path_factory.getbasetemp() / "damaged.wav"
    file.write_bytes(content)
    try:
        assert np.isfinite(read_wav(file, 16_000)).all()
    except InputError as error:
        assert error.file == file
