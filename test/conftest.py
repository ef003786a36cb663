"""The `tandem` fixture, with which whole-system tests use the command line as a user does."""

import json
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

LAUNCHER = Path(__file__).resolve().parent.parent / "tandem"
# Only a guard against hanging: generous, so that a busy machine fails no test.
TIMEOUT = 600


@dataclass
class Command:
    """A started `./tandem ...`. `out` is the folder of its run, if it is one."""

    process: subprocess.Popen
    logs: Path
    out: Path | None = None

    @property
    def stdout(self):
        return (self.logs / "stdout").read_text(errors="replace")

    @property
    def stderr(self):
        return (self.logs / "stderr").read_text(errors="replace")

    @property
    def status(self):
        return self.process.wait(TIMEOUT)

    @property
    def result(self):
        """The run's result.json."""
        self.process.wait(TIMEOUT)
        assert (self.out / "result.json").exists(), self.stderr
        return json.loads((self.out / "result.json").read_text())

    @property
    def domain(self):
        """The ROS domain that the run has claimed."""
        self.wait_for("ROS_DOMAIN_ID=")
        return int(re.search(r"ROS_DOMAIN_ID=(\d+)", self.stderr)[1])

    def wait_for(self, text):
        """Wait until standard error shows `text`."""
        deadline = time.monotonic() + TIMEOUT
        while text not in self.stderr:
            alive = self.process.poll() is None and time.monotonic() < deadline
            assert alive or text in self.stderr, f"no '{text}' in:\n{self.stderr}"
            time.sleep(0.05)


class Tandem:
    """`tandem("check", file)` and `tandem.run("apartment", "duration=3", seed=1)` wait for the
    end; `start` and `start_run` do not. All return a Command."""

    def __init__(self, folders, program=(LAUNCHER,)):
        self._folders, self._program = folders, program
        self.started = []

    def __call__(self, *arguments, **options):
        command = self.start(*arguments, **options)
        command.process.wait(TIMEOUT)
        return command

    def run(self, scenario, *overrides, **options):
        command = self.start_run(scenario, *overrides, **options)
        assert command.status in (0, 1), command.stderr
        return command

    def start(self, *arguments, cwd=None, env=None):
        logs = self._folders.mktemp("command")
        with (logs / "stdout").open("w") as stdout, (logs / "stderr").open("w") as stderr:
            process = subprocess.Popen(
                [*self._program, *map(str, arguments)],
                cwd=cwd or logs,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        self.started.append(process)
        return Command(process, logs)

    def start_run(self, scenario, *overrides, seed=None, flags=(), **options):
        out = self._folders.mktemp("run")
        arguments = ["run", scenario, "--out", out, *flags]
        arguments += [f"--set={override}" for override in overrides]
        arguments += [] if seed is None else ["--seed", seed]
        command = self.start(*arguments, **options)
        command.out = out
        return command


@pytest.fixture(scope="session")
def tandem_program():
    return [LAUNCHER]


@pytest.fixture(scope="module")
def tandem(tmp_path_factory, tandem_program):
    commands = Tandem(tmp_path_factory, tandem_program)
    yield commands
    for process in commands.started:
        process.kill()
        process.wait()
