"""The order of a document's text and images, which every interleaved format follows."""

import hashlib
import re
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from tsuzuri.core.documents import Segment, captions, opens_post, plain_text
from tsuzuri.core.final_documents import FinalDocument, FinalImage
from tsuzuri.exports.export import TextFormat
from tsuzuri.text.broken_lines import Piece, whole_sentences
from tsuzuri.text.markdown import as_markdown, to_markdown

_LOOKS_LIKE_PLACEHOLDER = re.compile(r"<(image\d*)>", re.IGNORECASE)
_PLAIN_KEY = re.compile(r"[A-Za-z0-9][\w-]{0,79}", re.ASCII)
_MAY_BE_JOINED = ("paragraph", "heading", "list_item", "caption")
_UNBROKEN_IN_MARKDOWN = ("code", "table_row", "formula")


class Sentence(NamedTuple):
    text: str
    covers: range
    """Its place among the document's plain sentences. A block of Markdown can stand for several."""


@dataclass
class Passage:
    """All the text between two images."""

    text: str
    sentences: list[Sentence]
    gap: str
    """What stands before it in running text."""


@dataclass
class Picture:
    url: str
    alt: str
    caption: str | None
    gap: str = "\n"


def text_of(segments: list[Segment], text_format: TextFormat) -> str:
    """Without images."""
    return to_markdown(segments) if text_format == "markdown" else plain_text(segments)


def defused(text: str) -> str:
    """Page text in which nothing reads as our placeholder or as VILA's image token. The length is the same.

    >>> defused("<image001>と<image>と<img>")
    '＜image001＞と＜image＞と<img>'
    """
    return _LOOKS_LIKE_PLACEHOLDER.sub(r"＜\1＞", text) if "<" in text else text


def interleave(
    segments: list[Segment], sentences: list[list[str]], text_format: TextFormat = "plain", join_lines: bool = False
) -> list[Passage | Picture]:
    """No passage follows another. A piece's index is its position in `obelics` and `webdataset`.

    With `join_lines`, a sentence that line breaks part is one of a passage's sentences. The passage's text is the same.
    """
    described = captions(segments)
    written: list[Segment] = [each if each["url"] else {**each, "text": defused(each["text"])} for each in segments]
    starts = accumulate(map(len, sentences), initial=0)
    split = list(map(_cut_like, written, sentences, starts))
    if text_format == "markdown":
        written = as_markdown(written)
        split = list(map(_cut_markdown, written, split))
    pieces: list[Passage | Picture] = []
    waiting: list[Picture] = []
    shown = (pair for pair in zip(written, split, strict=True) if pair[0]["url"] or pair[0]["text"].strip())
    for is_text, group in groupby(shown, lambda pair: not pair[0]["url"]):
        if not is_text:
            waiting = [Picture(url, each["text"], described.get(url)) for each, _ in group if (url := each["url"])]
            pieces += waiting
            continue
        passage = _passage(list(group), join_lines)
        if passage.gap != "\n":
            for picture in waiting:  # They stand inside a line, which stays one line.
                picture.gap = ""
        pieces.append(passage)
    return pieces


def pieces_of(document: FinalDocument, text_format: TextFormat, join_lines: bool = False) -> list[Passage | Picture]:
    return interleave(document["segments"], document["sentences"], text_format, join_lines)


def texts_of(pieces: list[Passage | Picture], text_format: TextFormat) -> list[str | None]:
    """For formats in which each passage stands alone, and so needs no blank line to set it off."""
    blank = "\n" if text_format == "markdown" else ""
    return [piece.text.strip(blank) if isinstance(piece, Passage) else None for piece in pieces]


def images_by_url(document: FinalDocument) -> dict[str, FinalImage]:
    return {image["url"]: image for image in document["images"]}


def tar_key(document: FinalDocument) -> str:
    """Its id, or a hash of one that a tar file's reader would take apart or that would not fit."""
    doc_id = document["doc_id"]
    return doc_id if _PLAIN_KEY.fullmatch(doc_id) else hashlib.sha256(doc_id.encode()).hexdigest()[:32]


def image_name(document: FinalDocument, position: int) -> str:
    """The file that holds this image in the `webdataset` export."""
    return f"{tar_key(document)}.{position}.jpg"


def _passage(paragraphs: list[tuple[Segment, list[Sentence]]], join_lines: bool) -> Passage:
    text, joiner = "\n".join(segment["text"] for segment, _ in paragraphs), paragraphs[0][0]["joiner"]
    sentences = [each for _, split in paragraphs for each in split]
    if join_lines:
        runs = whole_sentences([piece for number, each in enumerate(paragraphs) for piece in _pieces(number, *each)])
        sentences = [_joined(sentences[run.start : run.stop]) for run in runs]
    return Passage(text, sentences, "\n" if joiner is None else joiner)


def _pieces(number: int, paragraph: Segment, sentences: list[Sentence]) -> list[Piece]:
    role, has_breaks = paragraph["role"], "\n" in paragraph["text"].strip()
    stands_alone = role != "paragraph" or paragraph["level"] > 0
    place = number if role in _MAY_BE_JOINED else None
    return [Piece(each.text, place, has_breaks, stands_alone, opens_post(paragraph)) for each in sentences]


def _joined(parts: list[Sentence]) -> Sentence:
    return Sentence("".join(part.text for part in parts), range(parts[0].covers.start, parts[-1].covers.stop))


def _cut_like(segment: Segment, sentences: list[str], first: int) -> list[Sentence]:
    # A sentence can end inside a look-alike, as in "(^_^)<image001>", so they cannot be defused one by one.
    cut, end = [], 0
    for index, sentence in enumerate(sentences, first):
        start, end = end, end + len(sentence)
        if text := segment["text"][start:end].strip():
            cut.append(Sentence(text, range(index, index + 1)))
    return cut


def _cut_markdown(segment: Segment, plain: list[Sentence]) -> list[Sentence]:
    """A block stays whole where cutting it would break its markup."""
    from tsuzuri.text.sentences import split_sentences

    if not plain:
        return []
    text = segment["text"].strip("\n")
    split = [] if segment["role"] in _UNBROKEN_IN_MARKDOWN or len(plain) == 1 else split_sentences(text)
    if len(split) == len(plain):
        return [Sentence(part.rstrip(), sentence.covers) for part, sentence in zip(split, plain, strict=True)]
    return [Sentence(text, range(plain[0].covers.start, plain[-1].covers.stop))]
