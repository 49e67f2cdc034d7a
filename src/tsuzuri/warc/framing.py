"""Cutting a WARC file's bytes into records, whose headers FastWARC parses."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO, Generic, TypeVar, cast

from fastwarc.warc import ArchiveIterator, WarcRecord

from tsuzuri.warc.members import DamagedArchive, Inflater, Packed, Piece

MAX_HEADER_BYTES = 1 << 18
_BLANK_LINE = b"\r\n\r\n"

T = TypeVar("T")
Place = tuple[int, int] | None
"""A record's offset and length in the file, if it can be read by itself."""
Rest = Callable[[int], Piece | None]
"""Reads a record to its end. Returns what had not been parsed, unless that is more than the given number of bytes."""


class _Cut(Exception):
    pass


class Framing(Generic[T]):
    """Gives each record to `read`, which must call its `Rest`, and yields the results that are not None.

    Between gzip members `skim` may pass over some, and what it gives is yielded too.
    """

    def __init__(
        self,
        inflater: Inflater,
        read: Callable[[WarcRecord, Rest], T | None],
        skim: Callable[[Inflater], Iterator[Packed]] | None = None,
    ) -> None:
        self._inflater, self._read, self._skim = inflater, read, skim

    def __iter__(self) -> Iterator[tuple[T, Place] | Packed]:
        yield from self._one_in_each_member()
        if self._inflater.peek(1):
            yield from self._streamed()

    def _one_in_each_member(self) -> Iterator[tuple[T, Place] | Packed]:
        """As crawlers write them. Only the headers pass through FastWARC, which saves three copies of each page."""
        while True:
            if self._skim:
                yield from self._skim(self._inflater)
            if not ((member := self._inflater.peek_member()) and (framed := _sole_record(member))):
                return
            place = self._inflater.skip_member()
            if (result := self._read(*framed)) is not None:
                yield result, place

    def _streamed(self) -> Iterator[tuple[T, Place]]:
        """Any other layout. A record ends where the next begins, so each result waits for that."""
        inflater = self._inflater
        waiting: T | None = None
        start = inflater.tell()
        try:
            stream = cast(BinaryIO, inflater)  # FastWARC only reads and asks the position.
            for record in ArchiveIterator(
                stream, parse_http=False, stream_detect=False, max_header_len=MAX_HEADER_BYTES
            ):
                if waiting is not None:
                    yield waiting, inflater.locate(start, record.stream_pos)
                start, waiting = record.stream_pos, None
                inflater.forget_before(start)
                if _stated_length(record) is None:
                    raise _Cut("the header is cut short or has no Content-Length in the record")
                waiting = self._read(record, partial(_read_rest, record))
        except _Cut as problem:
            raise DamagedArchive(str(problem), inflater.offset_near(start)) from None
        except OSError as error:
            if error.errno:  # The disk's fault, not the file's.
                raise
            if waiting is not None:
                yield waiting, None
            raise DamagedArchive(f"{error} after the record", inflater.offset_near(start)) from None
        if waiting is not None:
            yield waiting, inflater.locate(start, inflater.tell())


def _sole_record(member: Piece) -> tuple[WarcRecord, Rest] | None:
    block = member.find(_BLANK_LINE, 0, MAX_HEADER_BYTES) + len(_BLANK_LINE)
    if block < len(_BLANK_LINE) or not member.startswith(b"WARC/") or not member.endswith(_BLANK_LINE):
        return None
    try:
        record = WarcRecord.from_bytes(bytes(member[: member.find(_BLANK_LINE, block) + len(_BLANK_LINE)]))
    except OSError:
        return None
    end, given = len(member) - len(_BLANK_LINE), record.content_length
    if _stated_length(record) != end - block:
        return None

    def rest(limit: int) -> Piece | None:
        start = block + given - record.content_length  # That counts what FastWARC was given and has not parsed.
        if end - start > limit:
            return None
        body = member if isinstance(member, bytearray) else bytearray(member)
        del body[end:], body[:start]  # A bytearray is trimmed without being copied.
        return body

    return record, rest


def _stated_length(record: WarcRecord) -> int | None:
    stated = (record.headers.get("Content-Length") or "").strip()
    return int(stated) if stated.isdecimal() and len(stated) < 20 else None


def _read_rest(record: WarcRecord, limit: int) -> bytes | None:
    expected = record.content_length
    rest = record.reader.read(expected) if expected <= limit else None
    if (record.consume() if rest is None else len(rest)) < expected:
        raise _Cut("the file ends in the middle of the record")
    return rest
