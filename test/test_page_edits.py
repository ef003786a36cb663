"""Editing a live run in the page. The tests share one run, and follow each other."""

import json
import math
from pathlib import Path

import h5py
import numpy as np
import pytest
import rdflib
from page_client import Page, address_of, chromium, expect
from rdflib.compare import isomorphic
from web_client import TD

from tandem_core.scenario.loader import load_scenario

CELL = Path(__file__).parent / "programs" / "errand_cell.yaml"
BASE = "http://example.org/"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def run(tandem, browser):
    overrides = ["worker.height=1.6", "world.objects.plant.shapes.0.color=#112233"]
    return tandem.start_run(CELL, *overrides, seed=4, flags=["--view", "--speed=0"])


@pytest.fixture(scope="module")
def shared_page(run, browser):
    return Page(browser, address_of(run)).ready()


@pytest.fixture
def page(shared_page):
    yield shared_page
    assert not shared_page.complaints


def body(name):
    return f"state.scene.bodies.find((it) => it.name === {name!r})"


def near(name, x, y, within):
    return f"Math.hypot(state.poses[{name!r}][0] - {x}, state.poses[{name!r}][1] - {y}) < {within}"


def play_until(page, condition):
    page.press("Play")
    page.until(condition)
    page.pause()


def node(page, label):
    return page.tab.get_by_role("treeitem").filter(has_text=label).first


def saved_tree(page):
    with page.tab.expect_download() as download:
        page.press("Save as Turtle")
    return rdflib.Graph().parse(data=Path(download.value.path()).read_text(), publicID=BASE)


def test_names_stay_text_and_everything_fits_a_laptop(page):
    expect(page.tab.locator("#description")).to_contain_text('<img src=x onerror="alert(1)"> & <b>')
    page.press("Trees", "tab")
    expect(page.tab.locator("#trees-panel")).to_contain_text("<script>alert(2)</script>")
    assert page.tab.locator("body img[src=x], body script").count() == 0
    for part in ("footer", "aside", "#view"):
        box = page.tab.locator(part).bounding_box()
        assert (box["x"] + box["width"] <= 1280, box["y"] + box["height"] <= 720) == (True, True)


def test_a_paused_run_stands_still_and_steps_by_one_tick(page):
    before = page.read("state.time")
    page.key(".")
    page.until(f"state.time > {before}")
    page.tab.wait_for_timeout(300)
    assert page.read("state.time") == pytest.approx(before + 0.02)


def test_an_agents_knowledge_is_shown(page):
    page.tab.get_by_text("Knowledge", exact=True).click()
    page.field("Only statements with").fill("mood")
    expect(page.field("Statements")).to_have_text('</ajan/agents/worker> <urn:x:mood> "idle" .')


def test_a_tree_saved_as_turtle_means_what_its_file_does(page):
    page.press("Edit…")
    saved = saved_tree(page)
    saved.remove((None, rdflib.RDF.type, TD.Revision))
    assert isomorphic(saved, rdflib.Graph().parse(CELL.with_suffix(".ttl"), publicID=BASE))


def test_a_syntax_error_is_shown_and_keeps_the_tree_from_being_applied(page):
    node(page, "Ready?").click()
    query = page.tab.get_by_role("textbox", name="query")
    query.fill("ASK { ?agent a }")
    expect(page.tab.locator("#tree-editor")).to_contain_text("a syntax error in line 1")
    page.press("Apply")
    expect(page.tab.locator("#tree-editor")).to_contain_text("Ready?: a syntax error")
    query.fill("SELECT * { ?a ?b ?c }")
    expect(page.tab.locator("#tree-editor")).to_contain_text("ASK is needed here")
    query.fill("ASK { ?agent <urn:x:mood> 'idle' }")


def test_an_edited_tree_changes_the_behaviour(page):
    node(page, "Ready?").click()
    page.choose("Kind of the new node", "Walk to")
    page.press("Add")
    goal = page.tab.get_by_role("textbox", name="inputs")
    goal.fill(goal.input_value().replace("ros:x 1 ; ros:y 1", "ros:x 2 ; ros:y 3.5"))
    node(page, "Walk to").press("Shift+ArrowUp")
    node(page, "Dawdle").click()
    page.press("Delete")
    labels = [it.split("Update")[0] for it in page.tab.get_by_role("treeitem").all_inner_texts()]
    assert labels[2:] == ["Begin", "Walk toAction", "Ready?Condition"]
    assert page.read(near("worker/pelvis", 1, 3.5, 0.15))
    page.press("Apply")
    expect(page.tab.locator("#tree-editor")).to_be_hidden()
    play_until(page, "state.trees['Errand, version 2']?.[0][4] === 'SUCCESS'")
    assert page.read(near("worker/pelvis", 2, 3.5, 0.2))


