"""One body's movements in legal order, each blended into the next."""

from enum import StrEnum

from tandem_core.frames import Pose2
from tandem_human.body.pose import BodyPose
from tandem_human.motion.falling import Fall, getting_up
from tandem_human.motion.key_poses import ease
from tandem_human.motion.model import FRAME_TIME, MotionModel
from tandem_human.motion.phase_network import Style
from tandem_human.motion.resting import Bed, Seat, lying_down, sitting_down, standing_up
from tandem_human.motion.walker import USUAL, Walker

BLEND_TIME = 0.35
_STILL = (0.0, 0.0, (0.0, 0.0))


class Activity(StrEnum):
    STANDING = "standing"
    WALKING = "walking"
    WORKING = "working"
    SITTING_DOWN = "sitting_down"
    SITTING = "sitting"
    STANDING_UP = "standing_up"
    LYING_DOWN = "lying_down"
    LYING = "lying"
    RISING = "rising"
    FALLING = "falling"
    FALLEN = "fallen"
    GETTING_UP = "getting_up"


# What may follow each activity.
NEXT = {
    Activity.STANDING: (
        Activity.WALKING,
        Activity.WORKING,
        Activity.SITTING_DOWN,
        Activity.FALLING,
    ),
    Activity.WORKING: (Activity.STANDING,),
    Activity.WALKING: (Activity.STANDING, Activity.FALLING),
    Activity.SITTING_DOWN: (Activity.SITTING,),
    Activity.SITTING: (Activity.STANDING_UP, Activity.LYING_DOWN),
    Activity.STANDING_UP: (Activity.STANDING,),
    Activity.LYING_DOWN: (Activity.LYING,),
    Activity.LYING: (Activity.RISING,),
    Activity.RISING: (Activity.SITTING,),
    Activity.FALLING: (Activity.FALLEN,),
    Activity.FALLEN: (Activity.GETTING_UP,),
    Activity.GETTING_UP: (Activity.STANDING,),
}


class IllegalMovement(Exception):
    """A movement was asked for that cannot follow the present one."""


class Mover:
    """Starts standing at `where`. Movements begin when asked for, and run on with `update`."""

    def __init__(
        self, model: MotionModel, scale: float, where: Pose2, style: Style = USUAL
    ) -> None:
        self.model, self.scale, self._style = model, scale, style
        # While the person is off their feet, this waits where they will stand next.
        self.walker = Walker(model, scale, where, style)
        self.activity = Activity.STANDING
        self.pose = self._blend_from = self.walker.pose
        self._elapsed = BLEND_TIME
        self._wanted = _STILL
        self._frames: BodyPose | None = None
        self._seat: Seat | None = None
        self._way_up: BodyPose | None = None

    @property
    def on_feet(self) -> bool:
        return self.activity in (Activity.STANDING, Activity.WALKING)

    @property
    def upright(self) -> bool:
        return self.on_feet or self.activity == Activity.WORKING

    @property
    def busy(self) -> bool:
        """Whether a movement has to end before the next can begin."""
        return self._frames is not None

    def walk(
        self, speed: float, turn_rate: float = 0.0, drift: tuple[float, float] = (0.0, 0.0)
    ) -> None:
        """Metres and radians per second, for the next update only."""
        if self.activity != Activity.WALKING and (speed or turn_rate or any(drift)):
            # The walker sets off smoothly by itself, and a blend would drag its feet.
            self._require(Activity.WALKING)
            self.activity = Activity.WALKING
        self._wanted = (max(speed, 0.0), turn_rate, drift)

    def show(self, pose: BodyPose) -> None:
        """Someone who stands or sits takes a pose of the caller's making, until `relax`."""
        if self.activity not in (Activity.WORKING, Activity.SITTING):
            self._begin(Activity.WORKING)
        self.pose = pose

    def relax(self) -> None:
        if self.activity == Activity.WORKING:
            self._begin(Activity.STANDING)

    def sit_down(self, seat: Seat) -> None:
        """The person must be at the seat's standing place."""
        place = seat.standing_place(self.scale)
        self._require_at(place, Activity.SITTING_DOWN)
        self._begin(Activity.SITTING_DOWN, sitting_down(self.model, seat, self.scale))
        self._seat = seat
        self._wait_at(place)

    def stand_up(self) -> None:
        self._require(Activity.STANDING_UP)
        assert self._seat is not None
        self._begin(Activity.STANDING_UP, standing_up(self.model, self._seat, self.scale))

    def lie_down(self, bed: Bed) -> None:
        """The person must be sitting on the bed's edge."""
        self._require(Activity.LYING_DOWN)
        if self._seat != bed.edge:
            raise IllegalMovement("lying_down needs the person to sit on the edge of that bed")
        frames = lying_down(self.model, bed, self.scale)
        self._begin(Activity.LYING_DOWN, frames)
        self._way_up = frames[::-1]

    def rise(self) -> None:
        self._begin(Activity.RISING, self._way_up)

    def fall(self, fall: Fall) -> None:
        self._require_at(fall.start, Activity.FALLING)
        self._begin(Activity.FALLING, fall.frames)
        self._way_up, place = getting_up(self.model, fall)
        self._wait_at(place)

    def get_up(self) -> None:
        self._begin(Activity.GETTING_UP, self._way_up)

    def skip_to_end(self) -> None:
        """Ends the movement at once, to set a scene before a run begins."""
        if self._frames is not None:
            self.update(len(self._frames) * FRAME_TIME)

    def update(self, dt: float) -> BodyPose:
        """The pose `dt` seconds later. At rest it is the very same object as before."""
        self._elapsed += dt
        if self._frames is not None:
            pose = self._play(self._frames)
        elif self.on_feet:
            pose = self.walker.update(dt, *self._wanted)
            self.activity = Activity.WALKING if self.walker.stepping else Activity.STANDING
        else:
            return self.pose
        self._wanted = _STILL
        if self._elapsed < BLEND_TIME:
            pose = self._blend_from.blend(pose, ease(self._elapsed / BLEND_TIME))
        self.pose = pose
        return pose

    def _wait_at(self, place: Pose2) -> None:
        arms, self.walker = self.walker.arms, Walker(self.model, self.scale, place, self._style)
        self.walker.arms = arms

    def _play(self, frames: BodyPose) -> BodyPose:
        index, share = divmod(self._elapsed / FRAME_TIME, 1)
        if index < len(frames) - 1:
            return frames[int(index)].blend(frames[int(index) + 1], share)
        self.activity, self._frames = NEXT[self.activity][0], None
        self._blend_from, self._elapsed = frames[-1], 0.0
        return frames[-1]

    def _begin(self, activity: Activity, frames: BodyPose | None = None) -> None:
        self._require(activity)
        self.activity, self._frames = activity, frames
        self._blend_from, self._elapsed, self._wanted = self.pose, 0.0, _STILL

    def _require(self, activity: Activity) -> None:
        if activity not in NEXT[self.activity]:
            allowed = ", ".join(NEXT[self.activity])
            raise IllegalMovement(f"{activity} cannot follow {self.activity}; next is {allowed}")

    def _require_at(self, place: Pose2, activity: Activity) -> None:
        self._require(activity)
        off = place.inverse() @ self.walker.where
        if max(abs(off.x), abs(off.y), abs(off.yaw)) > 0.25:
            raise IllegalMovement(f"{activity} starts at {place}, not at {self.walker.where}")
