"""The tables of what was measured on documents."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import HASH, NUMBER
from tsuzuri.storage.tables import TableFormat

SIGNALS = TableFormat("signals", 1, [("text_hash", HASH), ("minhash", pa.binary()), ("line_hashes", pa.list_(HASH))])
"""A row for each row of the documents, with a number column for each signal. The hashes serve duplicate removal."""

PERPLEXITIES = TableFormat("perplexities", 1, [("perplexity_arithmetic", NUMBER), ("perplexity_geometric", NUMBER)])
"""A row for each row of the documents."""
