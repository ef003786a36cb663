"""Holds a watched run to the speed that its viewer asks for, between one tick and the next."""

import time
from collections.abc import Callable

from tandem_bringup.plan import RunPlan
from tandem_bringup.stop import StopRequest
from tandem_core.feed import Feed, feed_for

# Ticks that pass even in a run that starts paused. Before, it has nothing to show.
LEAD_IN = 2
# Wall seconds: of lost time that is made up for, and between looks at the stop request.
MOST_BEHIND, POLL_PERIOD = 0.5, 0.1


def pace_of(plan: RunPlan, stop: StopRequest) -> Callable[[float], None] | None:
    """To be called after each tick. None if nobody watches."""
    feed = feed_for(plan.out)
    return None if feed is None else Pace(feed, plan.scenario.physics.tick, stop).hold


class Pace:
    def __init__(self, feed: Feed, tick: float, stop: StopRequest) -> None:
        self._feed, self._tick, self._stop = feed, tick, stop
        self._stepped = -LEAD_IN
        self._released = time.monotonic()

    def hold(self, _simulated: float) -> None:
        while not self._stop and (seconds := self._seconds_to_wait()) > 0:
            self._feed.has_order.wait(min(seconds, POLL_PERIOD))
            self._feed.has_order.clear()

    def _seconds_to_wait(self) -> float:
        """Once that is 0, the next tick counts as released."""
        order, now = self._feed.order, time.monotonic()
        if order.speed > 0:
            due = max(self._released + self._tick / order.speed, now - MOST_BEHIND)
            if due <= now:
                self._released, self._stepped = due, order.steps
            return due - now
        self._released = now
        if self._stepped >= order.steps:
            return POLL_PERIOD
        self._stepped += 1
        self._feed.tell("stepped", self._stepped)
        return 0.0
