import codecs
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem_core.errors import InputError
from tandem_core.text_file import read_text
from tandem_core.yaml_file import parse_yaml, read_yaml

TEXT = "room: Küche\nsize: 3\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
    ],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert read_text(tmp_path / "file", 1000) == TEXT


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "is a folder"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.write_bytes(b"x" * 1001), "1,001 bytes; the limit is 1,000"),
        (lambda path: path.write_bytes(b"PK\x03\x04\x00\x00"), "is not text"),
    ],
)
def test_what_is_no_small_text_file_is_refused(tmp_path, make, cause):
    make(tmp_path / "file")
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "file", 1000)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1e-3", 0.001),
        ("-.5", -0.5),
        ("010", 10),
        ("08:30", "08:30"),
        ("12:30", "12:30"),
        ("no", "no"),
        ("False", False),
        ("'1.5'", "1.5"),
        ("!!str 4", "4"),
        ("2024-01-02", "2024-01-02"),
        ("~", None),
        ("\t5\t# tabs that YAML allows", 5),
        ("[1,\t2,\t3]", [1, 2, 3]),
    ],
)
def test_scalars_follow_yaml_1_2(written, value):
    read = parse_yaml(f"key: {written}", "f").plain()["key"]
    assert (read, type(read)) == (value, type(value))


def test_values_know_the_line_of_their_key(tmp_path):
    (tmp_path / "f.yaml").write_text("# note\na:\n  b:\n    - 1\n    - 2\n")
    b = read_yaml(tmp_path / "f.yaml").value["a"].value["b"]
    assert (b.line, b.value[1].line) == (3, 5)


def test_anchors_and_merge_keys_work():
    read = parse_yaml("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}", "f").plain()
    assert read["b"] == {"x": 1, "y": 3}


BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
ALIAS_LADDER = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f:3: the key 'a' is given twice, first on line 1"),
        ("a:\n\tb: 1", "f:2: holds a tab"),
        ("a: 1\ncolor: #aabb00", 'f:2: # starts a comment in YAML; write "#aabb00"'),
        ("a: {color: #aabb00}\nb: 1\nc: 2", 'f:1: # starts a comment in YAML; write "#aabb00"'),
        ("a:\u00a0x\nb: 1", "f:1: holds a no-break space"),
        ("a: [1, 2\nb: 3", "f:2: is not valid YAML"),
        ("a: 1\n---\nb: 2", "f:3: a second YAML document"),
        ("a: !!python/object:os.system x", "f:1: the YAML tag"),
        ("a: &a [*a]", "f:1: *a refers to no finished anchor"),
        ("a: 1\nb: \x07", "f:2: holds a control character"),
        ("[1]: 2", "f:1: a key must be text"),
        pytest.param(BOMB, "more than 200,000 values", id="alias bomb"),
        pytest.param("a: " + "[" * 100_000, "more than 32 levels", id="deep"),
        pytest.param(ALIAS_LADDER, "more than 32 levels", id="deep by aliases"),
    ],
)
def test_bad_yaml_is_refused_with_its_line(text, message):
    with pytest.raises(InputError) as refusal:
        parse_yaml(text, "f")
    assert message in str(refusal.value)


_texts = st.text(max_size=8).filter(lambda text: text != "<<")
_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | _texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_texts, inner, max_size=3),
    max_leaves=10,
)


@given(_data, st.sampled_from([None, 2, "\t"]))
def test_json_reads_as_the_json_module_wrote_it(data, indent):
    assert parse_yaml(json.dumps(data, indent=indent), "f").plain() == data


@given(st.text(alphabet="ab1 :-[]{},&*!|>'\"%#?\n\t\\<", max_size=30))
def test_any_text_is_read_or_refused_by_file_name(text):
    try:
        assert parse_yaml(text, "f").file == "f"
    except InputError as error:
        assert str(error).startswith("f:")
