"""Files as people save them give what the clean file gives, or a message with the cause."""

import base64
import re
import unicodedata

import pytest
from readers import READERS, SAMPLES, plain, write_samples

from tandem_bringup.check import describe_file
from tandem_core.companion_files import with_buffers_embedded
from tandem_core.errors import InputError

TEXTS = sorted(path.name for path in SAMPLES.iterdir() if path.name != "map.pgm")
TABLES = [name for name in TEXTS if name.endswith(".csv")]
SAVED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no last line ending": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: (text + "\n \n").encode(),
}


def decimal_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text)


def separated_by(mark):
    return lambda text: re.sub(r",(?! )", mark, text)


EXPORTED = {
    "semicolons and decimal commas": lambda text: decimal_commas(separated_by(";")(text)),
    "tabs": separated_by("\t"),
    "a title": lambda text: "Export of Monday, cell 2\n\n" + text,
    "a title in a cell": lambda text: "Export of Monday;;\n;;\n" + separated_by(";")(text),
    "a title of one word": lambda text: "Monday,,,\n" + text,
    "Excel's first line": lambda text: "sep=;\n" + separated_by(";")(text),
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
}


@pytest.fixture
def samples(tmp_path):
    return write_samples(tmp_path / "Zelle Süd")


def read(path, name=None):
    return plain(READERS[name or path.name](path))


def rewritten(path, change):
    path.write_text(change(path.read_text("utf-8")), "utf-8")
    return path


@pytest.mark.parametrize("name", TEXTS)
def test_an_encoding_or_a_line_ending_changes_nothing(samples, name):
    path = samples / name
    clean, text = read(path), path.read_text("utf-8")
    for form, save in SAVED.items():
        path.write_bytes(save(text))
        assert read(path) == clean, form


def test_a_step_file_from_notepad_keeps_its_unit(samples):
    path = samples / "cylinder.step"
    clean, text = read(path), path.read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(text, encoding)
        assert read(path) == clean


# Only a xacro file names sizes.yaml.
@pytest.mark.parametrize("name", sorted(READERS.keys() - {"sizes.yaml"}))
def test_a_name_may_have_accents_spaces_and_capitals(samples, name):
    clean = read(samples / name)
    assert read((samples / name).rename(samples / f"Größe 2 {name.upper()}"), name) == clean


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_the_same_from_any_spreadsheet(samples, name):
    path = samples / name
    clean, text = read(path), path.read_text("utf-8")
    for form, export in EXPORTED.items():
        path.write_text(export(text), "utf-8")
        assert read(path) == clean, form


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("wedge.obj", decimal_commas),
        ("wedge.stl", decimal_commas),
        ("wedge.dae", lambda text: text.replace("00.0", "00,0").replace("0.001", "0,001")),
        ("wave.bvh", decimal_commas),
        ("wedge.obj", lambda text: text.replace(" ", "\t")),
        ("wedge.obj", lambda text: text.replace("\nf 1", "\n  f 1")),
        ("wedge.stl", str.upper),
        ("wedge.dae", "\n{}".format),
        ("robot.urdf", "\n{}".format),
        ("cell.yaml", lambda text: text.replace("0.001", "1e-3")),
        ("cell.yaml", lambda text: text.replace("false", "no")),
        ("cell.yaml", lambda text: text.replace('"08:30"', "08:30")),
        ("study.yaml", lambda text: text.replace('"', "")),
        ("map.yaml", lambda text: text.replace("0.05", "5e-2").replace("negate: 0", "negate: no")),
        ("starts.csv", lambda text: text.replace("true", "TRUE").replace("false", "FALSE")),
        ("names.yaml", lambda text: unicodedata.normalize("NFD", text)),
        ("home.csv", lambda text: unicodedata.normalize("NFD", text)),
    ],
)
def test_another_spelling_means_the_same(samples, name, change):
    clean = read(samples / name)
    assert read(rewritten(samples / name, change)) == clean


@pytest.mark.parametrize(
    ("name", "companion", "on_disk"),
    [
        ("robot.urdf", "wedge.obj", "KÖRPER.OBJ"),
        ("map.yaml", "map.pgm", unicodedata.normalize("NFD", "Körper.pgm")),
        ("cell.yaml", "crate.yaml", unicodedata.normalize("NFD", "Körper.yaml")),
    ],
)
def test_a_file_is_found_under_the_name_that_windows_or_macos_gave_it(
    samples, name, companion, on_disk
):
    clean = str(read(samples / name)).replace(companion, on_disk)
    typed = (samples / companion).with_stem("Körper").name
    (samples / companion).rename(samples / on_disk)
    found = read(rewritten(samples / name, lambda text: text.replace(companion, typed)))
    assert str(found).replace(typed, on_disk) == clean


def test_a_gltf_keeps_its_buffer_in_any_encoding(samples):
    path = samples / "wedge.gltf"
    clean, text = read(path), path.read_text("utf-8")
    address = re.search(r'data:[^,]*,([^"]*)', text)
    (samples / "my part.bin").write_bytes(base64.b64decode(address[1]))
    path.write_text(text.replace(address[0], "my%20part.bin"), "cp1252")
    assert read(path) == clean
    path.write_bytes(with_buffers_embedded(path))
    (samples / "my part.bin").unlink()
    assert read(path) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("parts.csv", "12.25", '"1,225"', "1,225 may be thousands or a decimal"),
        ("cell.yaml", "12.5", "12,5", ":2: duration is '12,5'; it must be a number"),
        ("robot.urdf", "2.5", "2,5", ":7: mass value is '2,5'; it must be a number"),
        ("tree.ttl", "@prefix", '<?xml version="1.0"?><rdf:RDF>', "is RDF/XML.* as Turtle"),
        ("wedge.gltf", '"scene": 0,', '"scene": 0,,', ":3: is not JSON"),
        ("wedge.gltf", '"count": 4', '"count": 3', "a corner beyond its 3 vertices"),
        ("wedge.obj", "0.3", "1e308", "far off"),
        ("flow.json", "0.05", "9" * 400, "is no motion generator"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_names_its_cause(samples, name, old, new, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(rewritten(samples / name, lambda text: text.replace(old, new, 1)))


def test_a_mesh_in_an_archive_is_not_unpacked(samples):
    with pytest.raises(InputError, match=r"wedge\.zip: is no mesh that Tandem reads"):
        read((samples / "wedge.dae").rename(samples / "wedge.zip"), "wedge.dae")


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        (
            "wedge.dae",
            {"kind": "surface", "triangles": 4, "size_m": pytest.approx([0.1, 0.2, 0.3])},
        ),
        ("tone.wav", {"kind": "sound", "seconds": 64 / 16_000}),
        ("outside.jsonl", {"kind": "outside", "entries": 2}),
        ("run.h5", {"kind": "recording", "ticks": 5, "time_s": 0.04}),
        ("study.h5", {"kind": "study_results", "runs": 0, "metrics": []}),
    ],
)
def test_check_knows_what_runs_and_robots_bring_along(samples, name, fields):
    assert describe_file(str(samples / name)) == fields
