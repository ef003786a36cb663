import contextlib
import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_geometry.map_file import read_map, write_map
from tandem_geometry.occupancy_map import OccupancyMap

GREYS = np.array([[0, 205, 254], [255, 255, 60]], dtype=np.uint8)
CELLS = [[0, 0, 100], [100, -1, 0]]  # the image's last row is the map's first
QUICK = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def described(folder, picture=None, file="m.png", **changes):
    if picture is not None:
        picture.save(folder / file)
    keys = {"image": file, "resolution": 0.5, "origin": "[0, 0, 0]", "negate": 0}
    keys |= {"occupied_thresh": 0.65, "free_thresh": 0.196} | changes
    text = "".join(f"{key}: {value}\n" for key, value in keys.items() if value is not None)
    (folder / "m.yaml").write_text(text, encoding="utf-8")
    return folder / "m.yaml"


@pytest.mark.parametrize("mode", ["L", "P", "LA", "RGB", "RGBA"])
def test_every_pixel_mode_gives_the_same_map(tmp_path, mode):
    assert (
        read_map(described(tmp_path, Image.fromarray(GREYS).convert(mode))).cells.tolist() == CELLS
    )


@pytest.mark.parametrize("file", ["m.png", "m.pgm"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, file):
    picture = Image.fromarray(GREYS.astype(np.uint16) * 257)
    assert read_map(described(tmp_path, picture, file)).cells.tolist() == CELLS


def test_one_bit_images(tmp_path):
    grid = read_map(described(tmp_path, Image.fromarray(GREYS > 128)))
    assert grid.cells.tolist() == [[0, 0, 100], [100, 0, 0]]


@pytest.mark.parametrize("white", [10, 1000])
def test_ascii_pgm_with_its_own_white(tmp_path, white):
    (tmp_path / "m.pgm").write_text(
        f"P2\n# drawn\n3 2\n{white}\n0 {white // 2} {white}\n" + f"{white} {white} 1\n"
    )
    assert read_map(described(tmp_path, file="m.pgm")).cells.tolist() == CELLS


@pytest.mark.parametrize("negate", ["1", "true"])
def test_negate(tmp_path, negate):
    path = described(tmp_path, Image.fromarray(255 - GREYS), negate=negate)
    assert read_map(path).cells.tolist() == CELLS


def test_transparent_pixels_are_unknown(tmp_path):
    picture = Image.fromarray(GREYS).convert("RGBA")
    picture.putpixel((0, 0), (0, 0, 0, 0))
    assert read_map(described(tmp_path, picture)).cells[1, 0] == -1


def test_scale_and_raw_modes(tmp_path):
    picture = Image.fromarray(np.array([[0, 51, 102, 255]], dtype=np.uint8))
    scale = described(tmp_path, picture, mode="scale", free_thresh=0.5, occupied_thresh=0.9)
    assert read_map(scale).cells.tolist() == [[100, 75, 25, 0]]
    assert read_map(described(tmp_path, picture, mode="raw")).cells.tolist() == [[0, 51, -1, -1]]


def test_the_origin_turns_the_map_about_its_lower_left_corner(tmp_path):
    grid = read_map(described(tmp_path, Image.fromarray(GREYS), origin=f"[1, 2, {math.pi / 2}]"))
    np.testing.assert_allclose(grid.centres((0, 2)), (0.75, 3.25))
    assert grid.cells_at(np.array([0.75, 3.25])).tolist() == [0, 2]


@pytest.mark.parametrize("name", ["../plän 1/M.PNG", r"..\plän 1\M.PNG", "/gone/M.PNG", "m.png"])
def test_images_are_found_as_people_name_them(tmp_path, name):
    folder = tmp_path / "plän 1"
    folder.mkdir()
    path = described(folder, Image.fromarray(GREYS), "M.PNG", image=name)
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert read_map(path).cells.tolist() == CELLS


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"resolution": 0}, "m.yaml:2: resolution is 0"),
        ({"resolution": ".nan"}, "m.yaml:2: resolution"),
        ({"resolution": None}, "needs the key 'resolution'"),
        ({"origin": "[1, 2]"}, "m.yaml:3: origin"),
        ({"image": "other.pgm"}, "m.yaml:1: .*no file"),
        ({"image": "m.yaml"}, "not a PGM or PNG"),
        ({"mode": "trinery"}, "did you mean 'trinary'"),
        ({"free_thresh": 0.9}, "must not exceed"),
        ({"negate": 7}, "m.yaml:4: negate"),
    ],
)
def test_mistakes_are_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read_map(described(tmp_path, Image.fromarray(GREYS), **changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"P5 9 9 255 abc", "cut short"), (b"P5 90000 90000 255 ", "more than")],
)
def test_short_and_huge_images_are_refused(tmp_path, content, message):
    (tmp_path / "m.pgm").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_map(described(tmp_path, file="m.pgm"))


