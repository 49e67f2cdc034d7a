"""The `text` export, in the layout of abeja-cc-ja-filtered."""

from collections.abc import Iterator
from contextlib import contextmanager

from tsuzuri.core.documents import plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout
from tsuzuri.exports.writing import AddDocument, Record, Target
from tsuzuri.storage.schemas.columns import NUMBER, TEXT
from tsuzuri.storage.tables import TableFormat

FIELDS = [("url", TEXT), ("content", TEXT), ("perplexity", NUMBER)]
FORMAT = TableFormat("text", 1, FIELDS, 5000)


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    with FORMAT.write(target.file(layout.shard_file("text", target.shard))) as table:

        def add(document: FinalDocument) -> Record:
            content = plain_text(document["segments"])
            row = {"url": document["url"], "content": content, "perplexity": document["perplexity"]}
            table.add(row, size=2 * len(content))
            return row

        yield add
