"""Which records of one WARC file are read by one request."""

from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.regeneration.public_records import Entry

MANY_RECORDS = 8
BYTES_WORTH_A_REQUEST = 16 << 20
"""About what a stream delivers while a request waits for its turn."""
CHUNK_BYTES = 1 << 20


class Located(NamedTuple):
    offset: int
    length: int
    entries: list[Entry]
    """A page has one for each of its pairs."""

    @property
    def end(self) -> int:
        return self.offset + self.length


def spans(records: list[Located]) -> list[list[Located]]:
    """All in one stream if they are many and dense enough, else each alone. No two of a span overlap."""
    streamed: list[Located] = []
    alone: list[Located] = []
    for record in sorted(records, key=lambda record: record.offset):
        (alone if streamed and record.offset < streamed[-1].end else streamed).append(record)
    if len(streamed) < MANY_RECORDS or streamed[-1].end - streamed[0].offset > len(streamed) * BYTES_WORTH_A_REQUEST:
        return [[record] for record in records]
    return [streamed, *([record] for record in alone)]


def read_span(stream: BufferedIOBase, span: list[Located]) -> Iterator[tuple[list[Entry], bytes]]:
    """The stream stands at the first record. What lies between records is skipped without being inflated."""
    position = span[0].offset
    for record in span:
        while position < record.offset and (skipped := stream.read(min(CHUNK_BYTES, record.offset - position))):
            position += len(skipped)
        data = stream.read(record.length)
        if len(data) < record.length:
            raise TsuzuriError(f"The file ends before byte {record.end:,}.")
        position = record.end
        yield record.entries, data
