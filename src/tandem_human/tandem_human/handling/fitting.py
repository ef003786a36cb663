"""The posture at a target: a sample from the index, refined, then made exact."""

from dataclasses import dataclass

import numpy as np

from tandem_core.frames import Array
from tandem_human.body import joints
from tandem_human.body.kinematics import segment_frames
from tandem_human.handling.goals import Goal, Option, Sides
from tandem_human.handling.hands import eased, gaze_rows, mirrored_frames, strain
from tandem_human.handling.primitive import Primitive
from tandem_human.handling.sample_index import SampleIndex, index_of
from tandem_human.handling.workplace import Obstruction, Workplace
from tandem_human.ik import shapes, solver
from tandem_human.ik.problem import Setting, aim_rows
from tandem_human.motion.model import MotionModel

# Metres and radians within which a hand is at its target. A body of 2.3 m keeps within 1 cm.
NEAR_ENOUGH = (0.006, 0.12)
_REFINEMENTS, _REFINING_FIRMNESS = 3, 0.1
# How much a sample's likelihood counts against its errors.
_LIKELIHOOD = 0.05
_HEIGHTS = (-0.1, 2.4)
_HAND_AXIS, _HAND_RADIUS = np.array([(0, 0, z) for z in (0.06, 0.0, -0.07, -0.14)]), 0.032


@dataclass(frozen=True)
class Fit:
    """The best that an option allows from one place. `latent` is the refined sample."""

    place: Workplace
    sides: Sides
    option: Option
    latent: Array
    posture: Array
    distance: float
    angle: float
    obstruction: Obstruction | None

    @property
    def works(self) -> bool:
        near = self.distance < NEAR_ENOUGH[0] and self.angle < NEAR_ENOUGH[1]
        return near and self.obstruction is None

    @property
    def effort(self) -> float:
        return float(strain(self.posture, self.place.rest)) + self.option.penalty


def as_right_hand(postures: Array, sides: Sides) -> Array:
    """Primitives know the right hand only. This leads there and back."""
    return joints.mirrored(postures) if sides == (joints.LEFT,) else postures


def search(index: SampleIndex, poses: Array, sides: Sides, oriented: bool) -> tuple[Array, Array]:
    """Samples and misfits for grip frames (n, 4, 4), seen from the person, or for their points."""
    if sides == (joints.LEFT,):
        poses = mirrored_frames(poses)
    elif len(sides) == 2:
        poses = poses.copy()
        poses[:, 1, 3] -= 0.15
    return index.nearest(poses if oriented else poses[:, :3, 3])


def fits(model: MotionModel, goal: Goal, place: Workplace, sides: Sides, tries: int) -> list[Fit]:
    """For as many of the goal's options as `tries`, those nearest to the sample first."""
    node = goal.primitive(sides)
    primitive, index = model.primitives[node], index_of(model, node)
    target = place.to_local @ goal.pose
    (sample,), _ = search(index, target[None], sides, goal.is_grip_frame)
    latent = index.latents[sample].astype(float)
    guess = as_right_hand(primitive.last_postures(latent), sides)
    options = goal.options(place.to_local, sides)
    options.sort(key=lambda option: _unpromising(option, guess, place))
    found = []
    for option in options[:tries]:
        setting = _setting(goal, place, option)
        rows = rows_of(option)
        refined = _refined(primitive, latent, index.gaussians[sample], sides, rows, setting)
        prior = as_right_hand(primitive.last_postures(refined), sides)
        prior = eased(prior, place.rest, {joints.LEFT, joints.RIGHT} - set(sides))
        found.append(exact(goal, place, sides, option, refined, prior))
    return found


def exact(
    goal: Goal, place: Workplace, sides: Sides, option: Option, latent: Array, prior: Array
) -> Fit:
    """Whole-body inverse kinematics from `prior`."""
    setting, prior = _setting(goal, place, option), prior.copy()
    for side in {side for hold in place.holds for side in hold.sides} - set(sides):
        prior[joints.ARMS[side]] = place.rest[joints.ARMS[side]]
    gaze = gaze_rows(prior, option.aims[-1].pose[:3, 3])
    posture = solver.solve(prior, np.vstack([rows_of(option), gaze]), setting)
    distance, angle = np.max([aim.error(posture) for aim in option.aims], axis=0).tolist()
    if goal.brought is None:
        obstruction = place.body_obstruction(posture[None])
    else:
        thing, poses = goal.brought.thing, thing_pose(option, posture)[None]
        obstruction = place.thing_obstruction(thing, poses)
        obstruction = obstruction or place.body_obstruction(posture[None], thing, poses)
    return Fit(place, sides, option, latent, posture, distance, angle, obstruction)


def rows_of(option: Option) -> Array:
    """Its aims, none so far beyond reach that it would pull the feet off the floor."""
    rows = aim_rows(option.aims)
    rows[:, 7] = np.where(rows[:, 4], np.clip(rows[:, 7], *_HEIGHTS), rows[:, 7])
    return rows


def thing_pose(option: Option, posture: Array) -> Array:
    """Where the grasped thing is in this posture."""
    if option.thing_pose is not None:
        return option.thing_pose
    grip = option.grasp[-1]
    return np.asarray(grip.aim(np.eye(4)).frames(posture[None])[0] @ np.linalg.inv(grip.frame))


def _unpromising(option: Option, guess: Array, place: Workplace) -> float:
    """By how far the sample's hand would have to turn, and how deep it would then be in things."""
    aim = option.aims[-1]
    hand = segment_frames(guess[None], aim.segment)[0]
    points = _HAND_AXIS @ hand[:3, :3].T + aim.pose[:3, 3] - hand[:3, :3] @ aim.offset[:3, 3]
    depth = _HAND_RADIUS - shapes.distances_to(place.near.rows, points).min()
    return float(option.penalty + aim.error(guess)[1] + 25 * max(depth, 0))


def _setting(goal: Goal, place: Workplace, option: Option) -> Setting:
    if goal.taken is None:
        return place.setting(goal.thing, option.thing_pose)
    # One leans back against a weight before lifting it.
    grip, setting = option.aims[-1], place.setting()
    weight = (grip.segment, *grip.offset[:3, 3], goal.taken.mass / place.mass)
    masses = np.vstack([setting.masses, weight]) / (1, 1, 1, 1, 1 + weight[-1])
    return setting._replace(masses=masses)


def _refined(
    primitive: Primitive, latent: Array, gaussian: int, sides: Sides, aims: Array, setting: Setting
) -> Array:
    """Gauss-Newton steps on the latent vector, between the aims and the sample's own Gaussian."""
    basis = as_right_hand(primitive.last_components, sides)
    precision, centre = _LIKELIHOOD * primitive.precisions[gaussian], primitive.centres[gaussian]
    # Obstacles would have their say too early: a sample that is inside one is not led out of it.
    setting = setting._replace(solids=setting.solids[:1])
    for _ in range(_REFINEMENTS):
        posture = np.ascontiguousarray(as_right_hand(primitive.last_postures(latent), sides))
        lower, gradient = solver.normal_equations(posture, aims, setting, _REFINING_FIRMNESS)
        hessian = lower + lower.T - np.diag(lower.diagonal())
        slope = basis @ gradient + precision @ (latent - centre)
        latent = latent - np.linalg.solve(basis @ hessian @ basis.T + precision, slope)
    return latent
