"""One shard's share of one split: what an export job gives its format to write."""

from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from tsuzuri.core.documents import plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.pair_texts import Pair, texts_of
from tsuzuri.exports.sampling import split_of
from tsuzuri.storage.schemas.exports import DRAWN, PAIRED, TOKENS
from tsuzuri.storage.schemas.verdicts import FINAL, PICTURE_USES

_OF_TEXT_ALONE = ["doc_id", "url", "date", "title", "segments", "perplexity", "in_text"]


class Share:
    """`counts` are those of what has been read so far."""

    def __init__(self, split: str, validation_share: float) -> None:
        self._split, self._validation_share = split, validation_share
        self.counts: Counter[str] = Counter(documents=0, characters=0, images=0, tokens=0)

    def documents(
        self, final: Path, population: str, drawn: Path | None, tokens: Path | None
    ) -> Iterator[FinalDocument]:
        chosen = {each["row"] for each in DRAWN.read(drawn, where=("shard", final.stem))} if drawn else None
        counts = TOKENS.read(tokens) if tokens else repeat({"tokens": 0})
        documents = FINAL.read(final, _OF_TEXT_ALONE if population == "text" else None)
        for row, (document, count) in enumerate(zip(documents, counts, strict=bool(tokens))):
            if document[f"in_{population}"] and self._takes(document["url"]) and (chosen is None or row in chosen):
                self._count(plain_text(document["segments"]), len(document.get("images", ())), count["tokens"])
                yield document

    def pairs(self, uses: Path, paired: Path) -> Iterator[Pair]:
        sources = {each["row"]: each["source"] for each in PAIRED.read(paired, where=("shard", uses.stem))}
        for row, use in enumerate(PICTURE_USES.read(uses)):
            if row in sources and self._takes(use["page_url"]):
                pair = Pair(use, texts_of(use)[sources[row]], sources[row])
                self._count(pair.text, 1, 0)
                yield pair

    def _takes(self, url: str) -> bool:
        return split_of(url, self._validation_share) == self._split

    def _count(self, text: str, images: int, tokens: int) -> None:
        self.counts["documents"] += 1
        self.counts["characters"] += len(text)
        self.counts["images"] += images
        self.counts["tokens"] += tokens
