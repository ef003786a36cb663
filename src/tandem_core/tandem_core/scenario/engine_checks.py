"""Refuses, by name, what a scenario's physics engine lacks."""

from collections.abc import Iterator

from tandem_core.materials import Materials
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key

_NAMES = {"gazebo": "Gazebo", "mujoco": "MuJoCo"}
Lack = tuple[Key, str]


def check_engine(scenario: Scenario, source: Source) -> None:
    engine = scenario.physics.engine
    (other,) = _NAMES.keys() - {engine}
    for key, feature in (_gazebo_lacks if engine == "gazebo" else _mujoco_lacks)(scenario):
        cause = f"needs {feature}, which the {_NAMES[engine]} back end lacks"
        raise source.error(key, f"{cause}; remove it, or set physics.engine to {other}")


def _gazebo_lacks(scenario: Scenario) -> Iterator[Lack]:
    for name, arm in scenario.arms.items():
        for within, part in arm.mechanisms().items():
            key = ("arms", name, *within)
            for joint, model in part.joints.items():
                if model.stiffness is not None:
                    yield (*key, "joints", joint, "stiffness"), "flexible joints"
                if model.rotor_inertia:
                    yield (*key, "joints", joint, "rotor_inertia"), "rotor inertia"
            for loop in part.loops:
                yield (*key, "loops", loop), "closed loops"
    if pair := Materials(scenario).beyond_surfaces():
        yield pair.key, "contact pairs that do not follow from a value for each material"


def _mujoco_lacks(scenario: Scenario) -> Iterator[Lack]:
    if scenario.assembly is not None:
        yield ("assembly",), "mirrored parts"
    for name in scenario.robots:
        yield ("robots", name), "mobile robots, with their lidars and cameras"
    for name, part in scenario.world.objects.items():
        if part.arrives:
            yield ("world", "objects", name, "arrives"), "objects that join a run"
