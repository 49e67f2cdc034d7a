"""Undoing an HTTP body's transfer and content codings, whose headers archives often state falsely."""

import io
import re
import zlib
from collections.abc import Callable

from fastwarc.stream_io import BrotliReader, ChunkedReader, GzipReader, WarcReader, ZstdReader

from tsuzuri.core.errors import ItemError
from tsuzuri.warc.members import Piece

_CHUNK_SIZE_LINE = re.compile(rb"[0-9a-fA-F]{1,8}[ \t]*(;[^\r\n]*)?\r?\n")
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|meta|title|div|p)[\s>]", re.IGNORECASE)
_PIECE = 1 << 16


def decoded_body(body: Piece, codings: list[str], limit: int) -> Piece:
    """`codings` are in the order in which the server applied them."""
    for coding in reversed(codings):
        if coding == "chunked":
            if _CHUNK_SIZE_LINE.match(body):
                body = _read(ChunkedReader, body, limit) or body
        elif coding in ("gzip", "x-gzip"):
            if body.startswith(b"\x1f\x8b"):
                body = _read(GzipReader, body, limit) or _as_markup(body)
        elif coding == "br":
            body = _read(BrotliReader, body, limit) or _as_markup(body)
        elif coding == "zstd":
            body = _read(ZstdReader, body, limit) or _as_markup(body)
        elif coding == "deflate":
            body = _inflate(body, limit) or _as_markup(body)
        if len(body) > limit:
            raise ItemError("too_large")
    return body


def _read(reader_type: Callable[[io.BytesIO], WarcReader], body: Piece, limit: int) -> bytes:
    """Stop just past the limit. A body that the crawler cut short gives its beginning, as a plain one would."""
    decoded = bytearray()
    try:
        reader = reader_type(io.BytesIO(body))
        while len(decoded) <= limit and (piece := reader.read(_PIECE)):
            decoded += piece
    except OSError:
        # Chunks before the fault are as they were sent; inflated bytes before a fault may be wrong.
        return bytes(decoded) if reader_type is ChunkedReader else b""
    return bytes(decoded)


def _inflate(body: Piece, limit: int) -> bytes:
    # Servers send "deflate" with or without the zlib header, whose first byte ends in 8.
    window = zlib.MAX_WBITS if body[:1] and body[0] & 0xF == 8 else -zlib.MAX_WBITS
    try:
        return b"" if _MARKUP.search(body, 0, 64) else zlib.decompressobj(window).decompress(body, limit + 1)
    except zlib.error:
        return b""


def _as_markup(body: Piece) -> Piece:
    """What would not decode is either plain under a false header, or damaged."""
    if body and not _MARKUP.search(body, 0, 4096):
        raise ItemError("damaged_body")
    return body
