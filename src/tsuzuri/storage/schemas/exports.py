"""The tables that say what goes into the exports."""

from tsuzuri.storage.schemas.columns import TEXT, WHOLE
from tsuzuri.storage.tables import TableFormat

TOKENS = TableFormat("tokens", 1, [("tokens", WHOLE)], 100_000)
"""A row for each row of the final documents."""

DRAWN = TableFormat("drawn", 1, [("shard", TEXT), ("row", WHOLE)], 20_000)
"""The final documents that make a training subset, sorted."""

PAIRED = TableFormat("paired", 1, [("shard", TEXT), ("row", WHOLE), ("source", TEXT)], 20_000)
"""The picture uses that make a pair, sorted, each with the text that it takes."""
