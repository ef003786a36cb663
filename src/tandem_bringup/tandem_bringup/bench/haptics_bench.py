"""The haptic loops beside their periods, and beside a scene with a tenth of the triangles."""

import gc
import math
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tandem_bringup.bench.score import Score
from tandem_core.frames import Array

TRIANGLES = 100_000
SECTIONS = 128
# Millimetres. The grooves are too deep to be simplified away, so every triangle is in the solver.
RADIUS, LENGTH, GROOVE, PLAY, PITCH = 8.0, 50.0, 0.3, 0.06, 20.0


def bench_haptics(name: str, seconds: float) -> list[Score]:
    """The simulated operator puts a grooved peg into a perforated plate, again and again."""
    from tandem_haptics import force_loop, station
    from tandem_haptics.warm_up import warm_up

    warm_up()
    with TemporaryDirectory() as folder:
        scenes = [_scene(Path(folder, f"{count}"), count) for count in (TRIANGLES, TRIANGLES // 10)]
        runs = [[_timed_run(it, seed) for it in scenes] for seed in range(math.ceil(seconds / 8))]
    large, small = (
        {key: np.concatenate([run[n][key] for run in runs]) for key in runs[0][0]} for n in (0, 1)
    )
    force, contact, fewer = (
        float(np.percentile(times, 99))
        for times in (large["force"], large["contact"], small["contact"])
    )
    means = [float(it["contact"].mean()) for it in (large, small)]
    triangles = {"triangles": float(large["triangles"][0])}
    return [
        Score(f"{name}.force", force_loop.PERIOD / force, 4.0, {"p99_us": 1e6 * force} | triangles),
        Score(
            f"{name}.contact", station.PERIOD / contact, 1.0, {"p99_us": 1e6 * contact} | triangles
        ),
        Score(
            f"{name}.tenfold",
            min(fewer / contact, means[1] / means[0]),
            0.5,
            {
                "fewer_triangles": float(small["triangles"][0]),
                "fewer_p99_us": 1e6 * fewer,
                "fewer_mean_us": 1e6 * means[1],
                "mean_us": 1e6 * means[0],
            },
        ),
    ]


def _scene(folder: Path, triangles: int) -> list[str]:
    """Half of the triangles are the peg's. Returns the settings for `peg_in_hole`."""
    from manifold3d import CrossSection, Manifold, OpType
    from trimesh import Trimesh

    rings = 2 * math.ceil(triangles / 2 / (4 * SECTIONS)) + 1
    side = [(RADIUS - GROOVE * (n % 2), LENGTH * n / (rings - 1)) for n in range(rings)]
    peg = CrossSection([[(0, 0), *side, (0, LENGTH)]]).revolve(SECTIONS)
    count = math.ceil(triangles / 2 / (4 * SECTIONS))
    across = math.ceil(math.sqrt(count))
    holes = [
        Manifold.cylinder(20, RADIUS + (PLAY if n == 0 else -2), quality=SECTIONS).translate(
            (PITCH * (n % across), PITCH * (n // across), -5)
        )
        for n in range(count)
    ]
    plate = Manifold.cube((PITCH * across + 10, PITCH * across + 10, 12)).translate((-15, -15, 0))
    folder.mkdir()
    for key, solid in ("part", peg), ("fixture", plate - Manifold.batch_boolean(holes, OpType.Add)):
        mesh = solid.to_mesh64()
        Trimesh(mesh.vert_properties, mesh.tri_verts, process=False).export(folder / f"{key}.stl")
    return [f"{key}.mesh={folder / key}.stl" for key in ("part", "fixture")]


def _timed_run(settings: list[str], seed: int) -> dict[str, Array]:
    """Seconds of each force tick and contact update, from the grab until the peg is let go."""
    from tandem_core.errors import RunError
    from tandem_geometry.cad.seating import seated
    from tandem_geometry.scenario_checks import load_checked
    from tandem_haptics.stepped import Stepped

    scenario = load_checked("peg_in_hole", settings, seed)
    loops = Stepped(scenario)
    top = loops.station.top
    times: dict[str, list[float]] = {"force": [], "contact": []}

    def timed(key: str, call: Callable[..., Any]) -> Callable[..., Any]:
        def timed_call(*arguments: Any) -> Any:
            start = time.perf_counter()
            answer = call(*arguments)
            if top.held:
                times[key].append(time.perf_counter() - start)
            return answer

        return timed_call

    loops.loops["right"].serve = timed("force", loops.loops["right"].serve)  # type: ignore[method-assign]
    loops.contact_update = timed("contact", loops.contact_update)  # type: ignore[method-assign]
    gc.freeze()
    while top.time < scenario.duration and (top.held or not times["force"]):
        loops.advance(top.time + 0.1)
    gc.unfreeze()
    if not seated(top.items, top.poses, top.assembly.supports):
        raise RunError(f"the benchmark's peg did not go in with seed {seed}")
    faces = top.world.bodies["roots"][[top.index[name] for name in top.items], -1]
    triangles = np.diff(top.world.forest.links[faces, 1:]).sum()
    return {key: np.array(it) for key, it in times.items()} | {"triangles": np.array([triangles])}
