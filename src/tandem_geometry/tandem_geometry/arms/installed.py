"""A scenario's arm as it stands in its cell."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tandem_core.errors import InputError, suggestion
from tandem_core.frames import Array, pose_row_of
from tandem_core.materials import TOOL
from tandem_core.scenario import Scenario
from tandem_core.scenario.arm import Arm
from tandem_core.scenario.world import World
from tandem_core.signals import ArmSignals
from tandem_geometry.arms import anatomy, kinematics, postures
from tandem_geometry.arms.assembly import ArmError, assembled_urdf, links_beyond, signals_of
from tandem_geometry.arms.chain import Chain
from tandem_geometry.arms.chain_building import build_chain
from tandem_geometry.arms.distance_field import FLOOR, obstacles_of
from tandem_geometry.floor_plan import map_walls
from tandem_geometry.map_file import read_map
from tandem_geometry.placement import robot_start
from tandem_geometry.robot_shapes import base_solids
from tandem_geometry.solids import Solid, moving_carrier, part_pose, part_solids, wall_solids
from tandem_geometry.urdf import Urdf

# Several nodes of one process ask about the same scenario.
_installed: list[tuple[Scenario, dict[str, "InstalledArm"]]] = []


@dataclass(frozen=True)
class InstalledArm:
    """`start` has every movable joint. `layout` is the fixed obstacles within reach.

    On a robot, `chain` stands where the robot starts, and `layout` is the floor and the robot.
    """

    name: str
    spec: Arm
    urdf: Urdf
    chain: Chain
    fingers: list[anatomy.Finger]
    start: dict[str, float]
    layout: Array
    signals: ArmSignals

    @property
    def tip(self) -> str:
        return self.chain.links[-1]

    @cached_property
    def rest_tip(self) -> Array:
        return np.asarray(self.chain.frames(self.chain.rest)[-1])

    @cached_property
    def tool_links(self) -> list[str]:
        return links_beyond(self.urdf, self.spec.flange or "")[1:] if self.spec.tool else []

    def link_motions(self, states: Array) -> dict[str, tuple[Array, Array]]:
        """The pose row and twist of each moving link of a bolted arm, for rows of joint states."""
        names, moment = [joint.name for joint in self.urdf.movable_joints()], 1e-6
        now, soon = (
            dict(zip(names, states[:, 0] + it * states[:, 1], strict=True)) for it in (0, moment)
        )
        motions, root = {}, self.spec.pose.matrix()
        for link in self.chain.links[1:-1]:
            pose, later = (root @ self.urdf.link_pose(link, it) for it in (now, soon))
            change = np.r_[later[:3, 3] - pose[:3, 3], kinematics.turn_between(pose, later)]
            motions[f"{self.name}/{link}"] = pose_row_of(pose), change / moment
        return motions

    def owner_of(self, link: str) -> str:
        """Whose material a link has."""
        return f"{self.name}/{TOOL}" if link in self.tool_links else self.name

    @cached_property
    def moving_links(self) -> list[str]:
        """As `arm/link`: what the world's state holds of it."""
        return [f"{self.name}/{link}" for link in self.chain.links[1:-1]]


def installed_arm(scenario: Scenario, name: str) -> InstalledArm:
    if not _installed or _installed[0][0] is not scenario:
        _installed[:] = [(scenario, {})]
    arms = _installed[0][1]
    if name not in arms:
        spec = scenario.arms[name]
        if spec.attach_to is None:
            arms[name] = install(name, spec, scenario.world)
        else:
            start = robot_start(scenario, spec.attach_to).matrix()
            own = base_solids(scenario.robots[spec.attach_to])
            around = [FLOOR, *(replace(solid, pose=start @ solid.pose) for solid in own)]
            arms[name] = _install(name, spec, start, around)
    return arms[name]


def installed_arms(scenario: Scenario) -> dict[str, InstalledArm]:
    return {name: installed_arm(scenario, name) for name in scenario.arms}


def fixed_solids(world: World) -> list[Solid]:
    """All that never moves. Arms are told this layout, as a mobile robot is given a map."""
    solids = [FLOOR, *wall_solids(world)]
    solids += map_walls(read_map(world.map), world.wall_height) if world.map else []
    for name, part in world.objects.items():
        if moving_carrier(world, name)[0] is None and (pose := part_pose(world, name)) is not None:
            solids += part_solids(part, pose)
    return solids


