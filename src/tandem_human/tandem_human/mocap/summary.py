"""What `tandem check` says about a motion capture file."""

from pathlib import Path

from tandem_core.errors import InputError
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.retarget import drivers_of, retarget, up_axis


def motion_summary(path: Path | str, mapping: Path | None = None) -> dict[str, object]:
    """`frames` counts a leading rest pose; `joints` does not count End Sites."""
    capture = read_bvh(path)
    drivers = drivers_of(capture, mapping)
    try:
        body = "whole" if retarget(capture, mapping).has_legs else "upper"
    except InputError:
        body = None
    return {
        "frames": len(capture.values),
        # Files give the frame time to a few digits only: 0.0083333 stands for 120.
        "fps": float(f"{1 / capture.frame_time:.4g}"),
        "joints": len(capture.joints),
        "up_axis": "xyz"[up_axis(capture, drivers)],
        "retargetable": body is not None,
        "body": body,
    }
