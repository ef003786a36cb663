"""The topics on which a run announces changes of its objects and keep-out zones."""

from collections.abc import Callable, Sequence

from tandem_core.scenario.world import Zone
from tandem_interfaces.msg import ZoneChange
from tandem_ros import qos
from tandem_ros.node import TandemNode

OBJECT_CHANGES, ZONE_CHANGES = "/object_changes", "/zone_changes"


def follow_zones(node: TandemNode, on_change: Callable[[Sequence[Zone]], None]) -> None:
    """`on_change` is given all the zones. They change only through Linked Data."""
    zones = dict(node.scenario.world.keep_out)

    def take_in(change: ZoneChange) -> None:
        corners = tuple(zip(change.outline[::2], change.outline[1::2], strict=False))
        try:
            zones[change.name] = Zone(outline=corners)
        except ValueError:
            zones.pop(change.name, None)
        on_change(list(zones.values()))

    if node.scenario.has_linked_data:
        node.create_subscription(ZoneChange, ZONE_CHANGES, take_in, qos.COMPLETE)
