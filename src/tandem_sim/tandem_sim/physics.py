"""The interface behind which a physics engine sits.

Things are named `model` or `model/link`. A pose row is (x, y, z, qx, qy, qz, qw) and a twist row
is linear, then angular velocity, both in the world frame.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_sim.lighting import Light
from tandem_sim.scene import Body

BELT_JOINT = "belt"


@dataclass(frozen=True)
class Contact:
    """Two links that touch. Arrays have a row for each point; `force` acts on `first`."""

    first: str
    second: str
    positions: Array
    normals: Array
    depths: Array
    force: Array

    def reversed(self) -> "Contact":
        """The same touch as the second link feels it."""
        return Contact(
            self.second, self.first, self.positions, -self.normals, self.depths, -self.force
        )


@dataclass(frozen=True)
class Frame:
    """What a robot's sensor saw, free of noise. `kind` is scan, color or depth.

    A scan is ranges from -pi counter-clockwise, depth is metres along the view, both infinite
    where nothing is in range; color is RGB bytes.
    """

    robot: str
    kind: str
    time: float
    data: Array


class Physics(ABC):
    """A world, built from a `Scene`, that advances one tick at a time."""

    @abstractmethod
    def step(self, servo: Callable[[], None]) -> list[Frame]:
        """Advance a tick, calling `servo` before each physics step.

        Returns the frames taken at the end of the tick before, which rendered meanwhile.
        """

    def coast(self, names: Sequence[str], ticks: int) -> Array:
        """Advance with no servo. Returns these bodies' pose rows after each tick."""
        rows = np.empty((ticks, len(names), 7))
        for row in rows:
            self.step(lambda: None)
            row[:] = self.poses(names)
        return rows

    @abstractmethod
    def contacts(self) -> list[Contact]:
        """What robots, arms, people and travellers touched during the last tick.

        So do watched bodies. The floor is left out, unless an arm touched it.
        """

    def watch(self, bodies: Set[str]) -> None:  # noqa: B027
        """Only these of the watched bodies matter now. An engine may skip the others' contacts."""

    @abstractmethod
    def models(self, moving_only: bool = False) -> list[str]:
        """The names of all models, in a repeatable order."""

    @abstractmethod
    def poses(self, names: Sequence[str]) -> Array:
        """A pose row for each name."""

    @abstractmethod
    def twists(self, names: Sequence[str]) -> Array:
        """A twist row for the origin of each loose body or link of an arm."""

    @abstractmethod
    def joint_wrench(self, arm: str, joint: str) -> Array:
        """The force and torque of a joint on its child link, in that link's frame."""

    @abstractmethod
    def set_joints(self, arm: str, states: Array) -> None:
        """The next step starts from these rows, which are like those of `joint_states`."""

    @abstractmethod
    def set_motion(self, name: str, pose: Array, twist: Sequence[float]) -> None:
        """The next step starts with a loose body at this pose row and twist."""

    @abstractmethod
    def push_link(self, name: str, force: Array, torque: Array) -> None:
        """For one step, at its origin and along the world's axes."""

    @abstractmethod
    def joint_position(self, robot: str, joint: str) -> float: ...

    @abstractmethod
    def drive_joint(self, robot: str, joint: str, velocity: float) -> None:
        """Turn a joint at `velocity` for one step, within its effort limit."""

    @abstractmethod
    def joint_states(self, arm: str) -> Array:
        """A row of position, velocity and effort for each movable joint, in the URDF's order."""

    @abstractmethod
    def push_joint(self, arm: str, joint: str, effort: float) -> None:
        """Apply a torque or force for one step. The joint cannot be driven afterwards."""

    @abstractmethod
    def limit_effort(self, arm: str, joint: str, effort: float) -> None: ...

    @abstractmethod
    def reset_joint(self, model: str, joint: str) -> None:
        """Put a joint back at zero before the next step. It keeps its velocity."""

    @abstractmethod
    def drive_link(self, name: str, local_twist: Sequence[float]) -> None:
        """Give a free link a twist in its own frame, which it keeps until something stops it."""

    @abstractmethod
    def place(self, model: str, pose: Array) -> None:
        """Put a model at a pose row during the next tick."""

    @abstractmethod
    def spawn(self, name: str, description: str, pose: Array) -> None:
        """Add the model in an SDF or URDF text during the next tick. Raises InputError."""

    @abstractmethod
    def add(self, body: Body) -> None:
        """Add a fixed or loose body during the next tick."""

    @abstractmethod
    def delete(self, model: str) -> None:
        """Remove a model during the next tick."""

    @abstractmethod
    def set_lights(self, lights: Sequence[Light]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...
