"""Measuring a document as it would be exported, for the workflow and `Pipeline` alike."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tsuzuri.cleaning.documents import Cleaned, as_judged, without
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core.batches import all_at_once, beside, row_or_error, step_by_step
from tsuzuri.core.documents import Document, Segment, plain_text

if TYPE_CHECKING:
    from tsuzuri.signals.measuring import Measured, Measurer
    from tsuzuri.signals.perplexity import PerplexityScorer


def signal_rows(
    measurer: "Measurer", documents: Sequence[Cleaned], cleaning: Cleaning, fingerprints: bool
) -> list[dict[str, object]]:
    """The documents' rows of `SIGNALS`."""
    extracted = [each for each in documents if each[0]["segments"] is not None]
    urls = [document["url"] for document, _ in extracted]

    def clean(given: Cleaned) -> tuple[Document, list[Segment]]:
        document, removed = given
        shortened = without(document["segments"] or [], removed)
        return {**document, "segments": as_judged(shortened, cleaning)}, shortened

    def row_of(given: tuple[tuple[Cleaned, tuple[Document, object]], "Measured"]) -> dict[str, object]:
        ((document, removed), (judged, _)), (signals, evidence, topic) = given
        row = {**signals, **removed._asdict(), "topic": topic}
        row["evidence"] = json.dumps(evidence, ensure_ascii=False) if evidence else None
        if fingerprints:
            from tsuzuri.signals.fingerprints import fingerprint_of

            row |= fingerprint_of(plain_text(judged["segments"] or []), plain_text(document["segments"] or []))
        return row

    cleaned = step_by_step([clean], extracted, urls)
    measured = step_by_step(measurer.steps, cleaned, urls)
    rows = map(row_or_error, step_by_step([row_of], beside(zip(extracted, cleaned, strict=True), measured), urls))
    return [{"error": document["error"]} if document["segments"] is None else next(rows) for document, _ in documents]


def perplexity_rows(
    scorer: "PerplexityScorer", documents: Sequence[Cleaned], cleaning: Cleaning
) -> list[dict[str, object]]:
    """The documents' rows of `PERPLEXITIES`."""

    def rows(some: Sequence[Cleaned]) -> list[dict[str, object]]:
        texts = [as_judged(without(document["segments"] or [], removed), cleaning) for document, removed in some]
        scores = zip(scorer.score_all(texts), some, strict=True)
        return [{**signals, "recurring": removed.recurring} for signals, (_, removed) in scores]

    return list(map(row_or_error, all_at_once(rows, documents, [document["url"] for document, _ in documents])))
