"""Finds the contacts that a step would run into, and keeps those of the last step that hold."""

import math
from typing import Any

import numpy as np

from tandem_core.frames import Array
from tandem_geometry.arms import vectors as v
from tandem_geometry.compiled import compiled, compiled_lean
from tandem_haptics.physics import box_tree as tree
from tandem_haptics.physics import poses, records, touch

MOST_HITS = 256
MOST_NEW = 10  # for a pair of bodies, each time that they are swept


@compiled
def sweep(
    bodies: Array, contacts: Array, count: int, features: Array, boxes: Array, links: Array
) -> tuple[int, bool, float]:
    """Adds to `contacts` what bodies meet on their way from `pose` to `next`.

    Returns their number, whether the step must be solved again, and the share of it that is safe.
    """
    hits = np.empty(MOST_HITS + 1, records.CONTACT)
    ways, stack = np.empty((4, 4, 4)), np.empty((256, 2), np.int64)
    spread = np.empty(MOST_HITS)
    urgent, safe = False, 1.0
    for a in range(len(bodies)):
        if bodies[bodies[a].carrier].slot < 0 or not bodies[a].solid:
            continue
        for b in range(len(bodies)):
            is_done = b < a and bodies[bodies[b].carrier].slot >= 0
            if is_done or not _may_meet(bodies[a], bodies[b]):
                continue
            found = 0
            for one, other, kind in ((a, b, 0), (b, a, 0), (min(a, b), max(a, b), 1)):
                poses.relative(bodies[other].pose, bodies[one].pose, ways[0])
                poses.relative(bodies[other].next, bodies[one].next, ways[1])
                hit = hits[MOST_HITS]
                hit.a, hit.b, hit.speed, hit.impulse, hit.bounce = one, other, 0.0, 0.0, 0.0
                hit.friction = math.sqrt(bodies[a].friction * bodies[b].friction)
                stack[0, 0] = bodies[one].roots[records.EDGES if kind else records.VERTICES]
                stack[0, 1] = bodies[other].roots[records.EDGES if kind else records.FACES]
                found = _descend(features, boxes, links, kind, ways, stack, hits, found)
            found = min(found, MOST_HITS)
            for index in range(found):
                before, after = hits[index].before, hits[index].after
                urgent |= after < min(records.URGENT, before - 0.1 * records.URGENT)
                if after < 0 < before:
                    safe = min(safe, 0.5 * before / (before - after))
                elif after < -0.5 * records.RECOVERED and after < before:
                    safe = 0.0
            count = _add_spread(bodies, hits, found, spread, contacts, count)
    return count, urgent, safe


@compiled_lean
def _may_meet(a: Any, b: Any) -> bool:
    if a.carrier == b.carrier or not b.solid:
        return False
    first = v.minus(v.placed(a.pose, v.of(a.middle)), v.placed(b.pose, v.of(b.middle)))
    last = v.minus(v.placed(a.next, v.of(a.middle)), v.placed(b.next, v.of(b.middle)))
    reach = a.radius + b.radius + v.length(v.minus(last, first)) + records.SKIN
    return bool(v.length(first) < reach)


@compiled_lean
def _descend(
    features: Array,
    boxes: Array,
    links: Array,
    kind: int,
    ways: Array,
    stack: Array,
    hits: Array,
    found: int,
) -> int:
    """Down two trees from the roots on `stack`. The last of `hits` is scratch."""
    start, end, hit, depth = ways[0], ways[1], hits[MOST_HITS], 1
    middle, change = ways[2], ways[3]
    turn = tree.halve(start, end, middle, change)
    while depth:
        depth -= 1
        one, other = stack[depth, 0], stack[depth, 1]
        if not tree.meet(
            boxes, one, other, middle, change, turn, records.NOTICED + 0.1 * touch.OVERHANG
        ):
            continue
        if links[one, 0] >= 0 or links[other, 0] >= 0:
            is_larger = boxes[one, 5, 1] > boxes[other, 5, 1]
            splits_one = links[other, 0] < 0 or (links[one, 0] >= 0 and is_larger)
            for child in range(2):
                stack[depth, 0] = links[one, 0] + child if splits_one else one
                stack[depth, 1] = other if splits_one else links[other, 0] + child
                depth += 1
            continue
        for i in range(links[one, 1], links[one, 2]):
            for j in range(links[other, 1], links[other, 2]):
                if _touches(features, kind, i, j, start, end, records.NOTICED, hit):
                    place = found if found < MOST_HITS else found * 97 % MOST_HITS
                    if found < MOST_HITS or hit.after < hits[place].after:
                        hits[place] = hit
                    found += 1
    return found


@compiled_lean
def _touches(
    features: Array, kind: int, i: int, j: int, start: Array, end: Array, near: float, hit: Any
) -> bool:
    if kind == records.VERTEX_FACE:
        return touch.vertex_face(features, i, j, start, end, near, hit)
    return touch.edge_edge(features, i, j, start, end, near, hit)


@compiled_lean
def _add_spread(
    bodies: Array, hits: Array, found: int, spread: Array, contacts: Array, count: int
) -> int:
    """The deepest hit, then each time the one that is deep and far from those taken."""
    for index in range(found):
        spread[index] = 1.0
    for _ in range(min(found, MOST_NEW)):
        best, most = -1, 0.0
        for index in range(found):
            worth = spread[index] * (records.SKIN - hits[index].after)
            if worth > most:
                best, most = index, worth
        if best < 0:
            break
        count = _add(hits[best], contacts, count)
        a, b = bodies[hits[best].a], bodies[hits[best].b]
        place, size = v.placed(a.pose, v.of(hits[best].point)), 2 * min(a.radius, b.radius)
        normal = v.turned(b.pose, v.of(hits[best].normal))
        for index in range(found):
            hit = hits[index]
            apart = v.length(v.minus(v.placed(bodies[hit.a].pose, v.of(hit.point)), place)) / size
            facing = v.dot(v.turned(bodies[hit.b].pose, v.of(hit.normal)), normal)
            turned = 1 - (facing if hit.a == hits[best].a else -facing)
            spread[index] = min(spread[index], apart + turned if apart + turned > 1e-6 else 0.0)
    return count


@compiled_lean
def _add(hit: Any, contacts: Array, count: int) -> int:
    """One between the same features gives way to it."""
    for index in range(count):
        old = contacts[index]
        is_same = old.feature_a == hit.feature_a and old.feature_b == hit.feature_b
        if is_same and old.a == hit.a and old.b == hit.b and old.kind == hit.kind:
            hit.impulse = old.impulse
            contacts[index] = hit
            return count
    if count == len(contacts):
        return count
    contacts[count] = hit
    return count + 1


@compiled
def keep_holding(bodies: Array, contacts: Array, count: int, features: Array) -> int:
    """Measures each contact anew, drops those that have parted, and returns how many are left."""
    pose, kept = np.empty((4, 4)), 0
    for index in range(count):
        it = contacts[index]
        a, b = bodies[it.a], bodies[it.b]
        holds = a.carrier != b.carrier and a.solid and b.solid
        if holds and it.kind < records.PLANE:
            poses.relative(b.pose, a.pose, pose)
            near = 4 * records.SKIN if it.impulse > 0 else (records.SKIN + records.NOTICED) / 2
            holds = _touches(features, it.kind, it.feature_a, it.feature_b, pose, pose, near, it)
        if holds:
            contacts[kept] = contacts[index]
            kept += 1
    return kept
