"""What the takedown list and the blocked hosts removed, and their entries that matched nothing."""

from collections.abc import Mapping
from itertools import islice

from tsuzuri.core.ledger import Ledger
from tsuzuri.report.table import Cell, Table
from tsuzuri.report.totals import tally

NAMED_ENTRIES = 1000
"""Of each list. A blocklist can have millions that match nothing."""


def list_tables(sources: Mapping[str, list[str] | dict[str, str]], ledger: Ledger) -> list[Table]:
    """`sources` holds the lists that are set, by the name under which ledgers count them."""
    removed: list[tuple[Cell, ...]] = []
    unmatched: list[tuple[Cell, ...]] = []
    for name, source in sources.items():
        from tsuzuri.judging.blocklist import Blocklist

        entries = Blocklist(source, name, store=True)
        listed, matched = tally(ledger, f"listed/{name}"), tally(ledger, f"matched/{name}")
        counts = (listed["pages"], listed["copies"], listed["images"])
        removed.append((name, len(entries), len(entries) - len(matched), *counts))
        unmatched += [(name, entry) for entry in islice(entries.unmatched(matched), NAMED_ENTRIES)]
    return [
        Table("lists", ["List", "Entries", "Unmatched", "Pages", "Copies", "Images"], removed),
        Table("unmatched", ["List", "Entry"], unmatched),
    ]
