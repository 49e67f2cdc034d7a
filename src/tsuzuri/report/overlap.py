"""The documents that two recipes share, and the steps that took those which only one keeps."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.judging.recipe import Population, RunRecipe
from tsuzuri.report.routes import losing_step, steps_off_route
from tsuzuri.report.table import Cell, Table
from tsuzuri.storage.schemas.verdicts import VERDICTS

_POPULATIONS: tuple[Population, ...] = ("interleaved", "text")


def overlap_tables(recipes: Mapping[str, RunRecipe], verdicts: Mapping[str, Sequence[Path]]) -> list[Table]:
    """`verdicts` lists each recipe's files in the order of the shards."""
    having = {kind: [name for name, recipe in recipes.items() if recipe.get(f"with_{kind}")] for kind in _POPULATIONS}
    both: Counter[tuple[str, str, str]] = Counter()
    only: dict[tuple[str, str, str], Counter[str]] = {
        (kind, a, b): Counter() for kind, names in having.items() for a, b in permutations(names, 2)
    }
    for shard in _shards(verdicts):
        for kind, names in having.items():
            for a, b in permutations(names, 2):
                in_a, in_b = shard[a][f"in_{kind}"], shard[b][f"in_{kind}"]
                both[kind, a, b] += pc.sum(pc.and_(in_a, in_b), min_count=0).as_py()
                failures = shard[b]["rejected_by"].filter(pc.and_not(in_a, in_b)).to_pylist()
                ignored = steps_off_route(recipes[b], kind)
                only[kind, a, b].update(losing_step(failed, ignored) for failed in failures)
    shared: list[tuple[Cell, ...]] = [
        (kind, a, b, both[kind, a, b], only[kind, a, b].total(), only[kind, b, a].total())
        for kind, names in having.items()
        for a, b in combinations(names, 2)
    ]
    differences = [
        (*sides, step, count)
        for sides, steps in only.items()
        for step, count in sorted(steps.items(), key=lambda pair: (-pair[1], pair[0]))
    ]
    return [
        Table("recipe_overlap", ["Export", "A", "B", "Both", "Only A", "Only B"], shared),
        Table("recipe_differences", ["Export", "Kept by", "Lost by", "At the step", "Documents"], differences),
    ]


def _shards(verdicts: Mapping[str, Sequence[Path]]) -> Iterator[dict[str, pa.Table]]:
    """Every recipe has a verdict on each page of a shard, in the same order."""
    columns = ["rejected_by", *(f"in_{kind}" for kind in _POPULATIONS)]
    for paths in zip(*verdicts.values(), strict=True):
        batches = [list(VERDICTS.batches(path, columns)) for path in paths]
        if all(batches):
            yield dict(zip(verdicts, map(pa.concat_tables, batches), strict=True))
