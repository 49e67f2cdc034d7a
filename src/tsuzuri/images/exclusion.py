"""Recognising the pictures that a user wants kept out of the dataset, such as those of a benchmark.

A copy on the web is often cropped or framed. A listed picture is therefore hashed through many windows, and an image of
the run both whole and inside its borders.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.images import caches
from tsuzuri.images.appearance import HASH_BYTES, WHOLE, Cells, Span, Window
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage
from tsuzuri.storage import scores
from tsuzuri.storage.locks import LockFile

MAX_COARSE_BITS = 10
MAX_FINE_BITS = 32
FEWEST_SET_BITS = 2 * MAX_FINE_BITS
"""A window with fewer is next to plain, and would match any other such."""
CUTS = [step / 40 for step in range(1, 9)]
"""The hashes bear a cut that lies half way between two of these."""
PLAIN_LINES = (2, 5, 8, 12, 20)
"""Re-encoding moves the point at which a picture's own margin ends."""
TRIMMED_WITH_A_BORDER = 0.01


def _trimmed(span: Span) -> Span:
    """As it is found in a copy with a border, which takes the picture's outermost cells with it."""
    margin = TRIMMED_WITH_A_BORDER * (span[1] - span[0])
    return span[0] or margin, span[1] - margin * (span[1] == 1)


def _crops() -> list[Window]:
    spans = [span for cut in CUTS for span in ((cut, 1.0), (0.0, 1 - cut), (cut, 1 - cut))]
    spans.append(_trimmed(WHOLE[0]))
    all_round = [(span, span) for span in spans if 0 < span[0] <= 0.1 and span[1] < 1]
    return [*((span, WHOLE[1]) for span in spans), *((WHOLE[0], span) for span in spans), *all_round]


CROPS = _crops()
WINDOWS = 1 + len(CROPS) + 2 * len(PLAIN_LINES)


def listed_hashes(cells: Cells) -> bytes:
    inner = [cells.inside_borders(plain) for plain in PLAIN_LINES]
    as_if_framed = [(_trimmed(down), _trimmed(across)) for down, across in inner]
    return b"".join(cells.hashes([WHOLE, *CROPS, *inner, *as_if_framed]))


class ExclusionList:
    """The coarse hash finds candidates quickly. The fine one keeps a long list from matching by chance."""

    def __init__(self, listed: Sequence[bytes]) -> None:
        """`listed` holds the `listed_hashes` of each picture."""
        hashes = np.frombuffer(b"".join(listed), np.uint64).reshape(-1, HASH_BYTES // 8)
        telling = np.bitwise_count(hashes[:, 1:]).sum(axis=1) >= FEWEST_SET_BITS
        telling[::WINDOWS] = True
        self._coarse, self._fine = hashes[telling, 0], hashes[telling, 1:]

    def matches(self, *hashes: bytes) -> bool:
        return bool(self._coarse.size) and any(map(self._holds, set(hashes)))

    def _holds(self, picture_hash: bytes) -> bool:
        words = np.frombuffer(picture_hash, np.uint64)
        near = np.flatnonzero(np.bitwise_count(self._coarse ^ words[0]) <= MAX_COARSE_BITS)
        return bool((np.bitwise_count(self._fine[near] ^ words[1:]).sum(axis=1) <= MAX_FINE_BITS).any())


def read_exclusions(paths: Sequence[Path]) -> ExclusionList:
    """The first job to need a listed image decodes it, while the others wait and then find it in the cache."""
    if not paths:
        return ExclusionList([])
    cache = caches.exclusions(WINDOWS * HASH_BYTES)
    by_checksum = {hashlib.sha256(_listed_bytes(path)).hexdigest(): path for path in paths}
    listed: list[bytes] = []
    with LockFile(scores.FOLDER / "exclusions.lock") as lock:
        lock.lock()
        for sha256, path in sorted(by_checksum.items()):
            if not (stored := cache.get(sha256)):
                cache.put(sha256, stored := (_hashed(path),))
            listed += stored
    return ExclusionList(listed)


def _listed_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TsuzuriError(f"{path} is on the exclusion list but cannot be read ({error.strerror}).") from None


def _hashed(path: Path) -> bytes:
    try:
        with EncodedImage(_listed_bytes(path)).decoded(LEAST_SIDE) as picture:
            return listed_hashes(Cells(picture))
    except ItemError as error:
        raise TsuzuriError(
            f"{path} is on the exclusion list but cannot be decoded ({error.reason}). "
            "Take it off the list, or save it as a JPEG or PNG."
        ) from None
