"""Measuring one image: only what the recipes need, and only what no earlier run has measured."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import ItemError
from tsuzuri.images import caches
from tsuzuri.images.appearance import COARSE_BYTES, WHOLE, Cells
from tsuzuri.images.banners import banner_score
from tsuzuri.images.bucket import FetchedImage
from tsuzuri.images.classifiers import CLASSIFIERS, Tensor
from tsuzuri.images.decoding import ERRORS, LEAST_SIDE, EncodedImage
from tsuzuri.images.exclusion import ExclusionList
from tsuzuri.images.own_signals import OwnImageSignals
from tsuzuri.signals.pictures import BY_CLASSIFIER
from tsuzuri.storage.image_bytes import read_image

BATCH_IMAGES = 16
BATCHES_PER_THREAD = 4
_REASONS = (None, *ERRORS)


class Appearance(NamedTuple):
    coarse_hash: bytes = b""
    fine_hash: bytes = b""
    blankness: float = 0.0


class Details(NamedTuple):
    inner_hash: bytes
    banner: float


@dataclass
class Findings:
    """What is known about one image so far."""

    ref: FetchedImage
    error: str | None = None
    size: tuple[int, int] | None = None
    appearance: Appearance | None = None
    details: Details | None = None
    scores: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """By classifier."""
    own: Signals = field(default_factory=dict)
    newly_scored: bool = False

    def signals(self, exclusions: ExclusionList) -> Signals:
        """One that was not measured is left out."""
        signals: Signals = {"scored": 0.0, **(_size_signals(*self.size) if self.size else {})}
        if self.appearance and self.details and not self.error:
            answered = {name: values for name, values in self.scores.items() if all(map(math.isfinite, values))}
            for name, values in answered.items():
                signals |= zip(BY_CLASSIFIER[name], values, strict=True)
            whole_hash = self.appearance.coarse_hash + self.appearance.fine_hash
            signals |= self.own | {
                "scored": float(len(answered) == len(self.scores)),
                "blankness": self.appearance.blankness,
                "banner": self.details.banner,
                "excluded": float(exclusions.matches(whole_hash, self.details.inner_hash)),
            }
        return signals

    @property
    def picture_hash(self) -> str | None:
        return self.appearance.coarse_hash.hex() if self.appearance and not self.error else None


class Inspector:
    def __init__(
        self,
        models: Mapping[str, tuple[Path, str]],
        own: OwnImageSignals,
        accepts_size: Callable[[Signals], bool],
        phase: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        """`models` gives each classifier's file and checksum."""
        self._own, self._accepts_size, self._phase = own, accepts_size, phase
        self._classifiers = {name: CLASSIFIERS[name](path) for name, (path, _) in models.items()}
        self._pictures, self._details = caches.pictures(), caches.details()
        self._scores = {name: caches.classifier(name, checksum) for name, (_, checksum) in models.items()}

    def inspect(self, images: Iterable[FetchedImage], threads: int) -> Iterator[Findings]:
        """`images` come in the order of their checksums. Unlike `Executor.map`, this does not take them all at once."""
        recalled = map(self._recall, images)
        pool = ThreadPoolExecutor(threads)
        waiting: deque[Future[Sequence[Findings]]] = deque()
        try:
            while batch := list(islice(recalled, BATCH_IMAGES)):
                waiting.append(pool.submit(self._complete, batch))
                if len(waiting) >= BATCHES_PER_THREAD * threads:
                    yield from waiting.popleft().result()
            for future in waiting:
                yield from future.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _recall(self, ref: FetchedImage) -> Findings:
        """What earlier runs found, less what these recipes would not have measured."""
        found, sha256 = Findings(ref), ref["sha256"]
        if not (stored := self._pictures.get(sha256)):
            return found
        reason, width, height, decoded, *appearance = stored
        found.size = (width, height) if width else None
        if not found.size or self._wanted(found.size):
            found.error = _REASONS[reason]
            found.appearance = Appearance(*appearance) if decoded else None
        if found.appearance:
            found.details = Details(*details) if (details := self._details.get(sha256)) else None
            found.scores = {name: values for name, cache in self._scores.items() if (values := cache.get(sha256))}
            found.own = self._own.recall(sha256)
        return found

    def _complete(self, batch: Sequence[Findings]) -> Sequence[Findings]:
        """All the decoding and then all the scoring, as each would push the other out of the processor's caches."""
        with self._phase("decode"):
            inputs = [self._examine(found) if self._is_incomplete(found) else {} for found in batch]
        for name, classifier in self._classifiers.items():
            with self._phase(name):
                for found, tensors in zip(batch, inputs, strict=True):
                    if name in tensors:
                        found.scores[name], found.newly_scored = classifier.score(tensors[name]), True
                        self._scores[name].put(found.ref["sha256"], found.scores[name])
        if self._own.names:
            with self._phase("own signals"):
                for found in batch:
                    self._measure_own(found)
        return batch

    def _wanted(self, size: tuple[int, int]) -> bool:
        return self._accepts_size(_size_signals(*size))

    def _is_incomplete(self, found: Findings) -> bool:
        if found.error or (found.details and len(found.scores) == len(self._classifiers)):
            return False
        return not found.size or self._wanted(found.size)

    def _examine(self, found: Findings) -> dict[str, Tensor]:
        """Fill in all but the scores, and return the input of each classifier that has yet to give one."""
        tensors = {}
        was_decoded = bool(found.appearance)
        try:
            image = EncodedImage(read_image(found.ref))
            found.size = image.width, image.height
            if self._wanted(found.size):
                with image.decoded(LEAST_SIDE) as picture:
                    if not found.details:
                        self._look_at(picture, found)
                    for name in self._classifiers.keys() - found.scores.keys():
                        tensors[name] = self._classifiers[name].prepare(picture)
        except ItemError as error:
            found.error = error.reason
        if not was_decoded:
            header = _REASONS.index(found.error), *(found.size or (0, 0))
            appearance = bool(found.appearance), *(found.appearance or Appearance())
            self._pictures.put(found.ref["sha256"], (*header, *appearance))
        return tensors

    def _look_at(self, picture: Image.Image, found: Findings) -> None:
        cells = Cells(picture)
        whole, inner = cells.hashes([WHOLE, cells.inside_borders()])
        found.appearance = Appearance(whole[:COARSE_BYTES], whole[COARSE_BYTES:], cells.blankness())
        found.details = Details(inner, banner_score(picture))
        self._details.put(found.ref["sha256"], found.details)

    def _measure_own(self, found: Findings) -> None:
        """On a decoding of their own, as the classifiers' may be reduced."""
        if found.picture_hash and (missing := [name for name in self._own.names if name not in found.own]):
            with EncodedImage(read_image(found.ref)).decoded() as picture:
                for name in missing:
                    found.own[name] = self._own.measure(name, picture, found.ref["sha256"], found.ref["url"])


def _size_signals(width: int, height: int) -> Signals:
    return {
        "width": width,
        "height": height,
        "short_side": min(width, height),
        "long_side": max(width, height),
        "aspect_ratio": width / height,
    }
