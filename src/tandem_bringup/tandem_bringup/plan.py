"""What is to be run, and the folder that it is recorded in."""

import itertools
import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tandem_bringup.nodes import (
    ARM_CONTROLLER,
    BAG,
    RECORDER,
    SIMULATOR,
    NodeDescription,
    describe_nodes,
)
from tandem_core.errors import InputError
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_core.scenario.saving import BASELINE, INPUTS

SCENARIO_FILE = "scenario.yaml"
RUN_FILES = (
    SCENARIO_FILE,
    "run.h5",
    "result.json",
    "report.html",
    "ergonomics.csv",
    "junit.xml",
    "contacts.wav",
    "map.yaml",
    "map.pgm",
    INPUTS,
)
# Of a study that has no report yet. It would write its own over a run's.
STUDY_FILES = ("journal.sqlite", "study.h5")


@dataclass(frozen=True)
class RunPlan:
    """`wait_for` names outside nodes: the clock does not start without them."""

    scenario: Scenario
    out: Path
    nodes: tuple[NodeDescription, ...]
    wait_for: tuple[str, ...] = ()

    @property
    def records(self) -> bool:
        return RECORDER in self.nodes

    @property
    def has_controller(self) -> bool:
        return ARM_CONTROLLER in self.nodes

    @property
    def needs_ros(self) -> bool:
        """False when there are only things, or a controller that has a link of its own."""
        scenario = self.scenario
        if (spec := scenario.arm_controller) is not None:
            is_alone = spec.link == "process" and not self.has_controller
            return spec.link == "ros" or is_alone or bool(self.wait_for) or not self.records
        talkers = scenario.robots or scenario.arms or scenario.tracker or scenario.people_present()
        alone = not (talkers or scenario.assembly or self.wait_for)
        return not (alone and self.nodes == (SIMULATOR, RECORDER))

    def with_bag(self) -> "RunPlan":
        """Its node comes before the recorder, which ends the run."""
        before = [node for node in self.nodes if node != RECORDER]
        return replace(self, nodes=(*before, BAG, *self.nodes[len(before) :]))

    def node_arguments(self, node: NodeDescription) -> list[str]:
        """The command line of tandem_bringup.node_process for one of the nodes."""
        arguments = [f"--node={node.label}", f"--out={self.out}"]
        arguments += [f"--with={other.label}" for other in self.nodes]
        return arguments + [f"--wait-for={name}" for name in self.wait_for]


def plan_run(
    scenario: Scenario, out: Path | None, without: Sequence[str] = (), wait_for: Sequence[str] = ()
) -> RunPlan:
    """Claim a folder for the run, and save the resolved scenario in it."""
    nodes = describe_nodes(scenario, without)
    if RunPlan(scenario, Path(), nodes, tuple(wait_for)).needs_ros:
        check_over_ros(scenario)
    if out:
        refuse_present(out.expanduser(), _own_files(scenario))
    folder = claim_folder(out) if out else _claim_default(scenario)
    save_in_claimed(scenario, folder)
    return RunPlan(scenario, folder, nodes, tuple(name.strip("/") for name in wait_for))


def check_over_ros(scenario: Scenario) -> None:
    """For a run that is to have ROS nodes whatever its controller's link is."""
    if scenario.arm_controller and scenario.arm_controller.link == "click":
        raise InputError(
            "a CLICK client steps the simulator itself; "
            "run it with no flag for nodes, or set its link to ros"
        )
    if scenario.start_from:
        raise InputError(
            "start_from needs the controller and the recorder in this process; "
            "run it with no flag for nodes"
        )


def save_in_claimed(scenario: Scenario, folder: Path) -> None:
    """If that fails, the folder is free again."""
    try:
        save_scenario(scenario, folder / SCENARIO_FILE)
    except BaseException as error:
        _remove(folder, RUN_FILES)
        if isinstance(error, OSError):
            raise InputError(f"cannot write the run here: {error.strerror}", folder) from error
        raise


def release_folder(folder: Path) -> None:
    """Undo `plan_run` for a run that recorded nothing. Only what a run writes is removed."""
    _remove(folder, [*RUN_FILES, *_own_files(load_scenario(folder / SCENARIO_FILE))])


def _remove(folder: Path, names: Sequence[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    for hidden in folder.glob(".run.h5.*"):
        hidden.unlink()
    if folder != Path.cwd() and not any(folder.iterdir()):
        with suppress(OSError):
            folder.rmdir()


def _own_files(scenario: Scenario) -> list[str]:
    """What a run of this scenario writes beside `RUN_FILES`."""
    mappers = [name for name, robot in scenario.robots.items() if robot.navigation]
    maps = [f"{name}_map.{ending}" for name in mappers[1:] for ending in ("yaml", "pgm")]
    return [*maps, *([BASELINE] if scenario.baseline else [])]


def refuse_present(folder: Path, names: Sequence[str]) -> None:
    if present := [name for name in names if os.path.lexists(folder / name)]:
        cause = f"already holds {', '.join(present)}, and a run is never overwritten"
        raise InputError(f"{cause}; choose another folder", folder)


def claim_folder(out: Path) -> Path:
    try:
        return _claim(out.expanduser())
    except OSError as error:
        raise InputError(f"cannot write the run here: {error.strerror}", out) from error


def _claim(folder: Path) -> Path:
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file, and a run needs a folder", folder)
    folder.mkdir(parents=True, exist_ok=True)
    refuse_present(folder, [*RUN_FILES, *STUDY_FILES])
    try:
        # Of two runs started at once, only one can create the file.
        (folder / SCENARIO_FILE).touch(exist_ok=False)
    except FileExistsError:
        refuse_present(folder, [SCENARIO_FILE])
    return folder.resolve()


def _claim_default(scenario: Scenario) -> Path:
    name = re.sub(r"[^\w-]+", "_", scenario.name)[:50] or "scenario"
    stem = f"{name}-{scenario.seed}"
    names = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in itertools.count(1))
    try:
        Path("runs").mkdir(exist_ok=True)
        while True:
            with suppress(FileExistsError):
                (folder := Path("runs", next(names))).mkdir()
                return folder.resolve()
    except OSError as error:
        raise InputError(f"cannot write the run here: {error.strerror}", "runs") from error
