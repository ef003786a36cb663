"""ROS maps on disk: a YAML file that names an image, as nav2's map_server reads them."""

import json
import math
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from PIL import Image, UnidentifiedImageError

from tandem_core.companion_files import map_image_places
from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array, Pose2
from tandem_core.text_file import require_file
from tandem_core.yaml_file import Node, read_yaml
from tandem_geometry.occupancy_map import FREE, OCCUPIED, UNKNOWN, OccupancyMap

IMAGE_ENDINGS = (".pgm", ".png", ".pbm", ".ppm", ".pnm", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff")
MODES = ("trinary", "scale", "raw")
MAX_YAML_BYTES = 100_000
MAX_PIXELS = 100_000_000  # 500 m by 500 m at 5 cm
MAX_IMAGE_BYTES = 2**30
# The grey that ROS savers give unknown cells, and the threshold that keeps it unknown.
UNKNOWN_GREY = 205
FREE_THRESHOLD = 0.196
OCCUPIED_THRESHOLD = 0.65
_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF")


@dataclass(frozen=True)
class _Description:
    """What a map's YAML file says."""

    image: Path
    resolution: float
    origin: Pose2
    negate: bool
    free_threshold: float
    occupied_threshold: float
    mode: str


def read_map(path: Path) -> OccupancyMap:
    """The map that a YAML file describes."""
    path = Path(path)
    if path.suffix.lower() in IMAGE_ENDINGS:
        _refuse_image(path)
    about = _read_description(path)
    levels, white, opaque = _read_image(about.image, path)
    cells = _occupancies(np.arange(white + 1) / white, about)[levels]
    if opaque is not None and about.mode != "raw":
        cells[~opaque] = UNKNOWN
    free, occupied = FREE, OCCUPIED
    if about.mode == "raw":
        occupied = max(math.ceil(round(100 * about.occupied_threshold, 6)), 1)
        free = min(math.floor(round(100 * about.free_threshold, 6)), occupied - 1)
    bottom_up = np.ascontiguousarray(cells[::-1])
    return OccupancyMap(bottom_up, about.resolution, about.origin, free, occupied)


def write_map(grid: OccupancyMap, path: Path, image_format: str = "pgm") -> None:
    """Write the YAML file `path` and its image beside it. `read_map` returns the same map.

    The mode is trinary, or raw if there are cells between free and occupied.
    """
    if np.isin(grid.cells, (FREE, OCCUPIED, UNKNOWN)).all():
        mode, free, occupied = "trinary", FREE_THRESHOLD, OCCUPIED_THRESHOLD
        pixels = np.full(grid.cells.shape, UNKNOWN_GREY, np.uint8)
        pixels[grid.free], pixels[grid.occupied] = 254, 0
    else:
        mode, free, occupied = "raw", grid.free_up_to / 100, grid.occupied_from / 100
        pixels = grid.cells.astype(np.uint8)
    image = path.with_suffix(f".{image_format}")
    Image.fromarray(pixels[::-1]).save(image)
    origin = ", ".join(_decimal(v) for v in (grid.origin.x, grid.origin.y, grid.origin.yaw))
    path.write_text(
        f"image: {json.dumps(image.name, ensure_ascii=False)}\n"
        f"mode: {mode}\n"
        f"resolution: {_decimal(grid.resolution)}\n"
        f"origin: [{origin}]\n"
        "negate: 0\n"
        f"occupied_thresh: {occupied}\n"
        f"free_thresh: {free}\n"
        "format_version: 1\n",
        encoding="utf-8",
    )


def _decimal(value: float) -> str:
    """Every digit and no exponent, which YAML 1.1 readers could take for text."""
    return np.format_float_positional(float(value), trim="0")


def _refuse_image(image: Path) -> NoReturn:
    if not image.is_file():
        raise InputError("no such file; a map is given by its YAML file", image)
    beside = [p for p in sorted(image.parent.iterdir()) if p.suffix.lower() in (".yaml", ".yml")]
    for candidate in beside:
        try:
            named = _read_description(candidate).image
        except InputError:
            continue
        if named.samefile(image):
            raise InputError(f"this is a map's image; give its YAML file, {candidate}", image)
    raise InputError(
        "an image alone has no scale; give a YAML file beside it, such as\n"
        f"  image: {image.name}\n  resolution: 0.05  # metres per pixel\n  origin: [0, 0, 0]",
        image,
    )


class _Keys:
    """The keys of a map's YAML file, with errors that name their line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, Node] = read_yaml(path, MAX_YAML_BYTES).value
        if not isinstance(self.values, dict):
            raise InputError("not a ROS map, which has the keys image, resolution and origin", path)

    def error(self, key: str, rule: str) -> InputError:
        return self.values[key].error(f"{key} is {self.values[key].shown()}; {rule}")

    def get(self, key: str, default: Any = None) -> Any:
        if key in self.values:
            return self.values[key].plain()
        if default is None:
            raise InputError(f"a ROS map needs the key '{key}'", self.path)
        return default

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        value = _number(self.get(key, default))
        if not low <= value <= high:
            raise self.error(key, f"it must be a number from {low:g} to {high:g}")
        return value


def _number(value: Any) -> float:
    """NaN for what is no number. Quoted numbers count, as they do for map_server."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _read_description(path: Path) -> _Description:
    keys = _Keys(path)
    if keys.get("format_version", 1) != 1:
        raise keys.error("format_version", "this release reads version 1")
    mode = str(keys.get("mode", "trinary")).lower()
    if mode not in MODES:
        raise keys.error("mode", suggestion(mode, MODES))
    negate = str(keys.get("negate", 0)).lower()
    if negate not in ("0", "false", "no", "off", "1", "true", "yes", "on"):
        raise keys.error("negate", "it must be 0 or 1")
    free = keys.number("free_thresh", 0, 1, FREE_THRESHOLD)
    occupied = keys.number("occupied_thresh", 0, 1, OCCUPIED_THRESHOLD)
    if free > occupied:
        given = "free_thresh" if "free_thresh" in keys.values else "occupied_thresh"
        raise keys.error(
            given, f"free_thresh ({free:g}) must not exceed occupied_thresh ({occupied:g})"
        )
    return _Description(
        image=_image_path(keys),
        resolution=keys.number("resolution", 0.001, 10),
        origin=_origin(keys),
        negate=negate in ("1", "true", "yes", "on"),
        free_threshold=free,
        occupied_threshold=occupied,
        mode=mode,
    )


def _origin(keys: _Keys) -> Pose2:
    given = keys.get("origin")
    values = [_number(value) for value in given] if isinstance(given, list) else []
    if len(values) == 3 and math.isnan(values[2]) and "nan" in str(given[2]).lower():
        values[2] = 0.0  # ROS 1's map_saver writes nan for a map whose orientation was never set
    if len(values) != 3 or not all(abs(value) <= 10_000 for value in values):
        raise keys.error("origin", "it must be [x, y, yaw] in metres and radians, within 10 km")
    return Pose2(*values)


def _image_path(keys: _Keys) -> Path:
    name = keys.get("image")
    if not isinstance(name, str) or not name.strip() or "\0" in name or len(name) > 1000:
        raise keys.error("image", "it must be the name of a PGM or PNG file")
    try:
        for candidate in map_image_places(keys.path, name):
            if candidate.exists() and not candidate.is_dir():
                return candidate
    except OSError as error:
        raise keys.error("image", f"it cannot be read: {error.strerror}") from None
    raise keys.error("image", f"there is no file {keys.path.parent / name}")


def _read_image(path: Path, named_in: Path) -> tuple[Array, int, Array | None]:
    """Each pixel's brightness as an integer, that of white, and which pixels are opaque."""
    require_file(path, MAX_IMAGE_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if image.mode.startswith("I"):
                levels = np.asarray(image).clip(0, 65535).astype(np.uint16)
                clear = image.info.get("transparency")
                return levels, 65535, None if clear is None else levels != clear
            if image.mode in ("1", "L") and not image.has_transparency_data:
                return np.asarray(image.convert("L")), 255, None
            colours = np.asarray(image.convert("RGBA"))
            return colours[..., :3].sum(axis=2, dtype=np.uint16), 3 * 255, colours[..., 3] == 255
    except Image.DecompressionBombError:
        raise InputError(f"the image has more than {MAX_PIXELS:,} pixels", path) from None
    except UnidentifiedImageError:
        raise InputError(f"not a PGM or PNG image (named in {named_in})", path) from None
    except (OSError, ValueError, SyntaxError, MemoryError, TypeError) as error:
        raise InputError(f"the image is damaged or cut short: {error}", path) from None


def _occupancies(brightness: Array, about: _Description) -> Array:
    """The cell value for each brightness from 0 to 1."""
    if about.mode == "raw":
        percent = np.rint(brightness * 255)
        return np.where(percent <= OCCUPIED, percent, UNKNOWN).astype(np.int8)
    # Rounded, so that a grey exactly on a threshold falls the same way in every pixel mode.
    occupancy = np.round(brightness if about.negate else 1 - brightness, 9)
    cells = np.full(len(occupancy), UNKNOWN, np.int8)
    if about.mode == "scale":
        span = max(about.occupied_threshold - about.free_threshold, 1e-9)
        cells[:] = np.rint(np.clip((occupancy - about.free_threshold) / span, 0, 1) * 100)
    cells[occupancy < about.free_threshold] = FREE
    cells[occupancy > about.occupied_threshold] = OCCUPIED
    return cells
