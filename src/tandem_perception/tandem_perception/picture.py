"""The camera's frame with what was found marked in it."""

import cv2
import numpy as np

from tandem_perception.people import SeenPerson
from tandem_perception.view import View

PERSON_COLOR, FACE_COLOR = (60, 200, 255), (90, 230, 90)
MARGIN = 14
# A dim frame is brightened until its brightest parts reach this level, as a camera would do.
EXPOSURE = 215


def marked_jpeg(view: View, people: list[SeenPerson]) -> bytes:
    gain = max(1.0, EXPOSURE / max(float(np.quantile(view.color[::4, ::4], 0.99)), 1.0))
    canvas = cv2.convertScaleAbs(cv2.cvtColor(view.image, cv2.COLOR_RGB2BGR), alpha=gain)
    for person in people:
        pixels, _ = view.pixels_of(person.skin)
        left, top = (pixels.min(axis=0) - MARGIN).astype(int).tolist()
        right, bottom = (pixels.max(axis=0) + MARGIN).astype(int).tolist()
        cv2.rectangle(canvas, (left, top), (right, bottom), PERSON_COLOR, 2)
        label_at = (max(left, 2), max(top - 6, 16))
        for color, weight in (((0, 0, 0), 4), (PERSON_COLOR, 1)):
            font = cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(canvas, person.posture, label_at, font, 0.55, color, weight, cv2.LINE_AA)
        if face := person.face:
            corners = cv2.boxPoints((face.center, (face.side, face.side), face.turn_deg))
            cv2.polylines(canvas, [corners.round().astype(np.int32)], True, FACE_COLOR, 2)
    return bytes(cv2.imencode(".jpg", canvas, (cv2.IMWRITE_JPEG_QUALITY, 88))[1].tobytes())
