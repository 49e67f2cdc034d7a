"""A DuckDB database and a folder for one job's joins over the whole run. Both are gone afterwards."""

import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.storage.tables import RowWriter, TableFormat

FOLDER = Path("work/scratch")
BATCH_ROWS = 20_000
PART_SHARE = 1 / 20
"""Of the job's memory, for one part of the input. Rows widen as they are unnested, joined and sorted."""


class Scratch:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path, memory_mb: int, input_bytes: int) -> None:
        self._connection, self.folder = connection, folder
        self.part_bytes = int(memory_mb * PART_SHARE * 2**20)
        self.parts = max(1, math.ceil(input_bytes / self.part_bytes))

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def value(self, sql: str) -> int:
        return self._connection.execute(sql).fetchall()[0][0]

    def batches(self, sql: str, rows: int = BATCH_ROWS) -> pa.RecordBatchReader:
        """Read it to its end before the next query."""
        return self._connection.sql(sql).to_arrow_reader(rows)

    def store(self, sql: str, table_format: TableFormat, table: RowWriter) -> None:
        for batch in self.batches(sql, table_format.group_rows):
            table.add_batch(batch)

    def table(self, sql: str) -> pa.Table:
        return self.batches(sql).read_all()

    def register(self, name: str, table: pa.Table) -> None:
        """Let all further queries read the table."""
        self._connection.register(name, table)

    @contextmanager
    def naming(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> Iterator[None]:
        """Let the block's queries read the rows. A stream is copied into the database, which can keep it on disk."""
        if isinstance(rows, pa.Table):
            self._connection.register(name, rows)
            yield
            self._connection.unregister(name)
        else:
            self._connection.from_arrow(rows).create(name)
            yield
            self.run(f"DROP TABLE {name}")

    def by_hash(self, key: str) -> str:
        """The SQL for a part that all rows with the same key share."""
        return f"hash({key}) % {self.parts}"


@contextmanager
def scratch_database(job: Job[Any], input_bytes: int) -> Iterator[Scratch]:
    """DuckDB gets a share of the job's memory, as it overshoots its limit and the parts lie outside it."""
    folder, memory_mb = FOLDER / job.name.replace(" ", "/"), job.runtime["memory_mb"]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    settings: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{memory_mb // 3}MB",
        "threads": max(1, min(job.threads, memory_mb // 1000)),
        "temp_directory": str(folder),
        "preserve_insertion_order": False,
        "autoinstall_known_extensions": False,
    }
    try:
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield Scratch(connection, folder, memory_mb, input_bytes)
    except (duckdb.OutOfMemoryException, MemoryError):
        raise TsuzuriError(
            f"its {memory_mb:,} MB of memory ran out. Finished work is safe: run the same command with "
            f"`--set-resources {job.name.split()[0]}:mem_mb={2 * memory_mb}`."
        ) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)
