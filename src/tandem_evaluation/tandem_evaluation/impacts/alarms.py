"""The impact monitor, run over a log of an arm's joints."""

from collections.abc import Iterable

import numpy as np

from tandem_core.frames import Array
from tandem_core.signals import EXPECT_IMPACT
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import Signal
from tandem_geometry.arms.impact_monitor import Impact, ImpactMonitor
from tandem_geometry.arms.installed import InstalledArm

# The times, the states of shape (samples, 3, joints), and whether an impact was expected.
Log = tuple[Array, Array, Array]


def alarms_in(arm: InstalledArm, blocks: Iterable[Log]) -> list[Impact]:
    monitor, alarms = ImpactMonitor(arm.chain, arm.spec.joint_noise), []
    for times, states, expected in blocks:
        whole = np.isfinite(states).all(axis=(1, 2))
        rows = np.ascontiguousarray(states[whole])
        for time, state, expects in zip(
            times[whole].tolist(), rows, expected[whole].tolist(), strict=True
        ):
            if impact := monitor.update(time, state[0], state[1], state[2], expects):
                alarms.append(impact)
    return alarms


def recorded_log(recording: Recording, arm: InstalledArm) -> Iterable[Log]:
    """What the arm itself reported, with its controller's expectations."""
    said = [it for it in recording.table(Signal) if (it.arm, it.name) == (arm.name, EXPECT_IMPACT)]
    changes, values = [it.time for it in said], np.array([False, *(it.state for it in said)])
    all_times, start = recording.joint_times(arm.name), 0
    for names, states in recording.joint_states(arm.name):
        times, start = all_times[start : start + len(states)], start + len(states)
        own = [names.index(joint) for joint in arm.chain.joints]
        yield times, states[:, :, own], values[np.searchsorted(changes, times - 1e-9)]
