"""Has the compiled code and the indexes ready before a run's clock starts."""

import numpy as np

from tandem_core.frames import Pose2, transform
from tandem_human.body import joints, skeleton
from tandem_human.handling.goals import Reach
from tandem_human.handling.planner import Planner
from tandem_human.handling.sample_index import index_of
from tandem_human.handling.workplace import Obstacles, Workplace
from tandem_human.ik.problem import NO_SOLIDS
from tandem_human.motion.walker import standing_posture


def warm_up(planner: Planner) -> None:
    """Plans one reach in an empty world, and searches the other primitives once."""
    rest, nothing = standing_posture(planner.model.idle), Obstacles(NO_SOLIDS, np.array([], str))
    place = Workplace(Pose2(), rest, nothing, (), skeleton.REFERENCE_MASS)
    goal = Reach(transform((0.4, -0.2, 1.2)), [(joints.RIGHT,)], oriented=False)
    planner.plan(goal, place, lambda stances: np.zeros(len(stances)))
    for node in ("retract", "reach_both", "retract_both", "offer", "withdraw"):
        index_of(planner.model, node).nearest(goal.pose[None, :3, 3])
