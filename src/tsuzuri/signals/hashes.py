"""The hashes by which a run finds copies of a document, and lines that recur on a site."""

from collections import Counter
from typing import TypedDict

from tsuzuri.signals.minhash import signature
from tsuzuri.text.editing import line_hash
from tsuzuri.text.normalisation import squeezed


class Hashes(TypedDict, total=False):
    text_hash: int
    minhash: bytes
    line_hashes: list[int]
    line_lengths: list[int]
    """For each of `line_hashes`, the characters of all its occurrences, with their line breaks."""


def hashes_of(text: str, with_minhash: bool) -> Hashes:
    """A copy has the same `text_hash` and `minhash` whatever its white space and the width of its characters."""
    if not (letters := squeezed(text)):
        return {}
    # Lines are hashed as they stand, since public records name the lines to remove by these hashes.
    lengths: Counter[int] = Counter()
    for line in filter(str.strip, text.split("\n")):
        lengths[line_hash(line)] += len(line) + 1
    hashes = Hashes(text_hash=line_hash(letters), line_hashes=list(lengths), line_lengths=list(lengths.values()))
    if with_minhash:
        hashes["minhash"] = signature(letters)
    return hashes
