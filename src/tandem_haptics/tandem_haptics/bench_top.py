"""An assembly's parts as bodies of a world, by name, and what happens to them."""

from dataclasses import dataclass

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.substances import SUBSTANCES
from tandem_geometry.cad.layout import Item, lay_out
from tandem_geometry.cad.seating import free_seats, seated
from tandem_geometry.cad.seats import Seat
from tandem_geometry.cad.surroundings import surroundings
from tandem_geometry.inertia import Inertia
from tandem_haptics.physics.world import GRAVITY, Rigid, World

# Per second. With sight alone, a part stays where it is let go.
WEIGHTLESS_DRAG = 200.0


@dataclass(frozen=True)
class Event:
    """As `tandem_interfaces/AssemblyEvent`."""

    time: float
    kind: str
    part: str = ""
    text: str = ""
    value: float = 0.0


class BenchTop:
    """`held` has the hand of each part that is held, and `snapped` the seat of each that is in."""

    def __init__(self, scenario: Scenario) -> None:
        assert scenario.assembly is not None
        self.assembly, self.items = scenario.assembly, lay_out(scenario)
        rigids = {
            name: Rigid(it.vertices, it.faces, it.pose, SUBSTANCES["wood"])
            for name, it in surroundings(scenario.world).items()
        }
        rigids |= {name: _rigid(item) for name, item in self.items.items()}
        self.names, self.world = list(rigids), World(list(rigids.values()))
        self.index = {name: index for index, name in enumerate(self.names)}
        self.poses = {name: self.world.poses[self.index[name]] for name in self.items}
        self.movable = [name for name, item in self.items.items() if not item.fixed]
        self.held: dict[str, str] = {}
        self.snapped: dict[str, Seat] = {}
        self.events: list[Event] = []
        self.time = 0.0
        self._taken: dict[str, Seat] = {}
        for name in self.movable:
            self.leave_alone(name)

    def note(self, kind: str, part: str = "", text: str = "", value: float = 0.0) -> None:
        self.events.append(Event(self.time, kind, part, text, value))

    def body(self, name: str) -> Array:
        body: Array = self.world.bodies[self.index[name]]
        return body

    def center(self, name: str) -> Array:
        """Of mass, in the world."""
        pose = self.poses[name]
        center: Array = pose[:3, :3] @ self.items[name].shape.inertia.center + pose[:3, 3]
        return center

    def leave_alone(self, name: str) -> None:
        """From now on the part behaves as the mode has it, with no pull of a magnet."""
        body, is_seen_only = self.body(name), self.assembly.mode == "sight"
        body["solid"], body["gravity"] = not is_seen_only, 0.0 if is_seen_only else GRAVITY
        body["drag"] = WEIGHTLESS_DRAG if is_seen_only and name not in self.held else 0.0
        body["wrench"] = 0
        self.world.wake(self.index[name])

    def review_seats(self) -> None:
        self._taken = seated(self.items, self.poses, self.assembly.supports) | self.snapped

    def free_seats(self, name: str) -> list[Seat]:
        """As of the last review."""
        return free_seats(self.items[name], self._taken)

    def grab(self, name: str, hand: str) -> None:
        if self.snapped.pop(name, None):
            self.world.detach(self.index[name], [self.index[it] for it in self._riders(name)])
        self.held[name] = hand
        self.body(name)["held"] = True
        self._changed("grabbed", name, hand)

    def release(self, name: str) -> None:
        body = self.body(name)
        body["held"] = body["guided"] = False
        body["coupling"] = 0
        self._changed("released", name, self.held.pop(name))

    def snap(self, name: str, seat: Seat) -> None:
        """Puts it into the nearest pose that fills the seat, and out of the hand."""
        item = self.items[name]
        assert item.into is not None
        target = self.poses[item.into] @ seat.target
        self.world.place(self.index[name], item.symmetry.nearest(self.poses[name], target))
        self.snapped[name] = seat
        self._changed("snapped", name, "")
        if name in self.held:
            self.release(name)
        self.world.attach(self.index[name], self.index[item.into])

    def _changed(self, kind: str, name: str, hand: str) -> None:
        self.note(kind, name, hand)
        self.leave_alone(name)
        self.review_seats()

    def _riders(self, name: str) -> list[str]:
        inner = [other for other in self.snapped if self.items[other].into == name]
        return inner + [rider for other in inner for rider in self._riders(other)]


def _rigid(item: Item) -> Rigid:
    per_kg = item.shape.inertia
    inertia = None if item.fixed else Inertia(item.mass, per_kg.center, item.mass * per_kg.tensor)
    return Rigid(item.shape.vertices, item.shape.faces, item.start, item.substance, inertia)
