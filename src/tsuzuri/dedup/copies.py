"""Which page another one copies, among the few of its group that stay."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from tsuzuri.dedup.keys import BAND_BYTES, BANDS, agreement
from tsuzuri.dedup.likeness import DUPLICATE_STEPS, Likeness

PAGES_IN_A_BAND = 16
"""A page is compared with so many that share a band, which bounds the work on a site of similar pages."""


class Member(TypedDict):
    id: int
    grp: int
    doc_id: str
    url: str
    address: int | None
    text_hash: int | None
    extracted_hash: int | None
    minhash: bytes | None
    split_key: int


class Originals:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._exact: dict[int, Member] = {}
        self._bands: dict[tuple[int, bytes], list[Member]] = {}
        self.pages: list[Member] = []

    def add(self, page: Member) -> None:
        self.pages.append(page)
        for _, key in self._exact_keys(page):
            self._exact.setdefault(key, page)
        for band in self._bands_of(page):
            if len(pages := self._bands.setdefault(band, [])) < PAGES_IN_A_BAND:
                pages.append(page)

    def copied_by(self, page: Member) -> tuple[str, Member] | None:
        """The step that removes the page, and its original."""
        for step, key in self._exact_keys(page):
            if key in self._exact:
                return step, self._exact[key]
        for band in self._bands_of(page) if self._bands else ():
            for other in self._bands.get(band, ()):
                signatures = (np.frombuffer(each["minhash"] or b"", "<u2") for each in (page, other))
                if agreement(*signatures) >= (self._likeness["near"] or 1):
                    return DUPLICATE_STEPS["near"], other
        return None

    def _exact_keys(self, page: Member) -> Iterator[tuple[str, int]]:
        if self._likeness["urls"] and page["address"] is not None:
            yield DUPLICATE_STEPS["urls"], page["address"]
        for key in (page["text_hash"], page["extracted_hash"]) if self._likeness["texts"] else ():
            if key is not None:
                yield DUPLICATE_STEPS["texts"], key

    def _bands_of(self, page: Member) -> Iterator[tuple[int, bytes]]:
        if self._likeness["near"] and (signature := page["minhash"]):
            for start in range(0, BANDS * BAND_BYTES, BAND_BYTES):
                yield start, signature[start : start + BAND_BYTES]
