"""Cuts MakeHuman's body into the closed, dressed surfaces of our rigid segments.

Skin weights say which triangles belong to a limb. Cloth spans hollows, so each ring of a
surface is the convex outline of a slice. A dome about each joint hides the gap of a bent limb.
"""

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from tandem_core.frames import Array
from tandem_human.body import skeleton
from tandem_human.body.head import head_surfaces
from tandem_human.body.makehuman import MakeHuman
from tandem_human.body.mesh import Mesh, outermost, tube
from tandem_human.body.pose import upright
from tandem_human.quaternions import X, unit

# By segment and material, in the segment's frame, for the reference height.
Wardrobe = dict[tuple[str, str], Mesh]

_HAND_BONES = ("hand_l", "thumb", "index", "middle", "ring", "pinky")
_TRUNK_BONES = ("pelvis", "spine", "clavicle", "neck", "thigh")


def cut_surfaces(body: MakeHuman) -> Wardrobe:
    left = _arm(body) | _leg(body)
    right = {("r" + name[1:], cloth): mesh.mirrored() for (name, cloth), mesh in left.items()}
    return _trunk_and_head(body) | left | right


def _rings(
    source: Mesh,
    levels: Array,
    whole: tuple[float, float] = (-np.inf, np.inf),
    ease: float = 0.0,
    least: float = 0.0,
    sides: int = 12,
) -> Array:
    """Convex outlines at these levels, `ease` wider than the skin and at least `least` in radius.

    Outside the range `whole` the limb merges with its neighbour, so the last outline is repeated.
    """
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False) + 1e-6
    rings = []
    for level in levels:
        points = source.section(float(np.clip(level, *whole))).reshape(-1, 2)
        middle = (points.min(0) + points.max(0)) / 2
        spokes = outermost(points[ConvexHull(points).simplices], middle, angles) - middle
        radii = np.maximum(np.linalg.norm(spokes, axis=1, keepdims=True) + ease, least)
        rings.append(np.column_stack([middle + unit(spokes) * radii, np.full(sides, level)]))
    return np.array(rings)


def _along_bone(mesh: Mesh, joint: Array, tip: Array, forward: Array, length: float) -> Mesh:
    """In the frame of a bone that hangs down from `joint`, stretched to our bone's length."""
    up = unit(joint - tip)
    left = unit(np.cross(up, forward))
    axes = np.array([np.cross(left, up), left, up * length / np.linalg.norm(joint - tip)])
    return Mesh((mesh.vertices - joint) @ axes.T, mesh.faces)


def _trunk_and_head(body: MakeHuman) -> Wardrobe:
    trunk = body.skin.part(body.moved_by(*_TRUNK_BONES))

    def piece(levels: list[float], ease: float, bottom: float, top: float) -> Mesh:
        return tube(_rings(trunk, np.array(levels), ease=ease, sides=18), bottom, top)

    pieces = {
        ("pelvis", "trousers"): piece([0.85, 0.89, 0.94, 0.99], 0.002, 0.065, 0.05),
        ("l5", "top"): piece([0.975, 1.02, 1.075, 1.13], 0.009, 0.06, 0.08),
        ("t10", "top"): piece([1.13, 1.19, 1.245, 1.3, 1.36, 1.4, 1.425], 0.008, 0.08, 0.018),
    } | {("skull", material): mesh for material, mesh in head_surfaces(body).items()}
    joints = upright().joints() + body.joints["l-upper-leg"][0] * X
    return {
        (name, material): Mesh(mesh.vertices - joints[skeleton.INDEX[name]], mesh.faces)
        for (name, material), mesh in pieces.items()
    }


def _arm(body: MakeHuman) -> Wardrobe:
    shoulder, elbow, wrist = (body.joints[f"l-{name}"] for name in ("shoulder", "elbow", "hand"))
    arm = body.skin.part(body.moved_by("upperarm_l", "lowerarm_l", "hand_l"))
    # The elbow is bent in the source, which shows the plane that it bends in.
    upper = _along_bone(arm, shoulder, elbow, wrist - elbow, skeleton.UPPER_ARM)
    lower = _along_bone(arm, elbow, wrist, shoulder - elbow, skeleton.FOREARM)
    whole = (-0.23, -0.07)
    sleeve = _rings(upper, np.array([-0.16, -0.08, -0.015]), whole, ease=0.007)
    bare = _rings(upper, np.array([-skeleton.UPPER_ARM, -0.21, -0.15]), whole, sides=10)
    levels = np.array([-skeleton.FOREARM, -0.19, -0.12, -0.06, 0.0])
    forearm = _rings(lower, levels, (-0.24, -0.04), sides=10)

    nearest = KDTree(body.skin.vertices[: body.skin.faces.max() + 1]).query(body.coarse.vertices)[1]
    on_hand = body.moved_by(*_HAND_BONES)[nearest] & (body.coarse.vertices[:, 1] > 0)
    knuckle = body.joints["l-finger-3-1"]
    reach = float(np.linalg.norm(knuckle - wrist))
    hand = _along_bone(body.coarse.part(on_hand).closed(), wrist, knuckle, shoulder - elbow, reach)
    return {
        ("l_upperarm", "top"): tube(sleeve, 0.004, 0.05),
        ("l_upperarm", "skin"): tube(bare, 0.035, 0.01, dome_rings=1),
        ("l_forearm", "skin"): tube(forearm, 0.02, 0.035),
        ("l_hand", "skin"): hand,
    }


def _leg(body: MakeHuman) -> Wardrobe:
    hip, knee, ankle = (body.joints[f"l-{name}"] for name in ("upper-leg", "knee", "ankle"))
    leg = body.skin.part(body.moved_by("thigh_l", "calf_l"))
    upper = _along_bone(leg, hip, knee, X, skeleton.THIGH)
    lower = _along_bone(leg, knee, ankle, X, skeleton.CALF)
    levels = np.array([-skeleton.THIGH, -0.33, -0.22, -0.12, 0.0])
    thigh = _rings(upper, levels, (-1.0, -0.12), ease=0.004, least=0.056)
    # The top of the thigh turns about the hip, inside the pelvis.
    thigh[-1, :, :2] = 0.95 * (thigh[-1, :, :2] - thigh[-1, :, :2].mean(0))
    levels = np.array([-skeleton.CALF + 0.01, -0.25, -0.12, 0.0])
    calf = _rings(lower, levels, (-0.34, 0.0), ease=0.004, least=0.047)
    calf[-1, :, :2] = thigh[0, :, :2]

    # A shoe is sliced from heel to toe, so its axes are rolled round and back again.
    foot = body.skin.part(body.moved_by("foot_l", "ball_l"))
    lengthwise = Mesh(np.roll(foot.vertices - ankle, -1, axis=1), foot.faces)
    rings = _rings(lengthwise, np.array([-0.03, 0.02, 0.07, 0.125, 0.17]), ease=0.008)
    shoe = tube(rings, 0.03, 0.04)
    points = np.roll(shoe.vertices, 1, axis=1)
    points[:, 2] = np.maximum(points[:, 2], -skeleton.ANKLE_HEIGHT)
    return {
        ("l_thigh", "trousers"): tube(thigh, 0.055, 0.075),
        ("l_calf", "trousers"): tube(calf, 0.025, 0.055),
        ("l_hindfoot", "shoes"): Mesh(points, shoe.faces),
    }
