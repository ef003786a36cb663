"""What is drawn beside the parts: sleeves, polygons, ghosts, paths and wireframes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array, transform
from tandem_core.scenario import Scenario
from tandem_geometry.cad import overlap
from tandem_geometry.cad.layout import Item, lay_out
from tandem_geometry.cad.seating import free_seats, seated
from tandem_geometry.cad.seats import Seat
from tandem_geometry.cad.surroundings import surroundings
from tandem_haptics.station import Snapshot
from tandem_haptics.supports.outlines import goal_and_tip, polygon_of, sleeve_of

PATH_SECONDS = 1.0  # for the wireframe to travel what is left of the way
SEEN_OVERLAP = 1e-4  # metres


@dataclass(frozen=True)
class Cue:
    """As `tandem_interfaces/AssemblyCue`, with a 4x4 pose."""

    kind: str
    part: str
    pose: Array
    size: tuple[float, ...] = ()
    scale: float = 1.0


class Cues:
    def __init__(self, scenario: Scenario) -> None:
        assert scenario.assembly is not None
        self._assembly, self._world = scenario.assembly, scenario.world
        self._items = lay_out(scenario)
        self._outlines = {
            (switch, id(seat)): outline(item, seat, scenario.assembly.supports)
            for switch, outline in (("sleeves", sleeve_of), ("polygons", polygon_of))
            for item in self._items.values()
            for seat in item.seats
        }
        self._shows_overlap = self._assembly.mode == "sight" and self._assembly.wireframe
        self._around = surroundings(self._world) if self._shows_overlap else {}
        self._last: dict[str, tuple[bytes, bool]] = {}
        if self._shows_overlap:
            self._collides(next(iter(self._items)), {n: it.start for n, it in self._items.items()})

    def of(self, snapshot: Snapshot) -> list[Cue]:
        cues = list(self._at_seats(snapshot))
        for name, number in snapshot.entered.items():
            item, seat, fixture, pose = self._in_fixture(snapshot, name, number)
            goal = goal_and_tip(item, seat, pose)[0]
            on_the_way = _on_the_way(seat, pose, goal, snapshot.time / PATH_SECONDS % 1)
            cues += [Cue("ghost", name, fixture @ goal), Cue("path", name, fixture @ on_the_way)]
        for name, number in snapshot.restricted.items():
            item, seat, fixture, pose = self._in_fixture(snapshot, name, number)
            goal = goal_and_tip(item, seat, pose)[0]
            height = seat.axis @ (pose[:3, 3] - goal[:3, 3])
            cues.append(Cue("aligned", name, fixture @ transform(height * seat.axis) @ goal))
        for name, status in snapshot.statuses.items() if self._shows_overlap else ():
            if status in ("held", "loose") and self._collides(name, snapshot.poses):
                cues.append(Cue("colliding", name, snapshot.poses[name]))
        return cues

    def _in_fixture(
        self, snapshot: Snapshot, name: str, number: int
    ) -> tuple[Item, Seat, Array, Array]:
        item = self._items[name]
        fixture = snapshot.poses[item.into or name]
        return item, item.seats[number], fixture, np.linalg.solve(fixture, snapshot.poses[name])

    def _at_seats(self, snapshot: Snapshot) -> Iterator[Cue]:
        """One sleeve and one polygon for each seat that is still free."""
        if not (switches := [it for it in ("sleeves", "polygons") if snapshot.switches[it]]):
            return
        taken, shown = seated(self._items, snapshot.poses, self._assembly.supports), set()
        for name, item in self._items.items():
            if name in taken and snapshot.statuses[name] != "held":
                continue
            for seat in (seat for seat in free_seats(item, taken) if id(seat) not in shown):
                shown.add(id(seat))
                for switch in switches:
                    outline = self._outlines[switch, id(seat)]
                    pose = snapshot.poses[item.into or name] @ outline.pose
                    yield Cue(switch[:-1], name, pose, outline.size, outline.scale)

    @cached_property
    def _bodies(self) -> dict[str, overlap.Body]:
        shapes = {name: (it.shape.vertices, it.shape.faces) for name, it in self._items.items()}
        shapes |= {name: (it.vertices, it.faces) for name, it in self._around.items()}
        return {name: overlap.Body(*shape) for name, shape in shapes.items()}

    def _collides(self, name: str, poses: dict[str, Array]) -> bool:
        """A part that has not moved is as it was."""
        key = poses[name].round(6).tobytes()
        if self._last.get(name, (b"", False))[0] != key:
            others = {other: it.pose for other, it in self._around.items()} | poses
            own = self._bodies[name], others.pop(name)
            hits = (
                overlap.overlaps(*own, self._bodies[other], pose, SEEN_OVERLAP)
                for other, pose in others.items()
            )
            self._last[name] = key, any(hits)
        return self._last[name][1]


def _on_the_way(seat: Seat, pose: Array, goal: Array, share: float) -> Array:
    """First onto the seat's axis, then along it."""
    height = max(0.0, float(seat.axis @ (pose[:3, 3] - goal[:3, 3])))
    if share >= 0.5:
        return transform((2 - 2 * share) * height * seat.axis) @ goal
    turn = Rotation.from_matrix(goal[:3, :3] @ pose[:3, :3].T).as_rotvec()
    way = transform(pose[:3, 3] + 2 * share * (goal[:3, 3] + height * seat.axis - pose[:3, 3]))
    way[:3, :3] = Rotation.from_rotvec(2 * share * turn).as_matrix() @ pose[:3, :3]
    return way
