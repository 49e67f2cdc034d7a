"""The `vila` export: gzip JSONL in mmc4's style, and the pickles that VILA's LazyMMC4Dataset reads."""

import base64
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Release, Target, TextFormat
from tsuzuri.exports.formats.momiji import how_to_get_images
from tsuzuri.exports.interleaving import Passage, Sentence, image_name, images_by_url, pieces_of
from tsuzuri.exports.writing import TextSettings, jpeg_of, jsonl_writer, text_settings, write_jsonl
from tsuzuri.images.similarities import MAX_MATRIX_CELLS
from tsuzuri.storage.atomic import atomic_path, write_text

PICKLES = "vila_pickles"
PICKLE_DOCUMENTS = 200
"""For each WARC file of the shard. The loader deals out whole files, so a small run needs small ones; it reads one
folder, so a whole crawl must not have many."""


class Settings(TextSettings):
    vila_pickles: bool
    jpeg_max_side: int | None


class ImageInfo(TypedDict):
    image_name: str
    raw_url: str
    matched_text_index: int
    caption: str | None


class VilaRecord(TypedDict):
    url: str
    text_list: list[str]
    image_info: list[ImageInfo]
    similarity_matrix: list[list[float]]
    id: str
    title: str
    date: str | None


def record(document: FinalDocument, text_format: TextFormat = "plain") -> VilaRecord:
    """An image stands before its sentence. One that no text follows gets an empty sentence of its own."""
    pieces, images = pieces_of(document, text_format), images_by_url(document)
    sentences: list[Sentence] = []
    image_info: list[ImageInfo] = []
    for position, (piece, following) in enumerate(zip(pieces, [*pieces, None][1:], strict=True)):
        if isinstance(piece, Passage):
            sentences += piece.sentences
            continue
        name, index = image_name(document, position), len(sentences)
        image_info.append(
            {"image_name": name, "raw_url": piece.url, "matched_text_index": index, "caption": piece.caption}
        )
        # The loader's sort is not stable, so two images on one sentence could change places.
        if not isinstance(following, Passage):
            sentences.append(Sentence("", range(0)))
    fits = len(image_info) * len(sentences) <= MAX_MATRIX_CELLS  # Else its rows are empty, as VILA only counts them.
    return {
        "url": document["url"],
        "text_list": [sentence.text for sentence in sentences],
        "image_info": image_info,
        "similarity_matrix": [
            _row(images[each["raw_url"]]["similarities"], each["matched_text_index"], sentences) if fits else []
            for each in image_info
        ],
        "id": document["doc_id"],
        "title": document["title"],
        "date": document["date"],
    }


def _row(measured: list[float] | None, match: int, sentences: list[Sentence]) -> list[float]:
    if measured is None:
        return [0.0] * match + [1.0] + [0.0] * (len(sentences) - match - 1)
    return measured and [max((measured[index] for index in each.covers), default=0.0) for each in sentences]


def settings(release: Release) -> Settings:
    pickles = release.options.vila_pickles
    max_side = release.options.jpeg_max_side if pickles else None
    return {**text_settings(release), "vila_pickles": pickles, "jpeg_max_side": max_side}


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    text_format = target.settings["text_format"]
    if not target.settings["vila_pickles"]:
        write_jsonl(target, (record(document, text_format) for document in documents))
        return
    add: Callable[[VilaRecord], VilaRecord]
    with jsonl_writer(target.first_file) as add:
        max_side = target.settings["jpeg_max_side"]
        samples = (_with_image_bytes(add(record(each, text_format)), each, max_side) for each in documents)
        # No empty pickle: a GPU that was dealt only such files would make the whole dataset's length zero.
        for part, first in enumerate(samples):
            name = f"{PICKLES}/{target.shard}-{part:04d}"
            rest = islice(samples, PICKLE_DOCUMENTS * target.input_files - 1)
            count = _write_pickle(target.file(f"{name}.pkl"), chain([first], rest))
            write_text(target.file(f"{name}.count"), str(count))


class _StreamedList:
    """Unpickles as a plain list, but is written without all its items being in memory."""

    def __init__(self, items: Iterable[object]) -> None:
        self._items, self.length = items, 0

    def _counted(self) -> Iterator[object]:
        for item in self._items:
            self.length += 1
            yield item

    def __reduce__(self) -> tuple[type, tuple[()], None, Iterator[object]]:
        return list, (), None, self._counted()


def _write_pickle(path: Path, samples: Iterable[object]) -> int:
    with atomic_path(path) as partial, partial.open("wb") as stream:
        pickler, listed = pickle.Pickler(stream, protocol=4), _StreamedList(samples)
        pickler.fast = True  # No memo, which would hold every image and make the bytes depend on object identity.
        pickler.dump(listed)
    return listed.length


def _with_image_bytes(sample: VilaRecord, document: FinalDocument, max_side: int | None) -> dict[str, object]:
    images = images_by_url(document)
    image_info = [
        {**each, "image_base64": base64.b64encode(jpeg_of(images[each["raw_url"]], max_side)).decode()}
        for each in sample["image_info"]
    ]
    return {**sample, "image_info": image_info}


def card(release: Release) -> str:
    pickles = f"`{PICKLES}/` is the `data_path` for VILA's `LazyMMC4Dataset`." if release.options.vila_pickles else ""
    return f"{how_to_get_images(release)}\n\n{pickles}"


EXPORT = Export(
    file="vila/{source}_{number}.jsonl.gz",
    record=VilaRecord,
    settings=settings,
    write=write,
    card=card,
    other_folders=[PICKLES],
)
