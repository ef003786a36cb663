"""The launcher's steps, and the pins."""

import os
import re
import threading
import time

import pytest

from environment.layout import PINS, Layout, SetupError, requirement_lines
from environment.packages import install_conda
from environment.steps import Step, complete, run_logged


def test_an_interrupted_set_up_resumes_and_only_changed_steps_are_redone(tmp_path):
    done = []

    def interrupt():
        raise KeyboardInterrupt

    def step(name, key="1", work=None):
        return Step(tmp_path / name, key, work or (lambda: done.append(name)))

    with pytest.raises(KeyboardInterrupt):
        complete([step("a"), step("b", work=interrupt), step("c")], tmp_path / "lock")
    complete([step("a"), step("b"), step("c")], tmp_path / "lock")
    complete([step("a"), step("b", key="2"), step("c")], tmp_path / "lock")
    assert done == ["a", "b", "c", "b"]


def test_callers_that_start_together_do_the_work_once(tmp_path):
    done = []
    steps = [Step(tmp_path / "stamp", "1", lambda: (time.sleep(0.1), done.append("work")))]
    callers = [threading.Thread(target=complete, args=(steps, tmp_path / "lock")) for _ in "abc"]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert done == ["work"]


def test_a_failed_step_shows_the_end_of_its_log(tmp_path):
    with pytest.raises(SetupError, match=r"(?s)fetching failed.*disk full"):
        run_logged("fetching", ["sh", "-c", "echo disk full; exit 1"], tmp_path / "log")


def test_a_cache_in_which_conda_cannot_work_is_refused(monkeypatch):
    monkeypatch.setenv("TANDEM_HOME", "/home/some one/cache")
    with pytest.raises(SetupError, match="set TANDEM_HOME"):
        Layout.find()


@pytest.fixture
def spare_home(monkeypatch, tmp_path):
    monkeypatch.delenv("TANDEM_HOME", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", "/home/some one/.cache")
    monkeypatch.setattr("environment.layout.SPARE_CACHES", tmp_path)
    return tmp_path / f"tandem-{os.getuid()}"


def test_a_user_whose_home_has_spaces_gets_a_private_cache_elsewhere(spare_home):
    layout = Layout.find()
    assert layout.home == spare_home
    assert not spare_home.exists()
    layout.claim()
    assert spare_home.stat().st_mode & 0o777 == 0o700


def test_that_cache_is_refused_if_others_could_have_written_to_it(spare_home):
    layout = Layout.find()
    spare_home.mkdir()
    spare_home.chmod(0o777)
    for use in (layout.claim, Layout.find):
        with pytest.raises(SetupError, match="not yours alone"):
            use()


def test_too_old_a_system_is_told_so_before_anything_is_fetched(monkeypatch, tmp_path):
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc", "2.31"))
    with pytest.raises(SetupError, match=r"need glibc 2\.34 or newer, and here is glibc 2\.31"):
        install_conda(Layout(tmp_path, tmp_path))


def test_pins_are_exact_and_hold_no_address():
    for pin in requirement_lines(PINS / "conda.txt"):
        assert re.fullmatch(r"[\w.-]+=[\w.!+]+=[\w.]+", pin)
    for name in ("pypi.txt", "pypi-data.txt", "bootstrap.txt"):
        for pin in re.sub(r" \\\n +", " ", (PINS / name).read_text()).splitlines()[1:]:
            assert re.fullmatch(r"[\w.-]+==[\w.]+( --hash=sha256:[0-9a-f]{64})+", pin)


@pytest.mark.parametrize("name", ["conda", "pypi", "pypi-data", "bootstrap"])
def test_everything_that_we_ask_for_is_pinned(name):
    def names(path):
        return {re.split(r"[=<>\[]", line)[0].replace(".", "-") for line in requirement_lines(path)}

    assert names(PINS.parent / f"{name}.in") <= names(PINS / f"{name}.txt")
