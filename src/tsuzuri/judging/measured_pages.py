"""A page with all that was measured on its cleaned text, as the workflow stores it and as `Pipeline` holds it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.cleaning.documents import RemovedLines, without
from tsuzuri.core.documents import Document, Segment, Signals
from tsuzuri.core.splits import split_key
from tsuzuri.signals import catalogue
from tsuzuri.signals.fingerprints import Fingerprint
from tsuzuri.signals.page import page_signals
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.images import signal_columns
from tsuzuri.storage.schemas.signals import PERPLEXITIES, SIGNALS

Inputs = Mapping[str, Sequence[Path]]
"""A job's: `documents`, and `signals` and `perplexities` where the recipe has them."""

_MEASURED = {"signals": SIGNALS, "perplexities": PERPLEXITIES}
_NOT_IN_HEAD = ("segments", "markup")


@dataclass
class MeasuredPage:
    head: Document
    """The document without its segments and markup."""
    stored_segments: pa.ListScalar
    """As they were extracted. Most pages are rejected by their signals, and theirs never become Python's objects."""
    has_text: bool
    signals: Signals
    evidence: str | None
    """JSON: by signal, a few words on what caused its value."""
    topic: str | None
    fingerprint: Fingerprint
    removed: RemovedLines
    error: str | None
    """Why it could not be cleaned, measured or judged. Its head says why it could not be read."""

    @property
    def extracted(self) -> bool:
        return self.stored_segments.is_valid

    @property
    def split_key(self) -> int:
        """Its own. A page with copies takes that of its group."""
        return split_key(self.head["url"], str(self.fingerprint["text_hash"] or self.head["doc_id"]))

    def extracted_segments(self) -> list[Segment]:
        return self.stored_segments.values.to_pylist() if self.extracted else []

    @cached_property
    def segments(self) -> list[Segment]:
        """Without the lines that cleaning removes."""
        return without(self.extracted_segments(), self.removed)

    @property
    def document(self) -> Document:
        return {**self.head, "segments": self.segments if self.extracted else None, "markup": None}

    def image_urls(self) -> list[str]:
        """In order, with repeats."""
        return self.stored_segments.values.field("url").drop_null().to_pylist() if self.extracted else []


def signal_names(inputs: Inputs) -> list[str]:
    stored = (
        column
        for name, table_format in _MEASURED.items()
        for path in inputs.get(name, ())
        for column in signal_columns(table_format, path)
    )
    return [*catalogue.PAGE, *stored]


def read_pages(inputs: Inputs) -> Iterator[MeasuredPage]:
    signals, perplexities = (
        table_format.read(inputs[name][0]) if inputs.get(name) else repeat({})
        for name, table_format in _MEASURED.items()
    )
    for documents in DOCUMENTS.batches(inputs["documents"][0]):
        yield from pages_of(documents, signals, perplexities)


def pages_of(
    documents: pa.Table, signals: Iterator[dict[str, Any]], perplexities: Iterator[dict[str, Any]]
) -> Iterator[MeasuredPage]:
    """Takes a row of `SIGNALS` and one of `PERPLEXITIES` for each document."""
    for batch in documents.to_batches():
        segments = batch["segments"]
        flat = pc.list_flatten(segments)
        is_text = pc.and_not(pc.equal(flat.field("kind"), "text"), pc.utf8_is_space(flat.field("text")))
        with_text = set(pc.list_parent_indices(segments).filter(is_text).unique().to_pylist())
        for index, head in enumerate(batch.drop_columns(_NOT_IN_HEAD).to_pylist()):
            yield _page(head, segments[index], index in with_text, next(signals), next(perplexities))


def _page(
    head: Document, segments: pa.ListScalar, had_text: bool, measured: dict[str, Any], scored: dict[str, Any]
) -> MeasuredPage:
    """Takes the other columns out of the two rows, which leaves their signals."""

    def take(column: str) -> Any:
        return measured.pop(column, None)

    errors = take("error"), scored.pop("error", None)
    scored.pop("recurring", None)
    return MeasuredPage(
        head,
        segments,
        has_text=had_text and measured.get("characters") != 0,
        evidence=take("evidence"),
        topic=take("topic"),
        fingerprint={
            "text_hash": take("text_hash"),
            "extracted_hash": take("extracted_hash"),
            "minhash": take("minhash"),
        },
        removed=RemovedLines(take("junk") or [], take("recurring") or []),
        error=errors[0] or errors[1],
        signals=page_signals(head) | measured | scored,
    )