def install(name: str, spec: Arm, world: World) -> InstalledArm:
    """Bolted to the world. Raises an ArmError."""
    return _install(name, spec, np.eye(4), fixed_solids(world))


def _install(name: str, spec: Arm, ground: Array, fixed: list[Solid]) -> InstalledArm:
    """The arm's pose is given in the 4x4 frame `ground`."""
    try:
        urdf = assembled_urdf(spec)
        tip = _tip(spec, urdf)
        fingers = anatomy.fingers_of(urdf, tip, spec.gripper)
        start = _given_start(spec, urdf, fingers)
        chain = build_chain(urdf, tip, ground @ spec.pose.matrix(), start)
    except ArmError:
        raise
    except InputError as error:
        raise ArmError(("urdf",), f"cannot be used: {error}") from None
    layout = within_reach(obstacles_of(fixed, margin=spec.margin), chain)
    given = [joint in spec.rest for joint in chain.joints]
    if not all(given):
        rest = postures.rest_posture(postures.with_leeway(chain, layout), layout, given)
        chain = replace(chain, rest=rest)
    chain = postures.with_leeway(chain, layout)
    _check_rest(chain, layout, spec.margin)
    start |= dict(zip(chain.joints, chain.rest.tolist(), strict=True))
    signals = signals_of(spec, urdf, tip)
    return InstalledArm(name, spec, urdf, chain, fingers, urdf.with_mimics(start), layout, signals)


def _tip(spec: Arm, urdf: Urdf) -> str:
    if not urdf.movable_joints():
        raise ArmError(("urdf",), f"is {spec.urdf.name}, which has no movable joint")
    tip = spec.tip or (spec.tool and spec.tool.tcp) or anatomy.default_tip(urdf)
    if tip not in urdf.links:
        cause = f"is {tip!r}, no link of {spec.urdf.name}; {suggestion(tip, urdf.links)}"
        raise ArmError(("tip",), cause)
    if not anatomy.arm_joints(urdf, tip):
        raise ArmError(("tip",), f"is {tip!r}, which no joint moves")
    return tip


def _given_start(spec: Arm, urdf: Urdf, fingers: list[anatomy.Finger]) -> dict[str, float]:
    free = {joint.name: joint for joint in urdf.movable_joints() if joint.mimics is None}
    for name in spec.rest.keys() - free.keys():
        cause = f"is no joint that {spec.urdf.name} drives; {suggestion(name, free)}"
        raise ArmError(("rest", name), cause)
    values = [(("rest", name), free[name], value) for name, value in spec.rest.items()]
    for finger in fingers[:1]:
        values += [
            (("gripper", end), finger.joint, getattr(finger, end)) for end in ("open", "closed")
        ]
    for key, joint, value in values:
        if not joint.lower <= value <= joint.upper:
            unit = "metres" if joint.kind == "prismatic" else "radians"
            raise ArmError(
                key, f"is {value:g}; it must be {joint.lower:g} to {joint.upper:g} {unit}"
            )
    start = {name: min(max(0.0, joint.lower), joint.upper) for name, joint in free.items()}
    return start | {finger.joint.name: finger.open for finger in fingers} | spec.rest


def within_reach(obstacles: Array, chain: Chain) -> Array:
    """With room for what the arm may carry."""
    away = np.linalg.norm(obstacles["pose"][:, :3, 3] - chain.base, axis=1)
    return np.asarray(obstacles[away - np.linalg.norm(obstacles["half"], axis=1) < chain.reach + 2])


def _check_rest(chain: Chain, layout: Array, margin: float) -> None:
    alone = replace(chain, pairs=chain.pairs[:0])
    if not postures.is_free(alone, layout, chain.rest, chain.rest, -margin - postures.ROOM):
        cause = "puts the arm in the floor or something fixed; move it, or give it another `rest`"
        raise ArmError(("pose",), cause)
    if not postures.is_free(chain, layout[:0], chain.rest, chain.rest, -4 * postures.ROOM):
        raise ArmError(("rest",), "puts the arm inside itself; give other positions")
    needed = np.abs(postures.holding_efforts(chain, chain.rest))
    for joint, need, limit in zip(chain.joints, needed, chain.effort, strict=True):
        if math.isfinite(limit) and need > postures.EFFORT_SHARE * limit:
            cause = f"has too weak a joint: {joint} needs an effort of {need:.3g} to hold the arm"
            raise ArmError(("urdf",), f"{cause}, and its limit is {limit:g}")
