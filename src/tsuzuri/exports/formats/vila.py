"""The `vila` export: gzip JSONL in mmc4's style."""

from collections.abc import Iterable
from typing import TypedDict

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Target, TextFormat
from tsuzuri.exports.formats.momiji import SentenceSettings, how_to_get_images, sentence_settings
from tsuzuri.exports.interleaving import Passage, Sentence, image_name, images_by_url, pieces_of
from tsuzuri.exports.writing import write_jsonl
from tsuzuri.images.similarities import MAX_MATRIX_CELLS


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
    topic: str | None
    copies: int


def record(document: FinalDocument, text_format: TextFormat = "plain", join_lines: bool = False) -> VilaRecord:
    """An image stands before its sentence. One that no text follows gets an empty sentence of its own."""
    pieces, images = pieces_of(document, text_format, join_lines), images_by_url(document)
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
        "topic": document["topic"],
        "copies": document["copies"],
    }


def _row(measured: list[float] | None, match: int, sentences: list[Sentence]) -> list[float]:
    if measured is None:
        return [0.0] * match + [1.0] + [0.0] * (len(sentences) - match - 1)
    return measured and [max((measured[index] for index in each.covers), default=0.0) for each in sentences]


def write(target: Target[SentenceSettings], documents: Iterable[FinalDocument]) -> None:
    text_format, join_lines = target.settings["text_format"], target.settings["join_broken_lines"]
    write_jsonl(target, target.records(documents, lambda document: record(document, text_format, join_lines)))


EXPORT = Export(
    file="vila/{source}_{number}.jsonl.gz",
    record=VilaRecord,
    settings=sentence_settings,
    write=write,
    card=how_to_get_images,
    brings=lambda release: ["vila_pickles"] if release.options.vila_pickles else [],
)
