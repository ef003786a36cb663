"""Loads the constraint classes that a scenario names."""

from pathlib import Path

from tandem_core.errors import InputError, suggestion
from tandem_core.own_code import CONSTRAINTS, blamed_on, load_installed, load_names
from tandem_core.scenario.arm import Arm, OwnConstraint
from tandem_manipulation.planning.constraint import Constraint, HardConstraint, SoftConstraint
from tandem_manipulation.planning.robot import Robot


def load_constraints(spec: Arm) -> list[Constraint]:
    return [_load(own) for own in spec.constraints.values()]


def _load(own: OwnConstraint) -> Constraint:
    if own.file is None:
        found, source = load_installed(CONSTRAINTS, own.name)
        names = {own.name: found}
    else:
        names, source = load_names(own.file), own.file
    classes = {
        name: value
        for name, value in names.items()
        if isinstance(value, type) and issubclass(value, SoftConstraint | HardConstraint)
    }
    if own.name not in classes:
        hint = suggestion(own.name, classes.keys() - {"SoftConstraint", "HardConstraint"})
        raise InputError(
            f"has no SoftConstraint or HardConstraint named {own.name}; {hint}", source
        )
    with blamed_on(source):
        constraint = classes[own.name]()
    return (_OwnHard if isinstance(constraint, HardConstraint) else _OwnSoft)(constraint, source)


class _Own(Constraint):
    """A fault in a user's class is bad input, and names its line."""

    def __init__(self, constraint: Constraint, file: Path) -> None:
        self._constraint, self._file = constraint, file

    def apply(self, robot: Robot) -> None:
        with blamed_on(self._file):
            self._constraint.apply(robot)


class _OwnSoft(_Own, SoftConstraint):
    pass


class _OwnHard(_Own, HardConstraint):
    pass
