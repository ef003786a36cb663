"""./tandem doctor: what is missing or wrong on this machine. It sets nothing up."""

from __future__ import annotations

import argparse
import json
import os
import sys

from environment.doctor import cache, machine, ros
from environment.doctor.finding import FAULT, Finding
from environment.layout import Layout, SetupError

FOUND_FAULTS = 1


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="tandem doctor",
        description="Name what is missing or wrong on this machine, without setting anything up.",
        epilog="Exit status: 0 if Tandem can run, 1 if there is a fault.",
    )
    parser.add_argument("--json", action="store_true", help="print only JSON")
    as_json = parser.parse_args(arguments).json
    findings = examine()
    faults = [finding.name for finding in findings if finding.status == FAULT]
    if as_json:
        checks = [finding._asdict() for finding in findings]
        text = json.dumps({"ok": not faults, "checks": checks}, indent=2)
    else:
        width = max(len(finding.name) for finding in findings)
        lines = [f"{it.status:<7} {it.name:<{width}}  {it.detail}" for it in findings]
        verdict = f"Faults: {', '.join(faults)}." if faults else "No faults."
        text = "\n".join([*lines, "", verdict])
    # A path must print whatever the terminal's encoding.
    print(text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    return FOUND_FAULTS if faults else 0


def examine() -> list[Finding]:
    findings = list(machine.examine())
    try:
        layout = Layout.find()
    except SetupError as error:
        return [*findings, Finding("cache", FAULT, str(error)), *ros.examine(os.environ, [])]
    findings += cache.examine(layout)
    return [*findings, *ros.examine(os.environ, [layout.home])]
