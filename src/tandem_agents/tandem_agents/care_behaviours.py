"""The behaviours that talk to the resident and call the care-giver."""

from py_trees.common import Status

from tandem_agents.dialogue import HELP_IS_COMING, QUESTION, calls_for_help
from tandem_agents.head import DRIVING
from tandem_agents.mission import Mission, Step
from tandem_agents.person_behaviours import TALKING_DISTANCE, may_approach
from tandem_agents.ports import FALLEN, LYING
from tandem_core.frames import Pose2, wrap_angle

WELL, FALL, HELP, NO_ANSWER = "well", "fall", "help", "no_answer"
_LAST_LOOK = 2.0  # seconds after an answer for a changing posture to settle
_OUT_OF_SIGHT = 2.0  # seconds
_DRIVEN = 0.05  # metres or radians


class Ask(Step):
    """Asks until it has a verdict. Fails if the resident has moved out of earshot."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name, mission)
        self._asked = False
        self._answered = False

    def initialise(self) -> None:
        super().initialise()
        self._asked = self._answered = False
        # Of what was said before the question, only a call for help matters.
        if calls := [text for text in self.robot.take_heard() if calls_for_help(text)]:
            self.mission.answers += calls
            self.mission.verdict = HELP

    def update(self) -> Status:
        mission, track = self.mission, self.mission.track
        mission.watch()
        if not self._asked:
            if track.posture != FALLEN and mission.verdict is None and self._out_of_earshot():
                return Status.FAILURE
            self._ask()
        self._listen()
        if track.posture == FALLEN:
            mission.verdict = FALL
        if mission.verdict is not None:
            # Somebody who calls for help may be falling just now, which the alert should say.
            settling = mission.verdict == HELP and not track.steady and self.elapsed < _LAST_LOOK
            return Status.RUNNING if settling else Status.SUCCESS
        if self._answered:
            if track.steady or self.elapsed >= _LAST_LOOK:
                mission.verdict = WELL
        elif self.elapsed >= mission.search.answer_wait:
            if self._out_of_earshot():
                return Status.FAILURE
            mission.unanswered += 1
            if mission.unanswered >= mission.search.questions:
                mission.verdict = NO_ANSWER
            else:
                self._ask()
        return Status.RUNNING if mission.verdict is None else Status.SUCCESS

    def _ask(self) -> None:
        self._asked = True
        self.restart_clock()
        self.robot.say(QUESTION)

    def _listen(self) -> None:
        for text in self.robot.take_heard():
            self.mission.answers.append(text)
            if calls_for_help(text):
                self.mission.verdict = HELP
            if not self._answered:
                self._answered = True
                self.restart_clock()

    def _out_of_earshot(self) -> bool:
        """Silence from somebody who has left says nothing, so long as the robot can follow."""
        mission, track = self.mission, self.mission.track
        far = mission.distance_to(track.latest.xy) > TALKING_DISTANCE
        unseen = self.robot.now() - track.seen_at > _OUT_OF_SIGHT + mission.head.period
        return (far or (unseen and track.posture != LYING)) and may_approach(mission)


class ReportWell(Step):
    """Ends the search if all is well, and fails otherwise."""

    def update(self) -> Status:
        if self.mission.verdict != WELL:
            return Status.FAILURE
        self.mission.announce()
        self.mission.finish(WELL)
        return Status.SUCCESS


class RaiseAlert(Step):
    """Sends the alert, and what the resident has said so far."""

    def update(self) -> Status:
        assert self.mission.verdict is not None
        self.robot.alert(self.mission.verdict, self.mission.announce())
        self.robot.say(HELP_IS_COMING)
        # The channel opens now; anything sent to it earlier was not about this alert.
        self.robot.take_from_caregiver()
        for text in self.mission.answers:
            self.robot.tell_caregiver(text)
        return Status.SUCCESS


class Relay(Step):
    """Passes words both ways for `care_time`, with no goal active, and then ends the search."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name, mission)
        self._parked: Pose2 | None = None

    def initialise(self) -> None:
        super().initialise()
        self._parked = self.mission.pose

    def update(self) -> Status:
        mission = self.mission
        for text in self.robot.take_from_caregiver():
            self.robot.say(text)
        for text in self.robot.take_heard():
            self.robot.tell_caregiver(text)
        if self._parked is not None:
            turned = abs(wrap_angle(mission.pose.yaw - self._parked.yaw))
            if max(turned, mission.distance_to(self._parked.xy)) > _DRIVEN:
                # The care-giver is driving, and needs to see ahead.
                self._parked = None
                mission.aim(mission.head.limited(DRIVING))
            elif not mission.track.misses:
                mission.watch()
        if self.elapsed < mission.search.care_time:
            return Status.RUNNING
        assert mission.verdict is not None
        mission.finish(mission.verdict)
        return Status.SUCCESS
