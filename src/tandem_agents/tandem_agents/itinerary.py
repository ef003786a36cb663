"""Which viewpoints a search has seen, and which it takes next."""

import numpy as np

from tandem_agents.head import Head
from tandem_agents.search_policy import Choices, best_order, nearest_room_first, shortlist
from tandem_agents.travel_map import TravelMap
from tandem_agents.viewpoints import Viewpoint, nearest_room, viewpoints_of
from tandem_core.frames import Array, Pose2
from tandem_core.routine import room_probabilities
from tandem_core.scenario import Scenario
from tandem_core.scenario.person import Routine
from tandem_core.scenario.robot import Robot, Search

_DOUBT = 0.05  # the share of the belief that is spread over all rooms, whatever the routine says
_IN_THE_OPEN = 0.6  # the share of a room that is in view from every one of its viewpoints
_CRUISE = 0.8  # of the top speed
_SETTING_OFF = 1.5  # seconds to turn, speed up and brake


class Itinerary:
    """The rounds of a search over all viewpoints."""

    def __init__(self, scenario: Scenario, robot: Robot, search: Search, head: Head) -> None:
        self._rooms = scenario.world.rooms
        self._search = search
        self._speed = _CRUISE * robot.drive.max_speed
        # People who are not at home are still expected.
        first_person = next(iter(scenario.people.values()), None)
        self._routine = search.routine or (first_person and first_person.routine) or Routine()
        self._viewpoints = viewpoints_of(self._rooms)
        self._scan_times = {
            point: head.scan_time(head.scan(Pose2(*point.xy), point.floor))
            for point in self._viewpoints
        }
        self._unseen = list(self._viewpoints)
        self._last: Viewpoint | None = None
        self._lead: Viewpoint | None = None
        self.round = 1

    def choose(self, here: Array, hour: float, travel: TravelMap) -> Viewpoint | None:
        """The next viewpoint, or None once the last round is over."""
        if self._lead is not None:
            return self._lead
        if not self._unseen:
            if self.round == self._search.rounds:
                return None
            self.round += 1
            self._unseen = list(self._viewpoints)
        # A new round does not begin with the scan that ended the one before.
        options = [point for point in self._unseen if point is not self._last] or self._unseen
        reach = self._seconds(travel, here, options)
        if self._search.strategy == "nearest":
            room = self._last.room if self._last else nearest_room(self._rooms, here)
            return options[nearest_room_first(reach, [point.room for point in options], room)]
        return self._most_promising(options, reach, hour, travel)

    def mark_seen(self, viewpoint: Viewpoint) -> None:
        self._unseen = [point for point in self._unseen if point is not viewpoint]
        self._last, self._lead = viewpoint, None

    def follow_lead(self, place: Array, even_if_seen: bool) -> None:
        """Somebody was glimpsed here, so that room's nearest viewpoint comes next."""
        room = nearest_room(self._rooms, place)
        options = self._viewpoints if even_if_seen else self._unseen
        if in_room := [point for point in options if point.room == room]:
            self._lead = min(in_room, key=lambda point: float(np.linalg.norm(point.xy - place)))

    def _most_promising(
        self, options: list[Viewpoint], reach: Array, hour: float, travel: TravelMap
    ) -> Viewpoint:
        by_room = room_probabilities(self._routine, list(self._rooms), hour)
        belief = np.array([by_room[point.room] for point in options])
        belief = (1 - _DOUBT) * belief + _DOUBT / len(by_room)
        probability = (1 - _IN_THE_OPEN) * belief * [max(point.share, 1e-6) for point in options]
        entered = {point.room for point in self._viewpoints if point not in options}
        rooms = np.array([point.room for point in options])
        in_the_open = _IN_THE_OPEN * belief * [point.room not in entered for point in options]
        scan = np.array([self._scan_times[point] for point in options])
        kept = shortlist(probability + in_the_open, reach + scan)
        points = [options[index] for index in kept]
        between = np.array([self._seconds(travel, point.xy, points) for point in points])
        shares = dict(zip(rooms.tolist(), in_the_open.tolist(), strict=True))
        shared = [(rooms[kept] == room, share) for room, share in shares.items()]
        choices = Choices(probability[kept], reach[kept], between, scan[kept], shared)
        order, _ = best_order(choices, elsewhere=float(np.delete(probability, kept).sum()))
        return options[int(kept[order[0]])]

    def _seconds(self, travel: TravelMap, start: Array, points: list[Viewpoint]) -> Array:
        metres = travel.distances(start, np.array([point.xy for point in points]))
        return metres / self._speed + _SETTING_OFF
