"""The recorded people, as their node shows them."""

from collections.abc import Iterator

from visualization_msgs.msg import MarkerArray

from tandem_bringup.export.frames import Message
from tandem_core.scenario import Scenario
from tandem_evaluation.bag import topics
from tandem_evaluation.recording import Recording
from tandem_human.body.pose import BodyPose
from tandem_human.body.segments import body_segments
from tandem_human.body.skeleton import REFERENCE_HEIGHT
from tandem_human.display import body_frames, body_markers
from tf2_msgs.msg import TFMessage

PERIOD = 0.1  # seconds


def bodies(scenario: Scenario, recording: Recording) -> Iterator[Message]:
    """Of a body that is recorded in part, those segments are drawn, and it has no frames."""
    specs, due = scenario.people_present(), 0.0
    segments = {name: body_segments(spec) for name, spec in specs.items()}
    for block in recording.blocks() if specs else ():
        columns = {name: column for column, name in enumerate(block.names)}
        for time, poses in zip(block.times.tolist(), block.poses, strict=True):
            if time < due - 1e-6:
                continue
            due, markers, frames = time + PERIOD, [], []
            for name, whole in segments.items():
                known = [it for it in whole if f"{name}/{it.name}" in columns]
                rows = poses[[columns[f"{name}/{it.name}"] for it in known]]
                markers += body_markers(name, known, rows, time)
                if len(known) == len(whole):
                    pose = BodyPose(rows[0, :3], rows[:, 3:], specs[name].height / REFERENCE_HEIGHT)
                    frames += body_frames(name, pose, time)
            yield topics.PEOPLE, time, MarkerArray(markers=markers)
            if frames:
                yield topics.TF, time, TFMessage(transforms=frames)
