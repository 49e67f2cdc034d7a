"""The tables on the way from a recipe's first verdict to its final documents."""

from enum import IntEnum

import pyarrow as pa

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, HASH, IMAGE_REF, NAMES, NUMBER, TEXT, WHOLE
from tsuzuri.storage.schemas.documents import SEGMENTS, with_roles
from tsuzuri.storage.schemas.signals import SIGNALS
from tsuzuri.storage.tables import TableFormat

_PLACE = [("shard", TEXT), ("row", WHOLE)]
_COPY = [("url_key", TEXT), ("text_hash", HASH), ("minhash", pa.binary()), ("truncated", FLAG), ("characters", WHOLE)]
_LARGE_GROUP = 100_000
"""Every job that reads a part of a run-wide table reads its whole list of row groups."""

CANDIDATES = TableFormat(
    "candidates",
    2,
    [
        *_PLACE,
        *CAPTURE,
        *_COPY,
        ("host", TEXT),
        ("passed", FLAG),
        ("passes_texts", FLAG),
        ("covers", TEXT),
        ("line_hashes", pa.list_(HASH)),
        ("line_lengths", pa.list_(pa.int32())),
        (
            "images",
            pa.list_(pa.struct([("url", TEXT), ("occurrences", WHOLE), ("judged", FLAG), ("partition", WHOLE)])),
        ),
        ("layout", TEXT),
    ],
    5000,
)
"""What run-wide steps need of each page that was extracted or is withdrawn, whatever its verdict.

`covers` is the step that removes its copies. `partition` is null for a URL that is not to be fetched for this page.
"""

FINDINGS = TableFormat("findings", 2, [*_PLACE, ("covered_by", TEXT), ("recurring_lines", pa.list_(HASH))], 20_000)
"""A row for each page that a takedown or an opt-out covers, or that has recurring lines. In the order of the shards."""


class Fitness(IntEnum):
    """How far a page would come on its way to an export, were it the only copy."""

    FIT = 0
    UNFIT = 1
    EMPTIED = 2
    """Too little is left without its recurring lines."""


CONTENDERS = TableFormat(
    "contenders",
    1,
    [
        *_PLACE,
        *CAPTURE,
        *_COPY,
        ("grp", WHOLE),
        ("text_fitness", WHOLE),
        ("interleaved_fitness", WHOLE),
        ("image_urls", NAMES),
        ("layout", TEXT),
    ],
    20_000,
)
"""Each document that may have a copy in its group `grp`. In the order of the shards."""

DUPLICATES = TableFormat(
    "duplicates",
    1,
    [*_PLACE, ("population", TEXT), ("step", TEXT), ("duplicate_of", TEXT), ("duplicate_of_url", TEXT)],
    _LARGE_GROUP,
)
"""A row for each document and kind of export in which a copy has its place. In the order of the shards."""

IMAGE_USES = TableFormat(
    "image-uses",
    2,
    [
        *_PLACE,
        ("place", WHOLE),
        ("page", HASH),
        ("url", TEXT),
        ("wanted", FLAG),
        ("url_occurrences", WHOLE),
        ("url_documents", WHOLE),
    ],
    _LARGE_GROUP,
)
"""Each image URL that is to be judged in each document. `place` orders documents as their shards and rows do.

`page` is equal for all captures of a page, and null for one that only gives pairs.
"""

IMAGE_FACTS = TableFormat(
    "image-facts",
    1,
    [*_PLACE, ("url", TEXT), ("outcome", TEXT), *IMAGE_REF, ("error", TEXT), ("picture", TEXT)],
    _LARGE_GROUP,
)
"""All that is known of each of those, with a number column for each signal. In the order of the shards."""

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
        ("evidence", TEXT),
    ],
    5000,
    published=True,
)
"""A row for each row of the documents, with a number column for each signal. Those of 0.1.0 have no `evidence`."""

IMAGE_VERDICTS = TableFormat(
    "image-verdicts",
    1,
    [("doc_id", TEXT), ("url", TEXT), ("rejected_by", NAMES), ("sha256", TEXT)],
    20_000,
    published=True,
)

WANTED_URLS = TableFormat("wanted-urls", 2, [("partition", WHOLE), ("url", TEXT), ("priority", WHOLE)], 50_000)
"""The distinct image URLs that a recipe needs, sorted by `partition`, which is `tsuzuri.core.partitions.of_host`.

A host's URLs with the lowest `priority` are fetched first.
"""

_SIGNAL_MAP = pa.map_(TEXT, NUMBER)
_FINAL_IMAGE = [
    *IMAGE_REF,
    ("url", TEXT),
    ("width", WHOLE),
    ("height", WHOLE),
    ("caption", TEXT),
    ("signals", _SIGNAL_MAP),
    ("similarities", pa.list_(pa.float32())),
]


def _from_first_final_format(rows: pa.Table) -> pa.Table:
    added = {"title": "", "signals": {}}
    upgraded = [
        row | added | {"images": [image | {"signals": {}} for image in row["images"]]}
        for row in with_roles(rows).to_pylist()
    ]
    return pa.Table.from_pylist(upgraded, pa.schema(FINAL.fields))


FINAL: TableFormat = TableFormat(
    "final-documents",
    2,
    [
        *CAPTURE,
        ("title", TEXT),
        ("segments", SEGMENTS),
        ("sentences", pa.list_(NAMES)),
        ("images", pa.list_(pa.struct(_FINAL_IMAGE))),
        ("removed_lines", pa.list_(HASH)),
        ("perplexity", NUMBER),
        ("signals", _SIGNAL_MAP),
        ("in_interleaved", FLAG),
        ("in_text", FLAG),
    ],
    upgrades={1: _from_first_final_format},
)

PICTURE_USES = TableFormat(
    "picture-uses",
    1,
    [
        ("doc_id", TEXT),
        ("page_url", TEXT),
        ("title", TEXT),
        ("host", TEXT),
        ("date", TEXT),
        *_FINAL_IMAGE,
        ("alt", TEXT),
    ],
    5000,
)
"""Each accepted image of each page that may give pairs and is no duplicate."""

RESERVED_COLUMNS = {name for table in (SIGNALS, VERDICTS, IMAGE_FACTS, IMAGE_VERDICTS) for name, _ in table.fields}
"""Those that share a row with signals."""
