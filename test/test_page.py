"""The page in a headless Chromium, against real runs of the shipped scenarios."""

import json
import math
import signal

import h5py
import numpy as np
import pytest
from page_client import Page, address_of, chromium, expect
from PIL import Image, ImageSequence

PAUSED = ("--view", "--speed=0")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def place(page, name):
    return np.array(page.read(f"state.poses[{name!r}] ?? state.placed[{name!r}]")[:3])


@pytest.fixture(scope="module")
def wing(tandem, browser):
    """A run in which the south shelf is dragged 2 m east before anybody has set out for it."""
    run = tandem.start_run("wing", flags=PAUSED)
    page = Page(browser, address_of(run)).ready()
    board = np.array([3.4, 0.3, 1.35])
    page.click(board)
    page.until("state.selected === 'south_shelf'")
    page.drag(board, board + np.array([2, 0, 0]))
    page.until("state.placed.south_shelf")
    page.press("Play")
    page.until("state.poses.raceway_1[1] > 0.9")
    page.press("End run")
    expect(page.tab.locator("#banner")).to_contain_text("The run has ended")
    page.press("Save")
    expect(page.tab.locator("#edit-panel")).to_contain_text("Saved as")
    page.tab.close()
    assert run.status == 128 + signal.SIGINT
    assert not page.complaints
    return run


def poses_at(run, time):
    with h5py.File(run.out / "run.h5") as file:
        index = file["states/index"][:]
        state = index[np.abs(index["time"] - time).argmin()]
        names = json.loads(file["states/casts"][state["cast"]])
        return dict(zip(names, file["states/poses"][int(state["first_row"]) :], strict=False))


def test_the_worker_walks_to_a_shelf_that_was_dragged_elsewhere(wing):
    with h5py.File(wing.out / "run.h5") as file:
        (moved,) = file["placements"][:]
        taken = next(it["time"] for it in file["efforts"][:] if it["held"] == b"raceway_1")
    assert (moved["name"], moved["x"], moved["y"]) == (
        b"south_shelf",
        pytest.approx(5, abs=0.05),
        pytest.approx(0.3, abs=0.05),
    )
    assert math.dist(poses_at(wing, 0)["worker_1/pelvis"][:2], (5, 0.3)) > 2.5
    assert math.dist(poses_at(wing, taken)["worker_1/pelvis"][:2], (5, 0.3)) < 0.9
    assert wing.stderr.count("http://") == 1
    saved = (wing.logs / "wing_edited.yaml").read_text()
    assert "extends: wing" in saved
    assert len(saved.splitlines()) <= 7


def test_a_replay_is_scrubbed_and_jumps_to_the_worst_posture(tandem, browser, wing):
    replay = tandem.start("replay", wing.out)
    page = Page(browser, address_of(replay)).ready()
    for time in (3.0, 0.02, 1.5):
        page.field("Time").fill(f"{time:g}")
        page.until(f"Math.abs(state.time - {time}) < 1e-6")
        truth = poses_at(wing, time)["worker_1/pelvis"][:3]
        assert place(page, "worker_1/pelvis") == pytest.approx(truth, abs=1e-4)
        assert page.read("'south_shelf' in state.placed") == (time > 1)
    page.tab.get_by_role("button", name="Worst posture").click()
    rula = wing.result["metrics"]["rula_max"]
    page.until(f"state.risks[state.selected]?.RULA.score === {rula}")
    nearest = wing.result["metrics"]["min_separation_m"]
    expect(page.tab.get_by_role("button", name="Closest approach")).to_contain_text(
        f"{nearest:.2f} m"
    )
    page.press("Plots", "tab")
    page.enter("Signal", "worker_1.x_m")
    shown = f"{place(page, 'worker_1/pelvis')[0]:.3g}"
    expect(page.tab.locator("figure", has_text="worker_1.x_m").locator("output")).to_have_text(
        shown
    )
    replay.process.send_signal(signal.SIGINT)
    expect(page.tab.locator("#mode")).to_have_text("Closed")
    assert replay.status == 0
    assert not page.complaints


def test_a_replay_is_exported_as_a_gif(tandem, wing, tmp_path):
    path = tmp_path / "my wing.GIF"
    flags = ["--export", path, "--start=1", "--end=4", "--rate=1", "--width=320"]
    assert (command := tandem("replay", wing.out, *flags)).status == 0, command.stderr
    with Image.open(path) as film:
        pictures = [np.array(it.convert("RGB"), int) for it in ImageSequence.Iterator(film)]
    assert np.shape(pictures) == (4, 180, 320, 3)
    # The wing's stands are yellow, and people move above the caption.
    assert (pictures[0] @ (1, 1, -2) > 250).sum() > 100
    assert (pictures[0] != pictures[3])[:150].any()
    again = tandem("replay", wing.out, *flags)
    assert (again.status, "exists already" in again.stderr) == (2, True)


