"""The scores as tables and as JSON."""

from collections.abc import Mapping

from tsuzuri.labels.scores import Score, Share
from tsuzuri.report.table import Cell, Table, percent


def score_tables(scores: Mapping[str, Score]) -> list[Table]:
    columns = ["Recipe", "Labelled", "Good", "Kept", "Good kept (%)", "Kept good (%)", "Good or its copy kept (%)"]
    rows: list[tuple[Cell, ...]] = [
        (name, each.labelled, each.good, each.kept, *map(_with_interval, _shares(each).values()))
        for name, each in scores.items()
    ]
    if all(each.good_kept == each.good_kept_with_copies for each in scores.values()):
        columns.pop()
    losses = [
        (name, step.name, step.documents, percent(step.share, 1))
        for name, each in scores.items()
        for step in each.lost_by
    ]
    return [
        Table("evaluation", columns, [row[: len(columns)] for row in rows]),
        Table("evaluation_losses", ["Recipe", "Step", "Good documents lost", "% of the good"], losses),
    ]


def _shares(score: Score) -> dict[str, Share | None]:
    return {
        "good_kept": score.good_kept,
        "kept_good": score.kept_good,
        "good_kept_with_copies": score.good_kept_with_copies,
    }


def _with_interval(share: Share | None) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(*(100 * each for each in share)) if share else "not known"


def as_json(score: Score) -> dict[str, object]:
    shares: dict[str, object] = {}
    for name, share in _shares(score).items():
        shares |= {name: share and share.value, f"{name}_interval": share and [share.low, share.high]}
    return shares | {
        "labelled": score.labelled,
        "good": score.good,
        "kept": score.kept,
        "lost_by": {step.name: {"documents": step.documents, "share": step.share} for step in score.lost_by},
    }
