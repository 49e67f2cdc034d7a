"""Grouping input files into shards, so that adding a file never disturbs a shard that has been read."""

import itertools
from collections import defaultdict
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.plan import Shards
from tsuzuri.planning.sources import TABLE_KINDS, Source
from tsuzuri.planning.stamps import Stamps
from tsuzuri.storage.checksums import xxh128_of_file
from tsuzuri.storage.first_harvests import first_tables
from tsuzuri.storage.ledgers import read_record


def assign(sources: list[Source], earlier: Shards, shard_size: int | None) -> tuple[Shards, Shards]:
    """Return this run's shards, and all that are to be remembered (those read by earlier runs as well)."""
    size = shard_size or min(100, -(-len(sources) // 1000))
    unplaced = {source["location"]: source for source in sources}
    remembered = {name: members for name, members in earlier.items() if _was_started(name)}
    shards: Shards = {}
    for name, members in remembered.items():
        if present := [unplaced.pop(old["location"]) for old in members if old["location"] in unplaced]:
            shards[name] = present
    groups = defaultdict(list)
    for source in unplaced.values():
        groups[source["group"], source["kind"] in TABLE_KINDS].append(source)
    for (group, is_table), members in groups.items():
        step = 1 if is_table else size
        names = (f"{group}_{number:04d}" for number in itertools.count())
        free = (name for name in names if name not in remembered and name not in shards)
        for start in range(0, len(members), step):
            shards[next(free)] = members[start : start + step]
    return dict(sorted(shards.items())), shards | remembered


def stamp_local_files(shards: Shards, stamps: Stamps) -> None:
    for name, members in shards.items():
        for source in members:
            if source["kind"] in ("file", *TABLE_KINDS) and Path(source["location"]).exists():
                source["stamp"] = stamps.of_archive(source["location"], lambda: _is_as_last_read(name, source))  # noqa: B023


def _reading_ledger(shard: str) -> Path | None:
    return next(
        filter(Path.exists, (Path(f"work/ledgers/{stage}/{shard}.json") for stage in ("harvest", "ingest"))), None
    )


def _was_started(shard: str) -> bool:
    return bool(_reading_ledger(shard) or any(first_tables(shard)))


def _is_as_last_read(shard: str, source: Source) -> bool:
    if not (ledger := _reading_ledger(shard)):
        return False
    try:
        files = read_record(ledger).facts["files"]
    except TsuzuriError:
        return False
    checksum = xxh128_of_file(Path(source["location"]))
    return any(file["name"] == source["name"] and file["xxh128"] == checksum for file in files)
