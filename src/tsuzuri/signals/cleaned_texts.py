"""Measuring a document as it would be exported, for the workflow and `Pipeline` alike."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tsuzuri.cleaning.documents import RemovedLines, as_judged, without
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core.documents import Document, plain_text
from tsuzuri.core.errors import ItemError, blamed_on

if TYPE_CHECKING:
    from tsuzuri.signals.measuring import Measurer
    from tsuzuri.signals.perplexity import PerplexityScorer


def signal_row(
    measurer: "Measurer", document: Document, removed: RemovedLines, cleaning: Cleaning, with_fingerprint: bool
) -> dict[str, object]:
    """The document's row of `SIGNALS`."""
    if (extracted := document["segments"]) is None:
        return {"error": document["error"]}
    try:
        with blamed_on(document["url"]):
            shortened = without(extracted, removed)
            judged = as_judged(shortened, cleaning)
            signals, evidence, topic = measurer.measure({**document, "segments": judged}, shortened)
            row = {**signals, **removed._asdict(), "topic": topic}
            row["evidence"] = json.dumps(evidence, ensure_ascii=False) if evidence else None
            if with_fingerprint:
                from tsuzuri.signals.fingerprints import fingerprint_of

                return {**row, **fingerprint_of(plain_text(judged), plain_text(extracted))}
            return row
    except ItemError as error:
        return {"error": error.reason}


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
