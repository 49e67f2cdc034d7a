"""Drawing documents for a person to judge.

Most pages of a crawl are rejected, so a plain sample would hold few kept ones. The pages are therefore divided into
strata by how many of the recipes keep them, and each stratum gives as many. `labels.files` weighs the labels back.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.criteria import ERROR_PREFIX
from tsuzuri.show.entries import Entry, document_entry
from tsuzuri.show.run_tables import RunTables, Verdict
from tsuzuri.show.sampling import Draw, Item, sample, shard_by_shard
from tsuzuri.storage.checksums import fingerprint

_NOTHING_TO_READ = {"language", "has_text"}
"""A page that every recipe rejects at one of these steps has no Japanese text."""


class Card(NamedTuple):
    doc_id: str
    stratum: int
    stratum_size: int
    entry: Entry


class Labelling(NamedTuple):
    cards: list[Card]
    method: str
    key: str
    """Under which the browser keeps the labels. A larger sample of the same run and seed has the same."""


def draw_for_labelling(recipes: Sequence[RunTables], draw: Draw) -> Labelling:
    """The text is the first recipe's, and looks the same whatever became of it."""
    strata = sample(_items(recipes), draw)
    if not strata:
        raise TsuzuriError(f"The run has no page with Japanese text{f' on {draw.host}' if draw.host else ''}.")
    shares = _share_out(draw.size, {number: stratum.size for number, stratum in strata.items()})
    drawn = [item for number, share in shares.items() for item in strata[number].drawn[:share]]
    # Shuffled by another hash, as the small stratum's lots are larger and would come last.
    drawn.sort(key=lambda item: draw.lot(item, "order"))
    documents = shard_by_shard(drawn, recipes[0].extracted)
    cards = [Card(item.doc_id, item.group, strata[item.group].size, document_entry(documents[item])) for item in drawn]
    for card in cards:
        card.entry.blocks = [block for block in card.entry.blocks if block.role not in ("image", "removed")]
    method = (
        f"{len(cards):,} of the {sum(stratum.size for stratum in strata.values()):,} pages with Japanese text"
        f"{f' on {draw.host}' if draw.host else ''}, drawn at random with the seed {draw.seed}, "
        "in strata by how many recipes keep a page"
    )
    firsts = sorted((stratum.size, stratum.drawn[0].doc_id) for stratum in strata.values())
    return Labelling(cards, method, fingerprint([draw.seed, firsts]))


def _items(recipes: Sequence[RunTables]) -> Iterator[Item]:
    for shard in sorted(set.intersection(*(set(each.shards) for each in recipes))):
        # Every recipe has a verdict on each page of a shard, in the same order.
        for row, verdicts in enumerate(zip(*(each.verdicts(shard) for each in recipes), strict=True)):
            if not any(map(RunTables.withholds, recipes, verdicts)) and any(map(_has_text, verdicts)):
                kept = [verdict["in_text"] or verdict["in_interleaved"] for verdict in verdicts]
                stratum = 1 + any(kept) + all(kept)
                yield Item(shard, row, verdicts[0]["doc_id"], verdicts[0]["url"], stratum)


def _has_text(verdict: Verdict) -> bool:
    first = next(iter(verdict["rejected_by"]), "")
    return _NOTHING_TO_READ.isdisjoint(verdict["rejected_by"]) and not first.startswith(ERROR_PREFIX)


def _share_out(count: int, sizes: Mapping[int, int]) -> dict[int, int]:
    """Equally, as far as the small strata can give.

    >>> _share_out(10, {1: 500, 2: 1, 3: 80})
    {2: 1, 3: 4, 1: 5}
    """
    shares: dict[int, int] = {}
    for number in sorted(sizes, key=lambda number: (sizes[number], number)):
        shares[number] = min(sizes[number], (count - sum(shares.values())) // (len(sizes) - len(shares)))
    return shares
