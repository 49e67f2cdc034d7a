"""Scoring each picture of a document against its caption, its alt text and its sentences."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from tsuzuri.core.documents import Segment, Signals, captions
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage
from tsuzuri.images.encoder import Encoder, Prepared
from tsuzuri.images.similarities import MAX_MATRIX_CELLS, SentenceCosines, sentence_hash
from tsuzuri.storage.embeddings import Embeddings, open_embeddings
from tsuzuri.storage.image_bytes import read_image

T = TypeVar("T")

NEAR_SENTENCES = 4
DECIMALS = 4
DOCUMENTS_AT_ONCE = 128
BATCH = {"cpu": 16, "cuda": 128}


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


class Matcher:
    def __init__(self, encoder: Encoder, threads: int, phase: Callable[[str], AbstractContextManager[None]]) -> None:
        self._encoder, self._pool, self._phase = encoder, ThreadPoolExecutor(threads), phase
        self.embedded: Counter[str] = Counter()
        """How many `pictures` and `texts` went through the model."""

    def matches(self, documents: Iterable[Illustrated]) -> Iterator[Match]:
        for warc_filename, of_one_file in groupby(documents, attrgetter("warc_filename")):
            with open_embeddings(self._encoder.name, warc_filename, self._encoder.dimensions) as store:
                for chunk in _batched(of_one_file, DOCUMENTS_AT_ONCE):
                    self._embed_what_is_new(chunk, store)
                    for document in chunk:
                        yield from _matches(document, store)

    def _embed_what_is_new(self, documents: Sequence[Illustrated], store: Embeddings) -> None:
        refs = {each.ref["sha256"]: each.ref for document in documents for each in document.pictures.values()}
        texts = {_checksum(text): text for document in documents for text in document.texts()}
        new_pictures, new_texts = ([key for key in keys if key not in store] for keys in (refs, texts))
        if not (new_pictures or new_texts):
            return
        with self._phase("load"):
            size = BATCH[self._encoder.device]
        # The pool decodes a batch ahead, while the model is busy with the texts or with the batch before.
        decoding = (self._pool.map(self._prepare, map(refs.__getitem__, keys)) for keys in _batched(new_pictures, size))
        ahead = next(decoding, iter(()))
        with self._phase("texts"):
            for keys in _batched(new_texts, size):
                store.add(keys, self._encoder.of_texts([texts[key] for key in keys]))
        with self._phase("pictures"):
            for keys in _batched(new_pictures, size):
                prepared, ahead = list(ahead), next(decoding, iter(()))
                store.add(keys, self._encoder.of_pictures(prepared))
        self.embedded.update(pictures=len(new_pictures), texts=len(new_texts))

    def _prepare(self, ref: ImageRef) -> Prepared:
        with EncodedImage(read_image(ref)).decoded(LEAST_SIDE) as picture:
            return self._encoder.prepare(picture)


def _matches(document: Illustrated, store: Embeddings) -> Iterator[Match]:
    texts = document.texts()
    position = {text: number for number, text in enumerate(texts)}
    text_vectors = store.matrix(list(map(_checksum, texts))) if texts else None
    hashes = list(map(sentence_hash, document.sentences))
    for url, picture in document.pictures.items():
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


def _checksum(text: str) -> str:
    """With a prefix that no image format has, as the two kinds share a store."""
    return hashlib.sha256(b"text:" + text.encode()).hexdigest()


def _batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
