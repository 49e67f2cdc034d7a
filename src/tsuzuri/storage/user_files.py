"""Text files that users write or save from a spreadsheet: configs, word lists, path lists and manifests."""

import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tsuzuri.core.errors import TsuzuriError

_ENCODINGS = ["utf_8", "utf_16", "cp932"]


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open text as editors and Japanese Excel save it, gzipped or not. Line ends stay, as the csv module needs."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise TsuzuriError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if (encoding := encoding_of(data)) is None:
        raise TsuzuriError(f"{path} is not text in UTF-8, UTF-16 or CP932 (Shift_JIS). Save it again as UTF-8.")
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as stream:
        yield stream


def encoding_of(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # Not the library's `best`, which takes a short line of UTF-8 for CP932 where that reads more like a word.
    encodings = [reading.encoding for reading in readings]
    return "utf-8-sig" if "utf_8" in encodings else next(iter(encodings), None)


def read_list(path: Path) -> list[str]:
    """One entry a line. Blank lines and lines that start with # are left out."""
    with open_text(path) as stream:
        return [entry for line in stream if (entry := line.strip()) and not entry.startswith("#")]
