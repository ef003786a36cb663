"""Whether the parts went in, how fast, how exactly, and how hard they met."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from tandem_core.scenario import Scenario
from tandem_core.scenario.assembly import Assembly
from tandem_evaluation.assembly.history import History
from tandem_evaluation.assembly.penetration import deepest_overlap
from tandem_evaluation.recording import Recording
from tandem_evaluation.records import AssemblyEvent, AssemblyTick, Placement
from tandem_evaluation.verdict import Metrics, Verdict, counted
from tandem_geometry.cad.layout import Item, lay_out
from tandem_geometry.cad.seating import seated

# Metrics that are given to a micrometre.
FINE_METRICS = ("penetration_max_m", "distance_after_m", "distance_end_max_m")
FLUSH = 1e-4  # metres


@dataclass(frozen=True)
class Outcome:
    """Of a part that is to go into another. Times count from its first grab, at `grabbed`."""

    item: Item
    is_in: bool
    grabbed: float | None
    until_snap: float | None
    until_release: float | None
    distance_after: float | None
    distance_at_end: float | None
    why_not: str


@dataclass(frozen=True)
class AssemblyAssessment:
    verdict: Verdict
    outcomes: list[Outcome]
    history: History
    events: list[AssemblyEvent]
    ticks: list[AssemblyTick]


def assess_assembly(
    recording: Recording, scenario: Scenario, assembly: Assembly
) -> AssemblyAssessment:
    history = History(recording, lay_out(scenario))
    events, ticks = recording.table(AssemblyEvent), recording.table(AssemblyTick)
    outcomes = _outcomes(history, events, assembly)
    metrics = _task_metrics(outcomes) if outcomes else {}
    metrics["penetration_max_m"] = None
    if assembly.mode != "sight":
        audited = deepest_overlap(history, scenario, {it.name for it in recording.table(Placement)})
        metrics["penetration_max_m"] = max([audited, *(tick.depth_max for tick in ticks)])
    metrics["knocks"] = sum(event.kind == "knock" for event in events)
    verdict = Verdict(all(it.is_in for it in outcomes), _reason(outcomes), metrics | _loops(ticks))
    return AssemblyAssessment(verdict, outcomes, history, events, ticks)


def _outcomes(history: History, events: list[AssemblyEvent], assembly: Assembly) -> list[Outcome]:
    end = {name: history.pose(name, float("inf")) for name in history.items}
    seats, outcomes = seated(history.items, end, assembly.supports), []
    for name, item in history.items.items():
        if item.into is None:
            continue
        own = [event for event in events if event.part == name]
        grabs, snaps, releases = (
            [it.time for it in own if it.kind == kind]
            for kind in ("grabbed", "snapped", "released")
        )
        at_end, is_in = history.distance(name, float("inf")), name in seats
        if is_in and assembly.mode != "sight" and seats[name].travel > 0:
            # On top of a shallow hole is near its target, but not in it.
            is_in = (at_end or 0) <= seats[name].play + seats[name].travel / 2 + FLUSH
        away = f"{name} is {1000 * (at_end or 0):.1f} mm from its target"
        gave_up = "".join(f", as {it.text}" for it in own if it.kind == "gave_up")
        outcomes.append(
            Outcome(
                item,
                is_in,
                grabs[0] if grabs else None,
                snaps[0] - grabs[0] if grabs and snaps else None,
                releases[-1] - grabs[0] if releases and len(releases) == len(grabs) else None,
                history.distance(name, grabs[0] + assembly.measure_after) if grabs else None,
                at_end,
                "" if is_in else item.why_it_cannot_go_in() or away + gave_up,
            )
        )
    return outcomes


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _task_metrics(outcomes: list[Outcome]) -> Metrics:
    all_in = all(it.is_in for it in outcomes)
    spans = [(it.grabbed, it.until_release) for it in outcomes]
    whole = [(start, start + took) for start, took in spans if start is not None and took]
    ends = [it.distance_at_end for it in outcomes if it.distance_at_end is not None]
    return {
        "inserted": all_in,
        "parts_inserted": sum(it.is_in for it in outcomes),
        "parts_total": len(outcomes),
        "assembly_time_s": max(end for _, end in whole) - min(whole)[0]
        if all_in and whole
        else None,
        "time_per_part_s": _mean(it.until_release for it in outcomes),
        "time_to_snap_s": _mean(it.until_snap for it in outcomes),
        "distance_after_m": _mean(it.distance_after for it in outcomes),
        "distance_end_max_m": max(ends, default=None),
    }


def _loops(ticks: list[AssemblyTick]) -> Metrics:
    """The first tick has what the loops did before the clock started."""
    counted_ticks, longest = ticks[1:], max((it.longest_update for it in ticks[1:]), default=0.0)
    seconds = ticks[-1].time - ticks[0].time if ticks else 0.0
    return {
        "part_force_max_n": max((tick.force_max for tick in ticks), default=0.0),
        "contact_rate_hz": sum(it.contact_updates for it in counted_ticks) / seconds
        if seconds
        else None,
        "contact_rate_min_hz": 1 / longest if longest else None,
        "force_rate_hz": sum(it.force_ticks for it in counted_ticks) / seconds if seconds else None,
    }


def _reason(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return "no part had a target"
    if faults := [it.why_not for it in outcomes if not it.is_in]:
        return "; ".join(faults[:3])
    return f"{counted(len(outcomes), 'part')} went in"