def test_the_caregiver_sees_the_alert_talks_and_drives(tandem, browser):
    run = tandem.start_run(
        "apartment",
        "time_of_day=12:00",
        "people.resident.pose={x: 1.5, y: 3.0, yaw_deg: 0}",
        "people.resident.fall.probability=1",
        "robots.robot.pose={x: 4.2, y: 2.8, yaw_deg: 180}",
        "robots.robot.search.care_time=200",
        seed=3,
        flags=["--view"],
    )
    page = Page(browser, address_of(run)).ready()
    panel = page.tab.locator("#care-panel")
    expect(panel).to_contain_text("Somebody has fallen in the living room")
    for name in ("The picture that came with the alert", "The robot's camera, live"):
        expect(panel.get_by_alt_text(name)).to_have_js_property("naturalWidth", 640)
    page.enter("Say through the robot", 'Stay <i>down</i>, "Oma", ich bin in fünf Minuten da.')
    expect(panel).to_contain_text('robot: Stay <i>down</i>, "Oma", ich bin in fünf Minuten da.')

    x, y, _, _, _, qz, qw = page.read("state.poses.robot")
    ahead = np.array([math.cos(yaw := 2 * math.atan2(qz, qw)), math.sin(yaw)])
    page.tab.get_by_role("group", name="Drive").focus()
    page.tab.keyboard.down("ArrowDown")
    page.until(f"Math.hypot(state.poses.robot[0] - {x}, state.poses.robot[1] - {y}) > 0.2")
    page.tab.keyboard.up("ArrowDown")
    assert (place(page, "robot")[:2] - (x, y)) @ ahead < -0.18
    page.until(f"state.time > {page.read('state.time') + 1.5}")
    stood = place(page, "robot")
    page.until(f"state.time > {page.read('state.time') + 0.5}")
    assert place(page, "robot") == pytest.approx(stood, abs=0.005)

    page.press("Lidar")
    page.press("Map")
    page.until("state.lidar.robot?.length > 300 && state.map.robot")
    # The flat's outer walls hold all that the lidar sees.
    points = np.reshape(page.read("state.lidar.robot"), (-1, 3))
    walls = np.array([it["pose"][:2] for it in page.read("state.scene.bodies[0].solids")])
    assert (points[:, :2] > walls.min(0) - 0.2).all()
    assert (points[:, :2] < walls.max(0) + 0.2).all()
    page.press("End run")
    page.tab.close()
    assert run.result["metrics"]["alerted"]
    assert not page.complaints


def test_a_nail_is_inserted_with_the_mouse(tandem, browser):
    run = tandem.start_run("nails", "operator=false", "duration=3000", flags=["--view"])
    page = Page(browser, address_of(run)).ready()

    def held():
        """The hand, once it has stopped where it was sent."""
        page.until(f"state.time > {page.read('state.time') + 0.5}")
        return np.array(page.read("state.hands.right")[:3])

    page.field("Sleeves and ghosts").check()
    page.until("state.cues.shapes.filter((it) => it.kind === 'sleeve').length === 4")
    nail, block = place(page, "part:large_1"), place(page, "part:block")
    page.click(nail)
    page.until("state.parts.large_1 === 'held'")
    page.press("Turn -90 degrees about y")
    page.tab.keyboard.down("Shift")
    page.drag(held(), held() + np.array([0, 0, 0.1]))
    page.tab.keyboard.up("Shift")
    # The hole is 6 cm from the block's middle, which is 3 cm below its top.
    page.drag(held(), (block[0], block[1] - 0.06, held()[2]))
    assert held()[:2] == pytest.approx(block[:2] - (0, 0.06), abs=0.002)
    page.key(*["PageDown"] * 6)
    page.until("state.cues.shapes.some((it) => it.kind === 'ghost')")
    for _ in range(20):
        held()
        if page.read("state.parts.large_1") == "snapped":
            break
        page.key("PageDown")
    expect(page.tab.get_by_role("row", name="large_1")).to_contain_text("snapped")
    page.press("End run")
    page.tab.close()
    assert run.result["metrics"]["parts_inserted"] == 1
    assert not page.complaints


@pytest.mark.long
def test_a_part_that_is_pressed_down_is_heard_and_shows_its_force(tandem, browser):
    run = tandem.start_run(
        "letters", "operator=false", "mode=physics", "duration=3000", flags=["--view"]
    )
    page = Page(browser, address_of(run)).ready()
    page.tab.evaluate("""() => {
        const start = AudioBufferSourceNode.prototype.start;
        window.peaks = [];
        AudioBufferSourceNode.prototype.start = function () {
            peaks.push(Math.max(...this.buffer.getChannelData(0)));
            start.call(this);
        };
    }""")
    page.choose("Speed", "0.5")
    page.press("Take T")
    page.until("state.parts.T === 'held'")
    # Half a step up, so that it meets the table in the middle of the first step down.
    page.key(*["Shift+PageUp"] * 5)
    page.until(f"state.time > {page.read('state.time') + 0.5}")
    page.key(*["PageDown"] * 3)
    page.until("peaks.some((it) => it > 0.05)")
    page.until("state.cues.forces.some((it) => Math.abs(it[5]) > 1)")
    page.press("Let go")
    page.until("state.parts.T === 'loose'")
    page.press("End run")
    page.tab.close()
    assert run.result["metrics"]["knocks"] > 0
    assert not page.complaints
