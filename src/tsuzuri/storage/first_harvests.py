"""Finding the pages that Tsuzuri 0.1.0 harvested: a table for each finished shard, or for each file of another."""

from collections.abc import Iterator
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.ledgers import read_record, write_record

_FINISHED, _UNFINISHED = Path("work/pages"), Path("work/partial")


def first_tables(shard: str = "*") -> Iterator[Path]:
    """Once `keep_records` has run, the record of each lies beside it as .json."""
    yield from _FINISHED.glob(f"{shard}.parquet")
    yield from sorted(_UNFINISHED.glob(f"{shard}/[!.]*.parquet"))


def keep_records(page_bytes: int) -> None:
    """To be called before any job starts, since Snakemake deletes a shard's ledger when it harvests that again."""
    for table in first_tables():
        beside = table.with_suffix(".json")
        try:
            record = read_record(beside if beside.exists() else Path(f"work/ledgers/harvest/{table.stem}.json"))
        except TsuzuriError:
            continue  # Its job was killed before it ended, and 0.1.0 too would have begun again.
        if "page_bytes" not in record.facts and str(table) in record.outputs:
            record.facts["page_bytes"] = page_bytes
            write_record(beside, record)
