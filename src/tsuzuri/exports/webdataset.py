"""The `webdataset` export: tar files of a bounded size, with each document's JSON and then its JPEGs."""

import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports import layout
from tsuzuri.exports.interleaving import Passage, Picture, image_name, images_by_url, pieces_of
from tsuzuri.exports.writing import AddDocument, Record, Target, jpeg_of, to_json
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.schemas.columns import NAMES, TEXT

FIELDS = [("sample_id", TEXT), ("url", TEXT), ("texts", NAMES), ("images", NAMES), ("image_urls", NAMES), ("tar", TEXT)]
"""Those of a sample's JSON, and in its JSONL copy the name of the file that holds the sample."""


def record(document: FinalDocument) -> Record:
    pieces = pieces_of(document)
    urls = [piece.url if isinstance(piece, Picture) else None for piece in pieces]
    return {
        "sample_id": document["doc_id"],
        "url": document["url"],
        "texts": [piece.text if isinstance(piece, Passage) else None for piece in pieces],
        "images": [url and image_name(document, position) for position, url in enumerate(urls)],
        "image_urls": urls,
    }


@contextmanager
def writer(target: Target) -> Iterator[AddDocument]:
    with ExitStack() as open_file:
        tars = _TarSeries(target, open_file)

        def add(document: FinalDocument) -> Record:
            sample, max_side = record(document), target.settings["jpeg_max_side"]
            jpegs = {url: jpeg_of(image, max_side) for url, image in images_by_url(document).items()}
            members = {f"{sample['sample_id']}.json": to_json(sample).encode()}
            members |= {
                name: jpegs[url] for name, url in zip(sample["images"], sample["image_urls"], strict=True) if url
            }
            return sample | {"tar": tars.add(sample["sample_id"], members)}

        yield add


class _TarSeries:
    def __init__(self, target: Target, open_file: ExitStack) -> None:
        self._target, self._open_file = target, open_file
        self._parts = 0
        self._last_key: str | None = None
        self._begin_part()

    def add(self, key: str, members: dict[str, bytes]) -> str:
        """Returns the name of the file that took the sample."""
        size = sum(tarfile.BLOCKSIZE + _rounded_up(len(data), tarfile.BLOCKSIZE) for data in members.values())
        closed_size = _rounded_up(self._tar.offset + size + 2 * tarfile.BLOCKSIZE, tarfile.RECORDSIZE)
        # Readers take neighbours with one key for one sample, and a WARC file that is given twice repeats its keys.
        if self._tar.offset and (closed_size > self._target.settings["tar_bytes"] or key == self._last_key):
            self._open_file.close()
            self._begin_part()
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            self._tar.addfile(member, BytesIO(data))
        self._last_key = key
        return self._name

    def _begin_part(self) -> None:
        path = self._target.file(layout.tar_file(self._target.shard, self._parts))
        partial = self._open_file.enter_context(atomic_path(path))
        self._tar = self._open_file.enter_context(tarfile.TarFile(partial, "w", format=tarfile.USTAR_FORMAT))
        self._name = path.name
        self._parts += 1


def _rounded_up(size: int, unit: int) -> int:
    return size + -size % unit
