"""What pairing and drawing a subset share: their rows go into parts, and an outcome for each comes out."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.parts import Spill, each_part
from tsuzuri.storage.scratch import BATCH_ROWS, Scratch
from tsuzuri.storage.tables import TableFormat

PLACE = [("shard", pa.int32()), ("row", pa.int32())]
"""A shard goes by its number among the job's inputs, as its name would be most of each row."""
ROW_BYTES = 100
"""At most, for a row on its way through the parts."""


def rows_in(table_format: TableFormat, paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with table_format.open(path) as file:
            total += file.metadata.num_rows
    return total


def batched(rows: Iterable[Mapping[str, object]], schema: pa.Schema) -> Iterator[pa.Table]:
    """At least one batch, which may be empty."""
    rows = iter(rows)
    while True:
        batch = list(islice(rows, BATCH_ROWS))
        yield pa.Table.from_pylist(batch, schema)
        if len(batch) < BATCH_ROWS:
            return


def each_batch(db: Scratch, batches: Iterable[pa.Table]) -> Iterator[None]:
    """In each turn, `batch` stands in queries for the next one, with each row's place among them all as `id`."""
    start = 0
    for batch in batches:
        with db.naming("batch", batch.append_column("id", pa.array(np.arange(start, start + len(batch))))):
            yield
        start += len(batch)


def by_id(db: Scratch, rows: int) -> str:
    """The SQL for parts that follow one another as the rows do."""
    return f"id // {max(1, math.ceil(rows / db.parts))}"


def write_outcomes(
    db: Scratch, outcomes: Spill, table_format: TableFormat, path: Path, shards: Sequence[str]
) -> Counter[str | None]:
    """In the order of the shards, and with their names. Returns how often each value of `rejected_by` occurs."""
    names, counts = pa.array(shards, pa.string()), Counter[str | None]()
    with table_format.write(path) as table:
        for _ in each_part(db, outcomes):
            for batch in db.batches(f"SELECT * EXCLUDE id FROM {outcomes.name} ORDER BY id", table_format.group_rows):
                table.add_batch(batch.set_column(0, "shard", names.take(batch["shard"])))
                counts += {each["values"]: each["counts"] for each in batch["rejected_by"].value_counts().to_pylist()}
    return counts


def count_steps(ledger: Ledger, unit: str, steps: Iterable[str], outcomes: Counter[str | None]) -> None:
    """An outcome `error:REASON` is an error of the first step."""
    errors = Counter({name[6:]: count for name, count in outcomes.items() if name and name.startswith("error:")})
    left = outcomes.total() - errors.total()
    for name in steps:
        step = ledger.step(unit, name)
        step.error_reasons, errors = errors, Counter()
        step.rejected = step.failed = step.failed_alone = outcomes[name]
        step.kept = left = left - step.rejected
