"""What is to be run, and the folder that it is recorded in."""

import itertools
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem_bringup.nodes import (
    ARM_CONTROLLER,
    RECORDER,
    SIMULATOR,
    NodeDescription,
    describe_nodes,
)
from tandem_core.errors import InputError
from tandem_core.scenario import Scenario
from tandem_core.scenario.loader import save_scenario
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
    if scenario.baseline and out and (out.expanduser() / BASELINE).exists():
        raise InputError(
            f"already holds {BASELINE}, and a run is never overwritten; choose another folder", out
        )
    try:
        folder = claim_folder(out) if out else _claim_default(scenario)
        save_scenario(scenario, folder / SCENARIO_FILE)
    except OSError as error:
        raise InputError(f"cannot write the run here: {error.strerror}", out or "runs") from error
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


def release_unused_folder(plan: RunPlan) -> None:
    """Undo `plan_run` for a run that never began, so that the same command can be tried again."""
    if not (plan.out / "run.h5").exists():
        (plan.out / SCENARIO_FILE).unlink(missing_ok=True)
        shutil.rmtree(plan.out / INPUTS, ignore_errors=True)
        if plan.scenario.baseline:
            shutil.rmtree(plan.out / BASELINE, ignore_errors=True)
        if not any(plan.out.iterdir()):
            plan.out.rmdir()


def claim_folder(out: Path) -> Path:
    try:
        return _claim(out.expanduser())
    except OSError as error:
        raise InputError(f"cannot write the run here: {error.strerror}", out) from error


def _claim(folder: Path) -> Path:
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file, and a run needs a folder", folder)
    folder.mkdir(parents=True, exist_ok=True)
    present = [name for name in RUN_FILES if (folder / name).exists()]
    if not present:
        try:
            # Of two runs started at once, only one can create the file.
            (folder / SCENARIO_FILE).touch(exist_ok=False)
            return folder.resolve()
        except FileExistsError:
            present = [SCENARIO_FILE]
    raise InputError(
        f"already holds {', '.join(present)}, and a run is never overwritten; "
        "choose another folder",
        folder,
    )


def _claim_default(scenario: Scenario) -> Path:
    name = re.sub(r"[^\w-]+", "_", scenario.name)[:50] or "scenario"
    stem = f"{name}-{scenario.seed}"
    Path("runs").mkdir(exist_ok=True)
    for attempt in itertools.count(1):
        folder = Path("runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder.resolve()
