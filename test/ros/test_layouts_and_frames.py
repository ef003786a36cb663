"""Each scenario's RViz layout and tf frames, against the running scenario."""

from pathlib import Path
from urllib.parse import unquote

import pytest
from observer import Observer, layout_name, type_name
from rclpy.time import Time

from tandem_bringup.rviz_layout import layout_file
from tandem_core.resources import resource
from tandem_core.scenario.loader import load_scenario

QUICK = ("apartment", "free_toss")
CASES = {file.stem: (file.stem, []) for file in sorted(resource("config/scenarios").glob("*.yaml"))}
CASES["assembly_line_with_worker"] = ("assembly_line", ["worker.present=true"])


def layout_of(name, overrides):
    launch_file = resource(f"launch/{name}.launch.py")
    return layout_file(layout_name(launch_file), load_scenario(name, overrides))


@pytest.fixture(
    scope="module",
    params=[pytest.param(it, marks=[] if it in QUICK else pytest.mark.long) for it in CASES],
)
def seen(request, tandem):
    name, overrides = CASES[request.param]
    observer = Observer(layout_of(name, overrides))
    run = tandem.start_run(name, *overrides, "baseline=null", flags=["--wait-for", "observer"])
    try:
        observer.watch(run)
    finally:
        run.process.terminate()
        run.process.wait()
    return observer


def test_every_layout_belongs_to_a_scenario():
    used = {layout_of(*case) for case in CASES.values()}
    assert used == set(resource("config/rviz").iterdir())


def test_each_display_has_a_publisher_of_its_type_and_qos(seen):
    for display in seen.displays:
        wanted = type_name(display.kind), display.profile.reliability, display.profile.durability
        offered = {
            (it.topic_type, it.qos_profile.reliability, it.qos_profile.durability)
            for it in seen.publishers.get(display.topic, ())
        }
        assert offered == {wanted}, display.topic
    assert seen.drawn.keys() == {display.topic for display in seen.displays}


def test_all_that_is_drawn_hangs_from_the_fixed_frame(seen):
    frames = set().union(*seen.drawn.values())
    assert frames
    assert [frame for frame in sorted(frames) if not seen.is_on_the_map(frame)] == []
    for mesh in seen.meshes:
        assert mesh.startswith("file://") and Path(unquote(mesh[len("file://") :])).is_file()


@pytest.mark.upstream("tf2_ros")
def test_tf2_resolves_every_frame(seen):
    """Those on tf, those that are drawn, and those in the header of any topic."""
    frames = {*seen.parents, *filter(None, seen.stamped.values())}.union(*seen.drawn.values())
    frames.discard("map")
    assert frames
    assert [it for it in sorted(frames) if not seen.buffer.can_transform("map", it, Time())] == []
    assert {len(parents) for parents in seen.parents.values()} == {1}
