"""A process: the tasks of a cell as a planner writes them, and who may do each."""

from typing import Literal

from pydantic import Field

from tandem_core.scenario.values import METRIC, Name, Spec

MAX_TASKS = 1000


class Task(Spec):
    """Its `load` goes to its `place`, where the work then takes `duration`, with its `tool`."""

    who: tuple[str, ...] = Field(min_length=1, max_length=100)
    """The people and robots that may do it. A fixed assignment gives it to the first."""
    after: tuple[str, ...] = ()
    """Tasks that must be done first."""
    load: str | None = None
    """The loose object that is fetched."""
    place: str | None = None
    """An object, or one of its marks as `object/mark`."""
    needed_by: str | None = None
    """In place of `place`, a task: the load is handed to whoever does that."""
    grip: str | None = None
    """The mark of the load at which a robot grips it."""
    tool: str | None = None
    """A loose object with a tip, which turns the screws of `place`."""
    duration: float = Field(default=0.0, ge=0, le=86_400)
    """Mean seconds of work at the place, without walking and reaching."""
    spread: float = Field(default=0.0, ge=0, le=86_400)
    """The standard deviation of `duration`."""
    distribution: Literal["lognormal", "normal", "uniform"] = "lognormal"
    """Of its time. Normal and uniform ones are cut off at 0."""
    cycle: int = Field(default=1, ge=1, le=MAX_TASKS)
    """With a takt, it may begin one takt after the cycle before."""
    counts: str | None = Field(default=None, pattern=METRIC, max_length=64)
    """A metric such as `kits_packed`, which it raises by one. `kits_total` comes with it."""


class Process(Spec):
    """Of the tasks that are ready, the one written first is taken first."""

    tasks: dict[Name, Task] = Field(min_length=1, max_length=MAX_TASKS)
    assignment: Literal["fixed", "dynamic"] = "fixed"
    """`dynamic` gives a task to the nearest of those who are free and able."""
    takt: float | None = Field(default=None, gt=0, le=604_800)
    """Seconds that each cycle is given."""
    attempts: int = Field(default=2, ge=1, le=100)
    """Failures at a task after which an actor counts as unable to do it."""

    @property
    def actors(self) -> list[str]:
        return list(dict.fromkeys(actor for task in self.tasks.values() for actor in task.who))

    def delivery_for(self, name: str) -> str | None:
        return next((key for key, task in self.tasks.items() if task.needed_by == name), None)

    def before(self, name: str) -> list[str]:
        """The tasks without which this one cannot be done."""
        return [*self.tasks[name].after, *filter(None, [self.delivery_for(name)])]

    def release(self, cycle: int) -> float:
        """The time from which a cycle's tasks may begin."""
        return (cycle - 1) * (self.takt or 0.0)


def total_of(counted: str) -> str:
    """`kits_total` for `kits_packed`."""
    return f"{counted.rpartition('_')[0]}_total"
