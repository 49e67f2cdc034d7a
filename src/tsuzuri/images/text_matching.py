"""Scoring each picture of a document against its caption, its alt text and its sentences."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from tsuzuri.core.documents import Segment, Signals, captions
from tsuzuri.core.errors import UNEXPECTED
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images.embedder import Embedder, batched, text_checksum
from tsuzuri.images.similarities import MAX_MATRIX_CELLS, SentenceCosines, sentence_hash
from tsuzuri.storage.embeddings import Embeddings

NEAR_SENTENCES = 4
DECIMALS = 4
DOCUMENTS_AT_ONCE = 128


@dataclass
class PlacedPicture:
    ref: ImageRef
    caption: str
    alt: str
    near: list[str] = field(default_factory=list)


class Illustrated(NamedTuple):
    """What is to be compared in one document."""

    warc_filename: str
    row: int
    pictures: dict[str, PlacedPicture]
    """By URL."""
    sentences: list[str]
    """Those that every picture is compared with."""

    def texts(self) -> list[str]:
        own = (text for picture in self.pictures.values() for text in (picture.caption, picture.alt, *picture.near))
        return [text for text in dict.fromkeys([*own, *self.sentences]) if text]


class Match(NamedTuple):
    row: int
    url: str
    signals: Signals
    cosines: SentenceCosines
    error: str | None = None


def illustrated(
    warc_filename: str,
    row: int,
    segments: list[Segment],
    sentences: list[list[str]],
    refs: Mapping[str, ImageRef],
    all_sentences: bool,
) -> Illustrated:
    """For the exported form of a document. A picture's near sentences are two on each side, and never captions."""
    caption_of = captions(segments)
    pictures: dict[str, PlacedPicture] = {}
    body: list[str] = []
    places: list[tuple[PlacedPicture, int]] = []
    for segment, split in zip(segments, sentences, strict=True):
        if url := segment["url"]:
            picture = PlacedPicture(refs[url], caption_of.get(url, ""), segment["text"].strip())
            places.append((pictures.setdefault(url, picture), len(body)))
        elif segment["role"] != "caption":
            body += filter(None, map(str.strip, split))
    for picture, place in places:
        start = max(0, min(place - NEAR_SENTENCES // 2, len(body) - NEAR_SENTENCES))
        picture.near += body[start : start + NEAR_SENTENCES]
    every = [sentence.strip() for sentence in chain(*sentences) if sentence.strip()]
    fits = len(pictures) * len(every) <= MAX_MATRIX_CELLS
    return Illustrated(warc_filename, row, pictures, list(dict.fromkeys(every)) if all_sentences and fits else [])


def matches(documents: Iterable[Illustrated], embedder: Embedder) -> Iterator[Match]:
    """The model works on some documents while the next are read, and while the last are compared."""
    for warc_filename, of_one_file in groupby(documents, attrgetter("warc_filename")):
        with embedder.storing(warc_filename) as store:
            started = (_started(chunk, embedder) for chunk in batched(of_one_file, DOCUMENTS_AT_ONCE))
            for (chunk, work), _ in pairwise(chain(started, [([], [])])):
                for batch in work:
                    batch.result()
                for document in chunk:
                    yield from _matches(document, store)


def _started(documents: list[Illustrated], embedder: Embedder) -> tuple[list[Illustrated], list[Future[None]]]:
    refs = {url: picture.ref for document in documents for url, picture in document.pictures.items()}
    return documents, embedder.start(refs, (text for document in documents for text in document.texts()))


def _matches(document: Illustrated, store: Embeddings) -> Iterator[Match]:
    texts = document.texts()
    position = {text: number for number, text in enumerate(texts)}
    text_vectors = store.matrix(list(map(text_checksum, texts))) if texts else None
    hashes = list(map(sentence_hash, document.sentences))
    for url, picture in document.pictures.items():
        if picture.ref["sha256"] not in store:
            yield Match(document.row, url, {}, {"sentence_hashes": [], "sentence_cosines": []}, UNEXPECTED)
            continue
        own = [text for text in (picture.caption, picture.alt, *picture.near) if text]
        cosine: dict[str, float] = {}
        if text_vectors is not None:
            compared = [*own, *document.sentences]
            values = text_vectors[[position[text] for text in compared]] @ store.matrix([picture.ref["sha256"]])[0]
            cosine = dict(zip(compared, values.round(DECIMALS).tolist(), strict=True))
        signals: Signals = {
            "similarity": max((cosine[text] for text in (picture.caption, *picture.near) if text), default=None),
            "caption_similarity": cosine.get(picture.caption),
            "alt_similarity": cosine.get(picture.alt),
        }
        cosines = [cosine[sentence] for sentence in document.sentences]
        yield Match(document.row, url, signals, {"sentence_hashes": hashes, "sentence_cosines": cosines})
