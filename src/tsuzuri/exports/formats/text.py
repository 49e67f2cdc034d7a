"""The `text` export, in the layout of abeja-cc-ja-filtered."""

from collections.abc import Iterable
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Release, Target, TextFormat
from tsuzuri.exports.interleaving import text_of
from tsuzuri.exports.record_types import columns_of
from tsuzuri.exports.writing import TextSettings, row_groups, text_settings


class TextRecord(TypedDict):
    url: str
    content: str
    perplexity: float | None
    id: str
    title: str
    date: str | None
    topic: str | None
    copies: int


class Settings(TextSettings):
    passed: str


def settings(release: Release) -> Settings:
    from tsuzuri.judging.passed import passed_under

    return {**text_settings(release), "passed": passed_under(release.recipe)}


def record(document: FinalDocument, text_format: TextFormat) -> TextRecord:
    return {
        "url": document["url"],
        "content": text_of(document["segments"], text_format),
        "perplexity": document["perplexity"],
        "id": document["doc_id"],
        "title": document["title"],
        "date": document["date"],
        "topic": document["topic"],
        "copies": document["copies"],
    }


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    import pyarrow as pa

    from tsuzuri.storage.carried import carried_schema, in_json
    from tsuzuri.storage.tables import TableFormat
    from tsuzuri.storage.text_tables import PASSED_KEY

    columns, text_format = columns_of(TextRecord), target.settings["text_format"]
    carried = carried_schema(target.carried, TextRecord.__annotations__)
    rows = target.records(documents, lambda document: (record(document, text_format), document["carried"]))
    with TableFormat("text", 3, [*columns, *carried.fields]).write(target.first_file) as table:
        table.note(PASSED_KEY, target.settings["passed"])
        for group in row_groups(rows, lambda row: len(row[0]["content"]) + len(row[1] or "")):
            records, others = [each for each, _ in group], carried.arrays([each for _, each in group])
            own = pa.RecordBatch.from_pylist(records, pa.schema(columns))
            table.add_batch(pa.record_batch([*own.columns, *others.values()], [*own.schema.names, *others]))
            for each, *values in zip(records, *map(in_json, others.values()), strict=True):
                target.copy({**each, **dict(zip(others, values, strict=True))})


EXPORT = Export(
    file="text/{source}/{source}_filtered_{number}.parquet",
    takes="text",
    record=TextRecord,
    settings=settings,
    write=write,
    carries_columns=True,
)
