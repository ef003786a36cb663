"""Counts how often robots entered keep-out zones."""

import json
import math
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.scenario import Scenario
from tandem_core.scenario.world import Zone
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ZoneChange
from tandem_evaluation.tracks import Tracks
from tandem_geometry.zones import zone_gaps


@dataclass(frozen=True)
class ZoneInForce:
    name: str
    zone: Zone
    start: float = 0.0
    end: float = math.inf


def zones_in_force(recording: Recording, scenario: Scenario) -> list[ZoneInForce]:
    """The scenario's, and each one that was drawn or changed during the run."""
    current = {name: ZoneInForce(name, zone) for name, zone in scenario.world.keep_out.items()}
    ended = []
    for change in recording.table(ZoneChange):
        if change.name in current:
            ended.append(replace(current.pop(change.name), end=change.time))
        if len(outline := json.loads(change.outline)) >= 3:
            zone = Zone.model_construct(outline=tuple(map(tuple, outline)))
            current[change.name] = ZoneInForce(change.name, zone, change.time)
    return [*ended, *current.values()]


def keep_out_entries(recording: Recording, scenario: Scenario, tracks: Tracks) -> int | None:
    """A robot is in a zone while any of its circle is. None if there never was a zone."""
    entries, times = 0, recording.times
    for it in (zones := zones_in_force(recording, scenario)):
        for name, path in tracks.robots.items():
            is_in = zone_gaps(it.zone, path) < scenario.robots[name].radius
            is_in &= (it.start <= times) & (times < it.end)
            entries += int((np.diff(is_in.astype(int), prepend=0) > 0).sum())
    return entries if zones else None
