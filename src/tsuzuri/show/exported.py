"""A sample of what one export holds, or of what a step of its own left out: pairs, and the documents of a subset."""

from collections.abc import Collection, Iterator
from functools import partial

from tsuzuri.core.final_documents import PictureUse
from tsuzuri.exports.export import Population
from tsuzuri.exports.pair_texts import texts_of
from tsuzuri.exports.reading import pair_id
from tsuzuri.judging.criteria import ERROR_PREFIX
from tsuzuri.judging.examples import masked_url
from tsuzuri.report.steps import ShownStep
from tsuzuri.show.entries import Block, Entry, Listing
from tsuzuri.show.kept import kept_entries
from tsuzuri.show.run_tables import Pairing, RunTables
from tsuzuri.show.sampling import Draw, Item, sample, shard_by_shard
from tsuzuri.text.masking import mask_contacts

_EXPORTED = (None, "validation")
"""The outcomes of what one of the two splits holds."""
_SOURCES = {"caption": "caption", "alt": "alt text"}


def exported(tables: RunTables, draw: Draw, population: Population) -> Listing:
    what = "pairs" if population == "pairs" else f"{population} documents"
    return _listing(tables, draw, population, _EXPORTED, what, what)


def left_out(tables: RunTables, draw: Draw, population: Population, step: ShownStep) -> Listing:
    what = f"{step.noun}s that fail {step.name}"
    return _listing(tables, draw, population, [step.name], f"rejected by {step.name}", what)


def _listing(
    tables: RunTables, draw: Draw, population: Population, outcomes: Collection[str | None], title: str, what: str
) -> Listing:
    if population == "pairs":
        group = sample(_pairs(tables, outcomes), draw)[0]
        entries = shard_by_shard(group.drawn, partial(_pair_entries, tables))
    else:
        group = sample(_documents(tables, population, outcomes), draw)[0]
        entries = shard_by_shard(group.drawn, partial(kept_entries, tables, [population]))
    sections = {"Drawn at random": [entries[item] for item in group.drawn]}
    return Listing(title, f"{len(entries):,} of the {group.size:,} {what}", sections, in_columns=population == "pairs")


def _documents(tables: RunTables, population: Population, outcomes: Collection[str | None]) -> Iterator[Item]:
    for shard in tables.shards:
        cut = tables.subset_outcomes(population, shard)
        finals = enumerate(tables.final_heads(population, shard))
        wanted = {
            final["doc_id"] for row, final in finals if final.get(f"in_{population}") and cut.get(row) in outcomes
        }
        for row, verdict in enumerate(tables.verdicts(shard)):
            if verdict["doc_id"] in wanted:
                yield Item(shard, row, verdict["doc_id"], verdict["url"])


def _pairs(tables: RunTables, outcomes: Collection[str | None]) -> Iterator[Item]:
    for shard in tables.shards:
        cut = tables.subset_outcomes("pairs", shard)
        for use, pairing in zip(tables.picture_heads(shard), tables.pairings(shard), strict=True):
            row, step = pairing["row"], pairing["rejected_by"]
            if ("pair_text" if step and step.startswith(ERROR_PREFIX) else step or cut.get(row)) in outcomes:
                yield Item(shard, row, pair_id(use), use["page_url"])


def _pair_entries(tables: RunTables, shard: str, rows: list[int]) -> dict[int, Entry]:
    pairings = tables.pairings(shard)
    return {row: _pair_entry(use, pairings[row]) for row, use in tables.picture_uses(shard, rows).items()}


def _pair_entry(use: PictureUse, pairing: Pairing) -> Entry:
    """A picture that makes no pair stands with all the texts that it has."""
    facts = [f"{use['width']} × {use['height']}", f"on {masked_url(use['page_url'])}"]
    if (source := pairing["source"]) and not pairing["rejected_by"]:
        text = texts_of(use).get(source, "")
        facts.insert(0, f"with its {_SOURCES[source]}")
    else:
        written = {"caption": use["caption"], "alt text": use["alt"]}
        text = " / ".join(f"{name}: {each}" for name, each in written.items() if each) or "(no caption or alt text)"
    return Entry(masked_url(use["url"]), facts=facts, blocks=[Block("image", mask_contacts(text), picture=use)])
