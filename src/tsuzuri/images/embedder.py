"""Keeping the model busy: batches of the pictures and texts that the store lacks, worked off in the background."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple, TypeVar

from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage
from tsuzuri.images.encoder import Encoder, Prepared
from tsuzuri.storage.embeddings import Embeddings, open_embeddings
from tsuzuri.storage.image_bytes import read_image

T = TypeVar("T")


class Pace(NamedTuple):
    batch: int
    batches_at_once: int


PACE = {"cpu": Pace(16, 1), "cuda": Pace(256, 3)}
"""A GPU takes one batch while others are decoded or stored. On a CPU, one batch uses all the job's cores."""
MAX_DECODERS = 4
"""More would only keep the model's threads waiting for Python's lock."""


def text_checksum(text: str) -> str:
    """With a prefix that no image format has, as the two kinds share a store."""
    return hashlib.sha256(b"text:" + text.encode()).hexdigest()


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Embedder:
    def __init__(self, encoder: Encoder, threads: int) -> None:
        self._encoder, self._decoders = encoder, ThreadPoolExecutor(min(threads, MAX_DECODERS))
        self._workers: ThreadPoolExecutor | None = None
        self.embedded: Counter[str] = Counter()
        """How many `pictures` and `texts` went through the model."""

    @contextmanager
    def storing(self, warc_filename: str) -> Iterator[Embeddings]:
        with open_embeddings(self._encoder.name, warc_filename, self._encoder.dimensions) as self._store:
            self._started: set[str] = set()
            try:
                yield self._store
            finally:
                if self._workers:
                    self._workers.shutdown(cancel_futures=True)
                    self._workers = None

    def start(self, pictures: Mapping[str, ImageRef], texts: Iterable[str]) -> list[Future[None]]:
        """Inside `storing`, with the pictures by URL.

        Once this work is done, and that which was started before, the store has all but the pictures that failed.
        """
        return [
            *self._start("texts", {text_checksum(text): text for text in texts}, self._add_texts),
            *self._start("pictures", {ref["sha256"]: (url, ref) for url, ref in pictures.items()}, self._add_pictures),
        ]

    def _start(self, kind: str, items: Mapping[str, T], add: Callable[[dict[str, T]], None]) -> list[Future[None]]:
        new = [checksum for checksum in items if checksum not in self._started and checksum not in self._store]
        if not new:
            return []
        self._started.update(new)
        self.embedded[kind] += len(new)
        pace = PACE[self._encoder.device]
        self._workers = self._workers or ThreadPoolExecutor(pace.batches_at_once)
        return [self._workers.submit(add, {key: items[key] for key in keys}) for keys in batched(new, pace.batch)]

    def _add_texts(self, texts: dict[str, str]) -> None:
        self._store.add(list(texts), self._encoder.of_texts(list(texts.values())))

    def _add_pictures(self, pictures: dict[str, tuple[str, ImageRef]]) -> None:
        attempts = zip(pictures, self._decoders.map(self._prepare, pictures.values()), strict=True)
        if prepared := {checksum: pixels for checksum, pixels in attempts if pixels is not None}:
            self._store.add(list(prepared), self._encoder.of_pictures(list(prepared.values())))

    def _prepare(self, picture: tuple[str, ImageRef]) -> Prepared | None:
        url, ref = picture
        try:
            with blamed_on(url), EncodedImage(read_image(ref)).decoded(LEAST_SIDE) as decoded:
                return self._encoder.prepare(decoded)
        except ItemError:
            return None
