"""The `obelics` export: Parquet with parallel lists of images and texts."""

from collections.abc import Iterator
from contextlib import contextmanager

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout
from tsuzuri.exports.interleaving import Passage, Picture, images_by_url, pieces_of
from tsuzuri.exports.writing import AddDocument, Record, Target, to_json
from tsuzuri.storage.schemas.columns import NAMES, TEXT
from tsuzuri.storage.tables import TableFormat

FIELDS = [("images", NAMES), ("metadata", TEXT), ("general_metadata", TEXT), ("texts", NAMES)]
FORMAT = TableFormat("obelics", 1, FIELDS)


def record(document: FinalDocument) -> Record:
    pieces, images = pieces_of(document), images_by_url(document)
    metadata = [
        {
            "document_url": document["url"],
            "src": piece.url,
            "alt_text": piece.alt,
            "original_width": images[piece.url]["width"],
            "original_height": images[piece.url]["height"],
        }
        if isinstance(piece, Picture)
        else None
        for piece in pieces
    ]
    general_metadata = {
        "url": document["url"],
        "warc_filename": document["warc_filename"],
        "warc_record_offset": document["warc_offset"],
        "warc_record_length": document["warc_length"],
    }
    return {
        "images": [piece.url if isinstance(piece, Picture) else None for piece in pieces],
        "metadata": to_json(metadata),
        "general_metadata": to_json(general_metadata),
        "texts": [piece.text if isinstance(piece, Passage) else None for piece in pieces],
    }


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    with FORMAT.write(target.file(layout.shard_file("obelics", target.shard))) as table:

        def add(document: FinalDocument) -> Record:
            row = record(document)
            table.add(row, size=len(row["metadata"]) + 2 * sum(len(text or "") for text in row["texts"]))
            return row

        yield add
