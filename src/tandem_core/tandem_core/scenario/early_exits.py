"""States of loose objects that end a run."""

from tandem_core.scenario.values import Coordinate, Spec, quantity


class Fallen(Spec):
    """Any of the objects has its origin below a height."""

    objects: tuple[str, ...] | None = None
    """Left out, all loose ones."""
    height: Coordinate = 0.0


class AtRest(Spec):
    """All of the objects have come to rest."""

    objects: tuple[str, ...] | None = None
    """Left out, all loose ones."""
    speed: float = quantity("m/s", 0.001, gt=0, le=100)
    """Below which an object rests."""
    turn_rate: float = quantity("rad/s", 0.01, gt=0, le=100)


class EarlyExits(Spec):
    """Each is off unless it is given."""

    fallen_below_floor: Fallen | None = None
    zero_velocity: AtRest | None = None
    zero_relative_conveyor_velocity: AtRest | None = None
