"""What the behaviours of one search share."""

from collections import deque

import numpy as np
from py_trees.behaviour import Behaviour

from tandem_agents.head import Head
from tandem_agents.itinerary import Itinerary
from tandem_agents.ports import DONE, UNKNOWN, Finding, Frame, Look, Searcher
from tandem_agents.tracker import Track, Tracker
from tandem_agents.travel_map import TravelMap
from tandem_agents.viewpoints import Viewpoint, nearest_room
from tandem_core.frames import Array, Pose2
from tandem_core.scenario import Scenario
from tandem_core.scenario.robot import Robot, Search

_RECENT = 8.0  # seconds for which floor that was in a picture counts as seen
_ON_TARGET = 0.25  # radians
# Where to look, relative to the last sighting, after each frame that missed the person.
_CASTS = (
    *(Look(0, 0), Look(0, 0), Look(0, 0.3)),
    *(Look(0.8, 0), Look(1.6, 0), Look(-0.8, 0), Look(-1.6, 0)),
)
# With too little in view, look up for a head and down for legs in turn.
_NODS = (Look(0, -0.35), Look(0, -0.35), Look(0, 0), Look(0, 0.2))


class Mission:
    """The robot, what it was told about the home, and what it has learned so far."""

    def __init__(
        self, robot: Searcher, scenario: Scenario, body: Robot, search: Search, head: Head
    ) -> None:
        self.robot = robot
        self.body = body
        self.search = search
        self.head = head
        self.rooms = scenario.world.rooms
        self.hour_at = scenario.hour_at
        self.itinerary = Itinerary(scenario, body, search, head)
        self.tracker = Tracker()
        self.pose = Pose2()
        self.new_frames: list[Frame] = []
        self.recent_frames: deque[Frame] = deque()
        self.viewpoint: Viewpoint | None = None
        self.goal: Array | None = None
        self.approaches: list[Array] = []
        self.unanswered = 0
        self.answers: list[str] = []
        self.verdict: str | None = None
        self.done = False
        self._aim: Look | None = None
        self._watching = False
        self._announced: Finding | None = None

    @property
    def track(self) -> Track:
        assert self.tracker.track is not None
        return self.tracker.track

    @property
    def lost(self) -> bool:
        """Whether the head has cast about for the tracked person in vain."""
        return self.track.misses >= len(_CASTS)

    def sense(self, pose: Pose2) -> None:
        self.pose = pose
        self.new_frames = self.robot.take_frames()
        for frame in self.new_frames:
            on_target = self._aim is not None and frame.look.near(self._aim, _ON_TARGET)
            self.tracker.see(frame, aimed=self._watching and on_target)
            self.recent_frames.append(frame)
            while self.recent_frames[0].time < frame.time - _RECENT:
                self.recent_frames.popleft()

    def distance_to(self, place: Array) -> float:
        return float(np.linalg.norm(place - self.pose.xy))

    def travel_map(self) -> TravelMap:
        return TravelMap(self.robot.map(), self.rooms, self.pose.xy, self.body.radius)

    def aim(self, look: Look) -> None:
        self._watching = False
        if self._aim is None or not look.near(self._aim, 0.03):
            self._aim = look
            self.robot.aim(look)

    def watch(self) -> None:
        """Keep the head on the tracked person, or cast about for them."""
        track = self.track
        offset = _CASTS[track.misses % len(_CASTS)]
        if track.latest.posture == UNKNOWN and not track.misses:
            offset = _NODS[(track.hits - 1) % len(_NODS)]
        self.aim(self.head.toward(self.pose, track.latest, self.robot.look(), offset))
        self._watching = True

    def announce(self) -> Finding:
        """Publish whom the robot has found, unless that says nothing new."""
        sighting, jpeg = self.track.summary()
        before = self._announced
        assert self.track.confirmed_at is not None
        time = before.time if before else self.track.confirmed_at
        finding = Finding(time, sighting, nearest_room(self.rooms, sighting.xy), jpeg)
        news = (finding.room, sighting.posture, jpeg)
        if before is None or news != (before.room, before.sighting.posture, before.jpeg):
            self._announced = finding
            self.robot.announce(finding)
        return finding

    def finish(self, verdict: str) -> None:
        self.done = True
        self.robot.report(DONE, verdict)


class Step(Behaviour):
    """A behaviour of a search, which knows how long it has been running."""

    def __init__(self, name: str, mission: Mission) -> None:
        super().__init__(name)
        self.mission = mission
        self.robot = mission.robot
        self._began = 0.0

    def initialise(self) -> None:
        self.restart_clock()

    def restart_clock(self) -> None:
        self._began = self.robot.now()

    @property
    def elapsed(self) -> float:
        return self.robot.now() - self._began
