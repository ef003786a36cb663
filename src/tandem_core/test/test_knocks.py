import math

import numpy as np
import pytest
from scipy.io import wavfile

from tandem_core import knocks
from tandem_core.errors import InputError
from tandem_core.knocks import RATE, knock, loudness, pitch, write_knocks


def test_faster_impacts_are_louder_from_just_audible_to_full():
    assert [loudness(speed) for speed in (-1.0, 0.0, 0.004, math.nan)] == [0.0] * 4
    assert 0.0 < loudness(0.005) < 0.1 < loudness(0.05) < loudness(0.5) < 1.0
    assert loudness(50.0) == loudness(math.inf) == 1.0


def test_pitch_is_that_of_a_free_bar():
    # Euler-Bernoulli, for steel 200 mm long and 6 mm thick.
    stiffness_over_mass = 200e9 * 0.006**2 / 12 / 7850
    expected = 4.730**2 / (math.tau * 0.2**2) * math.sqrt(stiffness_over_mass)
    assert pitch("steel", 0.2) == pytest.approx(expected, rel=0.01)
    assert pitch("rubber", 0.1) < pitch("plastic", 0.1) < pitch("brass", 0.1) < pitch("steel", 0.1)


@pytest.mark.parametrize("material", ["steel", "aluminium", "brass", "plastic", "wood", "rubber"])
def test_every_part_can_be_heard(material):
    assert all(100 <= pitch(material, size) <= 5000 for size in (0.0, 1e-4, 0.05, 30.0))


def test_an_unknown_material_is_named():
    with pytest.raises(InputError, match="did you mean 'aluminium'"):
        pitch("aluminum", 0.1)


@pytest.mark.parametrize("hertz", [300.0, 1000.0, 5000.0])
def test_a_knock_has_its_pitch_and_dies_away(hertz):
    sound = knock(1.0, hertz)
    assert np.abs(np.fft.rfft(sound, RATE)).argmax() == pytest.approx(hertz, rel=0.01)
    assert 0.4 < np.abs(sound).max() <= 1.0
    assert np.abs(sound[-100:]).max() < 1e-3
    assert knock(0.25, hertz) == pytest.approx(sound / 4)


def test_knocks_lie_at_their_times_and_ring_across_seconds(tmp_path):
    path = tmp_path / "run.wav"
    write_knocks(path, [(1.99, 1.0, 500.0), (0.2, 0.5, 900.0), (9.0, 1.0, 500.0)], 2.5)
    rate, samples = wavfile.read(path)
    expected = np.zeros(round(2.5 * rate))
    for time, sound in ((0.2, knock(0.5, 900.0)), (1.99, knock(1.0, 500.0))):
        expected[round(time * rate) :][: len(sound)] = sound
    assert samples.dtype == np.int16
    np.testing.assert_allclose(samples / 32767, expected, atol=1e-4)


def test_knocks_at_once_clip_and_do_not_wrap(tmp_path):
    write_knocks(tmp_path / "run.wav", [(0.0, 1.0, 200.0)] * 10, 0.1)
    samples = wavfile.read(tmp_path / "run.wav")[1]
    assert samples[:25].min() >= 0
    assert samples.max() == 32767


@pytest.mark.parametrize(("seconds", "written"), [(0.0, 0), (1e9, 3)])
def test_a_track_is_no_longer_than_the_limit(tmp_path, monkeypatch, seconds, written):
    monkeypatch.setattr(knocks, "LONGEST_TRACK", 3.0)
    write_knocks(tmp_path / "run.wav", [(1e8, 1.0, 500.0)], seconds)
    assert len(wavfile.read(tmp_path / "run.wav")[1]) == written * RATE
