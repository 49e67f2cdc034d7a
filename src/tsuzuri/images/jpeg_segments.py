"""The structure of a JPEG file, which Pillow neither shows nor can rewrite without decoding."""

import re
from collections.abc import Iterator

from tsuzuri.core.errors import ItemError

MAX_SCANS = 64
"""Encoders write about 10. Each costs a pass over the whole picture, and can be as short as a few bytes."""
MAX_SEGMENTS = 10_000

_START, _END = b"\xff\xd8", b"\xff\xd9"
_SCAN, _JFIF, _ADOBE = 0xDA, 0xE0, 0xEE
_METADATA = {*range(0xE0, 0xF0), 0xFE}
_LOSSLESS_OR_ARITHMETIC_FRAMES = {0xC3, 0xC5, 0xC6, 0xC7, 0xC9, 0xCA, 0xCB, 0xCD, 0xCE, 0xCF}
_PLAIN_JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
# Stuffed zeros, restart markers and padding belong to the compressed data.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")


def is_jpeg(data: bytes) -> bool:
    return data.startswith(_START)


def check(data: bytes) -> None:
    """Refuse the codings that browsers do not show, and files that are built to take long."""
    scans = 0
    for count, (marker, _) in enumerate(_segments(data), 1):
        if marker in _LOSSLESS_OR_ARITHMETIC_FRAMES:
            raise ItemError("not_an_image")
        scans += marker == _SCAN
        if scans > MAX_SCANS or count > MAX_SEGMENTS:
            raise ItemError("too_many_parts")
    if not scans:  # Pillow would go on to a second picture, which nothing here has looked at.
        raise ItemError("damaged")


def without_metadata(data: bytes) -> bytes:
    """The same compressed pixels without EXIF, XMP, profiles, comments, thumbnails or bytes after the end."""
    kept: list[bytes | memoryview] = [_START]
    for marker, segment in _segments(data):
        # These two tell a decoder the colour space.
        if marker == _JFIF and segment[4:9] == b"JFIF\x00" and len(segment) >= len(_PLAIN_JFIF):
            kept.append(_PLAIN_JFIF)
        elif marker == _ADOBE and segment[4:9] == b"Adobe" and len(segment) >= 16:
            kept += [b"\xff\xee\x00\x0e", segment[4:16]]
        elif marker not in _METADATA:
            kept.append(segment)
    return b"".join([*kept, _END])


def _segments(data: bytes) -> Iterator[tuple[int, memoryview]]:
    """Each segment of the first picture, with its marker. A scan includes its compressed data."""
    view = memoryview(data)
    found = _MARKER.search(data, len(_START))
    while found and found.group() != _END:
        start, marker = found.start(), found.group()[1]
        end = start + 2 + max(2, int.from_bytes(view[start + 2 : start + 4]))
        found = _MARKER.search(data, end)
        if marker == _SCAN:
            end = found.start() if found else len(data)
        yield marker, view[start:end]
