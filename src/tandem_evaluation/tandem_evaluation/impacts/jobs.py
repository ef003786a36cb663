"""Whether a toss, a packing or a grab succeeded, by where things really were."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tandem_core.frames import Array, transform
from tandem_core.scenario.arm_controller import Boxing, Grab, Toss
from tandem_core.scenario.world import World
from tandem_evaluation.impacts.truth import Meeting
from tandem_evaluation.verdict import Verdict, counted
from tandem_geometry.packing import slots_of
from tandem_geometry.solids import part_anchor, part_solids, top_point

TOUCHING = 0.002  # metres above a surface
RIDING = 0.02  # metres per second between an object and the belt that carries it
LIFTED = 0.9  # the share of the lift that counts
# The 4x4 poses of each object at each recorded state.
Paths = dict[str, Array]


def _outline(world: World, name: str) -> Array:
    solids = part_solids(world.objects[name], np.eye(4))
    return np.vstack([solid.hull_points() for solid in solids])


def score_toss(job: Toss, world: World, times: Array, paths: Paths) -> Verdict:
    path, belt = paths[job.object], world.objects[job.onto]
    frame, target = part_anchor(world, job.onto)[1], top_point(world, job.onto, job.target)
    surface, local = _outline(world, job.onto), np.linalg.inv(frame) @ path
    is_over = ((local[:, :2, 3] > surface.min(0)[:2]) & (local[:, :2, 3] < surface.max(0)[:2])).all(
        1
    )
    gaps = (
        (local[:, 2, :3] @ _outline(world, job.object).T).min(1)
        + local[:, 2, 3]
        - surface[:, 2].max()
    )
    on_belt = is_over & (np.abs(gaps) < TOUCHING)
    # It may pass through that band between two states.
    landings = np.flatnonzero(is_over & (gaps < TOUCHING))
    if not len(landings):
        metrics = {"landed": False, "landing_error_m": None, "stays_on_belt": False}
        return Verdict(False, f"{job.object} did not land on {job.onto}", dict(metrics))
    error = float(np.linalg.norm(path[landings[0], :2, 3] - target[:2]))
    earlier = max(int(np.searchsorted(times, times[-1] - 0.05)) - 1, 0)
    velocity = (local[-1, :3, 3] - local[earlier, :3, 3]) / max(times[-1] - times[earlier], 1e-9)
    assert belt.belt is not None
    stays = bool(
        on_belt[-1] and math.dist(velocity, (belt.belt.speed_at(times[-1]), 0, 0)) < RIDING
    )
    reason = f"{job.object} landed {100 * error:.1f} cm from its target"
    reason += " and stayed on the belt" if stays else ", and did not come to rest on the belt"
    return Verdict(
        stays and error <= job.tolerance,
        reason,
        {"landed": True, "landing_error_m": error, "stays_on_belt": stays},
    )


def score_boxing(job: Boxing, world: World, paths: Paths) -> Verdict:
    tote, gaps = world.objects[job.into].pose.matrix(), []
    for name, slot in zip(job.items, slots_of(world, job), strict=True):
        if len(paths[name]):
            shape = world.objects[name].shapes[0]
            box = part_solids(world.objects[name], paths[name][-1])[0]
            corners = box.hull_points()
            wanted = replace(box, size=shape.size, pose=tote @ transform(slot.centre)).hull_points()
            gaps.append(float(np.linalg.norm(corners[:, None] - wanted, axis=2).min(1).max()))
    packed = sum(gap <= job.tolerance for gap in gaps)
    metrics = {
        "items_packed": packed,
        "items_total": len(job.items),
        "gap_max_m": max(gaps, default=None),
    }
    reason = (
        f"packed {packed} of {counted(len(job.items), 'item')} within {1000 * job.tolerance:g} mm"
    )
    return Verdict(packed == len(job.items), reason, metrics)


def score_grab(
    job: Grab, world: World, paths: Paths, meetings: Sequence[Meeting], is_gentle: bool
) -> Verdict:
    path = paths[job.object]
    lifted = float(path[-1, 2, 3] - part_anchor(world, job.object)[1][2, 3]) if len(path) else 0.0
    on_box = [it for it in meetings if it.other.partition("/")[0] == job.object]
    speeds = [next((it.speed for it in on_box if it.arm == arm), None) for arm in job.arms]
    slowest = None if None in speeds else min(it or 0.0 for it in speeds)
    metrics = {"lifted_m": lifted, "grab_speed_min_m_s": slowest}
    if slowest is None:
        return Verdict(False, f"the arms did not both meet {job.object}", metrics)
    is_fast = is_gentle or slowest >= job.least_speed
    reason = (
        f"met {job.object} at {slowest:.2f} m/s or more, and lifted it by {100 * lifted:.1f} cm"
    )
    return Verdict(is_fast and lifted >= LIFTED * job.lift, reason, metrics)
