"""An executor that serves nodes in a fixed order, at a fraction of the stock executor's cost.

rclpy's own keeps nodes in a set, so its order differs between processes, and it builds a new
wait set, with two QoS event handlers for each topic, for every few callbacks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import CoroutineType
from typing import Any

from rclpy.event_handler import EventHandler
from rclpy.exceptions import InvalidHandle
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.task import Task

from tandem_bringup.inbox import Inbox, open_inboxes
from tandem_bringup.wait_set import Entities, ReusableWaitSet
from tandem_core.errors import RunError

# QoS warnings and type descriptions matter only to outsiders, and get a turn every so many drains.
HOUSEKEEPING_PERIOD = 50
# Far more than any chain of replies within one tick: beyond it, nodes are echoing each other.
MOST_ROUNDS = 10_000
# Far more than any exchange over services and actions needs. What an outside program sends
# beyond it waits for the next drain, so that no flood can hold up the clock.
MOST_WAITS = 100


@dataclass(frozen=True)
class _Turn:
    """What one node is served in its turn."""

    inboxes: tuple[Inbox, ...]
    timers: tuple[Any, ...]


@dataclass(frozen=True)
class _Shift:
    """What is served while some of the nodes rest."""

    turns: tuple[_Turn, ...]
    traffic: ReusableWaitSet


class OrderedExecutor(Executor):
    """Single-threaded. Callback groups play no part, as one callback runs at a time."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._ordered = list(nodes)
        self._pending: list[Task] = []
        self._changed = True
        self._drains = 0
        self._resting: tuple[Node, ...] = ()
        super().__init__(context=nodes[0].context)
        for node in nodes:
            self.add_node(node)
        self._collect()

    def get_nodes(self) -> list[Node]:
        return list(self._ordered)

    def wake(self) -> None:
        """Nodes call this when they create or destroy an entity."""
        self._changed = True

    def create_task(self, callback: Callable[..., Any], *args: Any, **kwargs: Any) -> Task:
        task = Task(callback, args, kwargs, executor=self)
        self._pending.append(task)
        return task

    def drain(self, resting: Sequence[Node] = ()) -> None:
        """Give each node a turn, its messages before its timers, then serve what is still ready.

        A message sent down the order of nodes is thus seen by the receiver's timers of this tick.
        The messages, requests and timers of the `resting` nodes wait for a later drain.
        """
        self._begin(resting)
        self._take_turns(with_timers=True)
        for _ in range(MOST_WAITS):
            self._settle()
            if not self._serve(self._shift.traffic.wait(0.0)):
                break
        if self._drains % HOUSEKEEPING_PERIOD == 0:
            self._serve(self._housekeeping.wait(0.0))

    def spin_once(self, timeout_sec: float | None = None) -> None:
        """Wait for messages and serve them. Timers run on simulated time, so /clock wakes them."""
        self._begin(())
        ready = self._shift.traffic.wait(timeout_sec)
        if not self._serve(ready) or self._drains % HOUSEKEEPING_PERIOD == 0:
            self._serve(self._housekeeping.wait(0.0))
        for turn in self._shift.turns:
            for timer in turn.timers:
                self._fire(timer)
        while self._run_tasks():
            pass

    def _begin(self, resting: Sequence[Node]) -> None:
        self._drains += 1
        self._resting = tuple(resting)
        if self._changed:
            self._collect()
        self._shift = self._current_shift()

    def _settle(self) -> None:
        """Go on until the nodes have no more to say to each other on topics."""
        for _ in range(MOST_ROUNDS):
            progressed = self._run_tasks()
            progressed |= self._take_turns(with_timers=False)
            if self._changed:
                self._collect()
            if not progressed:
                return
        raise RunError("the nodes keep answering each other, so this tick never ends")

    def _collect(self) -> None:
        self._changed = False
        self._inboxes = open_inboxes(self._ordered)
        self._shifts: dict[tuple[Node, ...], _Shift] = {}
        self._housekeeping = ReusableWaitSet(_sorted_entities(self._ordered)[1], self.context)
        self._shift = self._current_shift()

    def _current_shift(self) -> _Shift:
        if self._resting not in self._shifts:
            awake = [node for node in self._ordered if node not in self._resting]
            turns = tuple(
                _Turn(tuple(self._inboxes[it] for it in node.subscriptions), tuple(node.timers))
                for node in awake
            )
            traffic = ReusableWaitSet(_sorted_entities(awake)[0], self.context)
            self._shifts[self._resting] = _Shift(turns, traffic)
        return self._shifts[self._resting]

    def _serve(self, ready: Entities) -> bool:
        for subscription in ready.subscriptions:
            # Bounded, so that a publisher that never pauses cannot starve the rest.
            self._deliver(self._inboxes[subscription], subscription.qos_profile.depth or 1)
        for service in ready.services:
            self._start(self._take_service(service))
        for client in ready.clients:
            self._start(self._take_client(client))
        for guard in ready.guards:
            self._start(self._take_guard_condition(guard))
        for waitable in ready.waitables:
            self._start(self._take_waitable(waitable))
        return bool(ready)

    def _take_turns(self, *, with_timers: bool) -> bool:
        """Serve the nodes' messages to each other. True if there were any."""
        served = False
        for turn in self._shift.turns:
            for inbox in turn.inboxes:
                if inbox.announced:
                    self._deliver(inbox, inbox.announced)
                    served = True
            for timer in turn.timers if with_timers else ():
                self._fire(timer)
        return served

    def _deliver(self, inbox: Inbox, at_most: int) -> None:
        inbox.announced = 0
        for _ in range(at_most):
            arguments = inbox.take()
            if arguments is None:
                return
            outcome = inbox.subscription.callback(*arguments)
            if isinstance(outcome, CoroutineType):
                self.create_task(_finish, outcome)

    def _fire(self, timer: Any) -> None:
        """rclpy would inspect the callback's signature each time, at more cost than the call."""
        try:
            with timer.handle:
                if not timer.handle.is_timer_ready():
                    return
                timer.handle.call_timer()
        except InvalidHandle:
            return
        if isinstance(outcome := timer.callback(), CoroutineType):
            self._start(partial(_finish, outcome))

    def _start(self, coroutine_function: Callable[[], Any] | None) -> None:
        if coroutine_function is not None:
            task = Task(coroutine_function, executor=self)
            if not _advance(task):
                self._pending.append(task)

    def _run_tasks(self) -> bool:
        """Resume the waiting coroutines and done-callbacks. True if any ended or is new."""
        if not self._pending:
            return False
        tasks, self._pending = self._pending, []
        unfinished = [task for task in tasks if not _advance(task)]
        progressed = bool(self._pending) or len(unfinished) < len(tasks)
        self._pending[:0] = unfinished
        return progressed


def _sorted_entities(nodes: Sequence[Node]) -> tuple[Entities, Entities]:
    """Those of the nodes' traffic, and those of housekeeping."""
    traffic, housekeeping = Entities(), Entities()
    for node in nodes:
        traffic.subscriptions.extend(node.subscriptions)
        traffic.clients.extend(node.clients)
        traffic.guards.extend(node.guards)
        for service in node.services:
            describes_types = service.srv_type.__name__ == "GetTypeDescription"
            (housekeeping if describes_types else traffic).services.append(service)
        for waitable in node.waitables:
            is_event = isinstance(waitable, EventHandler)
            (housekeeping if is_event else traffic).waitables.append(waitable)
    return traffic, housekeeping


def _advance(task: Task) -> bool:
    """Run a task until it waits or ends. True if it has ended."""
    task()
    error = task.exception()
    if error is not None:
        raise error
    return bool(task.done() or task.cancelled())


async def _finish(coroutine: Any) -> None:
    await coroutine
