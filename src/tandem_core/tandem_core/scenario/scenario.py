"""A whole scenario: everything that differs between runs."""

from collections.abc import Container
from typing import Annotated, Literal

from pydantic import Field, field_validator

from tandem_core.random_streams import random_stream
from tandem_core.scenario.agent import Agent
from tandem_core.scenario.arm import Arm, Tracker
from tandem_core.scenario.arm_controller import ArmController
from tandem_core.scenario.assembly import Assembly
from tandem_core.scenario.early_exits import EarlyExits
from tandem_core.scenario.person import Person
from tandem_core.scenario.process import Process
from tandem_core.scenario.robot import Robot
from tandem_core.scenario.safety import Safety
from tandem_core.scenario.values import IF_SET, ClockTime, File, Key, Name, Spec, hours
from tandem_core.scenario.web import Web
from tandem_core.scenario.world import World


class Physics(Spec):
    """The engine and its clock."""

    engine: Literal["gazebo", "mujoco"] = "gazebo"
    step: float = Field(default=0.004, ge=0.0001, le=0.02)
    """Seconds per physics step."""
    tick: float = Field(default=0.02, ge=0.001, le=0.1)
    """Seconds between the nodes' turns: a whole number of steps."""


class OwnMetric(Spec):
    """A function of the user's that measures the recording, and which a run executes."""

    file: File | None = None
    """A Python file. Left out, `name` is an entry point in the group `tandem.metrics`."""
    name: Name | None = None
    """Left out, the metric's own."""
    arguments: dict[Name, bool | int | float | str] = Field(default_factory=dict)
    """For the function, by keyword."""


class Scenario(Spec):
    """A world, who is in it and what they do."""

    format_version: Literal[1] = 1
    name: str = "scenario"
    """Left out, the file's name."""
    description: str = ""
    seed: int = Field(default=0, ge=0, lt=2**63)
    duration: float = Field(default=300.0, gt=0, le=604_800)
    """The run ends after this many simulated seconds at the latest."""
    stop_when_done: bool = True
    """False keeps the run going for `duration` after the robots' tasks have ended."""
    stop_when: tuple[str, ...] = Field(default=(), max_length=1000)
    """Such as `collisions > 0`. The run ends early once one of them is seen to hold."""
    time_of_day: ClockTime | Literal["random"] = "12:00"
    """When the run starts. It sets the light and people's whereabouts."""
    settings: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Short names for `--set` and for files that extend this one, and the keys that each sets."""
    physics: Physics = Physics()
    web: Web = Web()
    world: World = World()
    robots: dict[Name, Robot] = Field(default_factory=dict)
    arms: dict[Name, Arm] = Field(default_factory=dict)
    tracker: Tracker | None = None
    """Without one, arms know nothing of what moves."""
    people: dict[Name, Person] = Field(default_factory=dict)
    behaviours: tuple[File, ...] = ()
    """RDF files of agent templates, trees, actions and mappings."""
    agents: dict[Name, Agent] = Field(default_factory=dict)
    process: Process | None = None
    safety: Safety = Safety()
    metrics: Annotated[dict[Name, OwnMetric], IF_SET] = Field(default_factory=dict)
    """The user's own, by the names that they have in results."""
    requirements: tuple[str, ...] = Field(default=(), max_length=1000)
    """Such as `person_contacts <= 0`. If there are any, they alone decide on success."""
    arm_controller: ArmController | None = None
    early_exits: EarlyExits | None = None
    baseline: Annotated[tuple[str, ...], IF_SET] = Field(default=(), max_length=1000)
    """Changes, as `--set` takes them, for a second run to compare the cycle time with."""
    start_from: File | None = None
    """A state that `tandem save` wrote."""
    assembly: Assembly | None = None

    @field_validator("tracker")
    @classmethod
    def _if_present(cls, tracker: Tracker | None) -> Tracker | None:
        return tracker if tracker and tracker.present else None

    @property
    def has_linked_data(self) -> bool:
        return bool(self.web.port is not None or self.web.replay or self.behaviours or self.agents)

    def hour_at(self, seconds: float = 0.0) -> float:
        """Hours after midnight, `seconds` into the run."""
        if self.time_of_day == "random":
            start = int(random_stream(self.seed, "time_of_day").integers(24 * 60)) / 60
        else:
            start = hours(self.time_of_day)
        return (start + seconds / 3600) % 24

    def conditions(self) -> dict[Key, str]:
        """All that it says about metrics."""
        lists = {"requirements": self.requirements, "stop_when": self.stop_when}
        return {(key, n): text for key, texts in lists.items() for n, text in enumerate(texts)}

    def with_only_metrics(self, names: Container[str]) -> "Scenario":
        """Scoring it executes no other metric of the user's."""
        kept = {name: it for name, it in self.metrics.items() if name in names}
        return self.model_copy(update={"metrics": kept})

    def arm_on(self, robot: str) -> str | None:
        return next((name for name, arm in self.arms.items() if arm.attach_to == robot), None)

    def people_present(self) -> dict[str, Person]:
        return {name: person for name, person in self.people.items() if person.present}
