"""Files of public records: ours, and MOMIJI's, of which only ids, URLs and placeholders are relied on."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from tsuzuri.core.errors import TsuzuriError

FORMATS = ("public/1", "public/2", "public/3")
_SUFFIXES = (".jsonl.gz", ".jsonl", ".json.gz")


class ListedImage(BaseModel):
    url: str
    placeholder: str = Field(min_length=1)


class Replay(BaseModel):
    """The defaults are how MOMIJI's own records were made."""

    format: str = FORMATS[0]
    version: str = Field("0.1.0", max_length=40)
    """The Tsuzuri that wrote the record. The first release did not say."""
    population: Literal["interleaved", "text", "pairs"] = "interleaved"
    engine: Literal["trafilatura", "fast"] = "trafilatura"
    tables: bool = False
    first_use_only: bool = False
    mask_contacts: bool = False
    mask_private: bool = False
    """Keys, cards, accounts and homes were masked too. Up to 0.2.0 they were not."""
    drop_captions: bool = False
    join_broken_lines: bool = False
    text_format: Literal["plain", "markdown"] = "plain"
    removed_lines: list[Annotated[str, StringConstraints(pattern="^[0-9a-f]{16}$")]] = []


class PublicRecord(BaseModel):
    doc_id: str | int = Field(alias="docId")
    url: str
    image_info: list[ListedImage]
    warc_filename: str | None = None
    warc_offset: int | None = Field(None, ge=0, lt=1 << 62)
    warc_length: int | None = Field(None, ge=1)
    text_sha256: str | None = None
    replay: Replay | None = None


@dataclass
class Entry:
    line_number: int
    record: PublicRecord
    written: dict[str, Any]
    """The record as it stands in the file, with any keys that we do not know."""


def find_files(inputs: list[Path]) -> dict[str, Path]:
    """Each file, by the name of its output. A release folder stands for its public/."""
    files: dict[str, Path] = {}
    for given in inputs:
        if not given.exists():
            raise TsuzuriError(f"{given} does not exist.")
        folder = given / "public" if (given / "public").is_dir() else given
        found = sorted(path for path in folder.rglob("[!.]*") if path.name.lower().endswith(_SUFFIXES))
        if given.is_dir() and not found:
            raise TsuzuriError(f"{folder} holds no {' or '.join(_SUFFIXES)} file.")
        for path in found or [given]:
            name = path.relative_to(folder).as_posix() if found else path.name
            stem = next((name[: -len(suffix)] for suffix in _SUFFIXES if name.lower().endswith(suffix)), name)
            if not (earlier := files.setdefault(f"{stem}.jsonl.gz", path)).samefile(path):
                raise TsuzuriError(
                    f"{earlier} and {path} would both become {stem}.jsonl.gz. Give each its own --output."
                )
    return files


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as stream:
            yield from ((number, line) for number, line in enumerate(stream, 1) if line.strip())
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise TsuzuriError(f"{path} cannot be read as JSON lines in UTF-8: {error}") from None


def parse(path: Path, line_number: int, line: str) -> Entry:
    try:
        record = PublicRecord.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        key = f"`{'.'.join(map(str, first['loc']))}`: " if first["loc"] else ""
        raise TsuzuriError(f"{path}, line {line_number} is not a public record. {key}{first['msg']}.") from None
    if record.replay and record.replay.format not in FORMATS:
        raise TsuzuriError(f"{path} holds {record.replay.format[:40]!r}, but this Tsuzuri reads {', '.join(FORMATS)}.")
    return Entry(line_number, record, json.loads(line))
