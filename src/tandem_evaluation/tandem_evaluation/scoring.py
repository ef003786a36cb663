"""Scores a recording against its ground truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tandem_core.errors import InputError
from tandem_core.frames import Array
from tandem_core.scenario import Scenario
from tandem_core.scenario.requirements import read_requirement
from tandem_evaluation.agents.score import score_agents
from tandem_evaluation.arms.assessment import ArmsAssessment, assess_arms
from tandem_evaluation.assembly.assessment import FINE_METRICS, AssemblyAssessment, assess_assembly
from tandem_evaluation.early_exits import FALLEN, REASONS
from tandem_evaluation.ergonomics.assessment import assess
from tandem_evaluation.ergonomics.strain import Strain, strain_metrics
from tandem_evaluation.flights import flight_metrics
from tandem_evaluation.impacts.assessment import ImpactAssessment, assess_impacts
from tandem_evaluation.own_metrics import take_own_metrics
from tandem_evaluation.productivity.assessment import Productivity, assess_productivity
from tandem_evaluation.productivity.process_score import ProcessScore, score_process
from tandem_evaluation.recording import Recording
from tandem_evaluation.requirements import Check, check_requirements
from tandem_evaluation.safety.assessment import SafetyAssessment, assess_safety
from tandem_evaluation.safety.zones import keep_out_entries
from tandem_evaluation.search_score import score_search
from tandem_evaluation.touches import Touch, find_touches
from tandem_evaluation.tour_score import Goal, check_goals, score_tour
from tandem_evaluation.tracks import Tracks, localisation_errors, read_tracks
from tandem_evaluation.verdict import Metrics, Verdict, counted
from tandem_evaluation.work_score import score_work


@dataclass(frozen=True)
class Score:
    """The verdict on a run, and the evidence that a report shows.

    `fault` is that of one of the user's own metrics. With one, the run does not succeed.
    """

    verdict: Verdict
    tracks: Tracks
    touches: list[Touch]
    goals: list[Goal]
    interrupted: bool
    strains: list[Strain]
    arms: ArmsAssessment | None
    process: ProcessScore | None
    productivity: Productivity | None
    safety: SafetyAssessment | None
    checks: list[Check]
    impacts: ImpactAssessment | None
    assembly: AssemblyAssessment | None
    fault: InputError | None


def score(recording: Recording, scenario: Scenario, interrupted: str | None = None) -> Score:
    """`interrupted` is why the run was broken off, if it was. Such a run never succeeds."""
    tracks = read_tracks(recording, scenario)
    touches = find_touches(recording, scenario, tracks)
    goals = check_goals(recording, scenario, tracks)
    person_contacts = sum(touch.is_person and touch.while_moving for touch in touches)
    arms = assess_arms(recording, scenario, len(touches)) if scenario.arms else None
    process = score_process(recording, scenario, scenario.process) if scenario.process else None
    work, agents = score_work(recording, scenario), score_agents(recording, scenario)
    impacts = assess_impacts(recording, scenario) if scenario.arm_controller else None
    by_hand = scenario.assembly
    assembly = assess_assembly(recording, scenario, by_hand) if by_hand else None
    searches = any(robot.search is not None for robot in scenario.robots.values())
    verdicts = [
        score_search(recording, scenario, person_contacts) if searches else None,
        score_tour(goals, len(touches), recording.end_reason == "duration") if goals else None,
        process and process.verdict,
        impacts and replace(impacts.verdict, metrics={}),
        arms and arms.verdict,
        impacts and Verdict(True, "", impacts.verdict.metrics),
        # In a process, a failed action is an attempt, after which somebody may try again.
        Verdict(True, "", work.metrics) if work and process else work,
        agents,
        assembly and assembly.verdict,
    ]
    if assembly and not assembly.outcomes and not any(verdicts[:-1]):
        # Parts with no target are no task, so the run is judged as one that has none.
        verdicts.insert(0, _together([], len(touches)))
    verdict = _together([it for it in verdicts if it], len(touches))
    strains, has_people = assess(recording), bool(scenario.people_present())
    productivity = assess_productivity(recording, scenario) if has_people else None
    is_shared = has_people and bool(scenario.robots or scenario.arms)
    safety = assess_safety(recording, scenario, touches) if is_shared else None
    metrics = verdict.metrics | strain_metrics(strains)
    metrics |= (productivity.metrics if productivity else {}) | (safety.metrics if safety else {})
    if (entries := keep_out_entries(recording, scenario, tracks)) is not None:
        metrics["keep_out_entries"] = entries
    metrics["person_contacts"] = person_contacts
    metrics |= _motion_metrics(recording, tracks, touches)
    last = recording.state_at(recording.sim_seconds) if len(recording.times) else None
    metrics |= flight_metrics(
        scenario, *((last.names, last.poses[0]) if last else ([], np.empty(0)))
    )
    own, fault = take_own_metrics(recording.path, scenario)
    verdict, checks = _judged(
        scenario, replace(verdict, metrics=metrics | own), recording.end_reason, interrupted
    )
    is_cut = verdict.details["ended_by"] == "interruption"
    if fault and not is_cut:
        verdict = replace(verdict, success=False, reason=str(fault))
    evidence = strains, arms, process, productivity, safety, checks, impacts, assembly
    return Score(verdict, tracks, touches, goals, is_cut, *evidence, fault)


def flight_verdict(
    scenario: Scenario, idle: Metrics, names: Sequence[str], poses: Array, end_reason: str
) -> Verdict:
    """As `score` gives it where there are only things, from their last state and idle metrics."""
    metrics = idle | flight_metrics(scenario, names, poses)
    return _judged(scenario, replace(_together([], 0), metrics=metrics), end_reason)[0]


def _judged(
    scenario: Scenario, verdict: Verdict, end_reason: str, interrupted: str | None = None
) -> tuple[Verdict, list[Check]]:
    """The tasks' verdict, with the requirements and the way in which the run ended."""
    metrics = {
        name: value if name in scenario.metrics else _rounded(name, value)
        for name, value in verdict.metrics.items()
    }
    success, reason = verdict.success and end_reason != FALLEN, verdict.reason
    if end_reason in REASONS and (end_reason == FALLEN or not scenario.arm_controller):
        rest = "" if verdict.reason == _together([], 0).reason else f"; {reason}"
        reason = f"ended early, as {REASONS[end_reason]}{rest}"
    if checks := check_requirements(scenario, metrics):
        unmet = [f"{it.text} does not hold, as {it.measured}" for it in checks if not it.holds]
        success = not unmet
        reason = "; ".join([*(unmet[:3] or ["every requirement holds"]), reason])
    if end_reason == "condition":
        met = [
            f" {it.text}" for it in map(read_requirement, scenario.stop_when) if it.holds(metrics)
        ]
        reason = f"ended early on the condition{''.join(met[:1])}; {reason}"
    if interrupted is None and not end_reason:
        interrupted = "the recording stops before the run's end"
    is_whole = interrupted is None
    details = verdict.details | {"ended_by": end_reason if is_whole else "interruption"}
    return Verdict(success and is_whole, interrupted or reason, metrics, details), checks


