"""The `public` export: nothing that a page says or shows, and all that `regenerate` needs to get it back."""

import hashlib
from collections.abc import Iterable
from typing import TypedDict

from tsuzuri import __version__
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Release, Target, TextFormat
from tsuzuri.exports.formats import momiji
from tsuzuri.exports.writing import write_jsonl

FORMAT = "public/2"


class Settings(TypedDict):
    format: str
    version: str
    engine: str
    tables: bool
    first_use_only: bool
    drop_captions: bool
    mask_contacts: bool
    mask_private: bool
    join_broken_lines: bool
    text_format: TextFormat


class Replay(Settings):
    removed_lines: list[str]


class PublicRecord(TypedDict):
    docId: str
    url: str
    image_info: list[momiji.ListedImage]
    warc_filename: str | None
    warc_offset: int | None
    warc_length: int | None
    text_sha256: str
    replay: Replay
    date: str | None


def settings(release: Release) -> Settings:
    recipe = release.recipe
    return {
        "format": FORMAT,
        "version": __version__,
        "engine": recipe["extraction"]["engine"],
        "tables": recipe["extraction"]["tables"],
        "first_use_only": recipe["first_use_only"],
        "drop_captions": recipe["drop_captions"],
        "mask_contacts": recipe["mask_contacts"],
        "mask_private": recipe["mask_contacts"],
        "join_broken_lines": recipe["join_broken_lines"],
        "text_format": release.options.text_format,
    }


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def record(document: FinalDocument, replay: Settings) -> PublicRecord:
    # In hexadecimal, as many JSON readers would round a 64-bit number.
    removed_lines = [f"{line:016x}" for line in sorted(document["removed_lines"])]
    return {
        "docId": document["doc_id"],
        "url": document["url"],
        "image_info": list(momiji.listed_images(document).values()),
        "warc_filename": document["warc_filename"],
        "warc_offset": document["warc_offset"],
        "warc_length": document["warc_length"],
        "text_sha256": text_sha256(momiji.record(document, replay["text_format"])["text"]),
        "replay": {**replay, "removed_lines": removed_lines},
        "date": document["date"],
    }


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    write_jsonl(target, (record(document, target.settings) for document in documents))


EXPORT = Export(
    file="public/{source}_{number}.jsonl.gz",
    record=PublicRecord,
    settings=settings,
    write=write,
    card=lambda release: (
        "`public` holds no page text and no image bytes. `tsuzuri regenerate FOLDER/public --output OUT "
        "--allow-network` rebuilds the text. For WARC files that are not Common Crawl's, add `--archive` with their "
        "URL or folder."
    ),
)
