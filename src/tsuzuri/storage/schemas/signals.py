"""The tables of what was measured on cleaned documents.

Each has a row for each row of the documents, and a number column for each signal that the run measured. A null there
says that the document has no such value; a signal that was not measured has no column.
"""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import HASH, HASHES, TEXT
from tsuzuri.storage.tables import TableFormat

FINGERPRINT = [("text_hash", HASH), ("extracted_hash", HASH), ("minhash", pa.binary())]
"""That of `signals.fingerprints`."""

SIGNALS = TableFormat(
    "signals",
    3,
    [*FINGERPRINT, ("junk", HASHES), ("recurring", HASHES), ("topic", TEXT), ("evidence", TEXT), ("error", TEXT)],
)
"""`junk` and `recurring` are the lines that the text has lost. `evidence` is JSON: for some signals, what caused the
value. The fingerprint is null where no recipe looks for copies. Earlier versions are not read, but made again.
"""

PERPLEXITIES = TableFormat("perplexities", 2, [("recurring", HASHES), ("error", TEXT)])

FINGERPRINTS = TableFormat("fingerprints", 1, FINGERPRINT, 100_000)
"""A row for each document of a release or a corpus, for `dedup.against`. It holds no text and no address."""
