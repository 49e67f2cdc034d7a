"""The tables on the way from a recipe's first verdict to its final documents."""

from typing import TypedDict

import pyarrow as pa

from tsuzuri.core.final_documents import FinalDocument, PictureUse
from tsuzuri.core.splits import split_key
from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, HASH, HASHES, IMAGE_REF, NAMES, NUMBER, PLACE, TEXT, WHOLE
from tsuzuri.storage.schemas.documents import SEGMENTS, with_roles
from tsuzuri.storage.schemas.signals import FINGERPRINT, SIGNALS
from tsuzuri.storage.tables import TableFormat

_COMPARED = [*CAPTURE, *FINGERPRINT, ("address", HASH), ("truncated", FLAG), ("characters", WHOLE), ("split_key", HASH)]
_COPIES = [("step", TEXT), ("duplicate_of", TEXT), ("duplicate_of_url", TEXT), ("copies", WHOLE)]
_LARGE_GROUP = 100_000
"""Every job that reads a part of a run-wide table reads its whole list of row groups."""

CANDIDATES = TableFormat(
    "candidates",
    3,
    [
        *_COMPARED,
        ("passed", FLAG),
        ("passes_texts", FLAG),
        ("withdrawal", TEXT),
        (
            "images",
            pa.list_(pa.struct([("url", TEXT), ("occurrences", WHOLE), ("judged", FLAG), ("partition", WHOLE)])),
        ),
        ("layout", TEXT),
    ],
    5000,
)
"""What the steps over the whole run need of each row of the documents, whatever its verdict.

`address` is a hash of the URL. `withdrawal` is the step that removes the copies of a page that is taken down or opts
out. `partition` is null for a URL that is not to be fetched for this page.
"""


class Copies(TypedDict):
    """A document among its copies. One that gives way names the step and the other; one that stays counts them all."""

    step: str | None
    duplicate_of: str | None
    duplicate_of_url: str | None
    copies: int | None


class Findings(Copies):
    """What only the whole run shows of a document. None says that it shows nothing."""

    unique_id: str | None
    withdrawn_by: str | None
    corpora: list[str] | None
    """The steps of those corpora of `dedup.against` that hold a copy."""
    split_key: int | None


FINDINGS: TableFormat[Findings] = TableFormat(
    "findings",
    3,
    [*PLACE, *_COPIES, ("unique_id", TEXT), ("withdrawn_by", TEXT), ("corpora", NAMES), ("split_key", HASH)],
    _LARGE_GROUP,
)
"""A row for each document that has any, in the order of the shards. Its copies are those of the `text` export."""

GROUP_MEMBERS = TableFormat(
    "group-members", 1, [*PLACE, *_COMPARED, ("grp", WHOLE), ("image_urls", NAMES), ("layout", TEXT)], 20_000
)
"""Each document that may have a copy in its group `grp`, for `choose`. In the order of the shards."""

CHOSEN: TableFormat[Copies] = TableFormat("chosen", 1, [*PLACE, *_COPIES], _LARGE_GROUP)
"""Each of those among its copies in the interleaved exports. In the order of the shards."""

IMAGE_USES = TableFormat(
    "image-uses",
    3,
    [
        *PLACE,
        ("place", WHOLE),
        ("page", HASH),
        ("url", TEXT),
        ("wanted", FLAG),
        ("split_key", HASH),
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
    [
        *PLACE,
        ("url", TEXT),
        ("outcome", TEXT),
        *IMAGE_REF,
        ("error", TEXT),
        ("picture", TEXT),
        ("face_boxes", pa.binary()),
    ],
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
        ("topic", TEXT),
        ("copies", WHOLE),
    ],
    5000,
    published=True,
)
"""A row for each row of the documents, with a number column for each signal.

Those of 0.1.0 have no `evidence`, and those of 0.2.0 no `topic` and no `copies`.
"""

RECIPE_KEY = "tsuzuri.recipe"
"""In the verdicts' footer: the recipe that gave them, as JSON."""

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
    ("face_boxes", pa.binary()),
]


def _from_first_final_format(rows: pa.Table) -> pa.Table:
    added = {"title": "", "signals": {}}
    upgraded = [
        row | added | {"images": [image | {"signals": {}} for image in row["images"]]}
        for row in with_roles(rows).to_pylist()
    ]
    return pa.Table.from_pylist(upgraded, pa.schema(FINAL.fields))


def _from_second_final_format(rows: pa.Table) -> pa.Table:
    upgraded = [row | {"copies": 1, "split_key": split_key(row["url"] or "", "")} for row in rows.to_pylist()]
    return pa.Table.from_pylist(upgraded, pa.schema(FINAL.fields))


FINAL: TableFormat[FinalDocument] = TableFormat(
    "final-documents",
    3,
    [
        *CAPTURE,
        ("title", TEXT),
        ("segments", SEGMENTS),
        ("sentences", pa.list_(NAMES)),
        ("images", pa.list_(pa.struct(_FINAL_IMAGE))),
        ("removed_lines", HASHES),
        ("perplexity", NUMBER),
        ("signals", _SIGNAL_MAP),
        ("in_interleaved", FLAG),
        ("in_text", FLAG),
        ("topic", TEXT),
        ("copies", WHOLE),
        ("split_key", HASH),
        ("carried", TEXT),
    ],
    upgrades={1: _from_first_final_format, 2: _from_second_final_format},
)

PICTURE_USES: TableFormat[PictureUse] = TableFormat(
    "picture-uses",
    2,
    [
        *(field for field in CAPTURE if field[0] != "url"),
        ("page_url", TEXT),
        ("title", TEXT),
        ("host", TEXT),
        ("split_key", HASH),
        ("removed_lines", HASHES),
        *_FINAL_IMAGE,
        ("alt", TEXT),
    ],
    5000,
)
"""Each accepted image of each page that may give pairs and is no duplicate."""

RESERVED_COLUMNS = {name for table in (SIGNALS, VERDICTS, IMAGE_FACTS, IMAGE_VERDICTS) for name, _ in table.fields}
"""Those that share a row with signals."""
