"""Learns every part of the motion model and writes it."""

import os
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.random_streams import random_stream
from tandem_human.handling.graph import PRIMITIVES
from tandem_human.mocap.retarget import Clip
from tandem_human.motion import phase_network as net
from tandem_human.motion.model import MotionModel, load_model
from tandem_human.motion.walker import standing_posture
from tandem_human.training.gait import Examples, augmented, examples_of
from tandem_human.training.handling import learn_primitive
from tandem_human.training.network import fit_network
from tandem_human.training.postures import aligned_mean, learn_idle, single_take
from tandem_human.training.segment_list import MOVEMENTS, read_segments

_WALK_EXAMPLES, _WALK_STEPS = 200_000, 20_000
_MOVEMENTS_MADE = {"reach": 2400, "retract": 1200, "screw": 150}
_MOVEMENTS_MADE_OTHERWISE = 600


def train(
    clips_folder: Path | str,
    segment_list: Path | str,
    out: Path | str,
    effort: float = 1.0,
    say: Callable[[str], None] = lambda _: None,
) -> MotionModel:
    """Learn from the segments that the YAML file `segment_list` names, and write `out`.

    What the list leaves out is taken from the shipped model. `effort` scales the time spent.
    """
    if Path(out).is_dir() or not os.access(Path(out).parent, os.W_OK):
        raise InputError("cannot be written; name a file in a folder that exists", out)
    say("reading the clips")
    clips = read_segments(Path(segment_list), Path(clips_folder))
    _check_hips(clips, segment_list)
    parts: dict[str, Any] = {"primitives": {}}
    if lacking := [movement for movement in MOVEMENTS if movement not in clips]:
        say(f"taking {', '.join(lacking)} from the shipped model")
        parts = {field.name: getattr(load_model(), field.name) for field in fields(MotionModel)}
    if "idle" in clips:
        parts |= learn_idle(clips["idle"])
    if "walk" in clips:
        say("learning to walk")
        parts |= learn_walk(clips["walk"], parts["idle"], effort, segment_list)
    for name, seated in (("sit_down", -1), ("stand_up", 0)):
        parts |= {name: aligned_mean(clips[name], seated)} if name in clips else {}
    for name in ("get_up_front", "get_up_back"):
        parts |= {name: single_take(clips[name][0])} if name in clips else {}
    for name in (name for name in PRIMITIVES if name in clips):
        say(f"learning {name}")
        count = max(20, round(effort * _MOVEMENTS_MADE.get(name, _MOVEMENTS_MADE_OTHERWISE)))
        standing, random = standing_posture(parts["idle"]), random_stream(0, f"training/{name}")
        learned = learn_primitive(name, clips[name], standing, count, random)
        parts["primitives"] = parts["primitives"] | {name: learned}
    model = MotionModel(**parts)
    model.save(Path(out))
    return model


def learn_walk(clips: list[Clip], idle: Array, effort: float, source: Path | str) -> dict[str, Any]:
    takes = [take for clip in clips for take in examples_of(clip)]
    if not takes:
        raise InputError("no walk segment holds a whole stride", source)
    real = Examples.joined([_arms_about(take, idle) for take in takes])
    random = random_stream(0, "training/walk")
    examples = augmented(real, idle, round(effort * _WALK_EXAMPLES) + 100, random)
    speeds = [take.speeds[:, 2].mean() for take in takes]
    return {
        "walk": fit_network(*examples, round(effort * _WALK_STEPS) + 1, random),
        "gait_speeds": np.array([min(speeds), max(speeds)]),
    }


def _arms_about(take: Examples, idle: Array) -> Examples:
    """Arms swing about their standing angles, wherever a subject's markers put their mean."""
    shift = np.zeros(take.outputs.shape[1])
    shift[net.ANGLES] = idle - take.outputs[:, net.ANGLES].mean(0)
    return replace(take, outputs=take.outputs + shift)


def _check_hips(clips: dict[str, list[Clip]], source: Path | str) -> None:
    for movement, sign, way in (("sit_down", -1, "sink"), ("stand_up", 1, "rise")):
        for number, clip in enumerate(clips.get(movement, []), start=1):
            if sign * (clip.poses.root[-1, 2] - clip.poses.root[0, 2]) < 0.05:
                raise InputError(f"the hips do not {way} in {movement} {number}", source)
