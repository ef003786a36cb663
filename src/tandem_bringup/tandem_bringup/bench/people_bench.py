"""The cost of motion synthesis, on one core and with no simulator."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tandem_bringup.bench.score import Score
from tandem_bringup.progress import say
from tandem_core.random_streams import random_stream
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_human.behaviour.crowd import Crowd, segment_rows
from tandem_human.body import joints
from tandem_human.handling.hands import grip_frames
from tandem_human.handling.sample_index import features, index_of
from tandem_human.handling.warm_up import warm_up
from tandem_human.motion.model import load_model

RATE = 30
SPEED_TARGET, INDEX_TARGET, SAME_ERROR = 30.0, 10.0, 0.95
CROWD, _IN_A_ROW, _CELL_PITCH = 20, 5, 5.5
_QUERIES = 1000
# Simulated seconds.
_TURN = 2


class _Shift:
    """The seconds that a scenario's people have worked, summed, and the processor's for that."""

    def __init__(self, scenario: Scenario) -> None:
        self.crowd, self.worked, self.cpu = Crowd(scenario, 1 / RATE), 0.0, 0.0
        self._frame = 0

    def go_on(self, frames: int) -> None:
        crowd, began, last = self.crowd, time.process_time(), self._frame + frames
        while crowd.lives and self._frame < last:
            self._frame += 1
            played = crowd.play(self._frame / RATE)
            segment_rows(played)
            self.worked += len(played) / RATE
            # Whoever has finished leaves, so that no idle person flatters the score.
            ended = [any(each.ends_task for each in frame.progress) for frame in played]
            crowd.lives = [life for life, done in zip(crowd.lives, ended, strict=True) if not done]
        self.cpu += time.process_time() - began


def bench_people(name: str, _seconds: float) -> list[Score]:
    return [*_synthesis(name), *_index(name)]


def _synthesis(name: str) -> list[Score]:
    """The whole of `workbench`, planning included: each of 20 workers alone, then all at once."""
    hall = _hall_of_cells(load_scenario("workbench"))
    alone = [_Shift(hall.model_copy(update={"people": dict([it])})) for it in hall.people.items()]
    together = _Shift(hall)
    warm_up(together.crowd.lives[0].planner)
    say(f"measuring each of {CROWD} workers alone, and all together")
    # In turns, so that a machine whose speed changes favours neither side.
    while any(shift.crowd.lives for shift in (together, *alone)):
        for shift in (together, *alone):
            shift.go_on(_TURN * RATE)
    one = sum(shift.cpu for shift in alone) / sum(shift.worked for shift in alone)
    all_together = CROWD * together.cpu / together.worked
    return [
        Score(f"{name}.speed", 1 / one, SPEED_TARGET, {"ms_a_frame": 1000 * one / RATE}),
        Score(
            f"{name}.crowd", CROWD * one / all_together, 1.0, {"cost_in_people": all_together / one}
        ),
    ]


def _hall_of_cells(cell: Scenario) -> Scenario:
    """The cell's objects and its worker, side by side many times, without its walls."""
    objects, people = {}, {}
    for number in range(CROWD):
        row, column = divmod(number, _IN_A_ROW)
        moved = partial(_moved, x=column * _CELL_PITCH, y=row * _CELL_PITCH)
        for label, part in cell.world.objects.items():
            entry = part.model_dump()
            entry = (
                entry | {"attach_to": f"c{number}_{part.attach_to}"}
                if part.attach_to
                else moved(entry)
            )
            objects[f"c{number}_{label}"] = entry
        worker = cell.people["worker"].model_dump()
        for task in worker["tasks"]:
            task |= {key: f"c{number}_{task[key]}" for key in ("object", "target") if task[key]}
        people[f"worker_{number}"] = moved(worker)
    return Scenario.model_validate({"world": {"objects": objects}, "people": people})


def _moved(entry: dict[str, Any], x: float, y: float) -> dict[str, Any]:
    pose = entry["pose"]
    return entry | {"pose": pose | {"x": pose["x"] + x, "y": pose["y"] + y}}


def _index(name: str) -> list[Score]:
    """Beside a scan that NumPy does as one matrix product a query, for poses of the hand."""
    model = load_model()
    primitive, index = model.primitives["reach"], index_of(model, "reach")
    drawn = primitive.last_postures(primitive.draw(random_stream(0, "bench/targets"), _QUERIES)[0])
    targets = grip_frames(np.clip(drawn, joints.LOW, joints.HIGH), joints.RIGHT)
    samples = index.sample_features(oriented=True)
    squares, columns = (samples**2).sum(1), np.ascontiguousarray(-2 * samples.T)

    def scan() -> np.ndarray:
        return np.array([(squares + query @ columns).argmin() for query in features(targets)])

    def timed(search: Callable[[], np.ndarray]) -> tuple[float, float]:
        times = []
        for _ in range(5):
            began, found = time.process_time(), search()
            times.append(time.process_time() - began)
        misses = index.frames[found, :3, 3] - targets[:, :3, 3]
        return min(times), float(np.linalg.norm(misses, axis=1).mean())

    (scan_time, scan_error), (own_time, own_error) = (
        timed(scan),
        timed(lambda: index.nearest(targets)[0]),
    )
    times = {"index_us": 1e6 * own_time / _QUERIES, "scan_us": 1e6 * scan_time / _QUERIES}
    errors = {"index_error_m": own_error, "scan_error_m": scan_error}
    return [
        Score(f"{name}.index", scan_time / own_time, INDEX_TARGET, times),
        Score(f"{name}.index_error", scan_error / own_error, SAME_ERROR, errors),
    ]
