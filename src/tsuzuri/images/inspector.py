"""Measuring one image: only what the recipes need, and only what no earlier run has measured."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images import names
from tsuzuri.images.appearance import Appearance, appearance_of
from tsuzuri.images.classifiers import CLASSIFIERS, Tensor
from tsuzuri.images.decoding import ERRORS, EncodedImage
from tsuzuri.images.exclusion import ExclusionList
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.storage import scores
from tsuzuri.storage.image_bytes import read_image
from tsuzuri.storage.scores import ScoreCache

LEAST_SIDE = 640
"""A JPEG is decoded at a half, a quarter or an eighth of its size when both sides stay this long."""

_REASONS = (None, *ERRORS)
_APPEARANCE_LAYOUT = "8s32sd"
_NO_APPEARANCE = Appearance(b"", b"", 0.0)


@dataclass
class Findings:
    """What is known about one image so far."""

    ref: ImageRef
    error: str | None = None
    size: tuple[int, int] | None = None
    appearance: Appearance | None = None
    scores: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """By classifier."""
    newly_scored: bool = False


class Inspector:
    """Call `recall` from one thread in the order of the checksums, and `complete` from any."""

    def __init__(
        self,
        models: Mapping[str, tuple[Path, str]],
        size_criteria: Sequence[Sequence[Criterion]],
        revision: int,
        phase: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        """`models` gives each classifier's file and checksum, and `size_criteria` holds a list for each recipe."""
        self._size_criteria = size_criteria
        self._phase = phase
        self._classifiers = {name: CLASSIFIERS[name](path) for name, (path, _) in models.items()}
        # The error, the size (zero without a header), and whether an appearance follows.
        self._pictures = ScoreCache(f"pictures-r{revision}", f"BII?{_APPEARANCE_LAYOUT}")
        self._scores = {
            name: ScoreCache(f"{name}-{checksum}-r{revision}", f"{len(names.BY_CLASSIFIER[name])}d")
            for name, (_, checksum) in models.items()
        }

    def recall(self, ref: ImageRef) -> Findings:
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
            found.scores = {name: values for name, cache in self._scores.items() if (values := cache.get(sha256))}
        return found

    def complete(self, batch: Sequence[Findings]) -> Sequence[Findings]:
        """All the decoding and then all the scoring, as each would push the other out of the processor's caches."""
        with self._phase("decode"):
            inputs = [self._examine(found) if self._is_incomplete(found) else {} for found in batch]
        for name, classifier in self._classifiers.items():
            with self._phase(name):
                for found, tensors in zip(batch, inputs, strict=True):
                    if name in tensors:
                        found.scores[name], found.newly_scored = classifier.score(tensors[name]), True
                        self._scores[name].put(found.ref["sha256"], found.scores[name])
        return batch

    def _wanted(self, size: tuple[int, int]) -> bool:
        signals = _size_signals(*size)
        return any(not failed_criteria(criteria, signals) for criteria in self._size_criteria)

    def _is_incomplete(self, found: Findings) -> bool:
        if found.error or (found.appearance and len(found.scores) == len(self._classifiers)):
            return False
        return not found.size or self._wanted(found.size)

    def _examine(self, found: Findings) -> dict[str, Tensor]:
        """Fill in all but the scores, and return the input of each classifier that has yet to give one."""
        tensors = {}
        before = found.appearance
        try:
            image = EncodedImage(read_image(found.ref))
            found.size = image.width, image.height
            if self._wanted(found.size):
                with image.decoded(LEAST_SIDE) as picture:
                    found.appearance = before or appearance_of(picture)
                    for name in self._classifiers.keys() - found.scores.keys():
                        tensors[name] = self._classifiers[name].prepare(picture)
        except ItemError as error:
            found.error = error.reason
        if not before:
            header = _REASONS.index(found.error), *(found.size or (0, 0))
            appearance = bool(found.appearance), *(found.appearance or _NO_APPEARANCE)
            self._pictures.put(found.ref["sha256"], (*header, *appearance))
        return tensors


def row_of(found: Findings, exclusions: ExclusionList) -> dict[str, Any]:
    """A row of the inspected table. A signal that was not measured is left out."""
    row: dict[str, Any] = {"sha256": found.ref["sha256"], "error": found.error, "scored": 0.0}
    if found.size:
        row |= _size_signals(*found.size)
    if found.appearance and not found.error:
        answered = {name: values for name, values in found.scores.items() if all(map(math.isfinite, values))}
        for name, values in answered.items():
            row |= zip(names.BY_CLASSIFIER[name], values, strict=True)
        row["scored"] = float(len(answered) == len(found.scores))
        row["picture"] = found.appearance.coarse_hash.hex()
        row["blankness"] = found.appearance.blankness
        row["excluded"] = float(found.appearance in exclusions)
    return row


def read_exclusions(paths: Sequence[Path], revision: int) -> ExclusionList:
    """The first job to need a listed image decodes it, while the others wait and then find it in the cache."""
    if not paths:
        return ExclusionList([])
    from filelock import FileLock

    cache = ScoreCache(f"exclusions-r{revision}", _APPEARANCE_LAYOUT)
    by_checksum = {hashlib.sha256(_listed_bytes(path)).hexdigest(): path for path in paths}
    pictures = []
    with FileLock(scores.FOLDER / "exclusions.lock"):
        for sha256, path in sorted(by_checksum.items()):
            if not (stored := cache.get(sha256)):
                cache.put(sha256, stored := _listed_appearance(path))
            pictures.append(Appearance(*stored))
    return ExclusionList(pictures)


def _listed_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TsuzuriError(f"{path} is on the exclusion list but cannot be read ({error.strerror}).") from None


def _listed_appearance(path: Path) -> Appearance:
    try:
        with EncodedImage(_listed_bytes(path)).decoded(LEAST_SIDE) as picture:
            return appearance_of(picture)
    except ItemError as error:
        raise TsuzuriError(
            f"{path} is on the exclusion list but cannot be decoded ({error.reason}). "
            "Take it off the list, or save it as a JPEG or PNG."
        ) from None


def _size_signals(width: int, height: int) -> Signals:
    return {
        "width": width,
        "height": height,
        "short_side": min(width, height),
        "long_side": max(width, height),
        "aspect_ratio": width / height,
    }
