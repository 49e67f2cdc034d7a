"""Drawing a seeded sample of rows, from each of some groups."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from xxhash import xxh3_64_intdigest

from tsuzuri.core import urls

T = TypeVar("T")
_AT_ONCE = 10_000


class Draw(NamedTuple):
    size: int
    seed: int
    host: str | None = None
    """Only this host and those under it."""

    def lot(self, item: "Item", purpose: str = "") -> int:
        """By hash, so that a sample does not depend on how the run is divided."""
        return xxh3_64_intdigest(f"{self.seed}{purpose} {item.doc_id} {item.url}".encode())


class Item(NamedTuple):
    """A row of a shard's table that may be drawn."""

    shard: str
    row: int
    doc_id: str
    url: str
    group: int = 0
    distance: float | None = None
    """From the threshold that rejected it."""


@dataclass
class Group:
    size: int = 0
    drawn: list[Item] = field(default_factory=list)
    nearest: list[Item] = field(default_factory=list)


def sample(items: Iterable[Item], draw: Draw) -> dict[int, Group]:
    """As many of each group as are wanted in all. Memory does not grow with the run."""
    groups: dict[int, Group] = defaultdict(Group)
    items = (item for item in items if not draw.host or urls.is_within(urls.host_of(item.url), (draw.host,)))
    while batch := list(islice(items, _AT_ONCE)):
        for number, size in Counter(item.group for item in batch).items():
            group, members = groups[number], [item for item in batch if item.group == number]
            group.size += size
            group.drawn = heapq.nsmallest(draw.size, group.drawn + members, key=draw.lot)
            measured = [item for item in group.nearest + members if item.distance is not None]
            group.nearest = heapq.nsmallest(draw.size, measured, key=lambda i: (i.distance, draw.lot(i)))
    return groups


def shard_by_shard(items: Iterable[Item], read: Callable[[str, list[int]], Mapping[int, T]]) -> dict[Item, T]:
    """What `read` gives for each item. It is called once for each shard, with the rows."""
    found: dict[Item, T] = {}
    for shard, members in _by_shard(items):
        rows = read(shard, [item.row for item in members])
        found |= {item: rows[item.row] for item in members}
    return found


def _by_shard(items: Iterable[Item]) -> Iterator[tuple[str, list[Item]]]:
    ordered = sorted(items, key=attrgetter("shard", "row"))
    return ((shard, list(members)) for shard, members in groupby(ordered, attrgetter("shard")))
