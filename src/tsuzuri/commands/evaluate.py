"""`tsuzuri evaluate`."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.errors import TsuzuriError

if TYPE_CHECKING:
    from tsuzuri.labels.matching import Matches
    from tsuzuri.report.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, metavar="LABELS", help="CSV, TSV or JSON with `url` or `id`, and `label`: good or poor"
    )
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    parser.add_argument("--recipe", help="default: each of the run's")
    parser.add_argument(
        "--export", choices=["text", "interleaved"], help="count only what this export keeps (default: any)"
    )
    parser.add_argument("--tables", type=Path, metavar="FOLDER", help="write the tables as CSV, Markdown and LaTeX")
    parser.add_argument("--json", action="store_true", help="for a program")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.labels.matching import match_labels
    from tsuzuri.labels.scores import score
    from tsuzuri.labels.tables import as_json, score_tables
    from tsuzuri.planning.finished_recipes import finished_recipes

    matches, scores, warnings = {}, {}, []
    for recipe, why_stale in finished_recipes(arguments.directory, arguments.recipe):
        if arguments.export and not recipe.get(f"with_{arguments.export}"):
            warnings.append(f"the recipe `{recipe['name']}` has no {arguments.export} export")
        matches[recipe["name"]] = found = match_labels(
            arguments.labels, arguments.directory / "results" / recipe["name"]
        )
        scores[recipe["name"]] = score(found, recipe, arguments.export)
        warnings += filter(None, [why_stale, _missing(found)])
    for warning in dict.fromkeys(warnings):
        print(f"Warning: {warning}.", file=sys.stderr)

    tables = score_tables(scores)
    if arguments.tables:
        _write(tables, arguments.tables)
    if arguments.json:
        left_out = {name: {"not_found": len(each.missing), "unsure": each.unsure} for name, each in matches.items()}
        report = {name: as_json(each) | left_out[name] for name, each in scores.items()}
        print(json.dumps(report, ensure_ascii=False, indent=2))
    else:
        _print(tables, next(iter(matches.values())))
    return 0


def _missing(matches: Matches) -> str | None:
    if not matches.missing:
        return None
    first, labelled = matches.missing[0], len(matches.missing) + len(matches.found)
    return (
        f"the run lacks {len(matches.missing):,} of the {labelled:,} labelled documents, which are left out. "
        f"The first is {first.url or first.id} ({first.place})"
    )


def _write(tables: Sequence[Table], folder: Path) -> None:
    from tsuzuri.report.table_files import table_files
    from tsuzuri.storage.atomic import write_bytes

    try:
        for name, content in table_files(tables):
            write_bytes(folder / name, content)
    except OSError as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}.") from None


def _print(tables: Sequence[Table], matches: Matches) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from tsuzuri.report.table import shown

    for table in (each for each in tables if each.rows):
        columns = zip(table.columns, table.numeric, strict=True)
        drawn = Table(*(Column(name, justify="right" if n else "left") for name, n in columns), box=box.MARKDOWN)
        for row in table.rows:
            drawn.add_row(*(Text(shown(cell)) for cell in row))
        Console(width=200).print(drawn)
    print("Good kept is the share of the good documents that a recipe keeps.")
    print("Kept good is the share of its kept documents that are good. In brackets is the 95% interval.")
    if len({label.weight for label in matches.found}) > 1:
        print("The shares are weighted by how the sample was drawn. The counts are not.")
    else:
        print("All labels count alike, so the shares hold for the run if the documents were drawn at random.")
    if matches.unsure:
        print(f"Left out as unsure: {matches.unsure:,}.")
