"""What becomes of a run's folder when the run breaks off: FOLDER CAUSE, after a crash."""

import os
import shlex
import signal
import sys
from pathlib import Path

from tandem_bringup.exit_status import OUR_FAULT, cause_of, cause_of_crash
from tandem_bringup.plan import release_folder
from tandem_bringup.progress import say
from tandem_core.errors import InputError
from tandem_core.native_crash import on_native_crash


def salvage(out: Path, cause: str) -> None:
    """Report on what was recorded, without letting a second failure hide the first.

    A run that recorded nothing gives its folder back, so that the same command can be tried again.
    """
    from tandem_evaluation.results import conclude

    try:
        if seconds := _recorded_seconds(out / "run.h5"):
            say(f"the run broke off; its {seconds:g} s so far are in {out}")
            conclude(out, cause)
        else:
            release_folder(out)
    except Exception as second:
        say(f"there is no report, as {cause_of(second)}; {how_to_score(out)}")


def how_to_score(out: Path) -> str:
    return f"`tandem score {shlex.quote(str(out))}` makes one from the recording"


def _recorded_seconds(path: Path) -> float:
    from tandem_evaluation.recording import Recording

    try:
        with Recording(path) as recording:
            return recording.sim_seconds
    except InputError:
        if path.exists():
            raise
        return 0.0


def salvage_after_a_crash(out: Path) -> None:
    """If native code ends this process from now on, a fresh Python takes its place to salvage."""

    def hand_over(crash: signal.Signals) -> None:
        command = [sys.executable, "-P", "-m", __name__, str(out), cause_of_crash(crash)]
        signal.alarm(0)
        os.execv(sys.executable, command)

    on_native_crash(hand_over)


if __name__ == "__main__":
    salvage(Path(sys.argv[1]), sys.argv[2])
    say(sys.argv[2])
    sys.exit(OUR_FAULT)
