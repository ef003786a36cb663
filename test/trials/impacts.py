"""Runs `toss`, `box` and `grab` over many seeds, and prints their rows of docs/measurements.md.

    ./tandem exec python test/trials/impacts.py FOLDER [SCENARIO...] [--runs N] [--set a.b=VALUE]

Each is a study, which goes on where it stopped. Give each set of settings a folder of its own.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from runs import table

from tandem_studies.api import Results

WORST = {"toss": "landing_error_m", "box": "gap_max_m", "grab": "grab_speed_min_m_s"}


def study(scenario, options):
    settings = "".join(f"  {it.replace('=', ': ', 1)}\n" for it in ["baseline=null", *options.set])
    file, out = options.folder / f"{scenario}.yaml", options.folder / scenario
    keys = {"scenario": scenario, "first_seed": options.first_seed, "seeds": options.runs}
    text = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
    file.write_text(f"{text}traces: failed\nset:\n{settings}")
    command = [sys.executable, "-m", "tandem_bringup", "study", file, "--out", out]
    if subprocess.run(command, stdout=sys.stderr).returncode > 1:
        raise SystemExit(f"the study of {scenario} broke off")
    return Results(out)


def row_of(scenario, results):
    def total(name):
        return int(np.nansum(results.column(name)))

    errors = results.column(WORST[scenario])
    return [
        scenario,
        f"{total('success')} of {len(results)}",
        f"{WORST[scenario]}: {np.nanquantile(errors, [0, 0.5, 1]).round(4).tolist()}",
        f"{np.nanmean(results.column('cycle_time_s')):.2f} s",
        f"{total('impacts_detected')} of {total('impacts')}",
        f"{1000 * np.nanmax(results.column('timing_error_max_s')):.0f} ms",
        f"{total('false_alarms')} in {total('sim_seconds') / 60:.1f} min",
        total("unexpected_alarms"),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenarios", nargs="*", default=list(WORST))
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--set", action="append", default=[])
    options, rows = parser.parse_args(), []
    options.folder.mkdir(parents=True, exist_ok=True)
    for scenario in options.scenarios:
        with study(scenario, options) as results:
            rows.append(row_of(scenario, results))
    header = ["", "Succeeded", "Least, median, most", "Cycle", "Found in 5 ms", "Worst timing"]
    table([*header, "False alarms", "Unexpected"], rows)


if __name__ == "__main__":
    main()
