"""The `public` export: nothing that a page says or shows, and all that `regenerate` needs to get it back."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import TypedDict

from tsuzuri import __version__
from tsuzuri.core.final_documents import FinalDocument, PictureUse
from tsuzuri.exports.export import Export, Population, Release, Target, TextFormat
from tsuzuri.exports.formats import momiji
from tsuzuri.exports.writing import write_jsonl

FORMAT = "public/3"


class Settings(TypedDict):
    format: str
    version: str
    population: Population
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


class PublicDocument(PublicRecord):
    topic: str | None
    copies: int


def settings(release: Release, population: Population = "interleaved") -> Settings:
    recipe = release.recipe
    return {
        "format": FORMAT,
        "version": __version__,
        "population": population,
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


def annotations(record: Mapping[str, object]) -> dict[str, object]:
    """What a public record tells of its document that the page itself cannot."""
    return {key: record[key] for key in ("topic", "copies") if key in record}


def describing(
    page: FinalDocument | PictureUse, url: str, text: str, images: list[momiji.ListedImage], replay: Settings
) -> PublicRecord:
    # In hexadecimal, as many JSON readers would round a 64-bit number.
    removed_lines = [f"{line:016x}" for line in sorted(page["removed_lines"])]
    return {
        "docId": page["doc_id"],
        "url": url,
        "image_info": images,
        "warc_filename": page["warc_filename"],
        "warc_offset": page["warc_offset"],
        "warc_length": page["warc_length"],
        "text_sha256": text_sha256(text),
        "replay": {**replay, "removed_lines": removed_lines},
        "date": page["date"],
    }


def record(document: FinalDocument, replay: Settings) -> PublicDocument:
    text = momiji.record(document, replay["text_format"])["text"]
    described = describing(document, document["url"], text, list(momiji.listed_images(document).values()), replay)
    return {**described, "topic": document["topic"], "copies": document["copies"]}


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    write_jsonl(target, target.records(documents, lambda document: record(document, target.settings)))


def card(release: Release) -> str:
    return (
        "`public/` holds no page text and no image bytes. `tsuzuri regenerate FOLDER/public --output OUT "
        "--allow-network` rebuilds the texts, and with `--pictures` it also fetches the pictures of pairs. For WARC "
        "files that are not Common Crawl's, add `--archive` with their URL or folder."
    )


EXPORT = Export(
    file="public/{source}_{number}.jsonl.gz",
    record=PublicDocument,
    settings=settings,
    write=write,
    card=card,
    brings=lambda release: [f"public_{each}" for each in release.populations() if each != "interleaved"],
)
