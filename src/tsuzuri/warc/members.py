"""The bytes of a WARC file, decompressed and checked.

FastWARC reads a gzip file that was cut short without complaint, and does not say how long a member is. Finding the
members here gives both, and lets libdeflate inflate each in one call, at twice the speed of a streaming decoder.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import deflate
import stringzilla
import xxhash

GZIP_MAGIC = b"\x1f\x8b\x08"
READ_BYTES = 1 << 20
LARGEST_WHOLE_MEMBER = 32 << 20
_PLAIN_HEADER_BYTES, _TRAILER_BYTES = 10, 8

Piece = bytes | bytearray


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class DamagedArchive(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(f"{problem} at offset {offset}")


class Packed(NamedTuple):
    """A gzip member as it lies in the file."""

    offset: int
    data: memoryview


class Inflater:
    """A file-like view of the uncompressed bytes that can map a position in them back to the file.

    `on_damage` is told of a gzip member that cannot be read. If it returns, reading goes on at the next member.
    """

    def __init__(self, stream: Readable, on_damage: Callable[[DamagedArchive], None], offset: int = 0) -> None:
        self._stream = stream
        self._on_damage = on_damage
        self._buffer = b""
        self._start = 0  # of what is still to read in the buffer
        self._buffer_offset = offset
        self._magics: deque[int] = deque()  # file offsets, from here to the end of the buffer
        self._members: deque[tuple[int, int, int, int]] = deque()  # inflated start and end, file offset and length
        self._position = 0
        self._piece: Piece = b""
        self._piece_used = 0
        self.cut_short = False
        self.checksum = xxhash.xxh3_128()
        self._read_more()
        self.compressed = self._buffer.startswith(GZIP_MAGIC[:2])
        self._pieces = self._inflate_all() if self.compressed else self._copy_all()

    @property
    def offset(self) -> int:
        """How far the file itself has been consumed."""
        return self._buffer_offset + self._start

    def peek(self, size: int) -> Piece:
        if self._piece_used == len(self._piece):
            self._piece, self._piece_used = next(self._pieces, b""), 0
        return self._piece[self._piece_used : self._piece_used + size]

    def read(self, size: int) -> Piece:
        data = self.peek(size)
        self._piece_used += len(data)
        self._position += len(data)
        return data

    def peek_member(self) -> Piece | None:
        """The next bytes, if they are one whole gzip member."""
        if (
            self.peek(1)
            and self._members
            and self._members[0][:2] == (self._position, self._position + len(self._piece))
        ):
            return self._piece
        return None

    def skip_member(self) -> tuple[int, int]:
        """Pass over what `peek_member` gave, and return its offset and length in the file."""
        _, self._position, offset, length = self._members.popleft()
        self._piece, self._piece_used = b"", 0
        return offset, length

    def peek_packed(self) -> tuple[memoryview, memoryview, memoryview] | None:
        """Between members: what seem to be the next three, not inflated. Those beyond the file's end are empty."""
        if not self.compressed or self._piece:
            return None
        third_end, base, magics = self._next_magic(passing=2), self._buffer_offset, self._magics
        first_end, second_end = (
            (magics[0], magics[1]) if len(magics) > 1 else (magics[0] if magics else third_end, third_end)
        )
        view, second, third = memoryview(self._buffer), first_end - base, second_end - base
        return view[self._start : second], view[second:third], view[third : third_end - base]

    def skip_to(self, offset: int) -> None:
        """Pass over some of what `peek_packed` gave."""
        self._start = offset - self._buffer_offset

    def tell(self) -> int:
        return self._position

    def locate(self, start: int, end: int) -> tuple[int, int] | None:
        """The file offset and length of the inflated range, unless it shares a gzip member with other bytes."""
        if not self.compressed:
            return start, end - start
        self.forget_before(start)
        if self._members and self._members[0][:2] == (start, end):
            return self._members[0][2:]
        return None

    def forget_before(self, position: int) -> None:
        while self._members and self._members[0][1] <= position:
            self._members.popleft()

    def offset_near(self, position: int) -> int:
        self.forget_before(position)
        if not self.compressed:
            return position
        return self._members[0][2] if self._members else self.offset

    def _read_more(self) -> bool:
        data = self._stream.read(READ_BYTES)
        self.checksum.update(data)
        self._buffer_offset += self._start
        self._buffer, self._start = self._buffer[self._start :] + data, 0
        found = max(-1, len(self._buffer) - len(data) - len(GZIP_MAGIC))
        while (found := stringzilla.find(self._buffer, GZIP_MAGIC, found + 1)) >= 0:
            self._magics.append(self._buffer_offset + found)
        return bool(data)

    def _has_more(self) -> bool:
        return self._start < len(self._buffer) or self._read_more()

    def _copy_all(self) -> Iterator[Piece]:
        while self._has_more():
            self._start = len(self._buffer)
            self._magics.clear()
            yield self._buffer

    def _inflate_all(self) -> Iterator[Piece]:
        while self._has_more():
            position, offset = self._position, self.offset
            if self._buffer[self._start] == 0:  # Tape and block padding, which gzip itself ignores.
                self._start = len(self._buffer) - len(self._buffer[self._start :].lstrip(b"\0"))
            elif whole := self._inflate_whole_member():
                self._members.append((position, position + len(whole), offset, self.offset - offset))
                yield whole
            else:
                yield from self._inflate_in_pieces()

    def _next_magic(self, passing: int = 0) -> int:
        """Where in the file a later member seems to begin. The three bytes also occur by chance, once in 16 MB."""
        magics, offset = self._magics, self._buffer_offset + self._start
        while True:
            while magics and magics[0] <= offset:
                magics.popleft()
            if len(magics) > passing:
                return magics[passing]
            if len(self._buffer) - self._start > LARGEST_WHOLE_MEMBER or not self._read_more():
                return self._buffer_offset + len(self._buffer)

    def _inflate_whole_member(self) -> bytearray | None:
        end = self._next_magic()
        data = inflated(memoryview(self._buffer)[self._start : end - self._buffer_offset])
        if data:
            self._start = end - self._buffer_offset
        return data

    def _inflate_in_pieces(self) -> Iterator[Piece]:
        """For a member that is huge, damaged, or holds the magic bytes."""
        position, offset = self._position, self.offset
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
        held = bytearray()  # Until the checksum is seen, so that a damaged member gives nothing.
        while not inflater.eof:
            while self._magics and self._magics[0] < self.offset:
                self._magics.popleft()
            if not self._has_more():
                self.cut_short = True
                self._on_damage(DamagedArchive("the file ends in the middle of the gzip member", offset))
                break
            data = self._buffer[self._start : self._start + 4096]
            try:
                held += inflater.decompress(data)
            except zlib.error:
                self._on_damage(DamagedArchive("the gzip data is corrupt in the member", offset))
                self._start = self._next_magic() - self._buffer_offset
                return
            self._start += len(data) - len(inflater.unused_data)
            if len(held) > LARGEST_WHOLE_MEMBER:
                yield bytes(held)
                held.clear()
        if held:
            self._members.append((position, self._position + len(held), offset, self.offset - offset))
            yield bytes(held)


def stated_size(member: memoryview) -> int:
    """What the member's trailer says that it holds."""
    return int.from_bytes(member[-4:], "little")


def inflated(member: memoryview, largest: int | None = None) -> bytearray | None:
    """None unless these bytes are exactly one sound member."""
    size = stated_size(member)
    if (
        len(member) < _PLAIN_HEADER_BYTES
        or not 0 < size <= (largest or LARGEST_WHOLE_MEMBER)
        or member[:3] != GZIP_MAGIC
    ):
        return None
    try:
        if member[3]:  # Flags: the header is longer than usual.
            data = deflate.gzip_decompress(member)
        else:
            data = deflate.deflate_decompress(member[_PLAIN_HEADER_BYTES:-_TRAILER_BYTES], size)
    except (deflate.DeflateError, ValueError):
        return None
    # libdeflate ignores whatever follows the member, so this also shows that the trailer read here is its own.
    return data if len(data) == size and deflate.crc32(data) == int.from_bytes(member[-8:-4], "little") else None
