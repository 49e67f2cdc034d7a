"""The things that are measured on a decoded picture, each with the cache that keeps its values."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from tsuzuri.images import caches
from tsuzuri.images.appearance import WHOLE, Cells
from tsuzuri.images.blurring import BOX_BYTES, packed
from tsuzuri.images.caches import Cache, Values
from tsuzuri.images.faces import FaceDetector
from tsuzuri.signals.own import OwnMeasurer, OwnSignal
from tsuzuri.signals.pictures import PixelFamily

_OWN_SIGNALS_IN_TURN = threading.Lock()
"""A user's function need not be safe for threads."""


class Measurement(NamedTuple):
    cache: Cache
    measure: Callable[[Image.Image, str], Values]
    """Of a picture and its URL."""
    full_size: bool = False
    """Otherwise a large JPEG is decoded at reduced scale."""


def appearance() -> Measurement:
    def measure(picture: Image.Image, _: str) -> Values:
        cells = Cells(picture)
        whole, inner = cells.hashes([WHOLE, cells.inside_borders()])
        return {"hash": whole, "inner_hash": inner, "blankness": cells.blankness()}

    return Measurement(caches.appearances(), measure)


def of_family(family: PixelFamily) -> Measurement:
    return Measurement(caches.of_family(family), lambda picture, _: family.measure(picture))


def faces(detector: FaceDetector, model_checksum: str) -> Measurement:
    def measure(picture: Image.Image, _: str) -> Values:
        boxes = detector.find(picture)
        return {"faces": float(len(boxes)), "face_boxes": packed(boxes)}

    return Measurement(caches.faces(model_checksum, BOX_BYTES), measure)


def own_signal(name: str, signal: OwnSignal) -> Measurement:
    measurer = OwnMeasurer({name: signal})

    def measure(picture: Image.Image, url: str) -> Values:
        with _OWN_SIGNALS_IN_TURN:
            return measurer.measure(picture.copy, url)

    return Measurement(caches.own_signal(name, signal), measure, full_size=True)
