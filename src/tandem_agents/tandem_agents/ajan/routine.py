"""One behaviour of an agent: a tree, the events that start it, and its execution knowledge."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from pyoxigraph import Quad

from tandem_agents.tree_watch import TreeWatch
from tandem_core.own_code import blamed_on
from tandem_rdf.http import Message, Refusal
from tandem_rdf.sparql.base import Base
from tandem_rdf.vocabulary import AJAN, TD, Term

if TYPE_CHECKING:
    from tandem_agents.ajan.agent import Agent

START = TD.Start
MAX_EVENTS = 1000


@dataclass(frozen=True)
class Event:
    """`document` is a body that is no RDF. Unless `queued`, it replaces the one before it."""

    kind: Term
    statements: Sequence[Quad] = ()
    document: Message | None = None
    queued: bool = True


@dataclass(eq=False)
class Delivery:
    """An event for one routine. `succeeded` is set when the run that dealt with it has ended."""

    event: Event
    routine: "Routine"
    succeeded: bool | None = None


class Routine:
    """Each event that no node takes meanwhile starts a run of its own, one after the other."""

    def __init__(
        self,
        agent: "Agent",
        label: str,
        grow: Callable[["Routine"], Behaviour],
        triggers: Sequence[Term] = (),
        forgets: bool = False,
    ) -> None:
        self.agent, self.label, self.triggers, self._forgets = agent, label, triggers, forgets
        self.scratch = Base(agent.circumstances)
        self.runs = 0
        self.remark = ""
        self.own_code: Path | None = None
        self._inbox: list[Delivery] = []
        self._in_hand: list[Delivery] = []
        # The descriptions that its trees were built from.
        self.sources: set[Term] = set()
        self.grow, self.root = grow, grow(self)
        self.watch = TreeWatch(agent.name, label, self.root)
        self._former_watches: list[TreeWatch] = []
        self._version = 1

    @property
    def is_busy(self) -> bool:
        return bool(self._in_hand or self._inbox)

    def notify(self, event: Event) -> Delivery:
        if not event.queued:
            for older in [it for it in self._inbox if it.event.kind == event.kind]:
                if older not in self._in_hand:
                    self.withdraw(older)
        if len(self._inbox) >= MAX_EVENTS:
            raise Refusal(429, f"{MAX_EVENTS:,} events are already waiting for {self.label}")
        self._inbox.append(Delivery(event, self))
        return self._inbox[-1]

    def take(self, kind: Term | None) -> Event | None:
        """The oldest waiting event of that kind, or of any."""
        for delivery in self._inbox:
            if kind in (None, AJAN.All, delivery.event.kind):
                self._inbox.remove(delivery)
                if delivery not in self._in_hand:
                    self._in_hand.append(delivery)
                if len(self._in_hand) > MAX_EVENTS:
                    self._in_hand.pop(1).succeeded = True
                return delivery.event
        return None

    def withdraw(self, delivery: Delivery) -> None:
        if delivery in self._in_hand:
            self.interrupt()
        elif delivery in self._inbox:
            self._inbox.remove(delivery)
            delivery.succeeded = False

    def abandon(self) -> None:
        for delivery in [*self._in_hand, *self._inbox]:
            self.withdraw(delivery)

    def interrupt(self) -> None:
        if self._in_hand:
            with self._blame():
                self.root.stop(Status.INVALID)
            self.watch.finalise()
            self._end(False)

    def start_over(self, root: Behaviour) -> None:
        """With a new tree, which gets the event that started the run under way.

        A tree that runs only once runs again, if it has ended.
        """
        self.root.stop(Status.INVALID)
        self.watch.finalise()
        self._former_watches.append(self.watch)
        self._version += 1
        self.root = root
        self.watch = TreeWatch(self.agent.name, f"{self.label}, version {self._version}", root)
        if self._in_hand and self._in_hand[0] not in self._inbox:
            self._inbox.insert(0, self._in_hand[0])
        elif self.runs and not (self.is_busy or self.triggers or self.agent.is_leaving):
            self.notify(Event(START))

    def take_watches(self) -> list[TreeWatch]:
        """That of its tree, and once more those of the trees that it replaced."""
        former, self._former_watches = self._former_watches, []
        return [*former, self.watch]

    def tick(self) -> None:
        if not self._in_hand:
            if not self._inbox:
                return
            self._in_hand = [self._inbox[0]]
        with self._blame():
            self.watch.tick()
        if self.root.status is not Status.RUNNING:
            self._end(self.root.status is Status.SUCCESS)

    def _blame(self) -> AbstractContextManager[None]:
        return nullcontext() if self.own_code is None else blamed_on(self.own_code)

    def _end(self, succeeded: bool) -> None:
        self.runs += 1
        failed = self.root.status is Status.FAILURE
        self.remark = _why(self.root) if failed else "" if succeeded else "an interruption"
        for delivery in self._in_hand:
            delivery.succeeded = succeeded
        self._inbox = [it for it in self._inbox if it.succeeded is None]
        self._in_hand = []
        if self._forgets:
            self.scratch = Base(self.agent.circumstances)


def _why(node: Behaviour) -> str:
    """The last node to have failed below a failed one, and its remark."""
    while failed := [child for child in node.children if child.status is Status.FAILURE]:
        if node.feedback_message:
            break
        node = failed[-1]
    return f"{node.name}: {node.feedback_message}" if node.feedback_message else node.name
