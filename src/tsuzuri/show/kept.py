"""A sample of the kept documents."""

from collections.abc import Iterator, Sequence
from functools import partial

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Population
from tsuzuri.judging.examples import masked_url
from tsuzuri.show.entries import Entry, Listing, final_entry
from tsuzuri.show.run_tables import RunTables
from tsuzuri.show.sampling import Draw, Item, sample, shard_by_shard

_POPULATIONS: tuple[Population, ...] = ("interleaved", "text")


def kept_documents(tables: RunTables, draw: Draw) -> Listing:
    group = sample(_items(tables), draw)[0]
    entries = shard_by_shard(group.drawn, partial(kept_entries, tables, _POPULATIONS))
    sections = {"Drawn at random": [entries[item] for item in group.drawn]}
    return Listing("kept documents", f"{len(entries):,} of the {group.size:,} kept documents", sections)


def _items(tables: RunTables) -> Iterator[Item]:
    for shard in tables.shards:
        for row, verdict in tables.kept(shard):
            yield Item(shard, row, verdict["doc_id"], verdict["url"])


def kept_entries(tables: RunTables, populations: Sequence[Population], shard: str, rows: list[int]) -> dict[int, Entry]:
    """By the rows of the verdicts. Each document is in the form of the first of these exports that has it."""
    verdicts, extracted = tables.whole_verdicts(shard, rows), tables.extracted(shard, rows)
    finals: dict[str, FinalDocument] = {}
    for population in reversed(populations):
        if doc_ids := [each["doc_id"] for each in verdicts.values() if each.get(f"in_{population}")]:
            finals |= tables.finals(population, shard, doc_ids)
    entries = {}
    for row, verdict in verdicts.items():
        if final := finals.get(verdict["doc_id"]):
            entries[row] = entry = final_entry(final, extracted[row])
            entry.facts.append("in " + " and ".join(kind for kind in _POPULATIONS if verdict.get(f"in_{kind}")))
            entry.facts += [f"fails {', '.join(verdict['rejected_by'])}"] if verdict["rejected_by"] else []
        else:
            entries[row] = Entry(masked_url(verdict["url"]), ending="A rerun that has not finished has dropped it.")
    return entries
