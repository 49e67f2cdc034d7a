"""A shard's pages with all that was measured on them. A page's text is converted only if something asks for it."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.core.documents import Document, Segment, Signals
from tsuzuri.signals import catalogue
from tsuzuri.signals.page import page_signals
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.images import signal_columns
from tsuzuri.storage.schemas.signals import HASHES, PERPLEXITIES, SIGNALS

_MEASURED = {"signals": SIGNALS, "perplexities": PERPLEXITIES}
"""By the name of a job's input."""
_NOT_IN_HEAD = ("segments", "markup")


class StoredPage:
    def __init__(self, head: Document, segments: pa.ListScalar, has_text: bool, measured: dict[str, Any]) -> None:
        self.head = head
        """The document without its segments and markup."""
        self.extracted, self.has_text = segments.is_valid, has_text
        self.evidence: str | None = measured.pop("evidence", None)
        """JSON: by signal, a few words on what caused its value."""
        self.hashes = {name: measured.pop(name) for name, _ in HASHES} if "text_hash" in measured else {}
        self.signals: Signals = page_signals(head) | measured
        self._segments = segments
        self._converted: list[Segment] | None = None

    @property
    def segments(self) -> list[Segment]:
        if self._converted is None:
            self._converted = self._segments.values.to_pylist() if self.extracted else []
        return self._converted

    @property
    def document(self) -> Document:
        return {**self.head, "segments": self.segments if self.extracted else None, "markup": None}

    def image_urls(self) -> list[str]:
        """In order, with repeats."""
        return self._segments.values.field("url").drop_null().to_pylist() if self.extracted else []


def signal_names(inputs: Mapping[str, Sequence[Path]]) -> list[str]:
    stored = (
        column
        for name, table_format in _MEASURED.items()
        for path in inputs.get(name, ())
        for column in signal_columns(table_format, path)
    )
    return [*catalogue.PAGE, *stored]


def read_pages(inputs: Mapping[str, Sequence[Path]], with_hashes: bool = False) -> Iterator[StoredPage]:
    """`inputs` are a job's: `documents`, and `signals` and `perplexities` where the recipe has them."""
    tables = []
    for name, table_format in _MEASURED.items():
        for path in inputs.get(name, ()):
            others = [column for column, _ in table_format.fields if with_hashes or column == "evidence"]
            tables.append(table_format.read(path, [*signal_columns(table_format, path), *others]))
    measured: Iterator[dict[str, Any]] = (reduce(operator.ior, [next(table) for table in tables], {}) for _ in count())
    for documents in DOCUMENTS.batches(inputs["documents"][0]):
        yield from pages_of(documents, measured)


def pages_of(documents: pa.Table, measured: Iterator[dict[str, Any]]) -> Iterator[StoredPage]:
    """Takes one of `measured` for each document."""
    for batch in documents.to_batches():
        segments = batch["segments"]
        flat = pc.list_flatten(segments)
        is_text = pc.and_not(pc.equal(flat.field("kind"), "text"), pc.utf8_is_space(flat.field("text")))
        with_text = set(pc.list_parent_indices(segments).filter(is_text).unique().to_pylist())
        for index, head in enumerate(batch.drop_columns(_NOT_IN_HEAD).to_pylist()):
            yield StoredPage(head, segments[index], index in with_text, next(measured))
