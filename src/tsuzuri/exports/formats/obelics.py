"""The `obelics` export: Parquet with parallel lists of images and texts."""

from collections.abc import Iterable
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Target, TextFormat
from tsuzuri.exports.interleaving import Picture, images_by_url, pieces_of, texts_of
from tsuzuri.exports.writing import TextSettings, text_settings, to_json, write_parquet


class ObelicsRecord(TypedDict):
    images: list[str | None]
    metadata: str
    general_metadata: str
    texts: list[str | None]


def record(document: FinalDocument, text_format: TextFormat) -> ObelicsRecord:
    pieces, images = pieces_of(document, text_format), images_by_url(document)
    metadata = [
        {
            "document_url": document["url"],
            "src": piece.url,
            "alt_text": piece.alt,
            "original_width": images[piece.url]["width"],
            "original_height": images[piece.url]["height"],
            "caption": piece.caption,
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
        "id": document["doc_id"],
        "title": document["title"],
        "date": document["date"],
        "topic": document["topic"],
        "copies": document["copies"],
    }
    return {
        "images": [piece.url if isinstance(piece, Picture) else None for piece in pieces],
        "metadata": to_json(metadata),
        "general_metadata": to_json(general_metadata),
        "texts": texts_of(pieces, text_format),
    }


def _characters(row: ObelicsRecord) -> int:
    return len(row["metadata"]) + sum(len(text or "") for text in row["texts"])


def write(target: Target[TextSettings], documents: Iterable[FinalDocument]) -> None:
    records = target.records(documents, lambda document: record(document, target.settings["text_format"]))
    write_parquet(target, "obelics", 1, ObelicsRecord, records, _characters)


EXPORT = Export(file="obelics/{source}_{number}.parquet", record=ObelicsRecord, settings=text_settings, write=write)
