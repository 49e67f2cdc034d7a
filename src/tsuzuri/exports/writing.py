"""What the writers share. Each format's module has `FIELDS`, its records' schema, and `writer(target)`."""

import gzip
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.core.final_documents import FinalDocument, FinalImage
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.image_bytes import read_image

Record = dict[str, Any]
AddDocument = Callable[[FinalDocument], Record]
"""Writes one document, and returns the record that it became."""


@dataclass
class Target:
    """One shard of one split."""

    folder: Path
    shard: str
    settings: Mapping[str, Any]
    files: list[Path] = field(default_factory=list)

    def file(self, name: str) -> Path:
        """The path of a file that is about to be written."""
        self.files.append(self.folder / name)
        return self.files[-1]


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@contextmanager
def jsonl_writer(path: Path) -> Iterator[Callable[[Record], Record]]:
    """Gzip with neither a name nor a time in its header, so that equal records give equal bytes."""
    with atomic_path(path) as partial, partial.open("wb") as raw, gzip.GzipFile("", "wb", 4, raw, mtime=0) as stream:

        def add(record: Record) -> Record:
            stream.write(to_json(record).encode() + b"\n")
            return record

        yield add


def jpeg_of(image: FinalImage, max_side: int | None) -> bytes:
    from tsuzuri.images.decoding import to_jpeg

    try:
        return to_jpeg(read_image(image), max_side)
    except ItemError as error:
        raise TsuzuriError(
            f"{image['url']} cannot be made a JPEG ({error.reason}). List it under `takedown` to leave it out."
        ) from None
