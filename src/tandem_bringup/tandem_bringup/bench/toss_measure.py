"""One measurement of free tosses, in a process of its own. Prints JSON.

`study FOLDER RUNS CORES` makes the shipped study with so many runs. `plain FOLDER CORE CORES` then
takes one core's share of the same tosses, and as many steps of each, with nothing but MuJoCo.
"""

import json
import os
import sys
import time
from pathlib import Path

import mujoco
import numpy as np

from tandem_bringup.bench import study_measure
from tandem_core.frames import pose_row_of
from tandem_core.scenario.catalogue import built_in_studies
from tandem_core.scenario.loader import load_scenario
from tandem_core.yaml_file import read_yaml
from tandem_sim.mujoco.engine import MujocoPhysics
from tandem_sim.physics import BELT_JOINT
from tandem_sim.scene import build_scene
from tandem_studies.results import Results

STUDY = "free_toss_landing"


def study(folder: Path, runs: int, cores: int) -> dict[str, float]:
    keys = read_yaml(built_in_studies()[STUDY]).plain() | {"seeds": runs}
    (folder / "study.json").write_text(json.dumps(keys))
    return study_measure.study(folder, f"{study_measure.__name__}:real_run", cores)


def plain(folder: Path, core: int, cores: int) -> dict[str, float]:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    keys = json.loads((folder / "study.json").read_text())
    scenario = load_scenario(keys["scenario"])
    scene = build_scene(scenario, ())
    physics, (thrown,) = MujocoPhysics(scene), [it for it in scene.bodies if it.twist]
    for belt in (it for it in scene.bodies if it.belt_speed):
        physics.drive_joint(belt.name, BELT_JOINT, belt.belt_speed or 0.0)
    model, data, starts = physics.model, physics.data, []
    with Results(folder / "out") as results:
        drawn = {key: results.column(key)[core::cores] for key in keys["vary"]}
        steps = np.round(results.column("sim_seconds")[core::cores] / scene.step).astype(int)
    velocity = scenario.world.objects[thrown.name].velocity
    assert velocity is not None
    for run in range(len(steps)):
        own = {key.rpartition(".")[2]: float(it[run]) for key, it in drawn.items()}
        physics.set_motion(
            thrown.name, pose_row_of(thrown.pose), velocity.model_copy(update=own).twist()
        )
        starts.append((data.qpos.copy(), data.qvel.copy()))
    began, ends = time.perf_counter(), []
    for (position, speed), count in zip(starts, steps.tolist(), strict=True):
        mujoco.mj_resetData(model, data)
        data.qpos, data.qvel = position, speed
        for _ in range(count):
            mujoco.mj_step(model, data)
        ends.append(data.qpos.copy())
    return {"runs_per_s": len(ends) / (time.perf_counter() - began)}


if __name__ == "__main__":
    what, where, number, count = sys.argv[1:]
    print(json.dumps({"study": study, "plain": plain}[what](Path(where), int(number), int(count))))
