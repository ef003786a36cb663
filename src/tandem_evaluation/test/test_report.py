import base64
import io
import math
import shlex
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tandem_core.frames import Pose2
from tandem_core.resources import own_command
from tandem_evaluation.records import Finding, TaskEvent, Utterance
from tandem_geometry.occupancy_map import FREE, OCCUPIED, OccupancyMap

MARKUP = '<script src="x.js">"&</script>'


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed((folder / "report.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())

    def first(self, tag, css_class=None):
        return next(
            attributes
            for name, attributes in self.elements
            if name == tag and attributes.get("class") == css_class
        )


def decoded(address):
    return base64.b64decode(address.partition("base64,")[2])


def test_the_page_stands_alone_and_keeps_text_as_text(scripted):
    run = scripted(f"name='{MARKUP}'", f"description='{MARKUP}'", folder="my run's")
    run.does("fallen")
    run.drive(2, (0.5, 0))
    run.recorder.add(Finding(2, 2, "robot", MARKUP, MARKUP, True, 4, 1, 0), b"JPEG bytes")
    run.recorder.add(Utterance(2, MARKUP, MARKUP))
    run.recorder.add(TaskEvent(2, "robot", "done", MARKUP))
    run.result()
    page = Page(run.out)
    assert not {tag for tag, _ in page.elements} & {"script", "link", "iframe"}
    addresses = [keys[key] for _, keys in page.elements for key in ("src", "href") if key in keys]
    assert [decoded(address) for address in addresses] == [b"JPEG bytes"]
    assert {MARKUP, "Goal missed", "Time to find", "2.0", "Closest approach"} <= set(page.texts)
    command = shlex.split(next(text for text in page.texts if text.startswith(own_command())))
    assert Path(command[-1]).samefile(run.out / "scenario.yaml")


@pytest.mark.parametrize("yaw", [0, 0.6, -2.5])
def test_the_grid_lies_under_the_paths_whatever_its_origin(scripted, yaw):
    """The one occupied cell is where the robot stops, so the two must meet in the drawing."""
    origin = Pose2(2, 1, yaw) @ Pose2(-15.025, -10.025)
    cells = np.full((400, 600), FREE, np.int8)
    cells[200, 300] = OCCUPIED
    run = scripted()
    run.drive(4, (0.5, 0.25))
    run.recorder.set_map("robot", OccupancyMap(cells, 0.05, origin))
    run.result()
    page = Page(run.out)
    layer = page.first("image")
    pixels = np.asarray(Image.open(io.BytesIO(decoded(layer["href"]))))
    ((row, column),) = np.argwhere(pixels == pixels.max()) + 0.5
    a, b, c, d, e, f = map(float, layer["transform"][len("matrix(") : -1].split())
    path_end = page.first("polyline", "robot-path")["points"].split()[-1].split(",")
    drawn = (a * column + c * row + e, b * column + d * row + f)
    assert math.dist(drawn, [float(value) for value in path_end]) < 0.2
    assert pixels.size < cells.size / 3


def test_an_interrupted_run_says_so(scripted):
    run = scripted("people.ann.present=false")
    run.drive(0.1)
    run.result("stopped by Ctrl-C")
    assert {"Interrupted", "Stopped by Ctrl-C."} <= set(Page(run.out).texts)
