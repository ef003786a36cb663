"""Notes what pages have changed through a run's Linked Data."""

import re
from dataclasses import dataclass, field

import numpy as np
from pyoxigraph import BlankNode, NamedNode, Quad

from tandem_core.frames import Array, pose_row_of
from tandem_evaluation import records
from tandem_rdf.graph import Graph
from tandem_rdf.http import Message
from tandem_rdf.vocabulary import BEHAVIOURS, ROS, TD, Term
from tandem_viewer.frames import Frames

_POSE = re.compile(r"/world/(?:objects|robots)/([^/]+)/pose/(position|orientation)")
_OBJECT = re.compile(r"/world/objects/([^/]+)/(?:body/properties)?")
_SPANS = {"position": ("xyz", slice(3)), "orientation": ("xyzw", slice(3, 7))}


@dataclass
class Edits:
    """Poses are rows. `before` has where each thing was when it was first moved.

    `touched` are the objects that were spawned, changed or deleted, and `models` says which of
    them came from the catalogue. `revised` has the descriptions of trees and nodes by subject.
    """

    poses: dict[str, Array] = field(default_factory=dict)
    before: dict[str, Array] = field(default_factory=dict)
    touched: dict[str, None] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)
    revised: dict[Term, list[Quad]] = field(default_factory=dict)

    def expect(self, request: Message, frames: Frames) -> None:
        """Before a write is passed on."""
        if (found := _POSE.fullmatch(request.path)) and found[1] not in self.before:
            row = _pose_now(found[1], frames)
            self.before |= {} if row is None else {found[1]: row}

    def note(self, request: Message, location: str) -> None:
        """After a write that took effect. Its addresses are the run's own."""
        if (found := _POSE.fullmatch(request.path)) and found[1] in self.before:
            graph, (axes, span) = Graph(request.statements(request.address)), _SPANS[found[2]]
            row = self.poses.setdefault(found[1], self.before[found[1]].copy())
            row[span] = [graph.number(graph.subjects(ROS.x)[0], ROS[axis]) for axis in axes]
        elif request.path == BEHAVIOURS:
            self._revise(request.statements(request.address))
        elif found := _OBJECT.fullmatch(
            Message(address=location).path if location else request.path
        ):
            self.touched[found[1]] = None
            graph = Graph(request.statements(request.address))
            for subject in graph.subjects(TD.model):
                self.models[found[1]] = graph.text(subject, TD.model)

    def moved(self) -> dict[str, Array]:
        """Without what has been put back."""
        return {
            name: row
            for name, row in self.poses.items()
            if not np.allclose(row, self.before[name], rtol=0, atol=2e-4)
        }

    def _revise(self, quads: list[Quad]) -> None:
        graph = Graph(quads)
        for subject in graph.subjects():
            if isinstance(subject, NamedNode):
                own = graph.reached_from([subject], BlankNode)
                self.revised[subject] = [it for it in quads if it.subject in own]


def _pose_now(name: str, frames: Frames) -> Array | None:
    time = frames.history.end
    if (states := frames.history.last_states(time)) and name in states.names:
        return np.array(states.poses[-1, states.names.index(name)])
    if placement := frames.ledger.current(records.Placement, time).get(name):
        return placement.row()
    part = frames.scenario.world.objects.get(name)
    return None if part is None else pose_row_of(part.pose.matrix())
