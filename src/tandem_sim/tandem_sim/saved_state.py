"""The state of a run from which another can start. docs/controllers.md has the layout."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array, matrix_of, pose_row_of
from tandem_core.hdf5_file import open_stored, reading, whole
from tandem_core.signals import ArmReading, Readings
from tandem_core.whole_file import write_bytes
from tandem_sim.rig import Rig

FORMAT, FORMAT_VERSION = "tandem-state", 1
_FIELDS = ("positions", "velocities", "torques")


def write_state(path: Path, rig: Rig, earlier: Sequence[Readings]) -> None:
    """`earlier` is all that the controller has read, from which it finds its own state again."""
    simulation = rig.simulation
    # In memory first, as HDF5 cannot close a file on a full disk.
    image = io.BytesIO()
    with h5py.File(image, "w", track_order=True) as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION)
        file.attrs.update(tick=simulation.tick, tick_s=rig.tick_seconds)
        file.create_group("objects")
        for body in (body for body in simulation.scene.bodies if body.inertia is not None):
            group = file["objects"].create_group(body.name)
            group["start"], group["pose"] = pose_row_of(body.pose), simulation.pose(body.name)
            group["twist"] = simulation.physics.twists([body.name])[0]
        file["readings/time"] = [it.time for it in earlier]
        for name in rig.tracked:
            file[f"readings/objects/{name}"] = [
                it.objects.get(name, np.full(6, np.nan)) for it in earlier
            ]
        for name, equipment in simulation.equipment.items():
            file[f"arms/{name}"] = equipment.driver.states.T
            cup = equipment.suction and equipment.suction.state()
            notes = {"joints": equipment.driver.names, "events": equipment.events, "suction": cup}
            file[f"arms/{name}"].attrs["equipment"] = json.dumps(notes)
            for field in _FIELDS:
                file[f"readings/arms/{name}/{field}"] = [
                    getattr(it.arms[name], field) for it in earlier
                ]
            for sensor in rig.signals[name].sensors:
                file[f"readings/arms/{name}/sensors/{sensor}"] = [
                    it.arms[name].sensors[sensor] for it in earlier
                ]
    write_bytes(path, image.getvalue())


def open_state(path: Path) -> h5py.File:
    return open_stored(path, FORMAT, FORMAT_VERSION, "a state from `tandem save`")


def describe_state(path: Path) -> dict[str, object]:
    with open_state(path) as file, reading(path):
        time = round(float(file.attrs["tick"]) * float(file.attrs["tick_s"]), 9)
        return {"time_s": time, "arms": list(file["arms"]), "objects": list(file["objects"])}


def restore_state(path: Path, rig: Rig) -> list[Readings]:
    """Puts a new rig into the state, and returns what the controller had read until then.

    An object that now starts elsewhere is moved and turned by as much.
    """
    simulation = rig.simulation
    with open_state(path) as file, reading(path):
        try:
            _check_fit(file, rig, path)
            for body in (
                it for it in simulation.scene.bodies if it.inertia and it.name in file["objects"]
            ):
                saved = file["objects"][body.name]
                start, pose = matrix_of(whole(saved["start"])), matrix_of(whole(saved["pose"]))
                pose[:3, 3] += body.pose[:3, 3] - start[:3, 3]
                pose[:3, :3] = body.pose[:3, :3] @ start[:3, :3].T @ pose[:3, :3]
                simulation.physics.set_motion(body.name, pose_row_of(pose), whole(saved["twist"]))
            for name, equipment in simulation.equipment.items():
                notes = json.loads(file["arms"][name].attrs["equipment"])
                simulation.physics.set_joints(name, whole(file["arms"][name]))
                equipment.events |= {
                    k: it for k, it in notes["events"].items() if k in equipment.events
                }
                if equipment.suction and notes["suction"]:
                    equipment.suction.restore(notes["suction"])
            earlier = list(_readings(file["readings"], rig))
            simulation.resume(int(file.attrs["tick"]))
        except (KeyError, ValueError, TypeError, IndexError) as error:
            raise InputError(f"lacks what this scenario needs: {error}", path) from None
    rig.objects = earlier[-1].objects if earlier else {}
    return earlier


def _check_fit(file: h5py.File, rig: Rig, path: Path) -> None:
    if (tick := file.attrs["tick_s"]) != rig.tick_seconds:
        raise InputError(f"was saved with a physics.tick of {tick:g} s, which cannot change", path)
    for name, driver in rig.simulation.arms.items():
        saved = file["arms"].get(name)
        if saved is None or json.loads(saved.attrs["equipment"])["joints"] != driver.names:
            raise InputError(f"has no arm {name} with the same joints", path)


def _readings(group: Any, rig: Rig) -> Iterator[Readings]:
    objects: dict[str, Array] = {name: whole(it) for name, it in group.get("objects", {}).items()}
    joints = {arm: [whole(group[f"arms/{arm}/{it}"]) for it in _FIELDS] for arm in rig.signals}
    sensors = {
        arm: {name: whole(group[f"arms/{arm}/sensors/{name}"]) for name in signals.sensors}
        for arm, signals in rig.signals.items()
    }
    for n, time in enumerate(whole(group["time"]).tolist()):
        arms = {
            arm: ArmReading(
                places[n], speeds[n], torques[n], {k: it[n] for k, it in sensors[arm].items()}
            )
            for arm, (places, speeds, torques) in joints.items()
        }
        yield Readings(time, arms, {k: it[n] for k, it in objects.items() if np.isfinite(it[n, 0])})
