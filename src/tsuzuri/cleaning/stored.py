"""A shard's documents with the lines that `clean` and `count_lines` found to remove."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path

from tsuzuri.cleaning.documents import Cleaned, RemovedLines, removable
from tsuzuri.cleaning.settings import Cleaning, removes_lines
from tsuzuri.core.documents import Segment, plain_text
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.lines import PAGE_LINES, RECURRING_LINES, PageLines
from tsuzuri.storage.shard_rows import by_document


def with_removed_lines(inputs: Mapping[str, Sequence[Path]], columns: Sequence[str] | None = None) -> Iterator[Cleaned]:
    """`inputs` are a job's. A document that could not be cleaned comes with that `error`, and without segments."""
    (documents,), tables = inputs["documents"], inputs.get("lines")
    pages = PAGE_LINES.read(tables[0], ["junk", "error"]) if tables else repeat(PageLines())
    recurring = by_document(RECURRING_LINES, inputs.get("recurring", ()), documents.stem)
    for document, page, rows in zip(DOCUMENTS.read(documents, columns), pages, recurring, strict=False):
        if error := page.get("error"):
            document["segments"], document["error"] = None, error
        hashes = {line for row in rows for line in row["line_hashes"]}
        yield document, RemovedLines(page.get("junk") or [], removable(document["segments"] or [], hashes))


def counted(documents: Iterable[Cleaned], cleaning: Cleaning, ledger: Ledger) -> Iterator[Cleaned]:
    """Pass them through, and enter their lines and those lines' characters in the funnel."""
    for document, removed in documents:
        if removes_lines(cleaning) and document["segments"]:
            _count(document["segments"], removed, cleaning, ledger)
        yield document, removed


def _count(segments: list[Segment], removed: RemovedLines, cleaning: Cleaning, ledger: Ledger) -> None:
    lines = plain_text(segments).split("\n")
    left = {"lines": len(lines), "characters": sum(map(len, lines))}
    for name, gone in removed.among(segments).items():
        for unit, count in (("lines", len(gone)), ("characters", sum(map(len, gone)))) if cleaning.get(name) else ():
            left[unit] -= count
            step = ledger.step(unit, name)
            step.rejected, step.kept = step.rejected + count, step.kept + left[unit]
