"""Studies on a local Dask cluster, and their results."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from study_runners import X, Y, run, write_study

from tandem_core.errors import InputError
from tandem_core.resources import own_command
from tandem_studies.api import Results, export, merge
from tandem_studies.report.analysis import Analysis
from tandem_studies.report.page import best_row

NAMES = ["<b>one</b>", "=1+1"]


@pytest.fixture(scope="module", autouse=True)
def runners_on_the_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        yield


def rows_of(out, *where):
    with Results(out) as results:
        return list(results.rows(where, results.names[:-1]))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """Stopped after a few runs, and resumed on two workers."""
    folder = tmp_path_factory.mktemp("sweep")
    varied = {"description": NAMES, X: [1, 4], Y: {"uniform": [0, 5]}}
    path = write_study(folder, seeds=600, vary=varied)
    assert not run(path, folder / "out", stop_after=5)
    assert 5 <= len(rows_of(folder / "out")) < 2400
    assert "Unfinished" in (folder / "out/report.html").read_text()
    assert run(path, folder / "out", workers=2)
    return folder


def test_every_run_is_there_once_with_its_own_result(sweep):
    rows = rows_of(sweep / "out")
    assert [row["run"] for row in rows] == list(range(2400))
    assert all(row["distance_m"] == abs(complex(row[X] - 1, row[Y] - 2)) for row in rows)
    assert (rows[4]["collisions"], rows[4]["found"]) == (1, False)
    assert not (sweep / "out/journal.sqlite").exists()


def test_users_text_stays_text(sweep):
    with (sweep / "out/results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:7] == ["run", "seed", "success", "trace_sha256", "description", X, Y]
    assert {row["description"] for row in rows} == {"<b>one</b>", "'=1+1"}
    page = (sweep / "out/report.html").read_text()
    assert "&lt;b&gt;one" in page
    assert "<b>one" not in page


def test_variants_are_compared_on_the_same_cases(sweep):
    with Results(sweep / "out") as results:
        analysis = Analysis(results)
        _, farther, same, _ = analysis.comparisons("distance_m")
        shares = {it.setting: it.share for it in analysis.summary("distance_m").influences}
    assert (same.difference.low, same.difference.high, same.difference.count) == (0, 0, 600)
    assert farther.difference.low > 1.5
    assert shares[X] > shares[Y] > shares["description"] == 0


def test_a_finished_study_is_not_run_again_and_a_changed_one_is_refused(sweep, tmp_path):
    folder = Path(shutil.copytree(sweep, tmp_path / "moved"))
    before, path = rows_of(folder / "out"), folder / "study.yaml"
    text = path.read_text()
    path.write_text(f"# a comment\n{text}")
    assert run(path, folder / "out", runner="no_such_runner")
    assert rows_of(folder / "out") == before
    for file, old, new in ((path, "600", "601"), (folder / "cell.yaml", "basket", "pouf")):
        original = file.read_text()
        file.write_text(original.replace(old, new))
        with pytest.raises(InputError, match="differs from the study whose results are in"):
            run(path, folder / "out")
        file.write_text(original)
    assert rows_of(folder / "out") == before


def test_rows_are_filtered_exported_and_merged(sweep, tmp_path):
    out, everything = sweep / "out", rows_of(sweep / "out")
    where = ["collisions >= 1", "found = true", "description == =1+1", f"{Y} < {X}"]
    expected = [
        row
        for row in everything
        if row["seed"] % 6 in (2, 4) and row["description"] == "=1+1" and row[Y] < row[X]
    ]
    assert rows_of(out, *where) == expected
    export(expected, tmp_path / "rows.json")
    assert json.loads((tmp_path / "rows.json").read_text()) == expected
    merge([out], tmp_path / "early", ["seed < 400"])
    merge([out], tmp_path / "late", ["seed >= 200"])
    merge([tmp_path / "early", tmp_path / "late"], tmp_path / "both")
    assert rows_of(tmp_path / "both") == everything
    with pytest.raises(InputError, match="no column 'colisions'; did you mean 'collisions'"):
        rows_of(out, "colisions > 0")


def test_a_run_that_crashes_or_hangs_is_a_failed_row(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_MARK", str(tmp_path / "mark"))
    path = write_study(tmp_path, seeds=7, patience=3, timeout=5)
    assert run(path, tmp_path / "out", "troubled", workers=2)
    assert [
        (row["success"], row["status"], row["reason"]) for row in rows_of(tmp_path / "out")
    ] == [
        (True, "ran", "done"),
        (False, "crashed", "its process ended by SIGSEGV"),
        (False, "hung", "its clock stood still for 3 s"),
        (False, "crashed", "ZeroDivisionError: =by zero"),
        (False, "hung", "it took longer than the timeout of 5 s"),
        (True, "ran", "done"),
        (True, "ran", "done"),
    ]


def test_a_search_finds_a_small_spot_and_resumes_on_its_course(tmp_path):
    varied = {X: {"uniform": [-10, 10]}, Y: {"uniform": [-10, 10]}}
    search = {"minimise": "distance_m", "until": "distance_m < 0.3", "trials": 300}
    path = write_study(tmp_path, vary=varied, search=search)
    assert run(path, tmp_path / "whole")
    assert not run(path, tmp_path / "resumed", stop_after=14)
    assert run(path, tmp_path / "resumed", workers=2)
    rows = rows_of(tmp_path / "whole")
    assert rows == rows_of(tmp_path / "resumed")
    # The spot is 0.07% of the square, which random draws would need a thousand runs to hit.
    assert min(row["distance_m"] for row in rows[-4:]) < 0.3
    assert len(rows) < 150


def test_a_search_tunes_options_over_several_seeds(tmp_path):
    varied = {X: {"integers": [-5, 5]}, Y: [2, 9, 3], "description": NAMES}
    search = {"maximise": "distance_m", "of": "min", "trials": 40}
    assert run(write_study(tmp_path, seeds=[4, 5], vary=varied, search=search), tmp_path / "out")
    with Results(tmp_path / "out") as results:
        best = best_row(results, results.header.objective)
        assert results.column("seed").tolist() == [4, 5] * 40
    assert (best[X], best[Y]) == (-5, 9)
    assert "by the min of their 2 seeds" in (tmp_path / "out/report.html").read_text()


def test_results_of_version_1_open():
    with Results(Path(__file__).parent / "data" / "version_1") as results:
        rows = list(results.rows())
        assert list(results.files_of(results.scenarios[0])) == ["scenario.yaml"]
    assert [(row["run"], row["seed"], row["status"]) for row in rows[:3]] == [
        (0, 0, "ran"),
        (1, 0, "ran"),
        (2, 1, "ran"),
    ]
    assert rows[0]["command"].startswith(f"{own_command()} run ")
