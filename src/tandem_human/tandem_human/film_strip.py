"""A strip of frames of every movement: python -m tandem_human.film_strip OUT.png"""

import argparse
import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from tandem_core.frames import Pose2
from tandem_core.scenario.person import Person
from tandem_human.body.mesh import tube
from tandem_human.body.pose import BodyPose
from tandem_human.body.segments import body_segments
from tandem_human.motion.falling import draw_fall
from tandem_human.motion.model import FRAME_TIME, load_model
from tandem_human.motion.mover import Mover
from tandem_human.motion.resting import Bed, Seat
from tandem_human.portrait import Painted, draw, posed_surfaces

_FRAMES, _TILE, _PIXELS_PER_METRE = 8, (124, 112), 56
# A title, the frames, the furniture, and the direction from which it is seen.
Row = tuple[str, BodyPose, list[Painted], float]


def film_strip() -> Image.Image:
    rows, segments = list(_rows()), body_segments(Person())
    strip = Image.new("RGB", (_FRAMES * _TILE[0], len(rows) * _TILE[1]))
    for row, (title, poses, furniture, azimuth) in enumerate(rows):
        for column, frame in enumerate(np.linspace(0, len(poses) - 1, _FRAMES).astype(int)):
            painted = posed_surfaces(segments, poses[frame].rows()) + furniture
            centre = np.r_[poses.root[frame, :2], 0.85]
            size = (2 * _TILE[0], 2 * _TILE[1])
            tile = draw(painted, centre, size, 2 * _PIXELS_PER_METRE, azimuth, 0.2).reduce(2)
            strip.paste(tile, (column * _TILE[0], row * _TILE[1]))
        ImageDraw.Draw(strip).text((2, row * _TILE[1] + 2), title.replace(" ", "\n"), "black")
    return strip


def _rows() -> Iterator[Row]:
    model, side = load_model(), -1.3

    def played(begin: Callable[[], None]) -> BodyPose:
        begin()
        poses = [mover.pose]
        while mover.busy:
            poses.append(mover.update(FRAME_TIME))
        return BodyPose.series(poses)

    mover, steps = Mover(model, 1.0, Pose2()), []
    for _ in range(90):
        mover.walk(1.0)
        steps.append(mover.update(FRAME_TIME))
    yield "walk", BodyPose.series(steps[-28:]), [], side

    bed = Bed(Pose2(-0.25, 0.0, math.pi / 2), Seat(Pose2(), 0.48, 0.2))
    mover = Mover(model, 1.0, bed.edge.standing_place(1.0))
    stool, mattress = [_block(-0.2, 0.2, 0.48)], [_block(-0.7, 1.0, 0.48)]
    yield "sit down", played(lambda: mover.sit_down(bed.edge)), stool, side
    yield "lie down", played(lambda: mover.lie_down(bed)), mattress, 0.25
    played(mover.rise)
    yield "stand up", played(mover.stand_up), stool, side

    falls = [draw_fall(model, 1.0, np.random.default_rng(seed)) for seed in range(8)]
    for fall in {fall.forwards: fall for fall in falls}.values():
        mover = Mover(model, 1.0, Pose2())
        mover.fall(fall)
        yield "fall", played(lambda: None), [], side
        yield "get up", played(mover.get_up), [], side


def _block(back: float, half_width: float, top: float) -> Painted:
    outline = [(back, -half_width), (0.2, -half_width), (0.2, half_width), (back, half_width)]
    rings = np.array([[(x, y, z) for x, y in outline] for z in (0.0, top)])
    return tube(rings, 0.0, 0.0, dome_rings=0), "#d9cdb4"


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tandem_human.film_strip")
    parser.add_argument("out", type=Path, help="the PNG file to write")
    film_strip().quantize(96).save(parser.parse_args().out, optimize=True)
