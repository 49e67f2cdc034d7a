"""The tables of what was measured on documents.

Each has a row for each row of the documents, and a number column for each signal that the run measured. A null there
says that the document has no such value; a signal that was not measured has no column.
"""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import HASH, TEXT
from tsuzuri.storage.tables import TableFormat

HASHES = [
    ("text_hash", HASH),
    ("minhash", pa.binary()),
    ("line_hashes", pa.list_(HASH)),
    ("line_lengths", pa.list_(pa.int32())),
]
"""Those of `signals.hashes`, null where no recipe looks for copies."""

SIGNALS = TableFormat("signals", 2, [*HASHES, ("evidence", TEXT)])
"""`evidence` is JSON: for some signals, what caused the value. Version 1 is not read, as `measure` replaces it."""

PERPLEXITIES = TableFormat("perplexities", 1, [])
