"""The report's headline figures."""

from dataclasses import dataclass

from tandem_core.scenario import Scenario
from tandem_core.scenario.process import Process, total_of
from tandem_evaluation.ergonomics.bands import METHODS
from tandem_evaluation.scoring import Score
from tandem_evaluation.timeline import words
from tandem_evaluation.verdict import Metrics, counted


@dataclass(frozen=True)
class Tile:
    """One headline figure."""

    label: str
    value: str
    unit: str = ""
    note: str = ""
    is_bad: bool = False


def _measure(label: str, value: float | None, digits: int, unit: str, note: str = "") -> Tile:
    if value is None:
        return Tile(label, "\N{EN DASH}", note=note)
    return Tile(label, f"{value:.{digits}f}", unit, note)


def tiles_of(score: Score, scenario: Scenario) -> list[Tile]:
    own = [_own_tile(name, score.verdict.metrics[name]) for name in scenario.metrics]
    return [*_built_in_tiles(score, scenario), *own]


def _own_tile(name: str, value: float | None) -> Tile:
    if value is None:
        return Tile(name, "\N{EN DASH}")
    return Tile(name, f"{value:.5g}" if isinstance(value, float) else str(value).lower())


def _built_in_tiles(score: Score, scenario: Scenario) -> list[Tile]:
    metrics = score.verdict.metrics
    tiles = _search_tiles(metrics) if "found" in metrics else []
    if score.goals:
        reached, total = metrics["goals_reached"], metrics["goals_total"]
        tiles.append(Tile("Goals reached", f"{reached}", f"of {total}", is_bad=reached != total))
    if scenario.process:
        tiles += _process_tiles(metrics, scenario.process) + _strain_tiles(metrics)
    elif score.impacts:
        tiles += _impact_tiles(metrics)
    elif score.arms:
        tiles += _arm_tiles(metrics)
    if score.assembly:
        tiles += _assembly_tiles(metrics)
    if "actions_done" in metrics and not scenario.process:
        tiles += _work_tiles(metrics) + _strain_tiles(metrics)
    if score.safety and any(
        robot.keeps_distance or scenario.process for robot in scenario.robots.values()
    ):
        tiles += _safety_tiles(metrics)
    if "agents_done" in metrics and not scenario.process:
        done, total = metrics["agents_done"], metrics["agents_total"]
        tiles.append(Tile("Agents done", f"{done}", f"of {total}", is_bad=done != total))
    contacts, collisions = metrics["person_contacts"], metrics["collisions"]
    collided = Tile("Collisions", f"{collisions}", note="with anything", is_bad=bool(collisions))
    if not score.tracks.robots:
        return [*tiles[:1], collided, *tiles[1:]] if score.arms else tiles
    closest = score.tracks.closest
    all_touches = f"while moving; {metrics['person_touches']} in all"
    when = f"to {closest.person} at {closest.time:.1f} s" if closest else "nobody there"
    return [
        *tiles,
        _measure("Distance driven", metrics["distance_m"], 1, "m"),
        Tile("Contacts with people", f"{contacts}", note=all_touches, is_bad=bool(contacts)),
        collided,
        _measure("Closest approach", metrics["closest_approach_m"], 2, "m", when),
    ]


def _arm_tiles(metrics: Metrics) -> list[Tile]:
    done, total = metrics["tasks_done"], metrics["tasks_total"]
    measures = (
        ("Tracking error", "tracking_error_max_m", 1000, "mm", "at worst, while working"),
        ("Grips' distance", "grip_distance_error_max_m", 1000, "mm", "off at worst"),
        ("Cycle time", "cycle_time_s", 1, "s", ""),
        ("Peak torque", "torque_share_max", 100, "%", "of a joint's limit"),
    )
    return [
        Tile("Tasks done", f"{done}", f"of {total}", is_bad=done != total),
        *(
            _measure(label, factor * value, 1, unit, note)
            for label, key, factor, unit, note in measures
            if (value := metrics[key]) is not None
        ),
    ]


