"""Tells an arm's grip on a part from a collision."""

import math

from tandem_core.scenario import Scenario
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ArmEvent
from tandem_geometry.arms.chain import TOOL
from tandem_geometry.arms.installed import installed_arms
from tandem_geometry.solids import moving_carrier


class Grips:
    """`carried` are the objects that arms were asked to pick."""

    def __init__(self, recording: Recording, scenario: Scenario) -> None:
        self._objects = scenario.world.objects
        self._fingers, self._tools = set(), set()
        controller = scenario.arm_controller
        # Without a job, a controller's tools may touch whatever is loose.
        loose = [name for name, part in self._objects.items() if part.mass]
        self._handled = (controller.handled or loose) if controller else ()
        for name, arm in installed_arms(scenario).items():
            chain, hand = arm.chain, arm.urdf.carrier(arm.tip)[0]
            fingers = {
                link
                for link, role in zip(chain.links, chain.bodies["role"], strict=True)
                if role == TOOL
            } - {hand}
            self._tools |= {f"{name}/{link}" for link in arm.tool_links}
            self._fingers |= {
                f"{name}/{link}" for link in arm.urdf.links if arm.urdf.carrier(link)[0] in fingers
            }
        # From when on each arm may grip each object; None stands for any.
        self._since: dict[tuple[str, str | None], float] = {}
        for event in recording.table(ArmEvent):
            name = event.target.partition("/")[0]
            if event.action == "gripper":
                self._since.setdefault((event.arm, None), event.time)
            elif event.action == "pick" and name in self._objects:
                self._since.setdefault(
                    (event.arm, moving_carrier(scenario.world, name)[0]), event.time
                )
        self.carried = {name for _, name in self._since if name}

    def excuses(self, own: str, other: str, time: float) -> bool:
        """Whether the link `own` is a finger, on its fellow or on something that it is to hold."""
        arm, model = own.partition("/")[0], other.partition("/")[0]
        if model in self._handled and (own in self._tools or own in self._fingers):
            return True
        if own not in self._fingers:
            return False
        if model == arm:
            return other in self._fingers
        is_loose = model in self._objects and self._objects[model].mass is not None
        return is_loose and any(
            time >= self._since.get((arm, it), math.inf) for it in (model, None)
        )
