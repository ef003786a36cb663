import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.number_table import read_numbers

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
numbers = st.floats(-1e9, 1e9)


@quick
@given(
    rows=st.lists(st.tuples(numbers, numbers), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Tosses of Monday\n\n"]),
)
def test_numbers_come_back_however_they_were_saved(
    tmp_path_factory, rows, separator, ending, encoding, title
):
    point = "," if separator == ";" else "."
    cells = [["Y ", "note", "x"], *([repr(y), "fine", repr(x)] for x, y in rows)]
    text = title + "\n".join(separator.join(row).replace(".", point) for row in cells)
    path = tmp_path_factory.mktemp("table") / "log.csv"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    table = read_numbers(path, ["x", "y"], ["z"])
    assert list(zip(table.columns["x"], table.columns["y"], strict=True)) == rows
    assert table.lines[0] == 2 + title.count("\n")


@quick
@given(st.text('xy,;"\n\r\t 01.e-\0', max_size=30))
def test_anything_else_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("table") / "log.csv"
    path.write_text("x,y\n" + text)
    try:
        table = read_numbers(path, ["x", "y"])
    except InputError as error:
        assert "log.csv" in str(error)
    else:
        assert len(table.columns["x"]) == len(table.lines) > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,nan", "log.csv:3: y is 'nan'"),
        ("x,y\n1,2\n3", "log.csv:3: y is empty"),
        ("x,y\n1,5,2,5", "log.csv:2: has 4 cells"),
        ("x,z\n1,2", "log.csv:1: has no column y"),
        ("x,y,X\n1,2,3", "log.csv:1: has two columns named x"),
        ("x,y\n", "has no rows"),
    ],
)
def test_a_fault_names_its_line(tmp_path, text, message):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_numbers(tmp_path / "log.csv", ["x", "y"])
