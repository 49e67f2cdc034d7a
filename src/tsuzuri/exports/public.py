"""The `public` export: nothing that a page says or shows, and all that `regenerate` needs to get it back."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout, momiji
from tsuzuri.exports.writing import AddDocument, Record, Target, jsonl_writer
from tsuzuri.storage.schemas.columns import FLAG, NAMES, TEXT, WHOLE

FORMAT = "public/1"
_REPLAY = [
    ("format", TEXT),
    ("engine", TEXT),
    ("tables", FLAG),
    ("first_use_only", FLAG),
    ("mask_contacts", FLAG),
    ("removed_lines", NAMES),
]
FIELDS = [
    ("docId", TEXT),
    ("url", TEXT),
    ("image_info", pa.list_(pa.struct(momiji.IMAGE_FIELDS))),
    ("warc_filename", TEXT),
    ("warc_offset", WHOLE),
    ("warc_length", WHOLE),
    ("text_sha256", TEXT),
    ("replay", pa.struct(_REPLAY)),
]


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def record(document: FinalDocument, replay: Mapping[str, Any]) -> Record:
    full = momiji.record(document)
    # In hexadecimal, as many JSON readers would round a 64-bit number.
    removed_lines = [f"{line:016x}" for line in sorted(document["removed_lines"])]
    return {
        "docId": full["docId"],
        "url": full["url"],
        "image_info": [{name: image[name] for name, _ in momiji.IMAGE_FIELDS} for image in full["image_info"]],
        "warc_filename": document["warc_filename"],
        "warc_offset": document["warc_offset"],
        "warc_length": document["warc_length"],
        "text_sha256": text_sha256(full["text"]),
        "replay": {"format": FORMAT, **replay, "removed_lines": removed_lines},
    }


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    with jsonl_writer(target.file(layout.shard_file("public", target.shard))) as add:
        yield lambda document: add(record(document, target.settings["replay"]))
