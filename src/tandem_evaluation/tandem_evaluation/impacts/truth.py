"""When each arm, or what it held, really met something, and how fast."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_evaluation.layout import CONTACT, SAME_FACE
from tandem_evaluation.recording import Recording
from tandem_geometry.arms.impact_monitor import DEAD_TIME
from tandem_geometry.arms.installed import installed_arms
from tandem_geometry.solids import part_anchor

IMPACT_SPEED = 0.1  # metres per second of closing, from which a touch is an impact
APART = 0.02  # seconds without contact, after which the next is a new touch


@dataclass(frozen=True)
class Meeting:
    """`own` is a link of the arm, or the object that it held.

    `time` is the start of the first tick in which they touched.
    """

    time: float
    arm: str
    own: str
    other: str
    speed: float


def meetings_of(recording: Recording, scenario: Scenario) -> list[Meeting]:
    """The start of every touch, in the order of time."""
    if len(recording.times) < 3:
        return []
    names = recording.collision_names()
    models = [name.partition("/")[0] for name in names]
    events = np.concatenate([*recording.contacts(), np.empty(0, CONTACT)])
    normals, holders = recording.contact_normals(), _holders(events, models, scenario.arms)
    faces: dict[tuple[int, int], list[tuple[float, Array]]] = defaultdict(list)
    meetings = []
    for (time, a, b, _), position, normal in zip(
        events.tolist(), events["position"], normals, strict=True
    ):
        known = faces[min(a, b), max(a, b)]
        same = [n for n, (_, it) in enumerate(known) if abs(it @ normal) > SAME_FACE]
        is_new = all(time - known[n][0] > APART for n in same)
        for number in reversed(same):
            del known[number]
        known.append((time, normal))
        if not is_new:
            continue
        speed = _closing(recording, scenario, (names[a], names[b]), time, position, normal)
        began = round(time - recording.tick_seconds, 9)
        for own, other in ((a, b), (b, a)):
            arms = {models[own]} & scenario.arms.keys()
            if not arms and models[other] not in scenario.arms:
                arms = holders[time, models[own]]
            meetings += [
                Meeting(began, arm, names[own], names[other], speed) for arm in sorted(arms)
            ]
    return meetings


def impacts_among(meetings: list[Meeting]) -> list[Meeting]:
    """The fast ones. A bounce, or another corner, so soon after one belongs to it."""
    impacts: list[Meeting] = []
    for it in (it for it in meetings if it.speed >= IMPACT_SPEED):
        if all(it.time - last.time > DEAD_TIME for last in impacts[-8:] if last.arm == it.arm):
            impacts.append(it)
    return impacts


def _holders(
    events: Array, models: list[str], arms: Collection[str]
) -> dict[tuple[float, str], set[str]]:
    """The arms that touch each model at each time."""
    holders: dict[tuple[float, str], set[str]] = defaultdict(set)
    for time, a, b, _ in events.tolist():
        for own, other in ((a, b), (b, a)):
            if models[own] in arms:
                holders[time, models[other]].add(models[own])
    return holders


def _closing(
    recording: Recording,
    scenario: Scenario,
    parts: tuple[str, str],
    time: float,
    point: Array,
    normal: Array,
) -> float:
    """Along the normal, in the tick before."""
    tick = recording.tick_seconds
    states = [recording.state_at(time - ticks * tick) for ticks in (2, 1)]
    velocities = []
    for part in parts:
        model, _, link = part.partition("/")
        if model in scenario.arms:
            model = f"{model}/{installed_arms(scenario)[model].urdf.carrier(link)[0]}"
        name = part if part in states[1].names else model
        velocity = np.zeros(3)
        if all(name in it.names for it in states):
            before, after = (it.poses[0, it.names.index(name)] for it in states)
            back = Rotation.from_quat(before[3:]) * Rotation.from_quat(after[3:]).inv()
            velocity = (point - before[:3] - back.apply(point - after[:3])) / tick
        elif (thing := scenario.world.objects.get(model)) and thing.belt:
            velocity = thing.belt.speed_at(time) * part_anchor(scenario.world, model)[1][:3, 0]
        velocities.append(velocity)
    return float(np.nan_to_num(abs((velocities[0] - velocities[1]) @ normal)))
