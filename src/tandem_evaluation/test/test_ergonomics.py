"""RULA and REBA: the published tables, and postures worked out by hand."""

import csv

import numpy as np
import pytest

from tandem_core.frames import Pose2
from tandem_core.scenario.loader import load_scenario, save_scenario
from tandem_evaluation.ergonomics import reba, rula
from tandem_evaluation.ergonomics.bands import METHODS
from tandem_evaluation.ergonomics.posture import Exertion, posture_from
from tandem_evaluation.recorder import Recorder
from tandem_evaluation.records import ActionEvent, Activity, Effort
from tandem_evaluation.results import conclude
from tandem_human.body import joints, skeleton
from tandem_human.body.kinematics import pose_of
from tandem_human.figures import build_figures

UPRIGHT = {"elbow_flexion": 80}
OVERHEAD = {
    "r_shoulder_flexion": 140,
    "elbow_flexion": 30,
    "r_wrist_flexion": -25,
    "skull_flexion": -25,
}
STOOPED = {
    "pelvis_flexion": 70,
    "t10_twist": 20,
    "knee_flexion": 45,
    "shoulder_flexion": 70,
    "elbow_flexion": 10,
}
ASKEW = {"pelvis_flexion": 12, "skull_flexion": 15, "skull_twist": 30, "r_shoulder_abduction": 40}
ASKEW |= {
    "elbow_flexion": 90,
    "r_supination": -70,
    "r_wrist_flexion": 10,
    "r_radial_deviation": -20,
}


def test_the_tables_give_the_published_checks():
    assert (rula.table_a(3, 2, 3, 1), rula.table_b(3, 3, 1)) == (4, 4)
    assert (rula.table_c(4, 4), rula.table_c(5, 5), rula.table_c(13, 12)) == (4, 6, 7)
    assert (reba.table_a(2, 3, 2), reba.table_b(4, 2, 2), reba.table_c(5, 6)) == (5, 6, 7)


def test_the_bands_are_the_published_ones():
    assert [[(band.low, band.high) for band in method.bands] for method in METHODS] == [
        [(1, 2), (3, 4), (5, 6), (7, 7)],
        [(1, 1), (2, 3), (4, 7), (8, 10), (11, 15)],
    ]


def rows_of(degrees, x=0.0):
    posture = np.radians(joints.by_name(degrees)) + joints.by_name({"z": skeleton.HIP_HEIGHT})
    return pose_of(posture).placed(Pose2(x, 1, 2.5)).rows()


# RULA: upper arm, lower arm, wrist, twist, neck, trunk, legs, load, repeated, score.
# REBA: upper arm, lower arm, wrist, neck, trunk, legs, load, repeated, score.
@pytest.mark.parametrize(
    ("degrees", "kilograms", "repeated", "by_rula", "by_reba"),
    [
        # A 1, B 1.
        (UPRIGHT, 0, False, "1111111001", "111111001"),
        # RULA A 1 + 2, B 1 + 2. REBA A 1 + 2, B 1.
        (UPRIGHT, 12, False, "1111111203", "111111202"),
        # RULA A 6 + 1, B 5 + 1. REBA A 1, B 8, then + 1.
        (OVERHEAD, 1, True, "5231411017", "522211016"),
        # RULA A 3 + 1, B 6 + 1. REBA A 6 + 1, B 4.
        (STOOPED, 6, False, "3211151106", "321152108"),
        # RULA A 4, B 3. REBA A 3, B 4.
        (ASKEW, 0, False, "3132321003", "312221003"),
    ],
)
def test_postures_score_as_worked_out(degrees, kilograms, repeated, by_rula, by_reba):
    posture = posture_from(dict(zip(skeleton.SEGMENTS, rows_of(degrees)[:, None], strict=True)))
    no = np.array([False])
    exertion = Exertion((np.zeros(1), np.array([kilograms])), np.array([repeated]), no, no)
    sheets = [method.steps(posture, exertion, 1).values() for method in METHODS]
    assert ["".join(str(step[0]) for step in sheet) for sheet in sheets] == [by_rula, by_reba]


@pytest.fixture
def shift(tmp_path):
    """Records 1 s at rest with no task, a walk of 2 m in 2 s, and 3 s overhead with 3 kg."""
    scenario = load_scenario("workbench", ["people.worker.tasks=[]"])
    save_scenario(scenario, tmp_path / "scenario.yaml")
    recorder = Recorder(tmp_path / "run.h5", scenario, build_figures(scenario))
    names = [f"worker/{segment}" for segment in skeleton.SEGMENTS]
    for tick in range(1, 301):
        rows = rows_of(OVERHEAD if tick > 150 else UPRIGHT, np.clip(tick / 50 - 1, 0, 2))
        recorder.add_state(tick, tick / 50, names, rows, np.empty(0))
    recorder.add(ActionEvent(1.02, "worker", 1, 0, "reach <b>", "started", False, "", np.nan))
    recorder.add(
        ActionEvent(6, "worker", 1, 0, "reach <b>", "failed", True, "it is too high", 0.12)
    )
    recorder.add(Activity(1.02, "worker", "walking", "", False))
    recorder.add(Activity(3.02, "worker", "working", "", False))
    recorder.add(Effort(3.02, "worker", "part_1", 0, 3, False))
    recorder.add(Effort(5.02, "worker", "part_1", 0, 3, True))
    recorder.finish("done")
    recorder.close()
    return conclude(tmp_path)


def test_time_is_counted_in_bands_while_there_is_a_task(shift):
    expected = {"rula_max": 7, "rula_1_to_2_s": 2, "rula_7_s": 3, "reba_max": 5, "reba_1_s": 2}
    expected |= {"reba_4_to_7_s": 3, "hands_above_shoulder_s": 3, "far_from_data_s": 1}
    expected |= {"shoulder_elevation_max_deg": 140, "missed_m": 0.12}
    assert {name: shift.metrics[name] for name in expected} == pytest.approx(expected)
    assert shift.metrics["distance_walked_m"] == pytest.approx(2, abs=0.05)
    assert not shift.success
    assert shift.reason == "worker could not reach <b>: it is too high (missed by 12.0 cm)"


def test_the_report_and_the_table_show_every_frame_and_the_worst(shift, tmp_path):
    with (tmp_path / "ergonomics.csv").open() as table:
        assert [row["rula"] for row in csv.DictReader(table)] == ["1"] * 100 + ["7"] * 150
    page = (tmp_path / "report.html").read_text()
    assert "Worst posture" in page and "This posture is far from the data" in page
    assert "during “reach &lt;b&gt;”, on the right side" in page
    assert 'd="M0 1h256L256 7h384"' in page
