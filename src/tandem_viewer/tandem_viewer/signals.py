"""Everything that can be plotted, by name. Names end in their unit."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.separation import Protection
from tandem_evaluation import layout, records
from tandem_evaluation.bodies import body_in
from tandem_evaluation.ergonomics.bands import METHODS, Method
from tandem_evaluation.ergonomics.posture import posture_from
from tandem_evaluation.ergonomics.work import SCORED, Work, segments_in
from tandem_evaluation.recording import States
from tandem_viewer.history import History
from tandem_viewer.ledger import Ledger
from tandem_viewer.scenery import Scenery

# Rows of time and value, from a time on.
Signal = Callable[[float], Array]
_JOINT_UNITS = {
    "prismatic": ("position_m", "velocity_m_s", "effort_n"),
    "revolute": ("position_rad", "velocity_rad_s", "effort_nm"),
}


class Signals:
    """A value is NaN where there is none, as for an object that is not in the world."""

    def __init__(
        self, scenario: Scenario, scenery: Scenery, history: History, ledger: Ledger
    ) -> None:
        self._scenario, self._scenery = scenario, scenery
        self._history, self._ledger = history, ledger
        self._capsules = {name: layout.capsule_rows(it) for name, it in scenery.segments.items()}
        # For each robot, arm and person, the name in the states of what stands for it.
        self.markers = {name: name for name in scenario.robots}
        self.markers |= {name: arm.moving_links[-1] for name, arm in scenery.arms.items()}
        self.markers |= {name: f"{name}/{it[0].name}" for name, it in scenery.segments.items()}

    def named(self, names: list[str]) -> dict[str, Signal]:
        """`names` are those of the world's states."""
        things = {name: name for name in names if "/" not in name and name not in self.markers}
        of_blocks: dict[str, Callable[[States], Array]] = {}
        for name, marker in (self.markers | things).items():
            of_blocks[f"{name}.speed_m_s"] = partial(speeds, marker)
            for column, axis in enumerate("xyz"):
                of_blocks[f"{name}.{axis}_m"] = partial(_coordinate, marker, column)
            of_blocks[f"{name}.yaw_deg"] = partial(_yaw, marker)
        for machine in (*self._scenario.robots, *self._scenario.arms) if self._capsules else ():
            of_blocks[f"{machine}.gap_to_people_m"] = partial(self.gaps, machine)
            of_blocks[f"{machine}.protective_distance_m"] = partial(self.protection, machine)
        for person in self._capsules:
            for method in METHODS:
                of_blocks[f"{person}.{method.key}"] = partial(self._risk, person, method)
        signals: dict[str, Signal] = {
            name: partial(self._over_time, it) for name, it in of_blocks.items()
        }
        return signals | dict(self._of_joints()) | dict(self._of_assembly())

    def gaps(self, machine: str, block: States) -> Array:
        """Seen from above: from a robot's circle, or an arm's hand, to the nearest body."""
        places, nearest = _rows(self.markers[machine], block)[:, :2], np.full(len(block.times), 1e3)
        for person, capsules in self._capsules.items():
            if (body := body_in(block, person, capsules)) is not None:
                nearest = np.minimum(nearest, body.gaps(places))
        robot = self._scenario.robots.get(machine)
        return np.asarray(np.maximum(nearest - (robot.radius if robot else 0.0), 0))

    def protection(self, machine: str, block: States) -> Array:
        """For its whole speed, whichever way it moves."""
        speed = np.nan_to_num(speeds(self.markers[machine], block))
        arm = self._scenario.arms.get(machine)
        owner = arm.attach_to or machine if arm else machine
        return Protection.of(self._scenario, owner).distance(speed)

    def risks(self, person: str, block: States) -> dict[Method, Array]:
        """The scores of the worse side."""
        if len(rows := segments_in(block, person)) < len(self._scenery.segments[person]):
            return dict.fromkeys(METHODS, np.full(len(block.times), np.nan))
        work = Work(self._ledger.table, person)
        activity = work.activities.at(block.times, "activity", "standing")
        body = posture_from(rows), work.exertion(block.times, activity)
        worse = {
            it: np.maximum(*(it.steps(*body, side)["score"] for side in (0, 1))) for it in METHODS
        }
        return {it: np.where(np.isin(activity, SCORED), worse[it], np.nan) for it in METHODS}

    def _risk(self, person: str, method: Method, block: States) -> Array:
        return self.risks(person, block)[method]

    def _over_time(self, values: Callable[[States], Array], since: float) -> Array:
        rows = [np.column_stack([it.times, values(it)]) for it in self._history.blocks(since)]
        return np.concatenate([np.empty((0, 2)), *rows])

    def _of_joints(self) -> Iterator[tuple[str, Signal]]:
        def column(arm: str, number: int, since: float) -> Array:
            rows = self._history.joints(arm, since)
            return rows[:, [0, number]] if len(rows) else np.empty((0, 2))

        for name, arm in self._scenery.arms.items():
            joints = arm.urdf.movable_joints()
            for number, joint in enumerate(joints):
                for kind, unit in enumerate(_JOINT_UNITS.get(joint.kind, _JOINT_UNITS["revolute"])):
                    signal = partial(column, name, 1 + kind * len(joints) + number)
                    yield f"{name}.{joint.name}.{unit}", signal

    def _of_assembly(self) -> Iterator[tuple[str, Signal]]:
        def column(key: str, since: float) -> Array:
            ticks = self._ledger.table(records.AssemblyTick)
            rows = [(it.time, getattr(it, key)) for it in ticks if it.time >= since]
            return np.reshape(rows, (-1, 2))

        if self._scenario.assembly is not None:
            yield "assembly.force_n", partial(column, "force_max")
            yield "assembly.penetration_m", partial(column, "depth_max")


def speeds(name: str, block: States) -> Array:
    """Over the time since the state before. The first state has none."""
    steps = np.linalg.norm(np.diff(_rows(name, block)[:, :3], axis=0), axis=1)
    return np.asarray(np.r_[np.nan, steps / np.maximum(np.diff(block.times), 1e-9)])


def _rows(name: str, block: States) -> Array:
    if name not in block.names:
        return np.full((len(block.times), 7), np.nan)
    return block.poses[:, block.names.index(name)]


def _coordinate(name: str, column: int, block: States) -> Array:
    return _rows(name, block)[:, column]


def _yaw(name: str, block: States) -> Array:
    if not np.isfinite(rows := _rows(name, block)).all():
        return np.full(len(rows), np.nan)
    forward = Rotation.from_quat(rows[:, 3:]).apply((1, 0, 0))
    return np.asarray(np.degrees(np.arctan2(forward[:, 1], forward[:, 0])))