def test_a_bare_image_points_to_its_yaml(tmp_path):
    path = described(tmp_path, Image.fromarray(GREYS))
    with pytest.raises(InputError, match=r"give its YAML file, .*m\.yaml"):
        read_map(tmp_path / "m.png")
    path.unlink()
    with pytest.raises(InputError, match=r"resolution: 0\.05"):
        read_map(tmp_path / "m.png")


@QUICK
@given(st.sampled_from(["m.png", "m.pgm", "m.yaml"]), st.integers(0, 200), st.binary(max_size=3))
def test_damaged_files_give_a_map_or_an_input_error(tmp_path, file, at, junk):
    path = described(tmp_path, Image.fromarray(GREYS), file.replace("yaml", "png"))
    whole = (tmp_path / file).read_bytes()
    at %= len(whole)
    (tmp_path / file).write_bytes(whole[:at] + junk + whole[at + 2 :])
    with contextlib.suppress(InputError):
        assert read_map(path).cells.min() >= -1


@QUICK
@given(
    arrays(np.int8, (3, 4), elements=st.sampled_from([-1, 0, 100]) | st.integers(-1, 100)),
    st.floats(0.001, 10),
    st.tuples(*[st.floats(-100, 100)] * 3),
    st.sampled_from(["pgm", "png"]),
)
def test_saved_maps_reload_unchanged(tmp_path, cells, resolution, origin, image_format):
    saved = OccupancyMap(cells, resolution, Pose2(*origin))
    write_map(saved, tmp_path / "a: b.yaml", image_format)
    loaded = read_map(tmp_path / "a: b.yaml")
    assert loaded.cells.tolist() == cells.tolist()
    assert (loaded.origin, loaded.summary()) == (saved.origin, saved.summary())


def test_real_maps_count_as_their_pixels_do(shared_data):
    paths = sorted((shared_data / "maps/ros").glob("*/*.yaml"))
    assert len(paths) == 4
    for path in paths:
        darkness = (255 - np.asarray(Image.open(path.with_suffix(".pgm")))) / 255
        free_threshold = 0.25 if path.stem == "depot" else 0.196
        summary = read_map(path).summary()
        assert (summary["height"], summary["width"]) == darkness.shape
        assert summary["occupied"] == (darkness > 0.65).sum()
        assert summary["free"] == (darkness < free_threshold).sum()


@pytest.mark.parametrize("resolution", [0.02, 0.05, 0.07, 0.25])
def test_resampling_loses_no_wall(resolution):
    cells = np.random.default_rng(0).choice([0, 100], size=(9, 11), p=[0.9, 0.1]).astype(np.int8)
    grid = OccupancyMap(cells, 0.1, Pose2(1, 2, 0.3))
    other = grid.resampled(resolution)
    for corner in [(-0.45, -0.45), (0.45, 0.45)]:
        points = grid.centres(np.argwhere(grid.occupied) + corner)
        assert other.look_up(other.occupied, points, False).all()
    assert other.free.any()
