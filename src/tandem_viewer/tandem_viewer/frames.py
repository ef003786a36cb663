"""One moment of a run, live or recorded, in the parts that the page shows."""

import json
import math
from collections import defaultdict
from time import monotonic
from typing import Any

import numpy as np

from tandem_core import knocks
from tandem_core.scenario import Scenario
from tandem_evaluation import records
from tandem_evaluation.recording import States
from tandem_viewer.history import History
from tandem_viewer.ledger import Ledger
from tandem_viewer.meshes import Meshes
from tandem_viewer.pictures import data_url
from tandem_viewer.scenery import Json, Scenery, numbers, part_body
from tandem_viewer.signals import Signals

# Simulated seconds for which a contact stays marked.
CONTACT_SECONDS = 0.3
# Wall seconds between renewals of what is costly, while a run goes on beside us.
SLOW_PERIOD = 0.25
MOST_LINES = 30
# Of a series that a page goes on with, so that its first new point has a speed.
OVERLAP = 0.2


class Frames:
    def __init__(
        self, scenario: Scenario, history: History, ledger: Ledger, meshes: Meshes
    ) -> None:
        self.scenario, self.history, self.ledger = scenario, history, ledger
        self.scenery = Scenery(scenario, meshes)
        self._signals = Signals(scenario, self.scenery, history, ledger)
        self._slow: tuple[object, float, Json] = (None, 0.0, {})
        self._facts = self._about()

    def at(self, time: float, layers: list[str], agent: str | None, is_exact: bool) -> Json:
        """Unless it `is_exact`, all but the poses and contacts may be from a moment ago."""
        states = self.history.last_states(time)
        time = float(states.times[-1]) if states else 0.0
        wishes, made_at, slow = self._slow
        if is_exact or wishes != (layers, agent) or monotonic() - made_at > SLOW_PERIOD:
            slow = self._slow_parts(time, states, layers, agent)
            self._slow = (layers, agent), monotonic(), slow
        rows = zip(states.names, numbers(states.poses[-1]), strict=True) if states else ()
        return slow | {
            "time": time,
            "has_begun": states is not None,
            "about": self._facts,
            "scene": self.scenery.after(self.ledger.current(records.ObjectChange, time)),
            "poses": dict(rows),
            "placed": self._placed(time),
            "contacts": self._contacts(time) if "contacts" in layers else [],
            "parts": _column(self.ledger.current(records.PartPose, time), "status"),
            "knocks": self._knocks(time),
        }

    def _slow_parts(
        self, time: float, states: States | None, layers: list[str], agent: str | None
    ) -> Json:
        ledger = self.ledger
        nodes = ledger.current(records.TreeNode, time)
        return {
            "zones": self.zones(time),
            "guards": self._guards(states) if states and "distance" in layers else {},
            "risks": self._posture_risks(states) if states and "risk" in layers else {},
            "signals": list(self._signals.named(states.names)) if states else [],
            "agents": sorted({key[0] for key in nodes}),
            "trees": self._trees(nodes, agent, time) if agent else {},
            "activities": _column(ledger.current(records.Activity, time), "activity"),
            "tasks": list(map(vars, ledger.current(records.ProcessEvent, time).values())),
            "speech": list(map(vars, ledger.recent(records.Utterance, time, MOST_LINES))),
            "alerts": list(map(self._alert, ledger.recent(records.Alert, time, 1))),
        }

    def series(self, name: str, since: float) -> Json:
        """Gaps are null."""
        signal = self._signals.named([name.partition(".")[0]]).get(name)
        rows = signal(since - OVERLAP) if signal else np.empty((0, 2))
        rows = rows[rows[:, 0] > since]
        values = [round(it, 6) if math.isfinite(it) else None for it in rows[:, 1].tolist()]
        return {"times": numbers(rows[:, 0], 6), "values": values}

    def zones(self, time: float) -> Json:
        zones: Json = {name: it.outline for name, it in self.scenario.world.keep_out.items()}
        for name, change in self.ledger.current(records.ZoneChange, time).items():
            zones[name] = json.loads(change.outline)
        return {name: outline for name, outline in zones.items() if outline}

    def _about(self) -> Json:
        scenario, assembly = self.scenario, self.scenario.assembly
        robots = {
            name: {
                "navigates": bool(it.navigation),
                "has_lidar": bool(it.lidar),
                "has_camera": bool(it.camera),
                "care_time": it.search.care_time if it.search else None,
                "max_speed": it.drive.max_speed,
                "max_turn_rate": it.drive.max_turn_rate,
            }
            for name, it in scenario.robots.items()
        }
        return {
            "name": scenario.name,
            "description": scenario.description,
            "seed": scenario.seed,
            "duration": scenario.duration,
            "tick": scenario.physics.tick,
            "robots": robots,
            "people": list(scenario.people_present()),
            "agents": list(scenario.agents),
            "markers": self._signals.markers,
            "hands": list(assembly.hands_in_use()) if assembly else [],
            "has_operator": bool(assembly and assembly.operator.present),
            "can_spawn": scenario.physics.engine == "gazebo",
        }

    def _placed(self, time: float) -> Json:
        """What has been put somewhere, as opposed to what physics moves."""
        furniture = self.ledger.current(records.Placement, time)
        parts = self.ledger.current(records.PartPose, time)
        rows = {name: it.row() for name, it in furniture.items()}
        rows |= {part_body(name): it.row() for name, it in parts.items()}
        return {name: numbers(row, 6) for name, row in rows.items()}

    def _contacts(self, time: float) -> list[Json]:
        pairs = {(it.a, it.b): it for it in self.history.contacts(time - CONTACT_SECONDS, time)}
        known = (it for it in pairs.values() if math.isfinite(it.place[0]))
        return [{"between": [it.a, it.b], "place": numbers(it.place, 3)} for it in known]

    def _guards(self, states: States) -> Json:
        scenario, guards = self.scenario, {}
        bolted = [name for name, arm in scenario.arms.items() if not arm.attach_to]
        for name in (*scenario.robots, *bolted) if self.scenery.segments else ():
            distance = float(self._signals.protection(name, states)[-1])
            own = scenario.robots[name].radius if name in scenario.robots else 0.0
            is_entered = bool(self._signals.gaps(name, states)[-1] < distance)
            guards[name] = {"radius": round(own + distance, 3), "entered": is_entered}
        return guards

    def _posture_risks(self, states: States) -> Json:
        risks: Json = defaultdict(dict)
        for person in self.scenery.segments:
            for method, scores in self._signals.risks(person, states).items():
                if math.isfinite(scores[-1]):
                    score = int(scores[-1])
                    risks[person][method.name] = {"score": score, **vars(method.band_of(score))}
        return risks

    def _trees(self, nodes: dict[Any, records.TreeNode], agent: str, time: float) -> Json:
        statuses, trees = self.ledger.current(records.TreeStatus, time), defaultdict(list)
        for key, node in nodes.items():
            if node.agent == agent:
                last = statuses.get(key)
                state = (last.status, last.remark) if last else ("INVALID", "")
                trees[node.tree].append((node.node, node.parent, node.label, node.kind, *state))
        return trees

    def _alert(self, alert: records.Alert) -> Json:
        picture = self.ledger.pictures.get(alert)
        return vars(alert) | {"picture": data_url(picture, "jpeg") if picture else None}

    def _knocks(self, time: float) -> list[Json]:
        return [
            {"time": it.time, "body": part_body(it.part), "loudness": knocks.loudness(it.value)}
            for it in self.ledger.recent(records.AssemblyEvent, time, MOST_LINES)
            if it.kind == "knock"
        ]


def _column(rows: dict[str, Any], key: str) -> Json:
    return {name: getattr(row, key) for name, row in rows.items()}
