"""The tables that say what goes into the exports, and in which order."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import FLAG, HASH, TEXT, WHOLE
from tsuzuri.storage.tables import TableFormat

TOKENS = TableFormat("tokens", 1, [("tokens", WHOLE)], 100_000)
"""A row for each row of the final documents."""
TOKEN_IDS = ("token_ids", pa.binary())
"""A further column of that table where the `tokens` export needs it: little-endian numbers of four bytes."""

DRAWN = TableFormat("drawn", 2, [("shard", TEXT), ("row", WHOLE), ("rejected_by", TEXT)], 20_000)
"""Each final document or pair, sorted, with the step that keeps it out of the training subset, if one does."""

PAIRED = TableFormat("paired", 2, [("shard", TEXT), ("row", WHOLE), ("source", TEXT), ("rejected_by", TEXT)], 20_000)
"""Each picture use, sorted, with the text that it takes and the step that keeps it from making a pair, if one does."""

PAIR_FINGERPRINTS = TableFormat(
    "pair-fingerprints", 1, [("picture", HASH), ("pair", HASH), ("held_out", FLAG)], 100_000
)
"""For `dedup.against`: hashes of each pair's picture and of its key, and whether it is one for validation."""

SHUFFLED = TableFormat("shuffled", 1, [("key", HASH), ("sample", pa.binary())], with_statistics=False)
"""A shard's pickled samples. Each row group is sorted by `key`."""
