"""The export command. A bag appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tandem_bringup.exit_status import GOAL_MET
from tandem_bringup.nodes import describe_nodes
from tandem_bringup.plan import SCENARIO_FILE, RunPlan
from tandem_bringup.progress import StatusLine, output_to_stderr, say
from tandem_bringup.stop import StopRequest
from tandem_core.errors import InputError, RunError
from tandem_core.scenario.loader import load_scenario
from tandem_core.scenario.saving import BAG_FOLDER
from tandem_evaluation.recording import Recording, recording_in

_WITHOUT = "export it without --sensors, or record the next run with --bag"


def export_command(folder: Path, out: Path, sensors: bool, stop: StopRequest) -> int:
    folder = recording_in(folder).parent
    with Recording(folder / "run.h5") as recording:
        if not len(recording.times):
            raise InputError("holds no tick; the run ended before it began", recording.path)
    with output_to_stderr():
        (_export_repeated if sensors else export_recording)(folder, out, stop)
    if stop.signal is not None and not out.exists():
        say(f"{stop.reason}; nothing was written")
        return 128 + stop.signal
    print(f"Wrote {out}. Play it with: ros2 bag play {out}")
    return GOAL_MET


def export_recording(folder: Path, out: Path, stop: StopRequest) -> None:
    """From run.h5 and scenario.yaml alone."""
    from tandem_bringup.export.playback import Playback
    from tandem_evaluation.bag.writer import BagWriter

    scenario, line = load_scenario(folder / SCENARIO_FILE), StatusLine()
    with _beside(out) as scratch, Recording(folder / "run.h5") as recording:
        playback, bag = Playback(scenario, recording), BagWriter(scratch / BAG_FOLDER)
        try:
            for topic, time, message in playback.messages():
                if stop:
                    return
                bag.add(topic, time, message)
                line.update(f"exported {time:.0f} of {recording.sim_seconds:.0f} s".__str__)
        finally:
            bag.close()
        bag.folder.rename(out)


def _export_repeated(folder: Path, out: Path, stop: StopRequest) -> None:
    """The recording has no scans or pictures, but a run that repeats gives the very same again."""
    from tandem_bringup.run import RunRequest, prepare
    from tandem_bringup.runners import run_here

    scenario = load_scenario(folder / SCENARIO_FILE)
    if not RunPlan(scenario, folder, describe_nodes(scenario)).needs_ros:
        say("this run has no nodes, so its recording holds all there is")
        export_recording(folder, out, stop)
        return
    with Recording(folder / "run.h5") as recording:
        trace, has_end = recording.trace_sha256(), bool(recording.end_reason)
    if not has_end:
        raise InputError(f"was broken off, so it cannot be repeated; {_WITHOUT}", folder)
    with _beside(out) as scratch:
        plan = prepare(RunRequest(str(folder / SCENARIO_FILE), out=scratch / "run", bag=True))
        if not run_here(plan, stop):
            return
        with Recording(plan.out / "run.h5") as again:
            if again.trace_sha256() != trace:
                why = (
                    "it had --processes or nodes of your own, or another machine or release made it"
                )
                raise InputError(f"did not repeat: {why}; {_WITHOUT}", folder)
        (plan.out / BAG_FOLDER).rename(out)


@contextmanager
def _beside(out: Path) -> Iterator[Path]:
    """A hidden folder on the same disk, whose name no message shows."""
    if os.path.lexists(out):
        raise InputError("exists, and a bag is never overwritten; choose another folder", out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=".export-", dir=out.parent)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", out) from None
    with scratch as name:
        try:
            yield Path(name)
        except RunError as error:
            raise RunError(str(error).replace(f"{name}/{BAG_FOLDER}", str(out))) from None
