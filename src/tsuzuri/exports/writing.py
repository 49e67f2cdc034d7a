"""What the formats' writers share."""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from tsuzuri.core.final_documents import FinalImage
from tsuzuri.exports.record_types import columns_of
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.image_bytes import read_image

if TYPE_CHECKING:
    from tsuzuri.exports.export import Release, Target, TextFormat

Record = dict[str, Any]
"""One that was read back from a file, which may be another publisher's."""
R = TypeVar("R", bound=Mapping[str, object])
T = TypeVar("T")
_GROUP_ROWS, _GROUP_CHARACTERS = 5000, 16 << 20


class TextSettings(TypedDict):
    text_format: TextFormat


def text_settings(release: Release) -> TextSettings:
    return {"text_format": release.options.text_format}


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@contextmanager
def jsonl_writer(path: Path) -> Iterator[Callable[[R], R]]:
    """Gzip with neither a name nor a time in its header, so that equal records give equal bytes."""
    with atomic_path(path) as partial, partial.open("wb") as raw, gzip.GzipFile("", "wb", 4, raw, mtime=0) as stream:

        def add(record: R) -> R:
            stream.write(to_json(record).encode() + b"\n")
            return record

        yield add


def write_jsonl(target: Target[Any], records: Iterable[R]) -> None:
    add: Callable[[R], R]
    with jsonl_writer(target.first_file) as add:
        for record in records:
            add(record)


def write_parquet(
    target: Target[Any], name: str, version: int, kind: type[R], records: Iterable[R], characters: Callable[[R], int]
) -> None:
    """`characters` says about how large a record is, which bounds the memory of a row group."""
    from tsuzuri.storage.tables import TableFormat

    with TableFormat(name, version, columns_of(kind), _GROUP_ROWS).write(target.first_file) as table:
        for record in records:
            table.add(record, size=2 * characters(record))
            target.copy(record)


def row_groups(rows: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    group, held = [], 0
    for row in rows:
        group.append(row)
        held += characters(row)
        if len(group) == _GROUP_ROWS or held >= _GROUP_CHARACTERS:
            yield group
            group, held = [], 0
    if group:
        yield group


def jpeg_of(image: FinalImage, max_side: int | None) -> bytes:
    from tsuzuri.images.decoding import to_jpeg

    return to_jpeg(read_image(image), max_side, face_boxes=image.get("face_boxes"))
