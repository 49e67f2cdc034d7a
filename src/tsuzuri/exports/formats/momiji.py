"""The `momiji` export: gzip JSONL with placeholders."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument, FinalImage
from tsuzuri.exports.export import Export, Release, Target, TextFormat
from tsuzuri.exports.interleaving import Passage, Picture, images_by_url, pieces_of
from tsuzuri.exports.writing import TextSettings, text_settings, write_jsonl


class ListedImage(TypedDict):
    placeholder: str
    url: str
    original_width: int
    original_height: int


class ImageInfo(ListedImage):
    alt: str
    caption: str | None


class Content(TypedDict):
    text: str
    text_list: list[str]
    image_info: list[ImageInfo]


class _Head(TypedDict):
    docId: str
    url: str


class MomijiRecord(_Head, Content):
    title: str
    date: str | None
    topic: str | None
    copies: int


class SentenceSettings(TextSettings):
    join_broken_lines: bool


def sentence_settings(release: Release) -> SentenceSettings:
    return {**text_settings(release), "join_broken_lines": release.recipe["join_broken_lines"]}


def listed_image(number: int, image: FinalImage) -> ListedImage:
    return {
        "placeholder": f"<image{number:03d}>",
        "url": image["url"],
        "original_width": image["width"],
        "original_height": image["height"],
    }


def listed_images(document: FinalDocument) -> dict[str, ListedImage]:
    return {url: listed_image(number, image) for number, (url, image) in enumerate(images_by_url(document).items(), 1)}


def record(document: FinalDocument, text_format: TextFormat = "plain", join_lines: bool = False) -> MomijiRecord:
    return {
        "docId": document["doc_id"],
        "url": document["url"],
        **content(pieces_of(document, text_format, join_lines), listed_images(document)),
        "title": document["title"],
        "date": document["date"],
        "topic": document["topic"],
        "copies": document["copies"],
    }


def content(pieces: list[Passage | Picture], listed: Mapping[str, ListedImage]) -> Content:
    """`listed` has each image's entry by URL, and the page adds its `alt` and `caption`."""
    text: list[str] = []
    items: list[str] = []
    image_info: dict[str, ImageInfo] = {}
    for piece in pieces:
        if isinstance(piece, Picture):
            image = image_info.setdefault(piece.url, {**listed[piece.url], "alt": piece.alt, "caption": piece.caption})
            text += [piece.gap, image["placeholder"]]
            items.append(image["placeholder"])
        else:
            text += [piece.gap, piece.text]
            items += (sentence.text for sentence in piece.sentences)
    return {"text": "".join(text[1:]), "text_list": items, "image_info": list(image_info.values())}


def write(target: Target[SentenceSettings], documents: Iterable[FinalDocument]) -> None:
    text_format, join_lines = target.settings["text_format"], target.settings["join_broken_lines"]
    write_jsonl(target, target.records(documents, lambda document: record(document, text_format, join_lines)))


def how_to_get_images(release: Release) -> str:
    if not release.recipe["with_images"]:
        return ""
    where = (
        "from `webdataset/`. There, `sample_id` is the `docId`, `image_urls` lies parallel to `images`, and a file's "
        "name is VILA's `image_name`."
        if "webdataset" in release.exports
        else "while this folder lies in its run folder. The release itself has them only with the `webdataset` export."
    )
    return (
        "`momiji` and `vila` records name their images. `tsuzuri.exports.image_access.with_images(FILE)` gives each "
        f"record with its JPEGs {where}"
    )


EXPORT = Export(
    file="momiji/{source}_{number}.jsonl.gz",
    record=MomijiRecord,
    settings=sentence_settings,
    write=write,
    card=how_to_get_images,
)
