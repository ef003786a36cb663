"""Reads the speech and the Python that an assembly names, before a run begins."""

from tandem_core.errors import InputError
from tandem_core.scenario.assembly import ASSEMBLY, Assembly
from tandem_core.scenario.source import Source


def check_files(assembly: Assembly, source: Source) -> None:
    if assembly.supports.python is not None:
        from tandem_haptics.supports.polygons import function_for

        function_for(assembly.supports)
    if assembly.speech is not None:
        from tandem_haptics.speech import heard_in

        try:
            heard_in(assembly.speech)
        except InputError as error:
            raise source.error((ASSEMBLY, "speech"), f"cannot be used: {error}") from None
