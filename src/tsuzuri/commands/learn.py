"""`tsuzuri learn`."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.errors import TsuzuriError

if TYPE_CHECKING:
    from tsuzuri.labels.learning import Figures

USEFUL_AUC = 0.7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, metavar="LABELS", help="CSV, TSV or JSON with `url` or `id`, and `label`: good or poor"
    )
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    parser.add_argument("-o", "--output", type=Path, metavar="MODEL", required=True, help="such as taste.npz")
    parser.add_argument("--recipe", help="whose extraction and cleaning give the text (default: the run's first)")
    parser.add_argument("--json", action="store_true", help="for a program")


def run(arguments: argparse.Namespace) -> int:
    from tsuzuri.labels.learning import learn_from
    from tsuzuri.labels.matching import match_labels
    from tsuzuri.show.page import tables_here

    output: Path = arguments.output
    if output.is_dir() or output.resolve() == arguments.labels.resolve():
        raise TsuzuriError(f"--output: {output} is a folder or the labels. Name a new file, such as taste.npz.")
    try:
        with contextlib.chdir(arguments.directory):  # The run's tables name files from there.
            tables = tables_here(arguments.recipe)
        matches = match_labels(arguments.labels, arguments.directory / "results" / tables.recipe["name"])
        with contextlib.chdir(arguments.directory):
            model, figures = learn_from(matches, tables.extracted, tables.recipe, tables.plan.lists)
        model.save(output)
    except OSError as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}.") from None
    if figures["not_found"]:
        print(f"Warning: the run lacks or withholds the text for {figures['not_found']:,} labels.", file=sys.stderr)
    if figures["auc"] < USEFUL_AUC:
        print(
            f"Warning: with an AUC of {figures['auc']:.2f}, this signal does little better than chance. "
            "Label more documents, from more hosts, before you filter by it.",
            file=sys.stderr,
        )
    if arguments.json:
        print(json.dumps(figures, indent=2))
    else:
        config = _config_lines(os.path.relpath(output, arguments.directory), tables.recipe["name"])
        print(_summary(figures, output), config, sep="\n\n")
    return 0


def _summary(figures: Figures, output: Path) -> str:
    how = "by host" if figures["held_out_by"] == "host" else "by document, as the hosts are too few; expect less"
    lines = [
        f"Wrote {output}, from {figures['good']:,} good and {figures['poor']:,} poor documents. "
        f"It goes by their {figures['goes_by']}.",
        f"Cross-validation {how}: AUC {figures['auc']:.3f}. That is 0.5 by chance, and 1 at best.",
        "",
        "Threshold  Good kept  Kept good",
    ]
    for row in figures["thresholds"]:
        kept_good = "-" if row["kept_good"] is None else f"{row['kept_good']:.0%}"
        lines.append(f"{row['threshold']:>9}  {row['good_kept']:>9.0%}  {kept_good:>9}")
    return "\n".join(lines)


def _config_lines(path: str, recipe: str) -> str:
    """The recipe stays listed, so that the report and `evaluate` compare the two."""
    return f"""To use it, add this to the `signals` and `recipes` of the run's config.yaml:

signals:
  taste: {json.dumps(path, ensure_ascii=False)}
recipes:
  - {recipe}
  - name: {"tasteful" if recipe == "mine" else "mine"}
    extends: {recipe}
    documents:
      - {{signal: taste, reject_if: "<", threshold: 0.5}}"""
