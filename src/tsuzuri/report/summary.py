"""The headline counts, and the lines with which a run ends. The Snakefile imports this, so it stays light."""

from collections.abc import Iterable
from pathlib import Path

from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.report.totals import tally
from tsuzuri.storage.ledgers import read_record


def documents_read(ledger: Ledger) -> int:
    """HTML pages and Parquet rows."""
    steps = ledger.steps.get("documents", {})
    return sum(steps[name].kept for name in ("html", "read") if name in steps)


def error_count(ledger: Ledger) -> int:
    return sum(step.errors for steps in ledger.steps.values() for step in steps.values())


def why_empty(ledger: Ledger) -> list[str]:
    """A sentence for each kind of export that got no document, naming the step to look at."""
    documents, texts = ledger.steps.get("documents", {}), ledger.steps.get("texts", {})
    kept = tally(ledger, "kept")
    if not documents_read(ledger):
        return ["No document was kept: the input holds no page that can be read."]
    if not kept.total():
        # These two nearly always reject most, and explain nothing unless they reject all.
        filters = {name: step for name, step in (documents | texts).items() if name not in ("html", "kana")}
        return [f"No document was kept: {_strictest(filters)}."]
    if texts and not kept["text_documents"]:
        return [f"The text export is empty: {_strictest(texts)}."]
    if "has_image" in documents and not kept["interleaved_documents"]:
        return ["The interleaved exports are empty: no document has an accepted image."]
    return []


def _strictest(steps: dict[str, Step]) -> str:
    dropped = {name: step.entered - step.kept for name, step in steps.items() if step.entered > step.kept}
    if not dropped:
        return "no page with kana could be read"
    name = max(dropped, key=dropped.__getitem__)
    return f"the step {name} dropped the most ({dropped[name]:,})"


def closing_lines(recipes: Iterable[str]) -> list[str]:
    """For each recipe that has a release in the working directory."""
    lines = []
    for recipe in recipes:
        release, report = Path(f"work/ledgers/release/{recipe}.json"), Path(f"results/{recipe}/report.html")
        if release.exists():
            lines.append(f"{recipe}: {_outcome(read_record(release).ledger)}")
            lines += [f"  Report: {report.resolve()}"] if report.exists() else []
    return lines


def _outcome(ledger: Ledger) -> str:
    kept, parts = tally(ledger, "kept"), []
    if kept["interleaved_documents"]:
        images = f" with {_counted(kept['images'], 'image')}" if kept["images"] else ""
        parts.append(_counted(kept["interleaved_documents"], "interleaved document") + images)
    if kept["text_documents"]:
        parts.append(_counted(kept["text_documents"], "text document"))
    sentences = [f"read {_counted(documents_read(ledger), 'page')}, kept {' and '.join(parts) or 'nothing'}."]
    sentences += why_empty(ledger)
    if errors := error_count(ledger):
        sentences.append(f"{_counted(errors, 'item')} ended in an error.")
    return " ".join(sentences)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
