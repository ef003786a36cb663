"""The checks of arms and conveyors that need their geometry."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from tandem_core.frames import transform
from tandem_core.scenario import Scenario
from tandem_core.scenario.arm import Arm
from tandem_core.scenario.mechanism import Tool
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key, Pose
from tandem_core.scenario.world import World
from tandem_core.signals import JOINT_SENSORS, SEALED
from tandem_geometry.arms.assembly import ArmError, check_names, read_tool
from tandem_geometry.solids import Solid, loads_of, part_anchor, part_solids
from tandem_geometry.start_overlaps import Occupant

# Spheres stand out of their link, so only this share of each is sure to be inside it.
_CORE = 0.6


@contextmanager
def _blamed_on(key: Key, source: Source) -> Iterator[None]:
    try:
        yield
    except ArmError as error:
        raise source.error((*key, *error.key), error.cause) from None


def checked_arm(arm: Arm, source: Source) -> None:
    """A model on its own, high above an empty floor."""
    from tandem_geometry.arms.installed import install

    with _blamed_on((), source):
        install("arm", arm.model_copy(update={"pose": Pose(z=100)}), World())


def checked_tool(tool: Tool, source: Source) -> None:
    with _blamed_on((), source):
        check_names(tool, read_tool(tool, ()), (), is_tool=True)


def arm_occupants(scenario: Scenario, source: Source) -> list[Occupant]:
    """Each arm at rest, once it is known to be fit to run. Its first links are left out."""
    if not scenario.arms:
        return []
    # Only here, as the compiler behind these takes a second to load.
    from tandem_geometry.arms.installed import installed_arm
    from tandem_geometry.arms.targets import tasks_of

    occupants = []
    for name in scenario.arms:
        with _blamed_on(("arms", name), source):
            chain = installed_arm(scenario, name).chain
            tasks_of(scenario, name)
            _check_drivable(scenario, name)
        cores = [
            Solid("box", (_CORE * radius,) * 3, frame @ transform((x, y, z)))
            for body, frame in list(zip(chain.bodies, chain.frames(chain.rest), strict=True))[1:]
            for x, y, z, radius in chain.spheres[body["first"] : body["last"]]
            if not body["leeway"]
        ]
        body = scenario.arms[name].attach_to or name
        occupants.append(Occupant(name, ("arms", name), cores, body))
    return occupants


def _check_drivable(scenario: Scenario, name: str) -> None:
    """Our own controllers need a motor, and all readings, in each joint up to the tip."""
    from tandem_geometry.arms.installed import installed_arm

    arm, own = installed_arm(scenario, name), scenario.arm_controller
    is_built_in = own is not None and own.file is None and name in own.working
    for joint in arm.chain.joints if own is None or is_built_in else ():
        if arm.urdf.joints[joint].passive:
            cause = "is between base and tip, so the arm needs an arm_controller of your own"
            raise ArmError(("joints", joint, "passive"), cause)
    signals = arm.signals
    lacks_seal = bool(arm.spec.suction) and SEALED not in signals.sensors
    lacks_joints = signals.joints[: len(arm.chain.joints)] != arm.chain.joints
    if is_built_in and (lacks_joints or lacks_seal or signals.joint_sensors != JOINT_SENSORS):
        raise ArmError(("signals",), "leaves out what the job's built-in controller needs")


def check_belts(world: World, source: Source) -> None:
    for name, part in world.objects.items():
        if part.belt is None or not part.belt.cycle_time:
            continue
        start = min(solid.hull_points()[:, 0].min() for solid in part_solids(part, np.eye(4)))
        for load in loads_of(world, name):
            along = (np.linalg.inv(part.pose.matrix()) @ part_anchor(world, load)[1])[0, 3]
            if along < start:
                cause = f"puts {load} {start - along:.1f} m before the start of the belt"
                key = ("world", "objects", name, "belt", "cycle_time")
                raise source.error(key, f"{cause}; shorten it, slow the belt or lengthen {name}")
