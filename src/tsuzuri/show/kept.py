"""A sample of the kept documents."""

from collections.abc import Iterator
from functools import partial

from tsuzuri.judging.recipe import Population
from tsuzuri.show.entries import Entry, Listing, final_entry
from tsuzuri.show.run_tables import RunTables
from tsuzuri.show.sampling import Draw, Item, sample, shard_by_shard

POPULATIONS: tuple[Population, ...] = ("interleaved", "text")


def kept_documents(tables: RunTables, draw: Draw, population: Population | None) -> Listing:
    wanted = [population] if population else list(POPULATIONS)
    group = sample(_items(tables, wanted), draw)[0]
    entries = shard_by_shard(group.drawn, partial(kept_entries, tables, wanted))
    what = f"{population or 'kept'} documents"
    sections = {"Drawn at random": [entries[item] for item in group.drawn]}
    return Listing(what, f"{len(entries):,} of the {group.size:,} {what}", sections)


def _items(tables: RunTables, populations: list[Population]) -> Iterator[Item]:
    for shard in tables.shards:
        for row, verdict in enumerate(tables.verdicts(shard)):
            if any(verdict.get(f"in_{population}") for population in populations):
                yield Item(shard, row, verdict["doc_id"], verdict["url"])


def kept_entries(tables: RunTables, populations: list[Population], shard: str, rows: list[int]) -> dict[int, Entry]:
    """Each document as the first of these kinds of export that has it holds it."""
    verdicts = tables.whole_verdicts(shard, rows)
    finals = tables.finals(shard, [verdict["doc_id"] for verdict in verdicts.values()], populations)
    entries = {}
    for row, verdict in verdicts.items():
        facts = [
            "in " + " and ".join(kind for kind in POPULATIONS if verdict.get(f"in_{kind}")),
            *([f"fails {', '.join(verdict['rejected_by'])}"] if verdict["rejected_by"] else []),
        ]
        entries[row] = final_entry(finals[verdict["doc_id"]], facts)
    return entries