def _together(verdicts: list[Verdict], touches: int) -> Verdict:
    if not verdicts:
        collisions = counted(touches, "collision") if touches else "no collision"
        return Verdict(not touches, f"ran to the end with {collisions}")
    return Verdict(
        all(it.success for it in verdicts),
        "; ".join(it.reason for it in verdicts if it.reason),
        {name: value for it in verdicts for name, value in it.metrics.items()},
        {name: value for it in verdicts for name, value in it.details.items()},
    )


def _motion_metrics(recording: Recording, tracks: Tracks, touches: list[Touch]) -> Metrics:
    errors = localisation_errors(recording, tracks)
    return {
        "person_touches": sum(touch.is_person for touch in touches),
        "collisions": len(touches),
        "distance_m": tracks.distance(),
        "closest_approach_m": tracks.closest.gap if tracks.closest else None,
        "localisation_rms_m": float(np.sqrt(np.mean(errors**2))) if len(errors) else None,
        "localisation_max_m": float(errors.max()) if len(errors) else None,
    }


def _rounded(name: str, value: float | bool | None) -> float | bool | None:
    """Most to a tenth of a millimetre or millisecond. JSON has no infinity."""
    if isinstance(value, float):
        return round(value, 6 if name in FINE_METRICS else 4) if math.isfinite(value) else None
    return value
