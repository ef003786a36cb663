"""The directed graph in which the primitives are joined."""

from collections import deque

REST = "rest"
# What may follow each node. Every way out of rest ends with a hand at its target.
NEXT = {
    REST: ("reach", "reach_both", "offer"),
    "reach": ("retract", "screw"),
    "screw": ("screw", "retract"),
    "retract": (REST,),
    "reach_both": ("retract_both",),
    "retract_both": (REST,),
    "offer": ("withdraw",),
    "withdraw": (REST,),
}
PRIMITIVES = tuple(node for node in NEXT if node != REST)
# These are stored backwards, so that every primitive but `screw` ends at the target.
HOMEWARD = tuple(node for node in NEXT if REST in NEXT[node])
TWO_HANDED = ("reach_both", "retract_both")


def way(start: str, goal: str) -> list[str]:
    """The fewest nodes that lead on from `start` to `goal`, which is the last of them."""
    ways = deque([node] for node in NEXT[start])
    while ways[0][-1] != goal:
        nodes = ways.popleft()
        ways.extend([*nodes, node] for node in NEXT[nodes[-1]] if node not in nodes)
    return ways[0]
