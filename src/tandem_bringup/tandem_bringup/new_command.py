"""The new command: a first scenario to edit."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from tandem_core.errors import InputError
from tandem_core.resources import own_command, resource
from tandem_core.whole_file import write_new

app = typer.Typer()


@app.command()
def new(
    name: Annotated[Path, typer.Argument(help="The scenario's name, or the file to write.")],
) -> None:
    """Write a small, commented scenario to start from."""
    file = write_starter(name)
    print(f"Wrote {file}. Try: {own_command()} run {shlex.quote(str(file))} --view")


def write_starter(name: Path) -> Path:
    """Write NAME.yaml, which must be new, and return its path."""
    if name.name in ("", ".."):
        raise InputError("a scenario needs a name, such as my_cell")
    file = name.expanduser()
    if file.suffix.lower() not in (".yaml", ".yml"):
        file = file.with_name(f"{file.name}.yaml")
    text = resource("config/starter.yaml").read_text(encoding="utf-8")
    title = json.dumps(file.stem.encode(errors="replace").decode(), ensure_ascii=False)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_new(file, text.replace("name: starter", f"name: {title}", 1))
    except FileExistsError as error:
        raise InputError("exists, and is not overwritten", error.filename) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file) from None
    return file
