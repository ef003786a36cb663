"""The commands that work from recorded runs with arms: save, learn and monitor."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from tandem_bringup.loading import load_runnable
from tandem_bringup.plan import SCENARIO_FILE, claim_folder, save_in_claimed
from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array
from tandem_core.number_table import read_numbers
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario
from tandem_core.whole_file import write_text
from tandem_evaluation.arms.truth import Truth
from tandem_evaluation.impacts.alarms import Log, alarms_in, recorded_log
from tandem_evaluation.impacts.truth import impacts_among, meetings_of
from tandem_evaluation.recording import Recording
from tandem_evaluation.scoring import score
from tandem_geometry.arms.installed import InstalledArm, installed_arms
from tandem_manipulation.impacts.controllers import make_controller
from tandem_manipulation.impacts.learned_flow import flows_text, learn_flow
from tandem_sim.rig import Rig
from tandem_sim.saved_state import restore_state, write_state
from tandem_sim.simulation import Simulation

SAME_PLACE = 1e-3  # metres between a run and its repetition
SAMPLE_PERIOD = 0.005  # seconds between the samples that a flow is learned from
STARTED = 0.3  # the share of its top speed from which a motion is under way


def _controlled(run: Path) -> Scenario:
    if not (run / "run.h5").is_file():
        raise InputError("is no run's folder: it has no run.h5", run)
    scenario = load_scenario(run / SCENARIO_FILE)
    if scenario.arm_controller is None:
        raise InputError("is a run with no arm_controller", run)
    return scenario


def save_before_impact(run: Path, number: int, lead: float, out: Path) -> float:
    """Repeats the run up to `lead` before one of its impacts. Returns the time that was saved."""
    scenario = _controlled(run)
    assert scenario.arm_controller is not None
    if not scenario.arm_controller.is_given:
        raise InputError("was driven from outside, so it cannot be repeated up to its impact", run)
    with Recording(run / "run.h5") as recording:
        impacts = impacts_among(meetings_of(recording, scenario))
        if number > len(impacts):
            raise InputError(f"has no impact number {number}; it has {len(impacts)}", run)
        recorded = recording.state_at(max(impacts[number - 1].time - lead, 0.0))
    scenario = load_scenario(run / SCENARIO_FILE, ["arm_controller.link=process", "baseline=null"])
    with closing(Simulation(scenario)) as simulation, TemporaryDirectory() as folder:
        rig, state = Rig(simulation), Path(folder, "state.h5")
        read = restore_state(scenario.start_from, rig) if scenario.start_from else []
        controller = make_controller(scenario, rig.signals)
        for readings in read:
            controller.step(readings)
        while simulation.tick < recorded.ticks[0]:
            read.append(rig.readings())
            rig.command(controller.step(read[-1]))
            rig.step()
        if np.abs(simulation.poses - recorded.poses[0])[:, :3].max() > SAME_PLACE:
            raise InputError("does not repeat; save a run that was made without --processes", run)
        write_state(state, rig, read)
        save_in_claimed(scenario.model_copy(update={"start_from": state}), claim_folder(out))
        return simulation.time


def learn_approach(folders: Sequence[Path], out: Path) -> int:
    """From each successful run in these folders, at any depth. Returns how many there were."""
    if out.exists():
        raise InputError("exists, and is never overwritten; choose another name", out)
    motions: dict[str, list[tuple[Array, Array]]] = {}
    for folder in folders:
        if not folder.is_dir():
            raise InputError("is no folder", folder)
        for file in sorted(folder.rglob("run.h5")):
            for arm, motion in _approaches(file.parent):
                motions.setdefault(arm, []).append(motion)
    if not motions:
        raise InputError("there is no successful run with an impact to learn from", folders[0])
    try:
        write_text(out, flows_text({arm: learn_flow(each) for arm, each in motions.items()}))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", out) from None
    return max(map(len, motions.values()))


def _approaches(run: Path) -> Iterator[tuple[str, tuple[Array, Array]]]:
    """Each tip's way from where it got going to its first impact."""
    scenario = _controlled(run)
    with Recording(run / "run.h5") as recording:
        scored = score(recording, scenario)
        assert scored.impacts is not None
        truth, tick = Truth(recording, installed_arms(scenario), set()), recording.tick_seconds
        for arm in scenario.arms if scored.verdict.success else ():
            first = next(
                (it.time for it in scored.impacts.incidents if it.is_impact and it.arm == arm), 0.0
            )
            places = truth.tips(arm, np.flatnonzero(recording.times < first - tick / 2))[:, :3, 3]
            velocities = np.diff(places, axis=0) / tick
            speeds, stride = np.linalg.norm(velocities, axis=1), max(round(SAMPLE_PERIOD / tick), 1)
            if len(speeds) > 20 * stride:
                kept = np.arange(
                    len(speeds) - 1, np.argmax(speeds > STARTED * speeds.max()), -stride
                )[::-1]
                yield arm, (places[kept + 1], velocities[kept])


def monitor_log(log: Path, scenario_name: str | None, arm_name: str | None) -> list[dict[str, Any]]:
    """The impacts in a run, or in a CSV file of one arm's joints."""
    is_run = log.is_dir() or log.suffix.lower() == ".h5"
    file = log / "run.h5" if log.is_dir() else log
    if scenario_name is None and not is_run:
        raise InputError("needs --scenario, which says what arm it is of", log)
    arms = installed_arms(load_runnable(scenario_name or file.parent / SCENARIO_FILE))
    if arm_name is not None and arm_name not in arms:
        raise InputError(f"there is no arm {arm_name[:80]!r}; {suggestion(arm_name, arms)}")
    chosen = [arms[arm_name]] if arm_name else list(arms.values())
    if not chosen or (len(chosen) > 1 and not is_run):
        raise InputError(f"the scenario has {len(chosen)} arms; it needs one, or --arm", log)
    if is_run:
        with Recording(file) as recording:
            try:
                found = [
                    (arm.name, it)
                    for arm in chosen
                    for it in alarms_in(arm, recorded_log(recording, arm))
                ]
            except (KeyError, ValueError):
                raise InputError("has no log of these arms' joints", file) from None
    else:
        found = [(chosen[0].name, it) for it in alarms_in(chosen[0], [_csv_log(log, chosen[0])])]
    return [
        {
            "arm": arm,
            "time_s": round(it.time, 6),
            "noticed_s": round(it.noticed, 6),
            "expected": it.is_expected,
            "impulse_n_s": it.impulse.round(5).tolist(),
        }
        for arm, it in sorted(found, key=lambda it: it[1].time)
    ]


def _csv_log(path: Path, arm: InstalledArm) -> Log:
    names = [
        [f"{joint}.{it}" for joint in arm.chain.joints] for it in ("position", "velocity", "torque")
    ]
    table = read_numbers(
        path, ["time", *(name for row in names for name in row)], ["expect_impact"]
    )
    times = table.columns["time"]
    if (backwards := np.diff(times) <= 0).any():
        raise InputError(
            "time must grow from row to row", path, table.lines[int(np.argmax(backwards)) + 1]
        )
    states = np.array([[table.columns[name] for name in row] for row in names]).transpose(2, 0, 1)
    return times, states, table.columns.get("expect_impact", np.zeros(len(times))) != 0
