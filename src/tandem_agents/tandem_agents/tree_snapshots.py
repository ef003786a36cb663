"""Shows agents' trees to py_trees_ros's viewers, where that package is installed."""

import re
from collections.abc import Iterable
from importlib.util import find_spec

from py_trees.common import Status

from tandem_agents.tree_watch import TreeWatch, fit_text
from tandem_ros import convert, qos
from tandem_ros.node import TandemNode

# Each topic slows DDS's discovery for everybody, and a crowd has thousands of trees.
MOST_STREAMS = 100
LONGEST_NAME = 80


class TreeSnapshots:
    """A topic for each tree: ~/snapshot_streams/AGENT/TREE."""

    def __init__(self, node: TandemNode) -> None:
        self._node = node
        self._is_installed = find_spec("py_trees_ros") is not None
        self._streams: dict[tuple[str, str], _Stream] = {}

    def publish(self, watches: Iterable[TreeWatch]) -> None:
        """Give it every tree in each tick. Of two with the same name, the last is shown."""
        if not self._is_installed:
            return
        # An edited tree keeps its topic.
        current = {(it.agent, it.tree.partition(", version ")[0]): it for it in watches}
        for gone in [key for key in self._streams if key not in current]:
            self._streams.pop(gone).close()
        for key, watch in current.items():
            if key not in self._streams and len(self._streams) < MOST_STREAMS:
                topic = "/".join(["~/snapshot_streams", *map(_token, key)])
                self._streams[key] = _Stream(self._node, topic)
            if key in self._streams:
                self._streams[key].show(watch)


class _Stream:
    def __init__(self, node: TandemNode, topic: str) -> None:
        from py_trees_ros_interfaces.msg import BehaviourTree

        self._node = node
        self._publisher = node.create_publisher(BehaviourTree, topic, qos.LATCHED)
        self._shown: tuple[TreeWatch, int] | None = None

    def show(self, watch: TreeWatch) -> None:
        """A snapshot is slow to make, so there is none while nobody listens."""
        state = watch, watch.revision
        if state == self._shown or not self._publisher.get_subscription_count():
            return
        from py_trees_ros.conversions import behaviour_to_msg

        self._shown = state
        snapshot = self._publisher.msg_type(changed=True)
        snapshot.statistics.stamp = convert.header(self._node.now()).stamp
        snapshot.statistics.count = round(self._node.now() / self._node.scenario.physics.tick)
        for behaviour in watch.root.iterate():
            message = behaviour_to_msg(behaviour)
            message.name, message.message = fit_text(message.name), fit_text(str(message.message))
            message.is_active = behaviour.status is not Status.INVALID
            snapshot.behaviours.append(message)
        self._publisher.publish(snapshot)

    def close(self) -> None:
        self._node.destroy_publisher(self._publisher)


def _token(name: str) -> str:
    """A name as ROS permits it between two slashes."""
    token = re.sub("[^A-Za-z0-9]+", "_", name[:LONGEST_NAME]).strip("_")
    return token if token[:1].isalpha() else f"n{token}"
