"""The `text` export, in the layout of abeja-cc-ja-filtered."""

from collections.abc import Iterable
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Target, TextFormat
from tsuzuri.exports.interleaving import text_of
from tsuzuri.exports.writing import TextSettings, text_settings, write_parquet


class TextRecord(TypedDict):
    url: str
    content: str
    perplexity: float | None
    id: str
    title: str
    date: str | None


def record(document: FinalDocument, text_format: TextFormat) -> TextRecord:
    return {
        "url": document["url"],
        "content": text_of(document["segments"], text_format),
        "perplexity": document["perplexity"],
        "id": document["doc_id"],
        "title": document["title"],
        "date": document["date"],
    }


def write(target: Target[TextSettings], documents: Iterable[FinalDocument]) -> None:
    records = target.records(documents, lambda document: record(document, target.settings["text_format"]))
    write_parquet(target, "text", 2, TextRecord, records, lambda row: len(row["content"]))


EXPORT = Export(
    file="text/{source}/{source}_filtered_{number}.parquet",
    takes="text",
    record=TextRecord,
    settings=text_settings,
    write=write,
)
