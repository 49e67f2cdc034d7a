"""The things that are measured on a decoded picture, each with the cache that keeps its values."""

import threading
from abc import ABC, abstractmethod
from pathlib import Path

from PIL import Image

from tsuzuri.images import caches
from tsuzuri.images.appearance import WHOLE, Cells
from tsuzuri.images.blurring import BOX_BYTES, packed
from tsuzuri.images.caches import Cache, Values
from tsuzuri.images.faces import FaceDetector
from tsuzuri.signals.own import OwnMeasurer, OwnSignal
from tsuzuri.signals.pictures import PixelFamily


class Measurement(ABC):
    cache: Cache
    full_size = False
    """Otherwise a large JPEG is decoded at reduced scale."""

    def recall(self, sha256: str) -> Values | None:
        return self.cache.get(sha256)

    @abstractmethod
    def measure(self, picture: Image.Image, url: str) -> Values: ...


class Appearance(Measurement):
    def __init__(self) -> None:
        self.cache = caches.appearances()

    def measure(self, picture: Image.Image, url: str) -> Values:
        cells = Cells(picture)
        whole, inner = cells.hashes([WHOLE, cells.inside_borders()])
        return {"hash": whole, "inner_hash": inner, "blankness": cells.blankness()}


class BuiltInSignals(Measurement):
    def __init__(self, family: PixelFamily) -> None:
        self.cache, self._family = caches.of_family(family), family

    def measure(self, picture: Image.Image, url: str) -> Values:
        return self._family.measure(picture)


class Faces(Measurement):
    def __init__(self, model: Path, model_checksum: str) -> None:
        self.cache, self._detector = caches.faces(model_checksum, BOX_BYTES), FaceDetector(model)

    def measure(self, picture: Image.Image, url: str) -> Values:
        boxes = self._detector.find(picture)
        return {"faces": float(len(boxes)), "face_boxes": packed(boxes)}


class UsersSignal(Measurement):
    full_size = True
    _in_turn = threading.Lock()
    """A user's functions need not be safe for threads."""

    def __init__(self, name: str, signal: OwnSignal) -> None:
        self.cache, self.measurer = caches.own_signal(name, signal), OwnMeasurer({name: signal})

    def recall(self, sha256: str) -> Values | None:
        if values := super().recall(sha256):
            self.measurer.note_stored_values()
        return values

    def measure(self, picture: Image.Image, url: str) -> Values:
        with self._in_turn:
            return self.measurer.measure(picture.copy, url)
