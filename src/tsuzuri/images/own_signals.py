"""The user's own signals of an image, each measured once for any image and any version of its code and data."""

import math
import threading
from collections.abc import Mapping

from PIL import Image

from tsuzuri.core.documents import Signals
from tsuzuri.images import caches
from tsuzuri.signals.own import OwnMeasurer, OwnSignal


class OwnImageSignals:
    def __init__(self, signals: Mapping[str, OwnSignal]) -> None:
        self.names = list(signals)
        self._measurers = {name: OwnMeasurer({name: signal}) for name, signal in signals.items()}
        self._caches = {
            name: caches.own_signal(signal["function"], signal["checksum"]) for name, signal in signals.items()
        }
        self._in_turn = threading.Lock()  # A user's function need not be safe for threads.

    def recall(self, sha256: str) -> Signals:
        stored = {name: values[0] for name, cache in self._caches.items() if (values := cache.get(sha256))}
        return {name: None if math.isnan(value) else value for name, value in stored.items()}

    def measure(self, name: str, picture: Image.Image, sha256: str, url: str) -> float | None:
        with self._in_turn:
            value = self._measurers[name].measure(picture.copy, url)[name]
            self._caches[name].put(sha256, (math.nan if value is None else value,))
        return value
