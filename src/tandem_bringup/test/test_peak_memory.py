import subprocess
import sys

import pytest

CHILD = """
from tandem_bringup.peak_memory import peak_mb
before = peak_mb()
block = b"x" * 100_000_000
del block
print(before, peak_mb())
"""


def test_the_peak_has_what_was_freed_and_nothing_of_the_parent():
    held = b"x" * 200_000_000
    printed = subprocess.check_output([sys.executable, "-c", CHILD])
    before, after = map(float, printed.split())
    assert before < len(held) / 1e6 / 4
    assert after - before == pytest.approx(100, abs=5)
