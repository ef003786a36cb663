"""The mathematics of learning, and training from clips to a model file."""

import human_checks as checks
import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from tandem_core.errors import InputError
from tandem_core.frames import Pose2
from tandem_core.scenario.loader import load_scenario
from tandem_human.body.pose import BodyPose
from tandem_human.handling.primitive import CANONICAL_TIMES, SPLINE
from tandem_human.mocap.bvh import read_bvh
from tandem_human.mocap.retarget import retarget
from tandem_human.motion.model import SHIPPED, load_model
from tandem_human.motion.phase_network import spline_weights
from tandem_human.motion.walker import Walker
from tandem_human.training import train
from tandem_human.training.alignment import warp_to
from tandem_human.training.network import fit_network, gradients
from tandem_human.training.statistics import functional_components, gaussian_mixture

SEGMENTS = SHIPPED.with_name("segments.yaml")


def test_the_phase_function_is_a_closed_catmull_rom_spline():
    points = np.array([3.0, -1.0, 4.0, 1.5, 3.0])
    slopes = (np.r_[points[1:], points[1]] - np.r_[points[3], points[:-1]]) / 2 * 4
    spline = CubicHermiteSpline(np.linspace(0, 1, 5), points, slopes)
    for phase in np.linspace(0, 1, 23):
        assert spline_weights(phase) @ points[:4] == pytest.approx(spline(phase))


def test_backpropagation_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    layers = [
        random.normal(size=(4, rows + 1, columns)) for rows, columns in ((3, 5), (5, 5), (5, 2))
    ]
    blends = np.array([spline_weights(phase) for phase in random.random(7)])
    batch = blends, random.normal(size=(7, 3)), random.normal(size=(7, 2)), np.array([1.0, 3.0])
    loss, slopes = gradients(layers, *batch)
    for layer, slope in zip(layers, slopes, strict=True):
        nudge = 1e-7 * random.normal(size=layer.shape)
        layer += nudge
        assert gradients(layers, *batch)[0] - loss == pytest.approx((slope * nudge).sum(), rel=1e-4)
        layer -= nudge


def test_the_network_learns_a_function_of_phase_and_input():
    random = np.random.default_rng(0)
    phases, inputs = random.random(3000), random.normal(5, 2, (3000, 24))
    outputs = np.outer(inputs[:, 2] * np.sin(2 * np.pi * phases), np.ones(38))
    network = fit_network(phases, inputs, outputs, 2000, random)
    assert network(0.25, np.full(24, 6.0))[20] == pytest.approx(6, abs=0.5)
    assert network(0.75, np.full(24, 4.0))[20] == pytest.approx(-4, abs=0.5)


def test_time_warping_undoes_a_known_warp():
    clock = np.linspace(0, 1, 60)
    frames = warp_to(4 * CANONICAL_TIMES[:, None], 4 * clock[:, None] ** 2)
    assert frames[4:] / 59 == pytest.approx(np.sqrt(CANONICAL_TIMES[4:]), abs=0.03)


def test_two_ways_of_varying_give_two_components_that_restore_the_curves():
    first, second = np.random.default_rng(0).normal(size=(2, 50, 1, 1))
    times = CANONICAL_TIMES[:, None]
    curves = 1 + first * times**3 * (1, 2, 0) + second * (1 - times) * (0, 1, -1)
    mean, components, latents = functional_components(curves)
    assert latents.std(0) == pytest.approx([1, 1])
    assert SPLINE @ (mean + np.tensordot(latents, components, 1)) == pytest.approx(curves)


def test_a_mixture_of_two_gaussians_is_found_again():
    random = np.random.default_rng(0)
    samples = np.vstack(
        [random.normal((-2, 0), 0.3, (900, 2)), random.normal((2, 1), 0.6, (300, 2))]
    )
    shares, centres, spreads = gaussian_mixture(samples, 2, random)
    order = np.argsort(centres[:, 0])
    assert shares[order] == pytest.approx([0.75, 0.25], abs=0.01)
    assert centres[order] == pytest.approx(np.array([(-2, 0), (2, 1)]), abs=0.1)
    assert spreads[order, 0, 0] == pytest.approx([0.3, 0.6], abs=0.06)


