"""Measuring a document as it would be exported, for the workflow and `Pipeline` alike."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tsuzuri.cleaning.documents import RemovedLines, as_judged, without
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core.batches import step_by_step
from tsuzuri.core.documents import Document, Segment, plain_text
from tsuzuri.core.errors import ItemError, blamed_on

if TYPE_CHECKING:
    from tsuzuri.signals.measuring import Measurer
    from tsuzuri.signals.perplexity import PerplexityScorer


def signal_rows(
    measurer: "Measurer", documents: Sequence[tuple[Document, RemovedLines]], cleaning: Cleaning, fingerprints: bool
) -> list[dict[str, object]]:
    """The documents' rows of `SIGNALS`."""
    extracted = [each for each in documents if each[0]["segments"] is not None]
    urls = [document["url"] for document, _ in extracted]

    def clean(given: tuple[Document, RemovedLines]) -> tuple[Document, list[Segment]]:
        document, removed = given
        shortened = without(document["segments"] or [], removed)
        return {**document, "segments": as_judged(shortened, cleaning)}, shortened

    def row_of(number: int) -> dict[str, object]:
        if isinstance(found := measured[number], ItemError):
            raise found
        (document, removed), (judged, _), (signals, evidence, topic) = extracted[number], cleaned[number], found
        row = {**signals, **removed._asdict(), "topic": topic}
        row["evidence"] = json.dumps(evidence, ensure_ascii=False) if evidence else None
        if fingerprints:
            from tsuzuri.signals.fingerprints import fingerprint_of

            return {**row, **fingerprint_of(plain_text(judged["segments"]), plain_text(document["segments"] or []))}
        return row

    cleaned = step_by_step([clean], extracted, urls)
    measured = step_by_step(measurer.steps, cleaned, urls)
    made = step_by_step([row_of], range(len(urls)), urls)
    rows: Iterator[dict[str, object]] = ({"error": row.reason} if isinstance(row, ItemError) else row for row in made)
    return [{"error": document["error"]} if document["segments"] is None else next(rows) for document, _ in documents]


def perplexity_rows(
    scorer: "PerplexityScorer", documents: Sequence[tuple[Document, RemovedLines]], cleaning: Cleaning
) -> list[dict[str, object]]:
    """The documents' rows of `PERPLEXITIES`."""

    def rows(some: Sequence[tuple[Document, RemovedLines]]) -> list[dict[str, object]]:
        texts = [as_judged(without(document["segments"] or [], removed), cleaning) for document, removed in some]
        scores = zip(scorer.score_all(texts), some, strict=True)
        return [{**signals, "recurring": removed.recurring} for signals, (_, removed) in scores]

    if len(documents) > 1:
        try:
            return rows(documents)
        except Exception:  # One at a time finds which is at fault.
            return [row for each in documents for row in perplexity_rows(scorer, [each], cleaning)]
    try:
        with blamed_on(documents[0][0]["url"]):
            return rows(documents)
    except ItemError as error:
        return [{"error": error.reason}]
