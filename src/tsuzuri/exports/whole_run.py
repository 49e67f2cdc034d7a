"""What pairing and drawing a subset share: rows into a scratch database, and a choice out of it."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

import pyarrow as pa

from tsuzuri.core.ledger import Step
from tsuzuri.storage.scratch import BATCH_ROWS, Scratch
from tsuzuri.storage.tables import TableFormat


def load_rows(db: Scratch, table: str, schema: pa.Schema, rows: Iterable[Mapping[str, object]]) -> None:
    with db.naming("batch", schema.empty_table()):
        db.run(f"CREATE TABLE {table} AS FROM batch")
    rows = iter(rows)
    while batch := list(islice(rows, BATCH_ROWS)):
        with db.naming("batch", pa.Table.from_pylist(batch, schema)):
            db.run(f"INSERT INTO {table} FROM batch")


def write_query(db: Scratch, table_format: TableFormat, path: Path, sql: str) -> None:
    with table_format.write(path) as table:
        for batch in db.batches(sql):
            table.add_batch(batch)


def count_step(step: Step, entered: int, kept: int) -> int:
    step.kept = kept
    step.rejected = step.failed = step.failed_alone = entered - kept
    return kept
