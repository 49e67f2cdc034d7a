"""Which pages of a small group copy which: by URL, by text, or nearly by text.

A page gives way only to one that it copies itself and that stays. Were it enough to copy a copy, a new page between two
different ones would take one of them away.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from tsuzuri.judging.funnel import DUPLICATE_STEPS
from tsuzuri.judging.recipe import Duplicates

BANDS, BAND_BYTES = 16, 16
"""16 bands of eight 16-bit hashes. A pair at Jaccard 0.9 shares a band 99.99% of the time, and one at 0.8, 95%."""
PAGES_IN_A_BAND = 16
"""A page is compared with so many that share a band, which bounds the work on a site of similar pages."""


class Member(TypedDict):
    id: int
    url_key: str | None
    text_hash: int | None
    minhash: bytes | None


M = TypeVar("M", bound=Member)


class Likeness(NamedTuple):
    """What makes one page a copy of another."""

    urls: bool
    texts: bool
    near: float | None

    @classmethod
    def of_duplicates(cls, rules: Duplicates) -> "Likeness":
        return cls(rules["urls"], rules["texts"], rules["near"])

    @classmethod
    def widest(cls, rules: Duplicates) -> "Likeness":
        """For takedowns and opt-outs, which a recipe that keeps duplicates must not undo."""
        return cls(True, True, min(rules["near"] or 1, 0.75))


class Originals(Generic[M]):
    """Pages among which to look for one that another page copies."""

    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._exact: dict[str | int, M] = {}
        self._bands: dict[tuple[int, bytes], list[M]] = {}

    def add(self, page: M, near: bool = True) -> None:
        for _, key in _exact_keys(page, self._likeness):
            self._exact.setdefault(key, page)
        for band in self._bands_of(page) if near else ():
            if len(pages := self._bands.setdefault(band, [])) < PAGES_IN_A_BAND:
                pages.append(page)

    def copied_by(self, page: M) -> M | None:
        for _, key in _exact_keys(page, self._likeness):
            if key in self._exact:
                return self._exact[key]
        for band in self._bands_of(page) if self._bands else ():
            for other in self._bands.get(band, ()):
                if agreement([page["minhash"]], [other["minhash"]])[0] >= self._likeness.near:
                    return other
        return None

    def _bands_of(self, page: M) -> Iterator[tuple[int, bytes]]:
        if self._likeness.near and (signature := page["minhash"]):
            for start in range(0, BANDS * BAND_BYTES, BAND_BYTES):
                yield start, signature[start : start + BAND_BYTES]


def duplicates_among(ranked: Iterable[M], likeness: Likeness) -> Iterator[tuple[M, str, M]]:
    """Each duplicate, the step that removes it, and the page of better rank that stays in its place."""
    staying, seen = Originals[M](likeness), set[str | int]()
    for page in ranked:
        keys = list(_exact_keys(page, likeness))
        if original := staying.copied_by(page):
            yield page, DUPLICATE_STEPS[next((kind for kind, key in keys if key in seen), "near")], original
        else:
            staying.add(page)
        seen.update(key for _, key in keys)


def agreement(ones: Sequence[Any], others: Sequence[Any]) -> NDArray[np.float64]:
    """The estimated Jaccard similarity of each pair of signatures."""
    one, other = (np.frombuffer(b"".join(side), "<u2").reshape(-1, BANDS * BAND_BYTES // 2) for side in (ones, others))
    return (one == other).sum(axis=1) / one.shape[1]


def _exact_keys(page: Member, likeness: Likeness) -> Iterator[tuple[str, str | int]]:
    if likeness.urls and page["url_key"] is not None:
        yield "urls", page["url_key"]
    if likeness.texts and page["text_hash"] is not None:
        yield "texts", page["text_hash"]
