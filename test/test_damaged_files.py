"""Whatever happens to a file, it is read or it is refused with a message."""

import random

import numpy as np
import pytest
from damage import damaged
from google.protobuf.message import DecodeError
from readers import READERS, write_samples

from tandem_core.errors import InputError
from tandem_core.signals import ArmCommand, ArmSignals, command_fault
from tandem_sim.click import codec

# Each try at a STEP file starts a process.
TRIES = dict.fromkeys(READERS, 40) | {"cylinder.step": 2}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, name):
    path, chance = write_samples(tmp_path) / name, random.Random(name)
    clean, refusals = path.read_bytes(), []
    for content in [
        clean[: len(clean) // 2] + b"\0",
        *(damaged(clean, chance) for _ in range(TRIES[name])),
    ]:
        path.write_bytes(content)
        try:
            READERS[name](path)
        except InputError as error:
            refusals.append(error)
    assert refusals
    assert [str(it) for it in refusals if it.file is None or len(str(it)) > 3000] == []


def test_a_damaged_click_message_is_refused_or_commands_every_joint():
    signals = {"arm": ArmSignals(("a", "b"), ("position",) * 2, (), {}, ("grip",))}
    clean = codec.control({"arm": ArmCommand(np.array([0.0, 1.5]), {"grip": True})})
    chance, accepted = random.Random(0), []
    for _ in range(2000):
        try:
            commands = codec.commands_of(damaged(clean, chance), signals)
        except (DecodeError, InputError):
            continue
        if command_fault(commands, signals) is None:
            accepted += [it.values for it in commands.values()]
    assert accepted
    assert all(len(it) in (0, 2) and np.isfinite(it).all() for it in accepted)
