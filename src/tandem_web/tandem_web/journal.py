"""The record of all that came into a lockstep run from outside, by tick."""

from collections import deque
from pathlib import Path
from typing import Literal, TextIO

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tandem_core.errors import InputError, RunError
from tandem_core.scenario.action import Action
from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_core.scenario.saving import INPUTS
from tandem_core.scenario.values import dotted
from tandem_core.text_file import lines_of, read_text
from tandem_rdf.http import Message

FILE_NAME = "outside.jsonl"
MAX_BYTES = 2**30


class _Line(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, ser_json_bytes="base64", val_json_bytes="base64"
    )


class _Header(_Line):
    format: Literal["tandem-outside"]
    format_version: Literal[1]


class Order(_Line):
    """Starts a person's task or, with no actions, cancels it."""

    task: int
    person: str
    actions: tuple[Action, ...]


class Answer(_Line):
    """The response to an agent's call, which had that number and that address."""

    call: int
    address: str
    response: Message


class Entry(_Line):
    """One of a request, an answer and an order."""

    tick: int = Field(ge=0)
    request: Message | None = None
    answer: Answer | None = None
    order: Order | None = None


def read_journal(path: Path) -> deque[Entry]:
    """A last line that a crash has cut short is passed over."""
    text = read_text(path, MAX_BYTES) or "\n"
    entries: deque[Entry] = deque()
    for number, line in lines_of(text, path, MAX_BYTES):
        try:
            if number == 1:
                _Header.model_validate_json(line)
            elif line.strip():
                entries.append(Entry.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            if number == 1 or line.endswith("\n") or fault["type"] != "json_invalid":
                cause = f"is no record of a run: {dotted(fault['loc'])}: {fault['msg']}"
                raise InputError(cause, path, number) from None
    return entries


class Journal:
    """With its first entry, the run's scenario.yaml comes to name it as `web.replay`."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._file: TextIO | None = None

    def add(self, entry: Entry) -> None:
        try:
            self._file = self._file or self._open()
            self._file.write(entry.model_dump_json(exclude_defaults=True) + "\n")
            self._file.flush()
        except OSError as error:
            raise RunError(f"{FILE_NAME} cannot be written: {error}") from None

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def _open(self) -> TextIO:
        path = self._out / INPUTS / FILE_NAME
        path.parent.mkdir(exist_ok=True)
        file = path.open("w", encoding="utf-8")
        file.write(_Header(format="tandem-outside", format_version=1).model_dump_json() + "\n")
        scenario = load_scenario(self._out)
        web = scenario.web.model_copy(update={"replay": path})
        save_scenario(scenario.model_copy(update={"web": web}), self._out / "scenario.yaml")
        return file
