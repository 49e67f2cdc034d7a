"""The tables on the way from a recipe's first verdict to its final documents."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, HASH, IMAGE_REF, NAMES, NUMBER, TEXT, WHOLE
from tsuzuri.storage.schemas.documents import SEGMENTS
from tsuzuri.storage.schemas.signals import SIGNALS
from tsuzuri.storage.tables import TableFormat

SELECTED = TableFormat("selected", 1, [("rejected_by", NAMES)])
"""A row for each row of the documents, with a number column for each signal."""

CANDIDATES = TableFormat(
    "candidates",
    1,
    [
        ("shard", TEXT),
        ("row", WHOLE),
        *CAPTURE,
        ("url_key", TEXT),
        ("host", TEXT),
        ("characters", WHOLE),
        *SIGNALS.fields,
        ("images", pa.list_(pa.struct([("url", TEXT), ("occurrences", WHOLE), ("partition", WHOLE)]))),
    ],
    5000,
)
"""What corpus-wide steps need of each document that passed its recipe. `partition` is null for a rejected URL."""

FINDINGS = TableFormat(
    "findings",
    1,
    [
        ("shard", TEXT),
        ("row", WHOLE),
        ("duplicate", TEXT),
        ("duplicate_of", TEXT),
        ("duplicate_of_url", TEXT),
        ("recurring_line", HASH),
    ],
    20_000,
)
"""A row for each duplicate, and one for each recurring line of the other candidates. Sorted by shard and row."""

IMAGE_USES = TableFormat(
    "image-uses",
    1,
    [("shard", TEXT), ("row", WHOLE), ("url", TEXT), ("url_occurrences", WHOLE), ("url_documents", WHOLE)],
    20_000,
)
"""Each image URL of each document that is no duplicate, with the URL's counts over the whole run."""

IMAGE_FACTS = TableFormat(
    "image-facts",
    1,
    [("shard", TEXT), ("row", WHOLE), ("url", TEXT), ("outcome", TEXT), *IMAGE_REF, ("error", TEXT), ("picture", TEXT)],
    20_000,
)
"""All that is known of each image URL of each document, with a number column for each signal. Sorted likewise."""

VERDICTS = TableFormat(
    "verdicts",
    1,
    [
        *CAPTURE,
        ("rejected_by", NAMES),
        ("in_interleaved", FLAG),
        ("in_text", FLAG),
        ("duplicate_of", TEXT),
        ("duplicate_of_url", TEXT),
    ],
    5000,
)

IMAGE_VERDICTS = TableFormat(
    "image-verdicts", 1, [("doc_id", TEXT), ("url", TEXT), ("rejected_by", NAMES), ("sha256", TEXT)], 20_000
)

WANTED_URLS = TableFormat("wanted-urls", 1, [("partition", WHOLE), ("url", TEXT)], 50_000)
"""The distinct image URLs that a recipe needs, sorted. `partition` is `tsuzuri.core.partitions.of_host`."""

FINAL = TableFormat(
    "final-documents",
    1,
    [
        *CAPTURE,
        ("segments", SEGMENTS),
        ("sentences", pa.list_(NAMES)),
        ("images", pa.list_(pa.struct([*IMAGE_REF, ("url", TEXT), ("width", WHOLE), ("height", WHOLE)]))),
        ("removed_lines", pa.list_(HASH)),
        ("perplexity", NUMBER),
        ("in_interleaved", FLAG),
        ("in_text", FLAG),
    ],
)

RESERVED_COLUMNS = {name for table in (SIGNALS, VERDICTS, FINDINGS) for name, _ in table.fields}
"""Those that share a row with a document's signals."""
