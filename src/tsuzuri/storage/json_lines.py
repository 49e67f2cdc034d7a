"""The objects of a JSONL file of any size: plain, gzip or zstd."""

import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.storage.user_files import encoding_of

LONGEST_LINE = 64 << 20
"""In characters."""
_SAMPLE_BYTES = 1 << 16
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\x50\x2a\x4d\x18": "zstd"}
# Not strict, as a text's tabs are often left unescaped.
_DECODER = json.JSONDecoder(strict=False)


def read_objects(path: Path) -> Iterator[tuple[int, int, dict[str, object] | ItemError]]:
    """For each line that is not blank or a comment: its number, its length, and its object or why it has none."""
    try:
        with _open(path) as stream:
            encoding = _encoding(stream.read(_SAMPLE_BYTES))
        # Bytes that are no text become lone surrogates, which spoil only their own row.
        with io.TextIOWrapper(io.BufferedReader(_open(path), 1 << 20), encoding, "surrogateescape") as lines:
            for number, line in enumerate(_lines(lines), 1):
                if line is None:
                    yield number, 0, ItemError("too_large")
                elif line not in ("", "[", "]") and not line.startswith(("#", "//", "```")):
                    yield number, len(line), _parsed(line)
    except (OSError, UnicodeError, zlib.error, pa.ArrowException) as error:
        raise TsuzuriError(f"{path} cannot be read as JSONL: {error}") from None


def _open(path: Path) -> pa.NativeFile:
    with path.open("rb") as file:
        start = file.read(4)
    return pa.input_stream(path, next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), None))


def _encoding(sample: bytes) -> str:
    """By the first whole lines. A few damaged ones must not make a file of UTF-8 pass for CP932."""
    if (marked := json.detect_encoding(sample)) != "utf-8":
        return marked
    lines = [line for line in sample.splitlines()[: -1 if len(sample) == _SAMPLE_BYTES else None] if not line.isascii()]
    damaged = sum(line.decode(errors="ignore").encode() != line for line in lines)
    return (2 * damaged > len(lines) and encoding_of(b"\n".join(lines))) or "utf-8"


def _lines(stream: io.TextIOWrapper) -> Iterator[str | None]:
    """Without the marks that joined files and a JSON array put around an object. None stands for one too long."""
    while line := stream.readline(LONGEST_LINE):
        if len(line) < LONGEST_LINE or line.endswith("\n"):
            yield line.strip("\ufeff\u3000\xa0\x1a\x1e\0 \t\n,")
            continue
        while line and not line.endswith("\n"):
            line = stream.readline(LONGEST_LINE)
        yield None


def _parsed(line: str) -> dict[str, object] | ItemError:
    try:
        value = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return ItemError("not_json")
    return value if isinstance(value, dict) else ItemError("not_an_object")
