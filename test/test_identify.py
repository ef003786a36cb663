"""Fitting a model to recordings: of runs whose truth is known, and of a real cube."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tandem_bringup.identify import Request, identify
from tandem_core.errors import InputError
from tandem_core.scenario.catalogue import built_in_models
from tandem_core.scenario.loader import load_model, load_scenario
from tandem_studies.identification.candidate import outline_of
from tandem_studies.identification.comparison import errors_along
from tandem_studies.identification.flight import tracker_of
from tandem_studies.identification.tosses import read_tosses

REAL = Path(__file__).resolve().parents[2] / "shared" / "data" / "impacts" / "cube_tosses.csv"
HEADER = "toss,step,qw,qx,qy,qz,x,y,z,wx,wy,wz,vx,vy,vz"
RATE, G, SPIN = 148, 9.8, np.array([3.0, -2.0, 1.0])


def flight_rows(spin_share=1.0, lag=0.5):
    """A cube in free flight, as a tracker with these faults records it."""
    rows, first = [], Rotation.from_euler("xyz", [20, 50, 80], degrees=True)
    for step in range(15):
        time = step / RATE
        turn = Rotation.from_rotvec(time * SPIN) * first
        spin = turn.inv().apply(SPIN) * (spin_share if step == 0 else 1)
        place, velocity = [time, 0, 0.4 - G * time**2 / 2], [1, 0, -G * (time - lag / RATE)]
        rows.append([7, step, *turn.as_quat(scalar_first=True), *place, *spin, *velocity])
    return rows


def written(path, rows):
    path.write_text("\n".join([HEADER, *(",".join(map(str, row)) for row in rows)]))
    return path


def test_a_recorded_spin_is_turned_into_the_world(tmp_path):
    (toss,) = read_tosses(written(tmp_path / "a.csv", flight_rows()[::-1]), RATE, None)
    assert toss.twist[3:] == pytest.approx(SPIN)
    assert (toss.number, toss.period) == (7, pytest.approx(1 / RATE, rel=1e-5))


@pytest.mark.parametrize(("spin_share", "lag"), [(1, 0), (0.9, 0.5)])
def test_free_flight_shows_the_trackers_faults(tmp_path, spin_share, lag):
    tosses = read_tosses(written(tmp_path / "a.csv", flight_rows(spin_share, lag)), RATE, None)
    tracker = tracker_of(20 * tosses, outline_of(load_model(built_in_models()["cube"])[1]))
    assert (tracker.spin_share, tracker.lag) == pytest.approx((spin_share, lag), abs=0.002)


def test_errors_are_distances_and_angles_whatever_the_quaternions_sign():
    random = np.random.default_rng(0)
    first, second = Rotation.random(50, rng=random), Rotation.random(50, rng=random)
    real = np.c_[np.zeros((50, 3)), first.as_quat()]
    shifts, angles = errors_along(real, np.c_[np.tile([0.3, 0.4, 0], (50, 1)), -second.as_quat()])
    assert shifts == pytest.approx(0.5)
    assert angles == pytest.approx(np.degrees((first.inv() * second).magnitude()))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (flight_rows()[:5] + flight_rows()[6:], r"a\.csv:7: toss 7 has a sample missing"),
        (flight_rows()[:3], r"a\.csv:2: toss 7 has 3 samples"),
        ([[*row[:2], 2, *row[3:]] for row in flight_rows()], r"a\.csv:2: .* no unit quaternion"),
        ([[*row[:8], 1000 * row[8], *row[9:]] for row in flight_rows()], "lengths must be metres"),
    ],
)
def test_faulty_recordings_are_refused_before_anything_is_written(tmp_path, rows, message):
    recordings = written(tmp_path / "a.csv", rows)
    with pytest.raises(InputError, match=message):
        identify(Request(recordings, tmp_path / "out", None, "mujoco", "cube", None, RATE, 1))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("engine", ["mujoco", pytest.param("gazebo", marks=pytest.mark.long)])
def test_the_friction_of_recorded_runs_is_found_again(tandem, tmp_path, engine):
    (tmp_path / "slide.yaml").write_text(f"""duration: 0.7
physics: {{engine: {engine}, step: 0.002, tick: 0.008}}
world:
  objects:
    cube:
      model: cube
      pose: {{z: 0.09}}
      velocity: {{x: 1.6}}
      contacts: {{floor: {{friction: 0.42}}}}""")
    run, out = tandem.run(tmp_path / "slide.yaml"), tmp_path / "fit"
    flags = ["--engine", engine, "--effort=0.2", "--json", "--validate", run.out / "run.h5"]
    command = tandem("identify", run.out, "--out", out, *flags)
    assert command.status == 0, command.stderr
    assert json.loads(command.stdout)["validation"]["position_error_percent"] < 3
    (tmp_path / "use.yaml").write_text("world: {objects: {it: {model: fit/model.yaml, mass: 2}}}")
    fitted = load_scenario(tmp_path / "use.yaml").world.objects["it"]
    assert fitted.contacts["floor"].friction == pytest.approx(0.42, abs=0.03)


@pytest.mark.skipif(not REAL.exists(), reason="../shared/data/impacts is absent")
@pytest.mark.long
def test_a_quick_fit_to_real_tosses_beats_the_published_figures(tandem, tmp_path):
    """Drake is reported at 13.5% and 16.5 degrees."""
    assert tandem("identify", REAL, "--out", tmp_path, "--effort=0.1").status == 0
    found = json.loads((tmp_path / "result.json").read_text())["validation"]
    assert found["tosses"] == 220
    assert found["position_error_percent"] < 13.5 and found["rotation_error_deg"] < 16.5
    assert (tmp_path / "report.html").read_text().count('class="simulated"') == 15
    for engine in ("mujoco", "gazebo"):
        run = tandem.run(tmp_path / "scenario.yaml", f"physics.engine={engine}")
        assert run.result["details"]["ended_by"] == "zero_velocity"
        assert run.result["metrics"]["object_end_z_m"] == pytest.approx(0.0524, abs=0.002)
