import pytest

from tandem_bringup.plan import plan_run, release_folder
from tandem_core.errors import InputError
from tandem_core.scenario import Scenario


def test_default_folders_are_never_reused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [plan_run(Scenario(name="flat", seed=7), None).out for _ in range(3)]
    assert folders == [tmp_path / "runs" / name for name in ("flat-7", "flat-7-2", "flat-7-3")]


def test_a_scenarios_name_cannot_lead_out_of_the_runs_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert plan_run(Scenario(name="../../x y"), None).out.parent == tmp_path / "runs"


@pytest.mark.parametrize("name", ["scenario.yaml", "run.h5", "result.json", "map.yaml"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"already holds {name}"):
        plan_run(Scenario(), tmp_path)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("out", ["file", "file/below", "x" * 300])
def test_an_impossible_folder_is_bad_input(tmp_path, out):
    (tmp_path / "file").touch()
    with pytest.raises(InputError):
        plan_run(Scenario(), tmp_path / out)


def test_a_run_that_never_began_can_be_tried_again_and_spares_other_files(tmp_path):
    (tmp_path / "notes.txt").touch()
    release_folder(plan_run(Scenario(), tmp_path).out)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
