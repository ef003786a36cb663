"""A saved scenario is the one that was run, with the edits that were made to it."""

import json

import pytest

from tandem_core.errors import InputError
from tandem_core.scenario.loader import load_scenario
from tandem_evaluation.records import ObjectChange, ZoneChange
from tandem_rdf.http import Message
from tandem_rdf.vocabulary import OWN
from tandem_viewer.edits import Edits
from tandem_viewer.frames import Frames
from tandem_viewer.history import LiveHistory
from tandem_viewer.ledger import Ledger
from tandem_viewer.live_run import Launch
from tandem_viewer.meshes import Meshes
from tandem_viewer.saving import Saver

ROOM = """
settings: {stand.at: [world.objects.stand.pose]}
tracker: {present: false, cameras: [[0, 0, 3]]}
world:
  keep_out: {old: {outline: [[0, 0], [1, 0], [1, 1]]}}
  objects:
    stand: {model: nightstand, pose: {x: 2, y: 1, yaw_deg: 90}}
    lamp: {model: table_lamp, attach_to: stand, pose: {z: 0.5}}
    cup: {model: cup, attach_to: stand, pose: {x: 0.15, y: 0.15, z: 0.55}}
"""


class Run:
    def __init__(self, folder, *overrides):
        (folder / "my cells").mkdir()
        (original := folder / "my cells" / "raum für 2.yaml").write_text(ROOM)
        self.launch, self.edits = Launch(str(original), 7, overrides), Edits()
        self.scenario = load_scenario(original, overrides, 7)
        self.frames = Frames(self.scenario, LiveHistory(), Ledger(whole=False), Meshes())
        self.saver = Saver(folder)

    def write(self, method, path, text=""):
        body = (text and f"PREFIX ros: <urn:tandem:ros#> <> {text} .").encode()
        request = Message(method, OWN + path, {"content-type": "text/turtle"}, body)
        self.edits.expect(request, self.frames)
        self.edits.note(request, "")

    def saved(self, name="saved"):
        return load_scenario(self.saver.save(name, self.launch, self.frames, self.edits))


@pytest.mark.parametrize(
    "overrides",
    [
        ["stand.at={x: 3}", "stand.at.y=1e-3", "time_of_day=08:30"],
        ["tracker.present=yes", "stop_when_done=off", "description=no"],
        ["world.objects.stand.shapes[1].color=#102030", "world.objects.cup=null"],
        ["description=Two words: and #more", "world.keep_out.old.outline.2=[0, 2]"],
    ],
)
def test_overrides_are_kept(tmp_path, overrides):
    run = Run(tmp_path, *overrides)
    assert run.saved().model_copy(update={"name": run.scenario.name}) == run.scenario


def test_a_move_changes_only_what_differs_and_a_move_back_nothing(tmp_path):
    run, path = Run(tmp_path), "/world/objects/stand/pose/"
    run.write("PUT", path + "position", "ros:x 0 ; ros:y 1 ; ros:z 0")
    assert dict(run.saved().world.objects["stand"].pose) == dict(
        run.scenario.world.objects["stand"].pose, x=0
    )
    run.write("PUT", path + "position", "ros:x 2 ; ros:y 1 ; ros:z 0")
    assert run.saved().world == run.scenario.world
    assert "world" not in (tmp_path / "saved.yaml").read_text()


def test_what_was_fixed_to_a_deleted_object_goes_and_what_lay_on_it_stays(tmp_path):
    run = Run(tmp_path)
    run.write("DELETE", "/world/objects/stand/")
    run.frames.ledger.add(ObjectChange(1, "stand", False, ""))
    run.frames.ledger.add(ZoneChange(1, "old", "[]"))
    run.frames.ledger.add(ZoneChange(1, "new", json.dumps([[5, 5], [6, 5], [6, 6]])))
    world = run.saved().world
    assert (list(world.objects), list(world.keep_out)) == (["cup"], ["new"])
    assert world.objects["cup"].pose.matrix()[:3, 3] == pytest.approx((1.85, 1.15, 0.55))


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "x" * 300, "nul\0"])
def test_a_name_cannot_leave_the_folder(tmp_path, name):
    with pytest.raises(InputError, match="a name has up to 100 letters"):
        Run(tmp_path).saved(name)
