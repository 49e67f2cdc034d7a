"""The funnel as the report shows it: steps in groups, each with its rule and its examples."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.funnel import Row, funnel
from tsuzuri.report.table import Cell, Table, shown
from tsuzuri.report.totals import tally
from tsuzuri.signals.catalogue import DESCRIPTIONS

_READING = ("response", "html", "kana", "extract", "read")


@dataclass
class ShownStep:
    name: str
    unit: str
    counts: Step
    criterion: Criterion | None
    examples: list[dict[str, Any]]

    @property
    def description(self) -> str:
        return DESCRIPTIONS.get(self.criterion["signal"], "") if self.criterion else ""

    @property
    def rule(self) -> str:
        if not self.criterion:
            return ""
        return f"{self.criterion['signal']} {self.criterion['reject_if']} {shown(self.criterion['threshold'])}"


Groups = dict[str, list[ShownStep]]
"""`reading` (the steps before any filter), `documents`, `texts` and `images`, as far as the run has them."""


def criteria_by_unit(recipe: Mapping[str, Any]) -> dict[str, list[Criterion]]:
    images = [*recipe["image_urls"], *recipe["image_sizes"], *recipe["images"]]
    return {"documents": recipe["documents"], "texts": recipe["texts"], "images": images}


def grouped_steps(recipe: Mapping[str, Any], ledger: Ledger) -> Groups:
    criteria = {(unit, each["name"]): each for unit, listed in criteria_by_unit(recipe).items() for each in listed}

    def described(row: Row) -> ShownStep:
        examples = list(ledger.examples.get(f"{row.unit}/{row.step}", {}).values())
        return ShownStep(row.step, row.unit, row.counts, criteria.get((row.unit, row.step)), examples)

    groups = groupby(funnel(recipe, ledger), lambda row: "reading" if row.step in _READING else row.unit)
    return {group: list(map(described, rows)) for group, rows in groups}


def step_tables(groups: Groups) -> list[Table]:
    steps = [step for group in groups.values() for step in group]
    rejections = [(step, example) for step in steps for example in step.examples]
    return [
        *(_funnel_table(group, members) for group, members in groups.items()),
        Table("criteria", ["Step", "Unit", "Rejects when"], [(s.name, s.unit, s.rule) for s in steps if s.rule]),
        Table(
            "errors",
            ["Step", "Unit", "Reason", "Items"],
            [(s.name, s.unit, *reason) for s in steps for reason in sorted(s.counts.error_reasons.items())],
        ),
        Table(
            "examples",
            ["Step", "Value", "URL", "Title"],
            [(step.name, example["value"], example["url"], example.get("title")) for step, example in rejections],
        ),
    ]


def _funnel_table(group: str, steps: list[ShownStep]) -> Table:
    columns = ["Step", "Entered", "Rejected", "Errors", "Kept", *([] if group == "reading" else ["Fail", "Alone"])]
    rows = [
        (step.name, counts.entered, counts.rejected, counts.errors, counts.kept, counts.failed, counts.failed_alone)
        for step in steps
        for counts in [step.counts]
    ]
    return Table(f"funnel_{group}", columns, [row[: len(columns)] for row in rows])


def recipes_table(recipes: Mapping[str, Mapping[str, Any]], releases: Mapping[str, Ledger]) -> Table:
    """A cell is empty where a recipe has no such step. One recipe alone gives no rows."""
    cells: dict[tuple[str, str], dict[str, Cell]] = {}
    for name, recipe in recipes.items() if len(recipes) > 1 else []:
        for label, count in sorted(tally(releases[name], "kept").items()):
            cells.setdefault(("Kept", label.replace("_", " ")), {})[name] = count
        for step, unit, counts in funnel(recipe, releases[name]):
            if step not in _READING:
                cells.setdefault((f"{unit.capitalize()} rejected by", step), {})[name] = counts.rejected
    order = ["Kept", "Documents rejected by", "Texts rejected by", "Images rejected by"]
    rows = [
        (f"{kind} {label}", *(values.get(name, 0 if kind == "Kept" else None) for name in recipes))
        for (kind, label), values in sorted(cells.items(), key=lambda item: order.index(item[0][0]))
    ]
    return Table("recipes", ["Count", *recipes], rows)
