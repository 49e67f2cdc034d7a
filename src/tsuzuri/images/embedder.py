"""Keeping the model busy: batches of the pictures and texts that the store lacks, worked off in the background."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple, TypeVar

from tsuzuri.core.final_documents import ImageRef
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage
from tsuzuri.images.encoder import Encoder, Prepared, Vectors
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

    def start(self, pictures: Iterable[ImageRef], texts: Iterable[str]) -> list[Future[None]]:
        """Inside `storing`. The store has them all once this work is done, and that which was started before."""
        return [
            *self._start("texts", {text_checksum(text): text for text in texts}, self._encoder.of_texts),
            *self._start("pictures", {ref["sha256"]: ref for ref in pictures}, self._of_pictures),
        ]

    def _start(self, kind: str, items: Mapping[str, T], embed: Callable[[list[T]], Vectors]) -> list[Future[None]]:
        def work(checksums: list[str]) -> None:
            self._store.add(checksums, embed([items[checksum] for checksum in checksums]))

        new = [checksum for checksum in items if checksum not in self._started and checksum not in self._store]
        if not new:
            return []
        self._started.update(new)
        self.embedded[kind] += len(new)
        pace = PACE[self._encoder.device]
        self._workers = self._workers or ThreadPoolExecutor(pace.batches_at_once)
        return [self._workers.submit(work, checksums) for checksums in batched(new, pace.batch)]

    def _of_pictures(self, refs: list[ImageRef]) -> Vectors:
        return self._encoder.of_pictures(list(self._decoders.map(self._prepare, refs)))

    def _prepare(self, ref: ImageRef) -> Prepared:
        with EncodedImage(read_image(ref)).decoded(LEAST_SIDE) as picture:
            return self._encoder.prepare(picture)
