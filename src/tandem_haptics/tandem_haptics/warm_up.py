"""Loads or compiles every hot loop, so that none holds up a loop that runs on the wall clock."""

from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import SUPPORTS
from tandem_haptics.protocol import State
from tandem_haptics.stepped import Stepped

_PARTS = {
    "plate": {"fixed": True, "shapes": [{"size": (0.05, 0.05, 0.01)}]},
    "cube": {"pose": {"z": 0.011}, "shapes": [{"size": (0.01, 0.01, 0.01)}]},
}


def warm_up() -> None:
    supports, hands = dict.fromkeys(SUPPORTS, True), {"right": {"pose": {"z": 0.011}}}
    assembly = {"parts": _PARTS, "supports": supports, "hands": hands}
    loops = Stepped(Scenario.model_validate({"assembly": assembly | {"operator": {"present": 0}}}))
    loops.loops["right"].receive(State(1, 0, True, False, 0, (0, 0, 0), (0, 0, 0, 1)).pack(), 0.0)
    loops.advance(0.02)
