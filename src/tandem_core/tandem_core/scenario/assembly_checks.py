"""Checks between the values of an assembly."""

from tandem_core.errors import suggestion
from tandem_core.scenario.assembly import ASSEMBLY, DEFAULT_PORTS, Assembly
from tandem_core.scenario.scenario import Scenario
from tandem_core.scenario.source import Source
from tandem_core.scenario.values import Key

BUILT_IN_CALLS = ("restrict_to_axis", "snap")


def check_assembly(scenario: Scenario, source: Source) -> None:
    if (assembly := scenario.assembly) is None:
        return
    if scenario.arm_controller is not None or scenario.start_from is not None:
        raise source.error((ASSEMBLY,), "cannot be in a run with arm_controller or start_from")
    for name in assembly.parts:
        _check_part(scenario, assembly, name, source)
    _check_hands(assembly, source)
    supports = assembly.supports
    if supports.python is None and supports.on_touch not in BUILT_IN_CALLS:
        hint = suggestion(supports.on_touch, BUILT_IN_CALLS)
        cause = f"is {supports.on_touch!r}, and no python file is given; {hint}"
        raise source.error((ASSEMBLY, "supports", "on_touch"), cause)


def _check_part(scenario: Scenario, assembly: Assembly, name: str, source: Source) -> None:
    part, names = assembly.parts[name], list(assembly.parts)
    key: Key = (ASSEMBLY, "parts", name)
    if part.mesh is None and not part.shapes:
        raise source.error(key, "needs a mesh or shapes")
    if part.rests_on is not None:
        objects = scenario.world.objects
        stands = [other for other, it in objects.items() if not it.moves]
        if part.rests_on not in stands:
            hint = suggestion(part.rests_on, stands)
            raise source.error((*key, "rests_on"), f"is no fixed object; {hint}")
    if part.beside is not None and part.beside not in (earlier := names[: names.index(name)]):
        hint = suggestion(part.beside, earlier)
        raise source.error((*key, "beside"), f"is no part that comes before it; {hint}")
    if part.into is not None:
        if part.into not in (others := [other for other in names if other != name]):
            raise source.error((*key, "into"), f"is no other part; {suggestion(part.into, others)}")
        if part.fixed:
            raise source.error((*key, "into"), "is for a part that is not fixed")
        outer: str | None = part.into
        for _ in names:
            outer = assembly.parts[outer].into if outer in assembly.parts else None
            if outer == name:
                raise source.error((*key, "into"), f"leads back to {name}")
    elif part.target is not None:
        raise source.error((*key, "target"), "needs into, the part in whose frame it is")


def _check_hands(assembly: Assembly, source: Source) -> None:
    for name in assembly.hands:
        if name not in DEFAULT_PORTS:
            cause = f"is no hand; {suggestion(name, DEFAULT_PORTS)}"
            raise source.error((ASSEMBLY, "hands", name), cause)
    ports = {hand.port or DEFAULT_PORTS[name] for name, hand in assembly.hands.items()}
    if len(ports) < len(assembly.hands):
        raise source.error((ASSEMBLY, "hands"), "have the same port; give each its own")