def test_objects_are_moved_by_keys_changed_deleted_and_brought_back(page):
    page.press("Edit", "tab")
    page.choose("Selected", "pouf")
    page.key("ArrowDown", "ArrowDown")
    page.until(near("pouf", 5.5, 3.4, 0.01))
    page.key("Control+z", "Control+z")
    page.until(near("pouf", 5.5, 3.6, 0.01))

    page.choose("Selected", "stand")
    solids = page.read(f"{body('stand')}.solids")
    page.key("Delete")
    page.until(f"!{body('stand')}")
    page.press("Undo deleting stand")
    page.until(body("stand"))
    assert page.read(f"{body('stand')}.solids") == solids

    page.choose("Selected", "stand")
    page.enter("Length (m)", 0.8)
    page.until(f"{body('stand')}?.properties.size[0] === 0.8")
    page.enter("x (m)", 5.2)
    page.until("state.placed.stand[0] === 5.2")
    page.choose("Selected", "plant")
    page.press("Delete")
    page.until(f"!{body('plant')}")


def test_a_person_goes_round_a_new_object_and_a_robot_round_a_new_zone(page):
    page.choose("Model", "fixed_box")
    page.press("Place…")
    page.click((3.2, 3.5, 0))
    page.until("state.selected === 'fixed_box'")
    page.press("Draw a zone…")
    for corner in [(2, 0.9), (2.6, 0.9), (2.6, 1.4), (2, 1.4), (2, 0.9)]:
        page.click((*corner, 0))
    page.until("state.zones.zone_1")
    for name, goal in (("worker", (4.4, 3.5, 0)), ("robot", (3.5, 1, 0))):
        page.choose("Selected", name)
        page.press("Send to…")
        page.click(goal)
        expect(page.tab.get_by_role("button", name=f"Undo sending {name}")).to_be_enabled()
    play_until(page, f"{near('robot', 3.5, 1, 0.2)} && {near('worker/pelvis', 4.4, 3.5, 0.2)}")


def test_the_page_reconnects_after_a_drop(page):
    page.tab.evaluate("""() => {
        const banner = document.getElementById("banner");
        window.said = [];
        const observer = new MutationObserver(() => said.push(banner.textContent));
        observer.observe(banner, { childList: true });
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function () {
            WebSocket.prototype.send = send;
            this.close(4000);
        };
    }""")
    page.until("said.some((text) => text.includes('The connection has dropped'))")
    expect(page.tab.locator("#mode")).to_have_text("Paused")
    before = page.read("state.time")
    page.press("Step")
    page.until(f"state.time > {before}")


def test_the_saved_scenario_holds_the_edits_and_the_overrides(page, run):
    (run.logs / "mine.yaml").write_text("precious")
    page.enter("File name", "mine")
    expect(page.tab.locator("#toast")).to_contain_text("mine.yaml exists already")
    page.enter("File name", "my cell")
    expect(page.tab.locator("#edit-panel")).to_contain_text("Saved as")
    assert (run.logs / "mine.yaml").read_text() == "precious"
    assert "pouf" not in (run.logs / "my cell.yaml").read_text()
    saved = load_scenario(run.logs / "my cell.yaml")
    objects = saved.world.objects
    assert (saved.seed, saved.people["worker"].height) == (4, 1.6)
    assert list(objects) == ["stand", "lamp", "pouf", "fixed_box"]
    assert objects["stand"].pose.x == 5.2
    assert max(it.size[0] for it in objects["stand"].shapes) == pytest.approx(0.8, abs=0.05)
    assert math.dist(objects["fixed_box"].pose.matrix()[:3, 3], (3.2, 3.5, 0.4)) < 0.03
    assert len(saved.world.keep_out["zone_1"].outline) == 4


def test_the_saved_scenario_is_started_from_the_list_with_its_edited_tree(page, run):
    page.press("Scenarios")
    page.tab.get_by_role("button", name="my cell").click()
    page.tab.get_by_role("textbox", name="Settings").fill("worker.height=180")
    page.press("Start")
    expect(page.tab.locator("#scenarios")).to_contain_text("heights are in metres")
    page.tab.get_by_role("textbox", name="Settings").fill("duration=4")
    page.press("Start")
    expect(page.tab.locator("#banner")).to_contain_text("The run has ended. Goal met")
    assert page.read(near("worker/pelvis", 2, 3.5, 0.2))
    assert page.read("(await import('/page/linked_data.js')).poll('/clock')") is None
    page.press("Replay")
    expect(page.tab.locator("#mode")).to_have_text("Replay")
    page.tab.close()
    assert run.result["metrics"]["keep_out_entries"] == 0
    assert run.result["metrics"]["collisions"] == 0


def test_the_walk_kept_clear_of_the_new_object(run):
    with h5py.File(run.out / "run.h5") as file:
        casts = [json.loads(it).index("worker/pelvis") for it in file["states/casts"]]
        index, poses = file["states/index"][:], file["states/poses"][:]
    pelvis = poses[index["first_row"].astype(int) + np.array(casts)[index["cast"]], :2]
    # The box is half a metre wide, and stands on the straight way.
    assert np.abs(pelvis - (3.2, 3.5)).max(axis=1).min() > 0.4


def test_a_run_with_edits_repeats_from_its_folder(tandem, run):
    again = tandem.run(run.out, f"duration={run.result['sim_seconds']}")
    assert again.result["trace_sha256"] == run.result["trace_sha256"]
