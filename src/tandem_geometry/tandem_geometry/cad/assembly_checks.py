"""The checks of an assembly that need its parts' geometry."""

from itertools import combinations, product

from tandem_core.errors import InputError
from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import ASSEMBLY, Assembly
from tandem_core.scenario.source import Source
from tandem_geometry.cad import overlap
from tandem_geometry.cad.layout import lay_out, shape_of
from tandem_geometry.cad.surroundings import surroundings

SIZES = (0.0002, 10.0)  # metres, of a part's longest side
MOST_TRIANGLES = 1_000_000
ALLOWED_OVERLAP = 1.5e-5  # metres, which the solver still undoes


def check_parts(scenario: Scenario, assembly: Assembly, source: Source) -> None:
    for name, part in assembly.parts.items():
        key = (ASSEMBLY, "parts", name, "mesh" if part.mesh else "shapes")
        try:
            shape = shape_of(part)
        except InputError as error:
            raise source.error(key, f"cannot be used: {error}") from None
        size = float((shape.vertices.max(axis=0) - shape.vertices.min(axis=0)).max())
        if not SIZES[0] <= size <= SIZES[1]:
            cause = f"is {size:.3g} m across, {shape.unit_text}; a part has 0.2 mm to 10 m"
            raise source.error(key, f"{cause}, so give its unit" if part.mesh else cause)
        if len(shape.faces) > MOST_TRIANGLES:
            cause = f"has {len(shape.faces):,} triangles, and a part at most {MOST_TRIANGLES:,}"
            raise source.error(key, cause)
    if assembly.mode != "sight":
        _check_apart(scenario, source)


def _check_apart(scenario: Scenario, source: Source) -> None:
    items, around = lay_out(scenario), surroundings(scenario.world)
    placed = {name: (overlap.Body(it.vertices, it.faces), it.pose) for name, it in around.items()}
    for name, item in items.items():
        placed[name] = overlap.Body(item.shape.vertices, item.shape.faces), item.start
    for other, name in [*combinations(items, 2), *product(around, items)]:
        if items[name].fixed and (other in around or items[other].fixed):
            continue
        if overlap.overlaps(*placed[name], *placed[other], ALLOWED_OVERLAP):
            depth = overlap.depth(*placed[name], *placed[other])
            cause = f"starts {1000 * depth:.3g} mm deep in {other}; move it, or give it rests_on"
            raise source.error((ASSEMBLY, "parts", name, "pose"), cause)
