"""The `pairs` export: a picture and its own text, in tar files as OpenCLIP reads them."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import TypedDict

from tsuzuri.exports.export import Export, Target
from tsuzuri.exports.pair_texts import Pair, key_of
from tsuzuri.exports.tars import TarSeries, TarSettings, tar_settings
from tsuzuri.exports.writing import jpeg_of, to_json


class Score(TypedDict):
    name: str
    value: float


class _Facts(TypedDict):
    key: str
    url: str
    page_url: str
    doc_id: str
    date: str | None
    text: str
    text_source: str
    width: int
    height: int
    sha256: str
    similarity: float | None


class CopiedSample(_Facts):
    scores: list[Score]
    """A list, as `datasets` needs the same keys in every record."""
    tar: str


def _facts(pair: Pair) -> _Facts:
    use = pair.use
    return {
        "key": key_of(use["sha256"], pair.text),
        "url": use["url"],
        "page_url": use["page_url"],
        "doc_id": use["doc_id"],
        "date": use["date"],
        "text": pair.text,
        "text_source": pair.source,
        "width": use["width"],
        "height": use["height"],
        "sha256": use["sha256"],
        "similarity": use["signals"].get(f"{pair.source}_similarity"),
    }


def write(target: Target[TarSettings], pairs: Iterable[Pair]) -> None:
    with ExitStack() as open_file:
        tars = TarSeries(target, target.settings["tar_bytes"], open_file)
        for pair in pairs:
            facts, scores = _facts(pair), pair.use["signals"]
            files = {
                "jpg": jpeg_of(pair.use, target.settings["jpeg_max_side"]),
                "txt": pair.text.encode(),
                "json": to_json({**facts, "scores": scores}).encode(),
            }
            tar = tars.add(facts["key"], {f"{facts['key']}.{suffix}": data for suffix, data in files.items()})
            target.copy({**facts, "scores": [{"name": name, "value": scores[name]} for name in scores], "tar": tar})


EXPORT = Export(
    file="pairs/{source}_{number}-0000.tar",
    takes="pairs",
    record=CopiedSample,
    settings=tar_settings,
    write=write,
    card=lambda release: (
        "A sample of `pairs` is `<key>.jpg`, `<key>.txt` and `<key>.json`. Its text is the picture's caption, or "
        "else its alt text. The table counts its pairs as documents."
    ),
)
