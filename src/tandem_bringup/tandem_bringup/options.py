"""The flags that several commands have."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Texts = list[str] | None
Seed = Annotated[int | None, typer.Option(metavar="N", help="Replaces the scenario's.")]
Overrides = Annotated[
    Texts, typer.Option("--set", metavar="a.b=VALUE", help="Change a key. Repeatable.")
]
Port = Annotated[
    int, typer.Option(min=0, max=65535, metavar="N", help="Of the page. Default: a free one.")
]
