"""What a reviewer asks of a dataset: what each filter removed, its topics, and its overlap with other corpora."""

from collections import Counter

from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.funnel import CORPUS_PREFIX
from tsuzuri.report.steps import Groups
from tsuzuri.report.table import Cell, Table, percent
from tsuzuri.report.themes import theme_of
from tsuzuri.report.totals import tally

_POPULATIONS = ("text", "interleaved")


def dataset_tables(groups: Groups, ledger: Ledger) -> list[Table]:
    return [_removed(groups, ledger), _topics(ledger), _mix(ledger), _corpora(groups)]


def _removed(groups: Groups, ledger: Ledger) -> Table:
    cleaning = [(step, "Cleaning", None, step.counts.rejected) for step in groups.get("characters", [])]
    filters = [
        (step, theme_of(step.name, unit), step.counts.rejected, step.counts.characters)
        for unit in ("documents", "texts")
        for step in groups.get(unit, [])
    ]
    per_character = _tokens_per_character(tally(ledger, "kept"))
    rows = [
        (step.name, theme, documents, characters, *([round(characters * per_character)] if per_character else []))
        for step, theme, documents, characters in [*cleaning, *filters]
        if documents or characters
    ]
    tokens = ["Tokens (estimated)"] if per_character else []
    return Table("removed", ["Step", "Group", "Documents", "Characters", *tokens], rows)


def _tokens_per_character(kept: Counter[str]) -> float | None:
    """Only kept documents are tokenized."""
    counted = next((kind for kind in _POPULATIONS if kept[f"{kind}_tokens"] and kept[f"{kind}_characters"]), None)
    return kept[f"{counted}_tokens"] / kept[f"{counted}_characters"] if counted else None


def _topics(ledger: Ledger) -> Table:
    return _shares("topics", {kind: tally(ledger, f"topics/{kind}") for kind in _POPULATIONS})


def _mix(ledger: Ledger) -> Table:
    return _shares("mix", {kind: tally(ledger, f"{kind}_mix") for kind in _POPULATIONS})


def _shares(name: str, by_population: dict[str, Counter[str]]) -> Table:
    present = {kind: counts for kind, counts in by_population.items() if counts}
    topics = {topic for counts in present.values() for topic in counts}
    rows: list[list[Cell]] = [
        [
            topic,
            *(cell for counts in present.values() for cell in (counts[topic], percent(counts[topic], counts.total()))),
        ]
        for topic in sorted(topics, key=lambda topic: ([-counts[topic] for counts in present.values()], topic))
    ]
    columns = (column for kind in present for column in (kind.capitalize(), f"{kind.capitalize()} (%)"))
    return Table(name, ["Topic", *columns], rows)


def _corpora(groups: Groups) -> Table:
    steps = [step for step in groups["documents"] if step.name.startswith(CORPUS_PREFIX)]
    compared = steps[0].counts.entered if steps else 0
    rows = [
        (step.name.removeprefix(CORPUS_PREFIX), compared, step.counts.failed, percent(step.counts.failed, compared))
        for step in steps
    ]
    return Table("corpora", ["Corpus", "Documents compared", "With a copy there", "%"], rows)