@pytest.mark.parametrize("name", ["02_01", "02_02"])
def test_the_walk_matches_a_subject_who_was_left_out(shared_data, name):
    assert name not in SEGMENTS.read_text()
    clip = retarget(read_bvh(shared_data / f"mocap/cmu/{name}.bvh"))
    speed, *real = checks.speed_and_stride(clip.poses, clip.frame_time)
    walker = Walker(load_model(), 1.0, Pose2())
    poses = BodyPose.series([walker.update(checks.DT, speed, 0.0) for _ in range(300)])
    assert checks.speed_and_stride(poses[100:], checks.DT)[1:] == pytest.approx(real, rel=0.15)


def test_a_model_trained_from_the_shipped_list_does_the_work(shared_data, tmp_path):
    trained = train(shared_data / "mocap", SEGMENTS, tmp_path / "mine.npz", effort=0.1)
    shipped = load_model()
    for name in ("idle", "gait_speeds", "sit_down", "stand_up", "get_up_front", "get_up_back"):
        assert getattr(trained, name) == pytest.approx(getattr(shipped, name), abs=1e-4), name
    cell = load_scenario("workbench", [f"people.worker.motion={tmp_path / 'mine.npz'}"])
    done = checks.perform(checks.with_worker(cell, tasks=cell.people["worker"].tasks[:2]))
    assert [end.state for end in done.ends] == ["done", "done"]
    assert not np.array_equal(done.crowd.lives[0].mover.model.walk.first, shipped.walk.first)


def test_what_a_list_leaves_out_is_taken_from_the_shipped_model(shared_data, tmp_path):
    (tmp_path / "list.yaml").write_text(
        "reach: [{file: cmu/14_24.bvh, start: 0.6, end: 1.5, hand: left}]"
    )
    train(shared_data / "mocap", tmp_path / "list.yaml", tmp_path / "mine.npz", effort=0.02)
    mine, shipped = (load_model(path).arrays() for path in (tmp_path / "mine.npz", SHIPPED))
    changed = {
        name.partition("/")[0] for name in mine if not np.array_equal(mine[name], shipped[name])
    }
    assert changed == {"reach"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wlak: []", "1: unknown key 'wlak'; did you mean 'walk'"),
        ("walk: []", "1: walk needs a list"),
        ("format_version: 1", "1: there is nothing to learn"),
        ("format_version: 2", "1: format_version is 2"),
        ("walk:\n- file: none.bvh", "2: there is no file"),
    ],
)
def test_a_faulty_segment_list_is_refused(tmp_path, text, cause):
    (tmp_path / "list.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        train(tmp_path, tmp_path / "list.yaml", tmp_path / "motion.npz")


def test_the_shipped_model_is_small_versioned_and_free_of_pickles():
    assert SHIPPED.stat().st_size < 20e6
    with np.load(SHIPPED, allow_pickle=False) as stored:
        assert stored["format_version"] == 1
        assert {stored[name].dtype.kind for name in stored} == {"f", "i"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2}, "has format 2"),
        ({"walk/second": np.zeros((4, 65, 9))}, r"walk/second has the shape \(4, 65, 9\)"),
        ({"reach/centres": np.zeros((1, 2))}, "reach/centres has the shape"),
        ({"idle": np.full(26, np.nan)}, "idle holds numbers that are not finite"),
        ({"idle": np.array([{}])}, "is not a motion model"),
    ],
)
def test_a_faulty_model_file_is_refused(tmp_path, changes, cause):
    np.savez(tmp_path / "bad.npz", **{"format_version": 1, **load_model().arrays(), **changes})
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "bad.npz")
