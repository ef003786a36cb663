"""Reads a CAD part from STL, OBJ, glTF or STEP."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.text_file import read_bytes
from tandem_geometry.cad.repair import Repaired, repaired
from tandem_geometry.inertia import Inertia
from tandem_geometry.mesh_file import STEP_ENDINGS, read_unscaled
from tandem_geometry.mesh_limits import SIZE_LIMIT
from tandem_geometry.step_file import step_unit

ENDINGS = (".stl", ".obj", ".gltf", ".glb", *STEP_ENDINGS)
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
LARGEST_IN_METRES = 3.0  # a part with a longer side is taken to be in millimetres
MOST_CAPPED = 0.1  # of the surface's area


@dataclass(frozen=True)
class CadPart:
    """In metres, along the file's axes. `inertia` is that of one kilogram, at even density.

    `triangles` and `watertight` are of the file, and `faces` of the repaired surface.
    """

    vertices: Array
    faces: Array
    triangles: int
    watertight: bool
    unit: str
    unit_from: str
    volume: float
    inertia: Inertia
    warnings: list[str]

    @property
    def unit_text(self) -> str:
        why = {"declared": "as declared", "file": "as the file says", "size": "judging by its size"}
        return f"read in {self.unit}, {why[self.unit_from]}"


def read_part(file: Path, unit: str | None = None) -> CadPart:
    """Without a `unit`, it is the file's own or else follows from the part's size."""
    from trimesh.triangles import mass_properties

    if unit is not None and unit not in UNITS:
        raise InputError(f"there is no unit {unit[:80]!r}; {suggestion(unit, UNITS)}", file)
    read = read_step if file.suffix.lower() in STEP_ENDINGS else _from_mesh
    vertices, faces, unit, unit_from = read(file, unit)
    size = np.ptp(vertices[faces.ravel()], axis=0).max()
    if not 1e-6 <= size <= 10_000:
        raise InputError(f"is {size:.3g} m across, read as {unit}; it must be 1 µm to 10 km", file)
    if (surface := repaired(vertices, faces)) is None:
        raise InputError("holds no usable triangles", file)
    if surface.capped > MOST_CAPPED:
        cause = f"is an open surface: its holes have {surface.capped:.0%} of its area"
        raise InputError(f"{cause}, and at most {MOST_CAPPED:.0%} is mended; export a solid", file)
    # About its middle, or a small part far from the origin would lose its digits.
    middle = surface.vertices.mean(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        found = mass_properties(surface.vertices[surface.faces] - middle)
    if found.volume < 1e-9 * size**3:
        raise InputError("encloses no volume; export a solid", file)
    return CadPart(
        surface.vertices,
        surface.faces,
        len(faces),
        surface.was_watertight,
        unit,
        unit_from,
        float(found.volume),
        Inertia(1.0, found.center_mass + middle, found.inertia / found.volume),
        _warnings(surface),
    )


def _from_mesh(file: Path, unit: str | None) -> tuple[Array, Array, str, str]:
    """glTF is meant to be in metres, and is often exported with a drawing's millimetres."""
    mesh, metres = read_unscaled(file)
    unit_from = "declared" if unit else "size"
    own = [name for name, it in UNITS.items() if it != 1 and np.isclose(it, metres or 0)]
    if own and not unit:
        unit, unit_from = own[0], "file"
    unit = unit or ("mm" if mesh.extents.max() > LARGEST_IN_METRES else "m")
    return UNITS[unit] * np.asarray(mesh.vertices), np.asarray(mesh.faces), unit, unit_from


def read_step(file: Path, unit: str | None) -> tuple[Array, Array, str, str]:
    """Open CASCADE makes the triangles, in metres."""
    own = step_unit(read_bytes(file, SIZE_LIMIT), file)
    if unit not in (None, own):
        raise InputError(f"says that it is in {own}, not in {unit}", file)
    mesh, _ = read_unscaled(file)
    return np.asarray(mesh.vertices), np.asarray(mesh.faces), own, "file"


def _warnings(surface: Repaired) -> list[str]:
    found = {
        "faces that were turned outwards": surface.flipped,
        "faces that were left out, as they had collapsed or stood twice": surface.dropped,
        f"holes that were closed, with {100 * surface.capped:.2g}% of the area": surface.holes,
        "seams with no width, which do no harm": surface.seams,
    }
    warnings = [f"{what}: {count:,}" for what, count in found.items() if count]
    if not (surface.was_watertight or warnings):
        warnings.append("some edges have more than two faces, which does no harm")
    return warnings
