"""Reads a study file. docs/studies.md describes it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tandem_core.errors import InputError, suggestion
from tandem_core.scenario.catalogue import (
    built_in_scenarios,
    built_in_studies,
    expanded,
    is_file,
    is_file_name,
    named_file,
    named_folder,
)
from tandem_core.scenario.documents import check_version
from tandem_core.scenario.requirements import read_requirement
from tandem_core.text_file import read_text
from tandem_core.yaml_file import Node, parse_yaml
from tandem_core.yaml_limits import MAX_BYTES
from tandem_studies.plan import fields
from tandem_studies.plan.recorded import Recorded, read_recorded
from tandem_studies.plan.variation import Options, Range, Variation, read_variation
from tandem_studies.rows import Objective

MAX_RUNS = 100_000_000
MAX_VARIANTS = 1_000_000
MAX_TRIALS = 10_000
MAX_SEED = 2**63 - 1
KEYS = (
    *("format_version", "name", "description", "scenario", "seeds", "first_seed", "set", "vary"),
    *("design", "samples", "design_seed", "rows", "dataset", "columns", "search", "stop_when"),
    *("metrics", "traces", "timeout", "patience"),
)
_DIRECTIONS = {"minimise": False, "minimize": False, "maximise": True, "maximize": True}


@dataclass(frozen=True)
class Search:
    """`batch` trials are proposed at once, however many workers there are."""

    objective: Objective
    trials: int
    batch: int


@dataclass(frozen=True)
class Study:
    """`fixed` is `set`. `metric_mentions` has every name of a metric, and where it stands."""

    path: Path
    text: str
    name: str
    description: str
    scenario: str | Path
    seeds: Sequence[int]
    fixed: dict[str, Node]
    varied: dict[str, Variation]
    design: str
    samples: int | None
    design_seed: int
    recorded: Recorded | None
    search: Search | None
    metrics: tuple[str, ...]
    metric_mentions: dict[str, Node]
    traces: str
    timeout: float
    patience: float

    @property
    def variants(self) -> int:
        lists = [it for it in self.varied.values() if isinstance(it, Options) and it.is_variant]
        return math.prod(len(it.nodes) for it in lists)

    @property
    def runs(self) -> int:
        """For a search, at most."""
        if self.search:
            return self.search.trials * len(self.seeds)
        points = len(self.recorded) if self.recorded else self.samples or 1
        return points * len(self.seeds) * self.variants


def read_study(name_or_path: str | Path) -> Study:
    path = _study_file(name_or_path)
    text = read_text(path, MAX_BYTES)
    root = parse_yaml(text, path)
    check_version(fields.mapping(root, "the file").get("format_version"))
    root.value.pop("$schema", None)
    keys = fields.mapping(root, "the study", KEYS)
    if "scenario" not in keys:
        raise root.error("scenario is missing; name a built-in one or a file")

    def given(key: str, default: object) -> Node:
        return keys.get(key, Node(default, path, 1, str(default)))

    varied = _varied(given("vary", {}))
    fixed = fields.mapping(given("set", {}), "set")
    if "stop_when" in keys:
        conditions = fields.items(keys["stop_when"], "stop_when")
        fixed["stop_when"] = Node(conditions, path, keys["stop_when"].line)
    recorded = _recorded(keys)
    draws_seeds = "seed" in varied or bool(recorded and "seed" in recorded.columns)
    seeds = _seeds(keys, draws_seeds)
    focus = fields.items(keys["metrics"], "metrics") if "metrics" in keys else []
    mentions = {fields.text(it, "metrics"): it for it in focus}
    metrics = tuple(mentions)
    study = Study(
        path=path,
        text=text,
        name=fields.text(given("name", path.stem), "name"),
        description=fields.text(given("description", ""), "description"),
        scenario=_scenario(keys["scenario"]),
        seeds=seeds,
        fixed=fixed,
        varied=varied,
        design=_design(keys, varied),
        samples=fields.whole(keys["samples"], "samples", 1, MAX_RUNS)
        if "samples" in keys
        else None,
        design_seed=fields.whole(given("design_seed", 0), "design_seed", 0, 2**32 - 1),
        recorded=recorded,
        search=_search(keys["search"], varied, len(seeds), mentions) if "search" in keys else None,
        metrics=metrics,
        metric_mentions=mentions,
        traces=fields.word(given("traces", "none"), "traces", ("none", "failed", "all")),
        timeout=fields.number(keys["timeout"], "timeout", 0) if "timeout" in keys else math.inf,
        patience=fields.number(given("patience", 300), "patience", 0),
    )
    _check(study, keys)
    return study


def _study_file(name_or_path: str | Path) -> Path:
    built_in = built_in_studies()
    if isinstance(name_or_path, str) and not is_file_name(name_or_path):
        if name_or_path in built_in:
            return built_in[name_or_path]
        if not is_file(Path(name_or_path)):
            hint = suggestion(name_or_path, built_in)
            raise InputError(f"there is no study {name_or_path!r}; {hint}")
    return expanded(name_or_path)


def _scenario(node: Node) -> str | Path:
    name, built_in = fields.text(node, "scenario"), built_in_scenarios()
    if name in built_in:
        return name
    if is_file(inside := Path(named_folder(node, "scenario"), "scenario.yaml")):
        return inside
    if not is_file_name(name):
        raise node.error(f"there is no scenario {node.shown()}; {suggestion(name, built_in)}")
    return named_file(node, "scenario")


def _varied(node: Node) -> dict[str, Variation]:
    return {key: read_variation(key, it) for key, it in fields.mapping(node, "vary").items()}


def _recorded(keys: dict[str, Node]) -> Recorded | None:
    if "rows" not in keys:
        for key in keys.keys() & {"dataset", "columns"}:
            raise keys[key].error(f"{key} is about the file of rows, and rows is missing")
        return None
    wanted = fields.mapping(keys["columns"], "columns") if "columns" in keys else None
    return read_recorded(named_file(keys["rows"], "rows"), keys.get("dataset"), wanted or None)


def _seeds(keys: dict[str, Node], are_drawn: bool) -> Sequence[int]:
    if are_drawn:
        for key in keys.keys() & {"seeds", "first_seed"}:
            raise keys[key].error(f"seed is varied, so there can be no {key}")
        return [0]
    first = keys.get("first_seed")
    start = fields.whole(first, "first_seed", 0, MAX_SEED - MAX_RUNS) if first else 0
    if (node := keys.get("seeds")) is None:
        return [start]
    if not isinstance(node.value, list):
        return range(start, start + fields.whole(node, "seeds", 1, MAX_RUNS))
    if first:
        raise first.error("first_seed goes with a count of seeds, not with a list")
    seeds: dict[int, None] = {}
    for item in fields.items(node, "seeds"):
        if (seed := fields.whole(item, "a seed", 0, MAX_SEED)) in seeds:
            raise item.error(f"seeds lists {seed} twice")
        seeds[seed] = None
    return list(seeds)


def _design(keys: dict[str, Node], varied: dict[str, Variation]) -> str:
    drawn = [key for key, it in varied.items() if not it.is_variant]
    if "search" in keys:
        for key in keys.keys() & {"design", "samples", "rows"}:
            raise keys[key].error(f"a search chooses its own values, so there can be no {key}")
        return "search"
    design = "rows" if "rows" in keys else "random" if drawn else "grid"
    if node := keys.get("design"):
        design = fields.word(node, "design", ("grid", "random", "sobol", "rows"))
    where = node or keys.get("rows") or keys["scenario"]
    if (design == "rows") != ("rows" in keys):
        raise where.error("design: rows, and rows: FILE, go together")
    if design in ("grid", "rows") and drawn:
        raise where.error(f"design {design} draws nothing, so vary.{drawn[0]} must be a list")
    if design in ("random", "sobol") and not drawn:
        hint = "lists are run in full, so write {choice: [a, b]} to draw from one"
        raise where.error(f"design {design} needs a distribution in vary; {hint}")
    if "samples" in keys and not drawn:
        raise keys["samples"].error("samples needs a distribution in vary")
    return design


def _search(
    node: Node, varied: dict[str, Variation], seeds: int, mentions: dict[str, Node]
) -> Search:
    keys = fields.mapping(node, "search", (*_DIRECTIONS, "trials", "batch", "of", "until"))
    directions = [key for key in keys if key in _DIRECTIONS]
    if len(directions) != 1:
        raise node.error("search needs one metric, as minimise: NAME or maximise: NAME")
    if not varied:
        raise node.error("search needs ranges or lists in vary")
    for key, it in varied.items():
        if isinstance(it, Range) and not all(map(math.isfinite, it.bounds)):
            raise it.node.error(f"a search needs bounds, and vary.{key} has none")
    metric = fields.text(keys[directions[0]], f"search.{directions[0]}")
    mentions[metric] = keys[directions[0]]
    until = fields.text(keys["until"], "search.until") if "until" in keys else None
    if until is not None:
        try:
            mentions |= dict.fromkeys(read_requirement(until).metrics, keys["until"])
        except InputError as error:
            raise keys["until"].error(f"search.until is {until[:80]!r}; {error}") from None
    of = fields.word(keys["of"], "search.of", ("mean", "min", "max")) if "of" in keys else "mean"
    trials, batch = (
        fields.whole(keys[key], f"search.{key}", 1, MAX_TRIALS) if key in keys else default
        for key, default in (("trials", 100), ("batch", 4))
    )
    return Search(Objective(metric, _DIRECTIONS[directions[0]], of, seeds, until), trials, batch)


def _check(study: Study, keys: dict[str, Node]) -> None:
    where = keys.get("vary") or keys.get("rows") or keys.get("seeds") or keys["scenario"]
    if "seed" in study.fixed:
        raise study.fixed["seed"].error("set cannot hold seed; give seeds instead")
    for key in study.recorded.columns.keys() & study.varied.keys() if study.recorded else ():
        raise where.error(f"{key} is both in vary and a column of rows")
    if not study.search and study.variants > MAX_VARIANTS:
        raise where.error(
            f"the lists make {study.variants:,} variants; the limit is {MAX_VARIANTS:,}"
        )
    if study.runs > MAX_RUNS:
        raise where.error(f"the study has {study.runs:,} runs; the limit is {MAX_RUNS:,}")
    seeds = study.varied.get("seed")
    if isinstance(seeds, Range) and (seeds.kind != "integers" or seeds.bounds[0] < 0):
        raise seeds.node.error("vary.seed must be whole numbers, as {integers: [0, 9999]}")
    for node in seeds.nodes if isinstance(seeds, Options) else ():
        fields.whole(node, "a seed", 0, MAX_SEED)
    column = study.recorded and study.recorded.columns.get("seed")
    if column and (column.options or (column.cells < 0).any() or (column.cells % 1).any()):
        raise keys["rows"].error("the column seed must hold whole numbers from 0 on")
