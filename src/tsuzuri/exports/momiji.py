"""The `momiji` export: gzip JSONL with placeholders."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pyarrow as pa

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout
from tsuzuri.exports.interleaving import Passage, Picture, images_by_url, pieces_of
from tsuzuri.exports.writing import AddDocument, Record, Target, jsonl_writer
from tsuzuri.storage.schemas.columns import NAMES, TEXT, WHOLE

IMAGE_FIELDS = [("placeholder", TEXT), ("url", TEXT), ("original_width", WHOLE), ("original_height", WHOLE)]
FIELDS = [
    ("docId", TEXT),
    ("url", TEXT),
    ("text", TEXT),
    ("text_list", NAMES),
    ("image_info", pa.list_(pa.struct([*IMAGE_FIELDS, ("alt", TEXT)]))),
]


def record(document: FinalDocument) -> Record:
    listed = {
        url: {
            "placeholder": f"<image{number:03d}>",
            "url": url,
            "original_width": image["width"],
            "original_height": image["height"],
        }
        for number, (url, image) in enumerate(images_by_url(document).items(), 1)
    }
    return {"docId": document["doc_id"], "url": document["url"], **content(pieces_of(document), listed)}


def content(pieces: list[Passage | Picture], listed: Mapping[str, Record]) -> Record:
    """`text`, `text_list` and `image_info`. `listed` has each image's entry by URL, and the page adds its `alt`."""
    text: list[str] = []
    items: list[str] = []
    image_info: dict[str, Record] = {}
    for piece in pieces:
        if isinstance(piece, Picture):
            placeholder = image_info.setdefault(piece.url, listed[piece.url] | {"alt": piece.alt})["placeholder"]
            text += [piece.gap, placeholder]
            items.append(placeholder)
        else:
            text += [piece.gap, piece.text]
            items += piece.sentences
    return {"text": "".join(text[1:]), "text_list": items, "image_info": list(image_info.values())}


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    with jsonl_writer(target.file(layout.shard_file("momiji", target.shard))) as add:
        yield lambda document: add(record(document))
