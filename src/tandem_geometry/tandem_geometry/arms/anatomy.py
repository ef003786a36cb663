"""Which parts of a URDF are the arm, its tip and its gripper."""

import math
import re
from dataclasses import dataclass

import numpy as np

from tandem_core.scenario.arm import Gripper
from tandem_geometry.urdf import Joint, Urdf

FINGER_DEPTH = 2  # joints in a row that still count as a finger
GRIP_EFFORT = 40.0  # for a finger whose URDF gives no limit
_TIP_WORDS = ("tcp", "grasp", "tool0", "tool", "tip", "effector", r"(^|_)eef?(_|$)", "flange")


@dataclass(frozen=True)
class Finger:
    """A gripper's joint that mimics no other."""

    joint: Joint
    open: float
    closed: float
    effort: float

    def at(self, share: float) -> float:
        """The position at which it is this far open, from 0 to 1."""
        return self.closed + share * (self.open - self.closed)

    def share(self, position: float) -> float:
        return (position - self.closed) / (self.open - self.closed or 1.0)


def joints_below(urdf: Urdf, link: str) -> list[Joint]:
    """The movable joints that hang directly from the rigid body of which `link` is the top."""
    return [joint for joint in urdf.movable_joints() if urdf.carrier(joint.parent)[0] == link]


def subtree(urdf: Urdf, link: str) -> list[Joint]:
    """All movable joints beyond that body, parents first."""
    joints = joints_below(urdf, link)
    for joint in joints:
        joints += joints_below(urdf, joint.child)
    return joints


def _depths(urdf: Urdf) -> dict[str, int]:
    """The most joints in a row from each one outwards, without those that mimic."""
    depths: dict[str, int] = {}
    for joint in reversed(subtree(urdf, urdf.root)):
        beyond = (depths[child.name] for child in joints_below(urdf, joint.child))
        depths[joint.name] = (joint.mimics is None) + max(beyond, default=0)
    return depths


def default_tip(urdf: Urdf) -> str:
    """Down the longest chain until it parts into fingers, and there the likeliest tool frame."""
    body, passed, depth = urdf.root, 0, _depths(urdf)
    while joints := joints_below(urdf, body):
        deepest = max(joints, key=lambda joint: depth[joint.name])
        is_named = re.search("finger|jaw|gripper|knuckle", deepest.name, re.IGNORECASE)
        if depth[deepest.name] <= min(passed, FINGER_DEPTH) and (len(joints) > 1 or is_named):
            break
        body, passed = deepest.child, passed + 1
    fixed = [link for link in urdf.links if urdf.carrier(link)[0] == body]

    def likelihood(link: str) -> tuple[float, int]:
        named = [bool(re.search(word, link.lower())) for word in _TIP_WORDS]
        rank = len(named) - named.index(True) if any(named) else 0
        away = float(np.linalg.norm(urdf.carrier(link)[1][:3, 3]))
        # A flange named tool0 may lie behind a gripper, but a camera beyond the tool is no tip.
        return round(away, 3) + (rank > 0) + (rank >= len(named) - 1), rank

    return max(reversed(fixed), key=likelihood)


def arm_joints(urdf: Urdf, tip: str) -> list[Joint]:
    """The joints that move the tip and mimic none, from the root outwards."""
    joints: list[Joint] = []
    while joint := urdf.joint_above(tip):
        if joint.kind != "fixed":
            joints.append(urdf.joints[joint.mimics or joint.name])
        tip = joint.parent
    return list({joint.name: joint for joint in reversed(joints)}.values())


def fingers_of(urdf: Urdf, tip: str, gripper: Gripper) -> list[Finger]:
    """A sliding finger is closed at the limit nearer to zero, and a turning one open there."""
    fingers: list[Finger] = []
    depths = _depths(urdf)
    for joint in subtree(urdf, urdf.carrier(tip)[0]):
        # Anything else is the rest of an arm whose tip was set half-way, and only holds still.
        is_finger = depths[joint.name] <= FINGER_DEPTH and joint.upper - joint.lower < math.pi
        if is_finger and joint.mimics is None and not joint.passive:
            near, far = sorted((joint.lower, joint.upper), key=abs)
            opened, closed = (far, near) if joint.kind == "prismatic" else (near, far)
            if not fingers:
                opened = opened if gripper.open is None else gripper.open
                closed = closed if gripper.closed is None else gripper.closed
            effort = min(gripper.effort or GRIP_EFFORT, joint.effort)
            fingers.append(Finger(joint, opened, closed, effort))
    return fingers
