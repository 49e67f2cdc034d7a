"""One shard's share of one split: the samples that the exports take from it."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from tsuzuri.core.documents import plain_text
from tsuzuri.core.final_documents import FinalDocument, PictureUse
from tsuzuri.core.splits import side
from tsuzuri.exports.pair_texts import Pair, TextSource, texts_of
from tsuzuri.storage.schemas.exports import DRAWN, PAIRED, TOKENS
from tsuzuri.storage.schemas.verdicts import FINAL, PICTURE_USES

_NOT_OF_TEXT = ("sentences", "images", "signals", "in_text")
"""The exports of text do without these columns, which are slow to read."""


class Sample(NamedTuple):
    """A document or a pair, with what it adds to an export's counts."""

    id: str
    item: FinalDocument | Pair
    characters: int
    images: int
    tokens: int


class ShardFiles(NamedTuple):
    source: Path
    """The final documents, or for pairs the picture uses."""
    paired: Path | None = None
    drawn: Path | None = None
    tokens: Path | None = None

    @classmethod
    def among(cls, inputs: dict[str, list[Path]]) -> "ShardFiles":
        return cls(inputs["source"][0], *(next(iter(inputs[name]), None) for name in cls._fields[1:]))


def samples_of(files: ShardFiles, population: str, split: str, validation_share: float) -> Iterator[Sample]:
    chosen = None
    if files.drawn:
        outcomes = DRAWN.read(files.drawn, where=("shard", files.source.stem))
        chosen = {each["row"] for each in outcomes if not each["rejected_by"]}
    if population == "pairs":
        for row, use, source in paired_uses(files):
            if side(use["split_key"], validation_share) == split and (chosen is None or row in chosen):
                pair = Pair(use, texts_of(use)[source], source)
                yield Sample(pair_id(use), pair, len(pair.text), 1, 0)
        return
    columns = [name for name, _ in FINAL.fields if name not in _NOT_OF_TEXT] if population == "text" else None
    for row, document, tokens in counted_documents(files, population, columns, with_ids=True):
        document.setdefault("images", [])
        if side(document["split_key"], validation_share) == split and (chosen is None or row in chosen):
            characters = len(plain_text(document["segments"]))
            yield Sample(document["doc_id"], document, characters, len(document["images"]), tokens)


def counted_documents(
    files: ShardFiles, population: str, columns: list[str] | None = None, with_ids: bool = False
) -> Iterator[tuple[int, FinalDocument, int]]:
    """Each document of that population, between its row and its number of tokens."""
    counts: Iterator[dict[str, Any]]
    counts = TOKENS.read(files.tokens, None if with_ids else ["tokens"]) if files.tokens else repeat({"tokens": 0})
    documents = FINAL.read(files.source, columns and [*columns, f"in_{population}"])
    for row, (document, count) in enumerate(zip(documents, counts, strict=bool(files.tokens))):
        if document["in_text"] if population == "text" else document["in_interleaved"]:
            if "token_ids" in count:
                document["token_ids"] = count["token_ids"]
            yield row, document, count["tokens"]


def paired_uses(files: ShardFiles, columns: list[str] | None = None) -> Iterator[tuple[int, PictureUse, TextSource]]:
    """Each picture use that makes a pair, between its row and the text that it takes."""
    assert files.paired, "the rule gives it"
    outcomes = PAIRED.read(files.paired, where=("shard", files.source.stem))
    for use, outcome in zip(PICTURE_USES.read(files.source, columns), outcomes, strict=True):
        if not outcome["rejected_by"]:
            yield outcome["row"], use, outcome["source"]


def pair_id(use: PictureUse) -> str:
    return f"{use['doc_id']} {use['url']}"
