"""A DuckDB database for joins over the whole run, which spills to disk and is gone afterwards."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.tables import TableFormat

BATCH_ROWS = 20_000


class Scratch:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def value(self, sql: str) -> int:
        return self._connection.execute(sql).fetchall()[0][0]

    def view(self, name: str, table_format: TableFormat, paths: list[Path]) -> None:
        for path in paths:
            table_format.open(path).close()
        listed = ", ".join("'" + str(path).replace("'", "''") + "'" for path in paths)
        self.run(f"CREATE VIEW {name} AS FROM read_parquet([{listed}], hive_partitioning = false)")

    def batches(self, sql: str) -> Iterator[pa.RecordBatch]:
        """On a connection of its own, so that the results can be written back while they are read."""
        with self._connection.cursor() as cursor:
            reader: pa.RecordBatchReader = cursor.sql(sql).to_arrow_reader(BATCH_ROWS)
            yield from reader

    def write(self, table_format: TableFormat, path: Path, sql: str, numbers: Iterable[str] = ()) -> None:
        with table_format.write(path, number_columns(numbers)) as table:
            for batch in self.batches(sql):
                table.add_batch(batch)

    def insert(self, table: str, batches: Iterable[pa.RecordBatch]) -> None:
        for batch in batches:
            self._connection.from_arrow(batch).insert_into(table)


@contextmanager
def scratch_database(folder: Path, memory_mb: int, threads: int) -> Iterator[Scratch]:
    """`memory_mb` is the whole job's. DuckDB gets a part, as it overshoots its limit and Python needs some too."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    settings: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{memory_mb // 2}MB",
        "threads": max(1, min(threads, memory_mb // 1000)),
        "temp_directory": str(folder),
        "preserve_insertion_order": False,
        "autoinstall_known_extensions": False,
    }
    try:
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield Scratch(connection)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
