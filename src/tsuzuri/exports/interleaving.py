"""The order of a document's text and images, which every interleaved format follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

from tsuzuri.core.documents import Segment
from tsuzuri.core.final_documents import FinalDocument, FinalImage

_LOOKS_LIKE_PLACEHOLDER = re.compile(r"<(image\d*)>", re.IGNORECASE)


@dataclass
class Passage:
    """All the text between two images."""

    text: str
    sentences: list[str]
    gap: str
    """What stands before it in running text."""


@dataclass
class Picture:
    url: str
    alt: str
    gap: str = "\n"


def defused(text: str) -> str:
    """Page text in which nothing reads as our placeholder or as VILA's image token. The length is the same.

    >>> defused("<image001>と<image>と<img>")
    '＜image001＞と＜image＞と<img>'
    """
    return _LOOKS_LIKE_PLACEHOLDER.sub(r"＜\1＞", text)


def interleave(segments: list[Segment], sentences: list[list[str]]) -> list[Passage | Picture]:
    """No passage follows another. A piece's index is its position in `obelics` and `webdataset`."""
    pieces: list[Passage | Picture] = []
    waiting: list[Picture] = []
    shown = (pair for pair in zip(segments, sentences, strict=True) if pair[0]["url"] or pair[0]["text"].strip())
    for is_text, group in groupby(shown, lambda pair: not pair[0]["url"]):
        if not is_text:
            waiting = [Picture(str(segment["url"]), segment["text"]) for segment, _ in group]
            pieces += waiting
            continue
        passage = _passage(list(group))
        if passage.gap != "\n":
            for picture in waiting:  # They stand inside a line, which stays one line.
                picture.gap = ""
        pieces.append(passage)
    return pieces


def pieces_of(document: FinalDocument) -> list[Passage | Picture]:
    return interleave(document["segments"], document["sentences"])


def images_by_url(document: FinalDocument) -> dict[str, FinalImage]:
    return {image["url"]: image for image in document["images"]}


def image_name(document: FinalDocument, position: int) -> str:
    """The file that holds this image in the `webdataset` export."""
    return f"{document['doc_id']}.{position}.jpg"


def _passage(paragraphs: list[tuple[Segment, list[str]]]) -> Passage:
    texts = [defused(segment["text"]) for segment, _ in paragraphs]
    sentences = [s for text, (_, split) in zip(texts, paragraphs, strict=True) for s in _cut_like(text, split) if s]
    joiner = paragraphs[0][0]["joiner"]
    return Passage("\n".join(texts), sentences, "\n" if joiner is None else joiner)


def _cut_like(text: str, sentences: list[str]) -> Iterator[str]:
    # A sentence can end inside a look-alike, as in "(^_^)<image001>", so they cannot be defused one by one.
    for sentence, end in zip(sentences, accumulate(map(len, sentences)), strict=True):
        yield text[end - len(sentence) : end].strip()
