"""`tandem new` writes a scenario that loads, and overwrites nothing."""

from pathlib import Path

import pytest

from tandem_bringup.new_command import write_starter
from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_scenario


@pytest.mark.parametrize(
    ("given", "written", "name"),
    [
        ("cell", "cell.yaml", "cell"),
        ("cell.YML", "cell.YML", "cell"),
        ("v1.2", "v1.2.yaml", "v1.2"),
        ("no", "no.yaml", "no"),
        ("new folder/Küche #2: 'east'", "new folder/Küche #2: 'east'.yaml", "Küche #2: 'east'"),
    ],
)
def test_the_scenario_loads_under_the_name_given(tmp_path, given, written, name):
    assert write_starter(tmp_path / given) == tmp_path / written
    assert load_scenario(tmp_path / written).name == name


def test_a_file_that_exists_is_kept(tmp_path):
    (tmp_path / "cell.yaml").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        write_starter(tmp_path / "cell")
    assert (tmp_path / "cell.yaml").read_text() == "mine"


@pytest.mark.parametrize("name", ["", ".", "..", "/"])
def test_a_name_is_needed(name):
    with pytest.raises(InputError, match="needs a name"):
        write_starter(Path(name))
