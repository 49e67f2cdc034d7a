"""The `webdataset` export: tar files of a bounded size, with each document's JSON and then its JPEGs."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Release, Target, TextFormat
from tsuzuri.exports.interleaving import Picture, image_name, images_by_url, pieces_of, tar_key, texts_of
from tsuzuri.exports.tars import TarSeries, TarSettings, tar_settings
from tsuzuri.exports.writing import TextSettings, jpeg_of, text_settings, to_json


class Settings(TarSettings, TextSettings):
    pass


class Sample(TypedDict):
    sample_id: str
    url: str
    texts: list[str | None]
    images: list[str | None]
    image_urls: list[str | None]
    captions: list[str | None]
    title: str
    date: str | None
    topic: str | None
    copies: int


class CopiedSample(Sample):
    tar: str


def record(document: FinalDocument, text_format: TextFormat) -> Sample:
    pieces = pieces_of(document, text_format)
    pictures = [piece if isinstance(piece, Picture) else None for piece in pieces]
    return {
        "sample_id": document["doc_id"],
        "url": document["url"],
        "texts": texts_of(pieces, text_format),
        "images": [image_name(document, position) if each else None for position, each in enumerate(pictures)],
        "image_urls": [each.url if each else None for each in pictures],
        "captions": [each.caption if each else None for each in pictures],
        "title": document["title"],
        "date": document["date"],
        "topic": document["topic"],
        "copies": document["copies"],
    }


def settings(release: Release) -> Settings:
    return {**tar_settings(release), **text_settings(release)}


def with_members(document: FinalDocument, settings: Settings) -> tuple[Sample, dict[str, bytes]]:
    sample = record(document, settings["text_format"])
    jpegs = {url: jpeg_of(image, settings["jpeg_max_side"]) for url, image in images_by_url(document).items()}
    named = zip(sample["images"], sample["image_urls"], strict=True)
    members = {f"{tar_key(document)}.json": to_json(sample).encode()}
    return sample, members | {name: jpegs[url] for name, url in named if name and url}


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    with ExitStack() as open_file:
        tars = TarSeries(target, target.settings["tar_bytes"], open_file)
        for sample, members in target.records(documents, lambda document: with_members(document, target.settings)):
            target.copy({**sample, "tar": tars.add(members)})


EXPORT = Export(
    file="webdataset/{source}_{number}-0000.tar",
    record=CopiedSample,
    settings=settings,
    write=write,
    writes_empty_files=False,
)
