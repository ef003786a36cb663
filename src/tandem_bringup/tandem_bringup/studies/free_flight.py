"""A study's runs in which things only fly and slide on MuJoCo. They take milliseconds, so no folder
is made, and the model is kept for the next run. Their rows are those of whole runs, bit for bit.
"""

import hashlib
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import TypeAdapter

from tandem_core.errors import InputError
from tandem_core.frames import Array, pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.scatter import scattered
from tandem_core.scenario.source import Source
from tandem_evaluation.early_exits import EarlyExit
from tandem_evaluation.metric_names import idle_metrics
from tandem_evaluation.recording import hash_states
from tandem_evaluation.scoring import flight_verdict
from tandem_geometry.scenario_checks import check_geometry
from tandem_geometry.solids import part_anchor
from tandem_sim.divergence import Diverged, is_sound
from tandem_sim.physics import BELT_JOINT
from tandem_sim.scene import build_scene
from tandem_studies.rows import Job, Metrics, Outcome
from tandem_studies.running.host import Place

LOOKS_AT_ONCE = 40  # for an early exit, between which states wait to be hashed
_SEED = TypeAdapter(Annotated[int, Scenario.model_fields["seed"]])
_STARTS = ("pose", "velocity")
# For each object and each of `_STARTS`, the numbers that a run sets.
Starts = dict[tuple[str, str], dict[str, float]]


def is_free_flight(scenario: Scenario) -> bool:
    """Nothing acts, and nothing needs a recording to end or to score the run."""
    actors = scenario.robots or scenario.arms or scenario.people_present() or scenario.tracker
    parts = scenario.world.objects.values()
    is_driven = any(part.travel or (part.belt and not part.belt.running) for part in parts)
    is_watched = scenario.stop_when or scenario.metrics or scenario.has_linked_data
    return scenario.physics.engine == "mujoco" and not (actors or is_driven or is_watched)


class Flights:
    """Keeps the world of the last run, for as long as the next differs only in how things start."""

    def __init__(self) -> None:
        self._world: _World | None = None
        self._idle: tuple[Path, Metrics] | None = None

    def again(self, job: Job, place: Place) -> Outcome | None:
        """None if the run needs a world of its own, or is to be refused."""
        if self._world is None or self._world.path != place.scenarios / job.scenario:
            return None
        scenario = self._world.restarted(job)
        return None if scenario is None else self._world.fly(scenario, place)

    def first(self, job: Job, scenario: Scenario, source: Source, place: Place) -> Outcome | None:
        """None if the physics diverged."""
        path = place.scenarios / job.scenario
        if self._idle is None or self._idle[0] != path:
            self._idle = path, idle_metrics(scenario)
        self._world = _World(path, job.overrides, scenario, source, self._idle[1])
        return self._world.fly(scenario, place)


class _World:
    def __init__(
        self,
        path: Path,
        overrides: Sequence[str],
        scenario: Scenario,
        source: Source,
        idle: Metrics,
    ) -> None:
        from tandem_sim.mujoco.engine import MujocoPhysics

        self.path, self._scenario, self._source, self._idle = path, scenario, source, idle
        self._physics, self._exits = MujocoPhysics(build_scene(scenario, ())), EarlyExit(scenario)
        self._names, objects = self._physics.models(moving_only=True), scenario.world.objects
        for name, part in objects.items():
            if part.belt:
                self._physics.drive_joint(name, BELT_JOINT, part.belt.speed)
        self._overrides = [override.partition("=") for override in overrides]
        self._targets = [self._starts_set_by(key) for key, _, _ in self._overrides]
        # A drawn mass, or a drawn place of something fixed, is part of the model.
        self._is_lasting = not any(
            it.scatter and (it.scatter.mass or not it.mass) for it in objects.values()
        )

    def _starts_set_by(self, key: str) -> list[list[str]]:
        """The object, its key and that one's key. None at all if anything else is set too."""
        paths = [it.split(".") for it in self._scenario.settings.get(key, (key,))]
        are_starts = all(
            len(it) == 5
            and it[:2] == ["world", "objects"]
            and it[2] in self._names
            and it[3] in _STARTS
            for it in paths
        )
        return [it[2:] for it in paths] if are_starts else []

    def restarted(self, job: Job) -> Scenario | None:
        """The job's scenario, if it is this one with other starts and passes its checks."""
        objects, given = (
            dict(self._scenario.world.objects),
            [it.partition("=") for it in job.overrides],
        )
        if not self._is_lasting or [it[0] for it in given] != [it[0] for it in self._overrides]:
            return None
        try:
            starts: Starts = {}
            for now, before, targets in zip(given, self._overrides, self._targets, strict=True):
                if not targets and now != before:
                    return None
                for name, group, key in targets:
                    starts.setdefault((name, group), {})[key] = float(now[2])
            for (name, group), numbers in starts.items():
                old = getattr(objects[name], group)
                new = type(old).model_validate(vars(old) | numbers)
                objects[name] = objects[name].model_copy(update={group: new})
            world = self._scenario.world.model_copy(update={"objects": objects})
            seed = _SEED.validate_python(job.seed)
            scenario = self._scenario.model_copy(update={"world": world, "seed": seed})
            check_geometry(scenario, self._source)
        except (ValueError, TypeError, InputError):
            return None
        return scenario

    def fly(self, scenario: Scenario, place: Place) -> Outcome | None:
        world, physics, names, exits = (
            scattered(scenario).world,
            self._physics,
            self._names,
            self._exits,
        )
        physics.start_over()
        for name in names:
            velocity, pose = world.objects[name].velocity, part_anchor(world, name)[1]
            physics.set_motion(
                name, _row_of(pose.tobytes()), velocity.twist() if velocity else (0.0,) * 6
            )
        exits.restart()
        period, digest = scenario.physics.tick, hashlib.sha256()
        last, tick, reason = max(math.ceil((scenario.duration - 1e-9) / period), 1), 0, None
        while reason is None:
            first, looks = tick + 1, list[Array]()
            while reason is None and len(looks) < LOOKS_AT_ONCE:
                try:
                    looks.append(physics.coast(names, min(exits.every, last - tick)))
                except Diverged:
                    return None
                tick += len(looks[-1])
                time = round(tick * period, 9)
                reason = "duration" if tick == last else exits.due(tick, time, names, looks[-1][-1])
            if not is_sound(poses := np.concatenate(looks)):
                return None
            hash_states(digest, np.arange(first, tick + 1), names, poses)
            place.alive()
        verdict = flight_verdict(scenario, self._idle, names, poses[-1], reason)
        trace = digest.hexdigest()
        return Outcome(
            "ran", verdict.reason, verdict.success, trace, round(time, 6), metrics=verdict.metrics
        )


@lru_cache(256)
def _row_of(matrix: bytes) -> Array:
    """Most runs start where the one before did."""
    return pose_row_of(np.frombuffer(matrix).reshape(4, 4).copy())
