"""Spoken commands, recognised offline with the US English model that pocketsphinx bundles.

A command is one word between two pauses. A grammar of the commands alone would make one of every
sound, so they compete with similar words and with any string of phones.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

from tandem_haptics.protocol import WORDS
from tandem_haptics.utterances import RATE, Samples, Utterance, Utterances
from tandem_haptics.wav_file import read_wav

# Against a command's 1. Lower values miss fewer commands and invent more.
RIVAL_WEIGHT = 1e-12
PHONE_WEIGHT = 1e-6

# What the model's dictionary lacks, such as the open "a" of British English.
_PRONUNCIATIONS = {
    "grab(2)": "G R AA B",
    "release(2)": "R IH L IY S",
    "snap(2)": "S N AA P",
    "magnet(2)": "M AE G N IH T",
    "magnet(3)": "M AA G N IH T",
}
# The commonest words of the model that are a few phones from a command.
_RIVALS = """
    grass rob grad crab graph prob got great job god group iraq glad drop green grew grow gas track
    growth ran rock grade gosh grown iran crap grand glass crash gap
    really relief relieve real believe police silly replace belief rely repeat risks relax beliefs
    relate reverse elite delete reveal philly rally billy lease freely releasing relieved relies
    lily stop swap slap nap snack not top step sad sleep stopped star op non san staff stock spot
    snow shop pop map sat nope app nah cap
    want man minutes market morning cannot minute meant manager planet meaning managed massive
    channel magic manage unit august senate panic matches cant habit monitor monster
"""
_PHONES = """
    AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y
    Z ZH
"""
# In 16-bit steps. The model has never heard perfect silence, so a little noise is added.
_PEAK, _DITHER = 16_000, 10


@dataclass(frozen=True)
class Heard:
    """`time` is the seconds into the sound at which `word` ends."""

    time: float
    word: str


class Recogniser:
    """Finds the commands in a stream of mono samples, RATE a second, between -1 and 1."""

    def __init__(self) -> None:
        self._utterances = Utterances()
        self._decoder = _make_decoder()

    def feed(self, samples: Samples) -> list[Heard]:
        """The commands whose closing pause these samples complete."""
        return self._commands(self._utterances.feed(samples))

    def finish(self) -> list[Heard]:
        """The command at the very end of the stream, if there is one."""
        return self._commands(self._utterances.finish())

    def _commands(self, utterances: list[Utterance]) -> list[Heard]:
        heard = (Heard(it.end, self._decode(it.samples)) for it in utterances)
        return [it for it in heard if it.word in WORDS]

    def _decode(self, samples: Samples) -> str:
        centred = samples - samples.mean()
        dither = np.random.default_rng(0).normal(0.0, _DITHER, len(samples))
        scaled = _PEAK * centred / np.abs(centred).max() + dither
        # Otherwise its estimate of the noise carries over from the utterance before.
        self._decoder.reinit_feat()
        self._decoder.start_utt()
        self._decoder.process_raw(scaled.astype(np.int16).tobytes(), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        return str(best.hypstr) if best else ""


def heard_in(file: Path) -> list[Heard]:
    """The commands in a WAV file, in order. The same file always gives the same."""
    samples = read_wav(file, RATE)
    recogniser = Recogniser()
    return recogniser.feed(samples) + recogniser.finish()


def _make_decoder() -> Decoder:
    decoder = Decoder(lm=None, samprate=RATE, bestpath=False, loglevel="FATAL")
    phones = _PHONES.split()
    for word, pronunciation in (_PRONUNCIATIONS | {it: it for it in phones}).items():
        decoder.add_word(word, pronunciation, update=False)

    start, babble, end = range(3)
    transitions = [
        *((start, end, 1.0, word) for word in WORDS),
        *((start, end, RIVAL_WEIGHT, word) for word in _RIVALS.split()),
        *((state, babble, PHONE_WEIGHT, phone) for state in (start, babble) for phone in phones),
        (babble, end, 1.0),
    ]
    decoder.add_fsg("commands", decoder.create_fsg("commands", start, end, transitions))
    decoder.activate_search("commands")
    return decoder
