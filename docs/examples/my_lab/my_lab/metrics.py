import numpy as np

from tandem_evaluation.api import Run


def top_speed(run: Run, of: str) -> float | None:
    """In metres a second, of a robot, an object, a person or a link."""
    steps = np.diff(run.poses(of)[:, :3], axis=0)
    speeds = np.linalg.norm(steps, axis=1) / np.diff(run.times)
    return np.nanmax(speeds) if len(speeds) else None
