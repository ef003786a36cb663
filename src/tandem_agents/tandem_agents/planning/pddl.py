"""Reads PDDL: STRIPS, with types, constants, equality and negative conditions."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tandem_agents.planning.task import Atom, Parameter, Schema, Task
from tandem_core.errors import InputError, suggestion
from tandem_core.text_file import lines_of, read_text

MAX_BYTES, MAX_WORDS, MAX_DEPTH = 8 * 2**20, 500_000, 50
_BEYOND = ("or", "imply", "exists", "forall", "when", "increase", "decrease", "assign", "either")


@dataclass
class Form:
    """A word, or a list in parentheses, and where it begins."""

    path: Path
    line: int
    word: str = ""
    items: list["Form"] = field(default_factory=list)

    @property
    def head(self) -> str:
        return self.items[0].word if self.items else ""

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)


@dataclass(frozen=True)
class Definition:
    """`kind` is domain or problem."""

    kind: str
    name: str
    sections: list[Form]
    whole: Form

    def contents(self, head: str) -> list[Form]:
        return [item for it in self.sections if it.head == head for item in it.items[1:]]


def _words(path: Path) -> list[tuple[str, int]]:
    """Each with its line."""
    found = (
        (word[0], number)
        for number, line in lines_of(read_text(path, MAX_BYTES).lower(), path, MAX_BYTES)
        for word in re.finditer(r"[()]|\??[^\s()?]+|\?", line.partition(";")[0])
    )
    if len(words := list(islice(found, MAX_WORDS + 1))) > MAX_WORDS:
        raise InputError(f"has more than {MAX_WORDS:,} words and parentheses", path)
    return words


def read_definition(path: Path) -> Definition:
    stack = [Form(path, 1)]
    for word, number in _words(path):
        form = Form(path, number, "" if word == "(" else word)
        if word == ")":
            if len(stack) == 1:
                raise form.error("this ')' closes nothing")
            stack.pop()
            continue
        stack[-1].items.append(form)
        stack += [form] * (word == "(")
        if len(stack) > MAX_DEPTH:
            raise form.error(f"lists may nest at most {MAX_DEPTH} deep")
    if len(stack) > 1:
        raise stack[-1].error("a '(' here is never closed")
    found = [form for form in stack[0].items if form.head == "define" and len(form.items) > 1]
    if len(found) != 1 or found[0].items[1].head not in ("domain", "problem"):
        raise stack[0].error(
            "expected one (define (domain NAME) ...) or (define (problem NAME) ...)"
        )
    _, title, *sections = found[0].items
    return Definition(title.head, title.items[-1].word, sections, found[0])


class Domain:
    """A type is a predicate that no action changes."""

    def __init__(self, definition: Definition) -> None:
        _expect(
            definition,
            "domain",
            (":requirements", ":types", ":constants", ":predicates", ":action"),
        )
        declared = _typed(definition.contents(":types"))
        self._parents = {form.word: kind for form, kind in declared}
        for form, _ in declared:
            if len(self._lineage(form.word)) > MAX_DEPTH:
                raise form.error(f"types may nest at most {MAX_DEPTH} deep")
        self._types = {"object", *self._parents, *self._parents.values()}
        self.constants = self.objects(definition.contents(":constants"))
        self._arities = {
            it.head: len(_typed(it.items[1:])) for it in definition.contents(":predicates")
        } | {"=": 2}
        self.schemas = [self._schema(it) for it in definition.sections if it.head == ":action"]

    def objects(self, forms: Sequence[Form]) -> dict[str, str]:
        """Names and their types."""
        typed = _typed(forms)
        for form, kind in typed:
            if kind not in self._types:
                raise form.error(f"there is no type {kind[:60]}; {suggestion(kind, self._types)}")
        return {form.word: kind for form, kind in typed}

    def type_atoms(self, name: str, kind: str) -> Iterator[Atom]:
        return ((f"- {each}", name) for each in self._lineage(kind))

    def _lineage(self, kind: str) -> list[str]:
        """A type and those above it, without `object`."""
        kinds = [kind]
        while len(kinds) <= MAX_DEPTH:
            if (kind := self._parents.get(kind, "object")) in (*kinds, "object"):
                break
            kinds.append(kind)
        return kinds

    def literals(self, form: Form, names: dict[str, Hashable]) -> Iterator[tuple[bool, Atom]]:
        """Each atom of a conjunction, and whether it is to hold."""
        if form.head == "and" or not (form.word or form.items):
            for item in form.items[1:]:
                yield from self.literals(item, names)
        elif form.head == "not" and len(form.items) == 2:
            yield False, self._atom(form.items[1], names)
        else:
            yield True, self._atom(form, names)

    def _atom(self, form: Form, names: dict[str, Hashable]) -> Atom:
        head, arities = form.head, self._arities
        if head not in arities:
            if head in (*_BEYOND, "and", "not"):
                raise form.error(
                    f"'{head}' here goes beyond STRIPS, which is all that GraphPlan solves"
                )
            raise form.error(
                f"there is no predicate {(head or form.word)[:60]!r}; {suggestion(head, arities)}"
            )
        if len(form.items) - 1 != arities[head]:
            raise form.error(f"{head} takes {arities[head]} arguments, not {len(form.items) - 1}")
        for item in form.items[1:]:
            if item.word not in names:
                raise item.error(
                    f"{item.word[:60] or 'a list'} is not declared; {suggestion(item.word, names)}"
                )
        return (head, *(names[item.word] for item in form.items[1:]))

    def _schema(self, action: Form) -> Schema:
        keys, values = action.items[2::2], action.items[3::2]
        if len(action.items) % 2 or not action.items[1].word:
            raise action.error("an action has a name, and then pairs such as :effect (...)")
        parts = {key.word: value for key, value in zip(keys, values, strict=True)}
        if odd := [it for it in keys if it.word not in (":parameters", ":precondition", ":effect")]:
            raise odd[0].error(
                f"an action has :parameters, :precondition and :effect, not {odd[0].word[:60]!r}"
            )
        nothing = Form(action.path, action.line)
        typed = self.objects(parts.get(":parameters", nothing).items)
        names: dict[str, Hashable] = {it: it for it in self.constants} | {
            it: Parameter(it) for it in typed
        }
        before, after = (
            list(self.literals(parts.get(key, nothing), names))
            for key in (":precondition", ":effect")
        )
        kinds = [(f"- {kind}", names[name]) for name, kind in typed.items() if kind != "object"]
        return Schema(
            action.items[1].word,
            tuple(map(Parameter, typed)),
            needs=(*_those(before, True), *kinds),
            forbids=_those(before, False),
            adds=_those(after, True),
            deletes=_those(after, False),
        )


def read_task(domain_file: Path, problem_file: Path) -> Task:
    domain, problem = Domain(read_definition(domain_file)), read_definition(problem_file)
    _expect(
        problem, "problem", (":domain", ":requirements", ":objects", ":init", ":goal", ":length")
    )
    if not problem.contents(":goal"):
        raise problem.whole.error("the problem has no :goal")
    objects = domain.constants | domain.objects(problem.contents(":objects"))
    names: dict[str, Hashable] = {name: name for name in objects}
    start, goal = (
        [literal for form in problem.contents(head) for literal in domain.literals(form, names)]
        for head in (":init", ":goal")
    )
    given = [
        atom
        for name, kind in objects.items()
        for atom in (("=", name, name), *domain.type_atoms(name, kind))
    ]
    return Task(
        domain.schemas,
        list(objects),
        [*_those(start, True), *given],
        _those(goal, True),
        _those(goal, False),
    )


def _those(literals: Sequence[tuple[bool, Atom]], holding: bool) -> tuple[Atom, ...]:
    return tuple(atom for holds, atom in literals if holds == holding)


def _expect(definition: Definition, kind: str, heads: Sequence[str]) -> None:
    if definition.kind != kind:
        raise definition.whole.error(
            f"this is a {definition.kind}; give the domain, then the problem"
        )
    for section in definition.sections:
        if section.head not in heads:
            found = (section.head or section.word)[:60]
            raise section.error(
                f"{found!r} is no section of a STRIPS {kind}; {suggestion(found, heads)}"
            )


def _typed(forms: Sequence[Form]) -> list[tuple[Form, str]]:
    """A list such as `a b - block c`."""
    typed: list[tuple[Form, str]] = []
    waiting: list[Form] = []
    items = iter(forms)
    for form in items:
        kind = next(items, None) if form.word == "-" else form
        if kind is None or not kind.word:
            raise form.error("expected a name, or '-' and one type")
        if form.word == "-":
            typed += [(each, kind.word) for each in waiting]
            waiting = []
        else:
            waiting.append(form)
    return typed + [(each, "object") for each in waiting]
