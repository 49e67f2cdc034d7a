"""The `vila` export: gzip JSONL in mmc4's style, and the pickles that VILA's LazyMMC4Dataset reads."""

import base64
import pickle
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout
from tsuzuri.exports.interleaving import Passage, image_name, images_by_url, pieces_of
from tsuzuri.exports.writing import AddDocument, Record, Target, jpeg_of, jsonl_writer
from tsuzuri.storage.atomic import atomic_path, write_text
from tsuzuri.storage.schemas.columns import NAMES, NUMBER, TEXT, WHOLE

FIELDS = [
    ("url", TEXT),
    ("text_list", NAMES),
    ("image_info", pa.list_(pa.struct([("image_name", TEXT), ("raw_url", TEXT), ("matched_text_index", WHOLE)]))),
    ("similarity_matrix", pa.list_(pa.list_(NUMBER))),
]
PICKLE_DOCUMENTS = 200
"""The loader deals out whole files and trains on as many documents as the poorest GPU got, so files are small."""
MAX_MATRIX_CELLS = 4_000_000
"""The matrix grows as the square of a gallery's size. Past this its rows are empty, as VILA only counts them."""


def record(document: FinalDocument) -> Record:
    """An image stands before its sentence. One that no text follows gets an empty sentence of its own."""
    pieces = pieces_of(document)
    sentences: list[str] = []
    image_info: list[Record] = []
    for position, (piece, following) in enumerate(zip(pieces, [*pieces, None][1:], strict=True)):
        if isinstance(piece, Passage):
            sentences += piece.sentences
            continue
        name = image_name(document, position)
        image_info.append({"image_name": name, "raw_url": piece.url, "matched_text_index": len(sentences)})
        # The loader's sort is not stable, so two images on one sentence could change places.
        if not isinstance(following, Passage):
            sentences.append("")
    similarities = _similarities([image["matched_text_index"] for image in image_info], len(sentences))
    return {"url": document["url"], "text_list": sentences, "image_info": image_info, "similarity_matrix": similarities}


def _similarities(matches: list[int], sentences: int) -> list[list[float]]:
    if len(matches) * sentences > MAX_MATRIX_CELLS:
        return [[] for _ in matches]
    return [[0.0] * match + [1.0] + [0.0] * (sentences - match - 1) for match in matches]


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    waiting: list[FinalDocument] = []
    parts = 0

    def write_pickle() -> None:
        nonlocal parts
        _write_pickle(waiting, target, layout.pickle_file(target.shard, parts))
        waiting.clear()
        parts += 1

    with jsonl_writer(target.file(layout.shard_file("vila", target.shard))) as add_record:

        def add(document: FinalDocument) -> Record:
            if target.settings["pickles"]:
                waiting.append(document)
                if len(waiting) == PICKLE_DOCUMENTS:
                    write_pickle()
            return add_record(record(document))

        yield add
        # No empty pickle: a GPU that was dealt only such files would make the whole dataset's length zero.
        if waiting:
            write_pickle()


class _StreamedList:
    """Unpickles as a plain list, but is written without all its items being in memory."""

    def __init__(self, items: Iterator[Record]) -> None:
        self._items = items

    def __reduce__(self) -> tuple[type, tuple[()], None, Iterator[Record]]:
        return list, (), None, self._items


def _write_pickle(documents: list[FinalDocument], target: Target, name: str) -> None:
    records = (_with_image_bytes(document, target.settings["jpeg_max_side"]) for document in documents)
    with atomic_path(target.file(name)) as partial, partial.open("wb") as stream:
        pickler = pickle.Pickler(stream, protocol=4)
        pickler.fast = True  # No memo, which would hold every image and make the bytes depend on object identity.
        pickler.dump(_StreamedList(records))
    write_text(target.file(name.removesuffix(".pkl") + ".count"), str(len(documents)))


def _with_image_bytes(document: FinalDocument, max_side: int | None) -> Record:
    sample, images = record(document), images_by_url(document)
    for image in sample["image_info"]:
        image["image_base64"] = base64.b64encode(jpeg_of(images[image["raw_url"]], max_side)).decode()
    return sample
