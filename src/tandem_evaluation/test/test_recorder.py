import hashlib
import json
import os
import random
import shutil
import signal
import struct
import subprocess
import sys
import tracemalloc
from pathlib import Path

import h5py
import numpy as np
import pytest

from tandem_core.errors import InputError
from tandem_core.scenario import Scenario
from tandem_evaluation import recorder as recorder_module
from tandem_evaluation.durable_file import DurableFile
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Utterance
from tandem_evaluation.results import conclude

CASTS = [["a"], ["a", "spawned"], [], ["a"], ["a"]]


def record_casts(path, flush_each=False):
    recorder = Recorder(path, Scenario())
    for tick, names in enumerate(CASTS):
        recorder.add_state(tick, tick * 0.02, names, np.full(7 * len(names), float(tick)), b"")
        if flush_each:
            recorder.flush()
    recorder.close()


@pytest.mark.parametrize("flush_each", [False, True])
def test_states_survive_spawn_and_delete_and_hash_as_documented(tmp_path, flush_each):
    record_casts(tmp_path / "run.h5", flush_each)
    expected = hashlib.sha256()
    with Recording(tmp_path / "run.h5") as recording:
        for tick, names in enumerate(CASTS):
            state = recording.state_at(tick * 0.02)
            assert (state.names, state.poses.tolist()) == (names, [[[tick] * 7] * len(names)])
            expected.update(struct.pack("<Q", tick) + "".join(f"{n}\n" for n in names).encode())
            expected.update(struct.pack("<d", tick) * 7 * len(names))
        assert recording.trace_sha256() == expected.hexdigest()
    assert [path.name for path in tmp_path.iterdir()] == ["run.h5"]


def test_the_trace_follows_the_states(scripted):
    def trace(folder, speed):
        run = scripted(folder=folder)
        run.drive(0.1, (speed, 0))
        return run.result().trace_sha256

    assert trace("a", 0.5) == trace("b", 0.5) != trace("c", 0.5 + 1e-12)


def test_names_and_words_of_any_kind_are_kept(tmp_path):
    names = ["two\nlines", "Küche\u2028", ""]
    recorder = Recorder(tmp_path / "run.h5", Scenario())
    recorder.add_state(1, 0.02, names, np.zeros(21), b"")
    recorder.add(Utterance(0.02, "José", "zero\0byte"))
    recorder.close()
    with Recording(tmp_path / "run.h5") as recording:
        assert recording.state_at(0.02).names == names
        assert recording.table(Utterance) == [Utterance(0.02, "José", "zerobyte")]


def test_a_file_system_without_hard_links_works(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    record_casts(tmp_path / "run.h5", flush_each=True)
    with Recording(tmp_path / "run.h5") as recording:
        assert len(recording.times) == len(CASTS)


def test_ctrl_c_within_a_commit_leaves_the_one_before(tmp_path):
    def broken_off(file):
        file["half"] = 2
        raise KeyboardInterrupt

    durable = DurableFile(tmp_path / "f.h5")
    durable.commit(lambda file: file.create_group("whole"))
    with pytest.raises(KeyboardInterrupt):
        durable.commit(broken_off)
    durable.commit(lambda file: file.create_group("later"))
    durable.close()
    with h5py.File(tmp_path / "f.h5") as file:
        assert list(file) == ["whole"]


def test_memory_does_not_grow_with_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_module, "FLUSH_WALL_SECONDS", np.inf)
    recorder = Recorder(tmp_path / "run.h5", Scenario())
    names, poses, held = [f"n{n}" for n in range(30)], np.zeros(210), []
    tracemalloc.start()
    for tick in range(1, 5001):
        recorder.add_state(tick, tick * 0.02, names, poses, b"")
        if tick in (1000, 5000):
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    recorder.close()
    assert held[1] - held[0] < 0.02 * 4000 * poses.nbytes


# Forks a writer for each path it is given, so that the imports are paid once. A writer does little
# but flush, so nearly every kill lands within HDF5.
WRITERS = """
import itertools, os, signal, sys, time
from pathlib import Path
import numpy as np
from tandem_core.scenario import Scenario
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.records import Utterance

for line in sys.stdin:
    delay, path = line.rstrip("\\n").split(" ", 1)
    ready, say_ready = os.pipe()
    if not (writer := os.fork()):
        recorder = Recorder(Path(path), Scenario())
        for tick in itertools.count():
            names = [f"n{n}" for n in range(300 + tick % 2)]
            recorder.add_state(tick, tick * 0.02, names, np.full(7 * len(names), tick, float), b"")
            recorder.add(Utterance(tick * 0.02, "ann", str(tick)))
            recorder.flush()
            if tick == 0:
                os.write(say_ready, b"x")
    os.close(say_ready)
    os.read(ready, 1)
    os.close(ready)
    time.sleep(float(delay))
    os.kill(writer, signal.SIGKILL)
    print(os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]))
"""


def test_the_file_opens_whole_after_sigkill_at_any_moment(tmp_path):
    draw = random.Random(1)
    paths = [tmp_path / f"{number}.h5" for number in range(25)]
    orders = "".join(f"{draw.uniform(0, 0.06)} {path}\n" for path in paths)
    writers = subprocess.run(
        [sys.executable, "-c", WRITERS], input=orders, capture_output=True, text=True, check=True
    )
    assert writers.stdout.split() == [str(-signal.SIGKILL)] * len(paths)
    for path in paths:
        with h5py.File(path) as file:
            ticks = file["states/index"]["tick"].tolist()
            assert ticks == list(range(max(len(ticks), 1)))
            assert [int(text) for text in file["speech"]["text"]] == ticks
            expected = np.repeat(ticks, [300 + tick % 2 for tick in ticks])
            assert np.array_equal(file["states/poses"][:, 6], expected)


def test_what_is_no_recording_of_ours_is_refused(tmp_path):
    path = tmp_path / "run.h5"
    record_casts(path)
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(InputError, match="needs a newer Tandem"):
        Recording(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cut short"):
        Recording(path)
    h5py.File(path, "w").close()
    with pytest.raises(InputError, match="not a Tandem recording"):
        Recording(path)


def test_a_run_folder_of_the_first_format_still_gives_its_result(tmp_path):
    """The folder is frozen: a later release must read it, never write it again."""
    frozen = Path(__file__).parent / "data" / "version_1"
    shutil.copytree(frozen, tmp_path / "run")
    then = json.loads((frozen / "result.json").read_text())
    now = json.loads(conclude(tmp_path / "run").as_json())
    assert (now["trace_sha256"], now["success"]) == (then["trace_sha256"], then["success"])
    assert then["metrics"].items() <= now["metrics"].items()
    assert then["details"].items() <= now["details"].items()
