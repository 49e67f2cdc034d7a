"""Measuring one image: only what the recipes need, and only what no earlier run has measured."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import islice

from PIL import Image

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.images import caches
from tsuzuri.images.bucket import FetchedImage
from tsuzuri.images.caches import Values
from tsuzuri.images.classifiers import Tensor
from tsuzuri.images.decoding import ERRORS, LEAST_SIDE, EncodedImage
from tsuzuri.images.measurements import Measurement
from tsuzuri.images.scoring import Scorer
from tsuzuri.storage.image_bytes import read_image

BATCH_IMAGES = 8
BATCHES_PER_THREAD = 4
_REASONS = (None, *ERRORS)


@dataclass
class Findings:
    """What is known about one image so far."""

    ref: FetchedImage
    error: str | None = None
    size: Signals = field(default_factory=dict)
    """Empty until the header has been read."""
    is_wanted: bool = True
    """False once its size is known, if no recipe accepts that."""
    measured: dict[Measurement, Values] = field(default_factory=dict)
    scores: dict[Scorer, Signals] = field(default_factory=dict)
    newly_scored: bool = False

    @property
    def is_scored(self) -> bool:
        return all(None not in signals.values() for signals in self.scores.values())

    @property
    def outcome(self) -> str:
        if self.error:
            return self.error
        if not self.is_wanted:
            return "too_small_or_large"
        if not self.is_scored:
            return "no_score"
        return "scored" if self.newly_scored else "reused"


class Inspector:
    def __init__(
        self,
        measurements: Sequence[Measurement],
        scorers: Sequence[Scorer],
        accepts_size: Callable[[Signals], bool],
        phase: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self._measurements, self._scorers = measurements, scorers
        self._accepts_size, self._phase = accepts_size, phase
        self._headers, self._combined = caches.headers(), caches.CombinedCaches()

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
        combined = self._combined.get(sha256)
        if header := self._headers.get(sha256) or combined.get(self._headers.name):
            if header["width"]:
                self._note_size(found, header["width"], header["height"])
            if not found.is_wanted:
                return found
            found.error = _REASONS[header["error"]]
        for measurement in self._measurements:
            if values := measurement.recall(sha256) or combined.get(measurement.cache.name):
                found.measured[measurement] = values
        found.scores = {scorer: scores for scorer in self._scorers if (scores := scorer.recall(sha256))}
        return found

    def _complete(self, batch: Sequence[Findings]) -> Sequence[Findings]:
        """All the decoding and then all the scoring, as each would push the other out of the processor's caches."""
        with self._phase("decode"):
            inputs = {found.ref["sha256"]: self._examine(found) for found in batch if self._is_incomplete(found)}
        for scorer in self._scorers:
            with self._phase(scorer.classifier.name):
                scores = scorer.score({sha256: each[scorer] for sha256, each in inputs.items() if scorer in each})
            for found in batch:
                if found.ref["sha256"] in scores:
                    found.scores[scorer], found.newly_scored = scores[found.ref["sha256"]], True
        return batch

    def _is_incomplete(self, found: Findings) -> bool:
        lacks_values = len(found.measured) < len(self._measurements) or len(found.scores) < len(self._scorers)
        return found.is_wanted and not found.error and (lacks_values or not found.size)

    def _examine(self, found: Findings) -> dict[Scorer, Tensor]:
        """Fill in all but the scores, and return the input of each classifier that has yet to give one."""
        had_header, tensors = bool(found.size), {}
        try:
            with blamed_on(found.ref["url"]):
                tensors = self._decode_and_measure(found)
        except ItemError as error:
            found.error = error.reason
        # Only what is wrong with the bytes is stored. After a bug, ours or the user's, the picture is tried again.
        if found.error in _REASONS and (found.error or not had_header):
            header = {side: found.size.get(side, 0) for side in ("width", "height")}
            self._headers.put(found.ref["sha256"], header | {"error": _REASONS.index(found.error)})
        return tensors

    def _decode_and_measure(self, found: Findings) -> dict[Scorer, Tensor]:
        data = read_image(found.ref)
        image = EncodedImage(data)
        self._note_size(found, image.width, image.height)
        if not found.is_wanted:
            return {}
        missing = [measurement for measurement in self._measurements if measurement not in found.measured]
        with image.decoded(LEAST_SIDE) as picture:
            self._measure([each for each in missing if not each.full_size], picture, found)
            tensors = {each: each.classifier.prepare(picture) for each in self._scorers if each not in found.scores}
        if at_full_size := [each for each in missing if each.full_size]:
            with EncodedImage(data).decoded() as picture:
                self._measure(at_full_size, picture, found)
        return tensors

    @staticmethod
    def _measure(measurements: Iterable[Measurement], picture: Image.Image, found: Findings) -> None:
        for measurement in measurements:
            found.measured[measurement] = values = measurement.measure(picture, found.ref["url"])
            measurement.cache.put(found.ref["sha256"], values)

    def _note_size(self, found: Findings, width: int, height: int) -> None:
        found.size = {
            "width": width,
            "height": height,
            "short_side": min(width, height),
            "long_side": max(width, height),
            "aspect_ratio": width / height,
        }
        found.is_wanted = self._accepts_size(found.size)
