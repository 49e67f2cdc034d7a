"""The `vila_pickles` export: the folder that VILA's LazyMMC4Dataset reads, with the images in it."""

import base64
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Release, Target
from tsuzuri.exports.formats import vila
from tsuzuri.exports.formats.momiji import SentenceSettings, sentence_settings
from tsuzuri.exports.interleaving import images_by_url
from tsuzuri.exports.writing import jpeg_of
from tsuzuri.storage.atomic import atomic_path, write_text

FILE_COUNTS = (192, 384, 768, 1536, 3072)
"""The usual numbers of GPUs divide them, and the largest fits one folder of the Hub together with the .count files."""
FEWEST_DOCUMENTS = 16


class Settings(SentenceSettings):
    jpeg_max_side: int | None


def file_count(documents: int) -> int:
    """The loader deals out whole files, and trains each GPU on as few documents as the poorest one got.

    >>> [file_count(documents) for documents in (20, 1000, 10_000, 50_000_000)]
    [20, 192, 384, 3072]
    """
    fitting = [count for count in FILE_COUNTS if count * FEWEST_DOCUMENTS <= documents]
    return max(fitting, default=min(documents, FILE_COUNTS[0]))


def settings(release: Release) -> Settings:
    return {**sentence_settings(release), "jpeg_max_side": release.options.jpeg_max_side}


def sample(document: FinalDocument, settings: Settings) -> dict[str, object]:
    record = vila.record(document, settings["text_format"], settings["join_broken_lines"])
    images = images_by_url(document)
    jpegs = {url: base64.b64encode(jpeg_of(image, settings["jpeg_max_side"])).decode() for url, image in images.items()}
    return {**record, "image_info": [{**each, "image_base64": jpegs[each["raw_url"]]} for each in record["image_info"]]}


def write(target: Target[Settings], documents: Iterable[FinalDocument]) -> None:
    samples = target.records(documents, lambda document: sample(document, target.settings))
    if count := write_pickle(target.first_file, samples):
        write_text(target.file(f"vila_pickles/{target.shard}.count"), str(count))
    else:
        target.first_file.unlink()  # A GPU that got only this file would make the whole dataset's length zero.


def write_pickle(path: Path, samples: Iterable[object]) -> int:
    with atomic_path(path) as partial, partial.open("wb") as stream:
        pickler, listed = pickle.Pickler(stream, protocol=4), _StreamedList(samples)
        pickler.fast = True  # No memo, which would hold every image and make the bytes depend on object identity.
        pickler.dump(listed)
    return listed.length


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


EXPORT = Export(
    file="vila_pickles/{source}_{number}.pkl",
    record=None,
    settings=settings,
    write=write,
    card=lambda release: "`vila_pickles/` is the `data_path` for VILA's `LazyMMC4Dataset`.",
    writes_empty_files=False,
    file_count=file_count,
)
