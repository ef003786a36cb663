"""These tests use whichever ROS 2 they are started in, and never the launcher."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

TIMEOUT = 600


def pytest_runtest_setup(item):
    for mark in item.iter_markers("upstream"):
        if absent := [name for name in mark.args if find_spec(name) is None]:
            pytest.skip(f"upstream's {', '.join(absent)} cannot be imported; see docs/ros.md")


@pytest.fixture(scope="session")
def tandem_program():
    return [sys.executable, "-P", "-m", "tandem_bringup"]


@pytest.fixture
def shell(tmp_path):
    """Runs a command to its end, and gives all that it printed."""

    def run(*command, domain=None, status=0):
        variables = os.environ | ({} if domain is None else {"ROS_DOMAIN_ID": str(domain)})
        answer = subprocess.run(
            list(map(str, command)),
            cwd=tmp_path,
            env=variables | {"ROS_LOG_DIR": str(tmp_path / "log")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
        )
        assert answer.returncode == status, answer.stdout
        return answer.stdout

    return run
