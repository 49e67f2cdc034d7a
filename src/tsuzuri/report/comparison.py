"""Recipes side by side: what each keeps and loses, the rules that differ, and the documents that they share."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tsuzuri.exports.export import export_named
from tsuzuri.judging.funnel import UNITS
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.report.steps import Groups, grouped_steps
from tsuzuri.report.table import Cell, Table
from tsuzuri.report.totals import EXPORTED, tally
from tsuzuri.storage.ledgers import JobRecord


def comparison_tables(
    recipes: Mapping[str, RunRecipe], releases: Mapping[str, JobRecord], verdicts: Mapping[str, Sequence[Path]]
) -> list[Table]:
    """`verdicts` lists each recipe's files in the order of the shards."""
    if len(recipes) < 2:
        return []
    from tsuzuri.report.overlap import overlap_tables  # Arrow takes a tenth of a second to load.

    groups = {name: grouped_steps(recipe, releases[name].ledger) for name, recipe in recipes.items()}
    rules = {name: dict(_rules(recipe, groups[name])) for name, recipe in recipes.items()}
    differing = [row for row in _side_by_side(rules) if len(set(row[1:])) > 1]
    return [
        _training_sets(releases),
        Table("recipes", ["Count", *recipes], _counts(groups, releases)),
        Table("recipe_rules", ["Step or setting", *recipes], differing),
        *overlap_tables(recipes, verdicts),
    ]


def _training_sets(releases: Mapping[str, JobRecord]) -> Table:
    """All formats of one kind hold the same documents, so one row stands for them."""
    sets = {
        (export_named(part["format"]).takes, recipe): part
        for recipe, release in releases.items()
        for part in release.facts["exported"]
        if part["split"] == "train"
    }
    counts = [name for name in EXPORTED if name == "documents" or any(part[name] for part in sets.values())]
    rows = [
        (kind, recipe, *(part[name] or (0 if name == "documents" else None) for name in counts))
        for (kind, recipe), part in sorted(sets.items(), key=lambda each: each[0][0])
    ]
    return Table("training_sets", ["Export", "Recipe", "Records", *map(str.capitalize, counts[1:])], rows)


def _side_by_side(cells: Mapping[str, Mapping[str, Cell]], absent: Cell = None) -> list[tuple[Cell, ...]]:
    labels = dict.fromkeys(label for column in cells.values() for label in column)
    return [(label, *(column.get(label, absent) for column in cells.values())) for label in labels]


def _counts(groups: Mapping[str, Groups], releases: Mapping[str, JobRecord]) -> list[tuple[Cell, ...]]:
    kept = {
        name: {
            f"Kept {label.replace('_', ' ')}": count for label, count in sorted(tally(release.ledger, "kept").items())
        }
        for name, release in releases.items()
    }
    rows = _side_by_side({name: kept[name] for name in groups}, absent=0)
    for unit in UNITS:
        steps = {
            name: [(group, step) for group, members in own.items() for step in members if step.unit == unit]
            for name, own in groups.items()
        }
        title = unit.capitalize()
        rejected = {
            name: {f"{title} rejected by {s.name}": s.counts.rejected for group, s in own if group != "reading"}
            for name, own in steps.items()
        }
        errors = {
            name: {f"{title} with an error at {s.name}": s.counts.errors for _, s in own if s.counts.errors}
            for name, own in steps.items()
        }
        rows += _side_by_side(rejected) + _side_by_side(errors, absent=0)
    return [row for row in rows if any(row[1:])]


def _rules(recipe: RunRecipe, groups: Groups) -> Iterator[tuple[str, str]]:
    sections: dict[str, Mapping[str, object]] = {"extraction": recipe["extraction"], "duplicates": recipe["duplicates"]}
    for section, values in sections.items():
        yield from ((f"{section}.{key}", _as_in_yaml(value)) for key, value in values.items())
    for key in ("junk_lines", "recurring_lines", "drop_captions", "mask_contacts", "perplexity_average"):
        yield key, _as_in_yaml(recipe.get(key))
    for unit, steps in groups.items():
        yield from ((f"{step.name} ({unit})", step.rule) for step in steps if step.rule)


def _as_in_yaml(value: object) -> str:
    return "null" if value is None else str(value).lower()
