"""The recorded world and an assembly's parts, as messages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import numpy as np
from visualization_msgs.msg import Marker, MarkerArray

from tandem_bringup.export.frames import Message, MovingFrames
from tandem_core.frames import matrix_of, pose_row_of
from tandem_core.scenario import Scenario
from tandem_core.scenario.scatter import scattered
from tandem_evaluation.assembly.history import History
from tandem_evaluation.bag import topics
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import ObjectChange, Placement
from tandem_sim.display import world_markers
from tandem_sim.scene import Scene, lone_body

_TIME = attrgetter("time")


def layouts(scenario: Scenario, scene: Scene, recording: Recording) -> Iterator[Message]:
    """All markers anew, whenever something is moved by hand, spawned or deleted.

    What was spawned as SDF or URDF has none, as its shape is not recorded.
    """
    yield topics.WORLD, 0.0, world_markers(scene)
    bodies = {it.name: it for it in (*scene.bodies, *(body for _, body in scene.arrivals))}
    world = scattered(scenario).world
    changes: list[ObjectChange | Placement] = [*recording.table(ObjectChange)]
    changes += recording.table(Placement)
    for time, at_once in groupby(sorted(changes, key=_TIME), _TIME):
        for it in at_once:
            if isinstance(it, Placement):
                if it.name in bodies:
                    bodies[it.name] = replace(bodies[it.name], pose=matrix_of(it.row()))
            elif not it.present:
                bodies.pop(it.name, None)
            elif it.description:
                bodies[it.name] = lone_body(world, it.name, it.description, np.eye(4))
        now = world_markers(replace(scene, bodies=tuple(bodies.values()), arrivals=()))
        yield (
            topics.WORLD,
            time,
            MarkerArray(markers=[Marker(action=Marker.DELETEALL), *now.markers]),
        )


def parts(scene: Scene, recording: Recording) -> Iterator[Message]:
    if not scene.parts:
        return
    from tandem_haptics.markers import Markers, frame_of

    items = {item.name: item for item in scene.parts}
    yield topics.PARTS, 0.0, Markers(items).parts()
    history, frames = (
        History(recording, items),
        MovingFrames([("map", frame_of(it)) for it in items]),
    )
    for time in recording.times.tolist():
        yield from frames.at(time, np.array([pose_row_of(history.pose(it, time)) for it in items]))
