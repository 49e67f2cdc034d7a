"""A picture's similarity to its document's text, as the similarity stage hands it on."""

from typing import TypedDict

from xxhash import xxh3_64_intdigest

MAX_MATRIX_CELLS = 4_000_000
"""Pictures times sentences grows as the square of a gallery's size. Past this only near sentences are scored."""


class SentenceCosines(TypedDict, total=False):
    sentence_hashes: list[int]
    sentence_cosines: list[float]


def sentence_hash(sentence: str) -> int:
    return xxh3_64_intdigest(sentence.strip().encode())


def cosines_with(sentences: list[list[str]], scored: SentenceCosines) -> list[float] | None:
    """A value for each sentence, 0 for one that was not scored. None without a model, and empty without scores."""
    if "sentence_hashes" not in scored:
        return None
    known = dict(zip(scored["sentence_hashes"], scored["sentence_cosines"], strict=True))
    return [known.get(sentence_hash(sentence), 0.0) for split in sentences for sentence in split] if known else []