def _impact_tiles(metrics: Metrics) -> list[Tile]:
    tiles = []
    if "landed" in metrics:
        error = metrics["landing_error_m"]
        note = "stays on the belt" if metrics["stays_on_belt"] else "is not on the belt"
        tiles.append(_measure("Landing error", error and 100 * error, 1, "cm", note))
    if "items_packed" in metrics:
        packed, total = metrics["items_packed"], metrics["items_total"]
        gap = f"at most {1000 * (metrics['gap_max_m'] or 0):.1f} mm from their places"
        tiles.append(Tile("Items packed", f"{packed}", f"of {total}", gap, packed != total))
    if "lifted_m" in metrics:
        lifted = f"lifted by {100 * (metrics['lifted_m'] or 0):.0f} cm"
        tiles.append(_measure("Met at", metrics["grab_speed_min_m_s"], 2, "m/s", lifted))
    slow = metrics.get("baseline_cycle_time_s")
    beside = "" if slow is None else f"{slow:.2f} s in the baseline"
    found, impacts = metrics["impacts_detected"], metrics["impacts"]
    false = counted(int(metrics["false_alarms"] or 0), "false alarm")
    return [
        *tiles,
        _measure("Cycle time", metrics["cycle_time_s"], 2, "s", beside),
        Tile("Impacts found in time", f"{found}", f"of {impacts}", false, found != impacts),
        _measure(
            "Peak torque", 100 * (metrics["torque_share_max"] or 0), 0, "%", "of a joint's limit"
        ),
    ]


def _assembly_tiles(metrics: Metrics) -> list[Tile]:
    measures = (
        ("Assembly time", "assembly_time_s", 1, 1, "s", ""),
        ("Until snap-in", "time_to_snap_s", 1, 1, "s", "for each part"),
        ("Off target", "distance_end_max_m", 1000, 2, "mm", "at worst, at the end"),
        ("Penetration", "penetration_max_m", 1000, 3, "mm", "at worst"),
    )
    tiles = [
        _measure(label, factor * value, digits, unit, note)
        for label, key, factor, digits, unit, note in measures
        if (value := metrics.get(key)) is not None
    ]
    if "inserted" in metrics:
        done, total = metrics["parts_inserted"], metrics["parts_total"]
        tiles.insert(0, Tile("Parts in", f"{done}", f"of {total}", is_bad=done != total))
    return tiles


def _work_tiles(metrics: Metrics) -> list[Tile]:
    done, total = metrics["actions_done"], metrics["actions_total"]
    return [
        Tile("Actions done", f"{done}", f"of {total}", is_bad=done != total),
        _measure("Time at work", metrics["work_time_s"], 1, "s"),
    ]


def _strain_tiles(metrics: Metrics) -> list[Tile]:
    tiles = []
    for method in METHODS if "rula_max" in metrics else ():
        worst = int(metrics[f"{method.key}_max"] or 0)
        band = method.band_of(worst)
        tiles.append(
            Tile(
                f"Worst {method.name}",
                f"{worst}",
                f"of {method.highest}",
                band.meaning,
                band.level >= 3,
            )
        )
    return [
        *tiles,
        _measure("Hands above shoulder", metrics.get("hands_above_shoulder_s"), 1, "s"),
        _measure("Distance walked", metrics.get("distance_walked_m"), 1, "m"),
    ]


def _search_tiles(metrics: Metrics) -> list[Tile]:
    found = "" if metrics["found"] else "nobody found"
    alerted = "" if metrics["alerted"] else "no alert"
    return [
        _measure("Time to find", metrics["time_to_find_s"], 1, "s", found),
        _measure("Time to alert", metrics["time_to_alert_s"], 1, "s", alerted),
    ]


def _process_tiles(metrics: Metrics, process: Process) -> list[Tile]:
    counts = {it.counts: total_of(it.counts) for it in process.tasks.values() if it.counts}
    tiles = [
        Tile(
            words(done.removeprefix("process_")).capitalize(),
            f"{metrics[done]}",
            f"of {metrics[total]}",
            is_bad=metrics[done] != metrics[total],
        )
        for done, total in (counts or {"process_tasks_done": "process_tasks_total"}).items()
    ]
    over = int(metrics.get("cycles_late") or 0)
    late = f"{counted(over, 'cycle')} over the takt" if over else ""
    return [*tiles, _measure("Makespan", metrics["makespan_s"], 1, "s", late)]


def _safety_tiles(metrics: Metrics) -> list[Tile]:
    violation, lost = metrics["separation_violation_s"] or 0.0, metrics["robot_lost_s"] or 0.0
    return [
        _measure("Robot slowed", metrics["robot_slowed_s"], 1, "s", f"{lost:.1f} s lost to people"),
        Tile("Separation violated", f"{violation:.1f}", "s", is_bad=bool(violation)),
        Tile("Handovers", f"{metrics['handovers']}"),
    ]
