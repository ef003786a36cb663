"""Notices what changes in a py_trees tree, for the recording."""

from dataclasses import dataclass, field

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.visitors import VisitorBase

LONGEST_TEXT = 500


@dataclass
class News:
    """Nodes as number, parent, label and kind, and changes as number, status and remark."""

    added: list[tuple[int, int, str, str]] = field(default_factory=list)
    changed: list[tuple[int, str, str]] = field(default_factory=list)


class TreeWatch(VisitorBase):
    """Sees each node as it is ticked, and then all of them, for those that were interrupted."""

    def __init__(self, agent: str, tree: str, root: Behaviour) -> None:
        super().__init__(full=False)
        self.agent, self.tree, self.root = agent, fit_text(tree), root
        self._news = News()
        self._numbers: dict[Behaviour, int] = {}
        self._statuses: dict[Behaviour, Status] = {}
        self._count = 0
        # Counts the changes, taken or not.
        self.revision = 0
        self.finalise()

    def run(self, behaviour: Behaviour) -> None:
        if self._statuses.get(behaviour) is not behaviour.status:
            self._note(behaviour, behaviour.status)

    def finalise(self) -> None:
        nodes, statuses = [self.root], self._statuses
        for node in nodes:
            if statuses.get(node) is not node.status:
                self._note(node, node.status)
            nodes += node.children
        if len(nodes) < len(statuses):
            present = set(nodes)
            for node in [node for node in statuses if node not in present]:
                self._note(node, Status.INVALID)
                del statuses[node], self._numbers[node]

    def tick(self) -> None:
        """Ticks the tree, where no BehaviourTree does."""
        statuses = self._statuses
        for node in self.root.tick():
            if statuses.get(node) is not node.status:
                self._note(node, node.status)
        self.finalise()

    def take(self) -> News | None:
        if not (self._news.added or self._news.changed):
            return None
        news, self._news = self._news, News()
        return news

    def _note(self, node: Behaviour, status: Status) -> None:
        number = self._number(node)
        self.revision += 1
        if self._statuses[node] is not status:
            self._statuses[node] = status
            remark = "" if status is Status.INVALID else fit_text(str(node.feedback_message))
            self._news.changed.append((number, status.name, remark))

    def _number(self, node: Behaviour) -> int:
        """Siblings are numbered together, so that numbers tell their order."""
        if node not in self._numbers:
            above = None if node is self.root else node.parent
            parent = -1 if above is None else self._number(above)
            for each in (*(above.children if above else ()), node):
                if each not in self._numbers:
                    self._numbers[each], self._statuses[each] = self._count, Status.INVALID
                    kind = str(getattr(each, "kind", type(each).__name__))
                    self._news.added.append(
                        (self._count, parent, fit_text(each.name), fit_text(kind))
                    )
                    self._count += 1
        return self._numbers[node]


def fit_text(text: str) -> str:
    return text[:LONGEST_TEXT].encode(errors="replace").decode().replace("\0", "")
