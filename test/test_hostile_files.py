"""Oversized, nested and self-multiplying files are refused, under limits on memory and time."""

import json
import os
import re
import subprocess
import sys

import hostile_files


def test_each_is_refused_with_its_name_and_the_cause(tmp_path):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, hostile_files.__file__, tmp_path], env=environment, check=True)
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    unexpected = {
        (name, harm): outcome
        for ((name, harm), (_, cause)), outcome in zip(
            hostile_files.CASES.items(), outcomes, strict=True
        )
        if not re.match(f"InputError: .*{re.escape(name)}.*{cause}", outcome)
    }
    assert unexpected == {}
