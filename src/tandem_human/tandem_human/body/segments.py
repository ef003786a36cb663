"""One person's rigid segments at their size and in their colours, with cached OBJ files."""

import hashlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tandem_core.resources import cache_dir
from tandem_core.scenario.person import Person
from tandem_geometry.figure import Capsule, Segment, Surface
from tandem_human.body import skeleton
from tandem_human.body.makehuman import read_makehuman, source_files
from tandem_human.body.mesh import Mesh

_FACE_COLORS = {"eye_white": "#f2f0ec", "eye_dark": "#2b211c", "lips": "#9c4a48"}


def body_segments(person: Person) -> tuple[Segment, ...]:
    """In the order of `skeleton.BONES`."""
    scale = person.height / skeleton.REFERENCE_HEIGHT
    colors = person.looks.model_dump() | _FACE_COLORS
    folder = _surface_folder(person.height)

    def times(point: skeleton.Vector) -> skeleton.Vector:
        return point[0] * scale, point[1] * scale, point[2] * scale

    return tuple(
        Segment(
            name=bone.segment,
            # At a constant body mass index.
            mass=bone.mass_share * skeleton.REFERENCE_MASS * scale**2,
            capsules=tuple(
                Capsule(times(capsule.start), times(capsule.end), capsule.radius * scale)
                for capsule in bone.capsules
            ),
            surfaces=tuple(
                Surface(file, colors[file.stem.partition("-")[2]])
                for file in sorted(folder.glob(f"{bone.segment}-*.obj"))
            ),
        )
        for bone in skeleton.BONES
    )


def _surface_folder(height: float) -> Path:
    """Holds SEGMENT-MATERIAL.obj. It appears whole or not at all, also with runs side by side."""
    folder = cache_dir() / "bodies" / f"{_recipe_digest()}-{height:.3f}"
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    scale = round(height, 3) / skeleton.REFERENCE_HEIGHT
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "body"
        draft.mkdir()
        for (segment, material), mesh in _reference_surfaces().items():
            text = Mesh(mesh.vertices * scale, mesh.faces).as_obj()
            (draft / f"{segment}-{material}.obj").write_text(text, encoding="ascii")
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    return folder


@cache
def _reference_surfaces() -> dict[tuple[str, str], Mesh]:
    # Imported here because it loads scipy.spatial, which a run with a warm cache does not need.
    from tandem_human.body.tailor import cut_surfaces

    return cut_surfaces(read_makehuman())


@cache
def _recipe_digest() -> str:
    """Changes with the source mesh and with the code that cuts it."""
    digest = hashlib.sha256()
    for file in (*source_files(), *sorted(Path(__file__).parent.glob("*.py"))):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
