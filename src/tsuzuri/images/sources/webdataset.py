"""Tar files as img2dataset writes them: for each image, `<key>.jpg` and a `<key>.json` that holds its URL."""

import json
import tarfile
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.paths import expand

IMAGE_SUFFIXES = frozenset({"jpg", "jpeg", "png", "webp", "gif", "avif", "bmp", "tif", "tiff"})
MAX_JSON_BYTES = 16 << 20


class Sample(NamedTuple):
    url: str
    offset: int
    length: int


def find_tars(path: str) -> list[Path]:
    """`path` is a tar file, a folder of them or a glob. A name that exists is never read as a glob."""
    files = expand(path, "images.path", (".tar",))
    # A glob over img2dataset's folder also matches its Parquet and JSON files.
    found = {file for file in files if ".tar" in file.suffixes or file == Path(path).expanduser()}
    if not found:
        raise TsuzuriError(
            f"images.path: {path} matches no .tar file. img2dataset writes them with --output_format webdataset."
        )
    return sorted(found)


def read(tar: Path) -> Iterator[Sample]:
    """Where each image lies in the tar file. Only headers and JSON are read."""
    try:
        with tar.open("rb") as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            files = (member for member in archive if member.isfile() and not _base_name(member).startswith("."))
            for _, members in groupby(files, key=lambda member: member.name.removesuffix(_suffix(member))):
                if sample := _sample(tar, archive, {_suffix(member).lower(): member for member in members}):
                    yield sample
            # tarfile takes a missing or damaged header for the end of the archive.
            stream.seek(archive.offset)
            if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError(f"cut short or damaged at byte {archive.offset}")
    except (tarfile.TarError, OSError) as error:
        raise TsuzuriError(f"{tar} is not a complete, uncompressed tar file ({error}).") from None


def _base_name(member: tarfile.TarInfo) -> str:
    return member.name.rpartition("/")[2]


def _suffix(member: tarfile.TarInfo) -> str:
    return _base_name(member).partition(".")[2]


def _sample(tar: Path, archive: tarfile.TarFile, members: dict[str, tarfile.TarInfo]) -> Sample | None:
    image = next((member for suffix, member in members.items() if suffix in IMAGE_SUFFIXES), None)
    if image is None:
        return None
    try:
        stream = archive.extractfile(members["json"])
        assert stream is not None
        metadata = json.loads(stream.read(MAX_JSON_BYTES))
        url = urls.normalise(metadata["url"].strip())
    except (KeyError, ValueError, TypeError, AttributeError, RecursionError):
        raise TsuzuriError(
            f"{tar}: {image.name} has no .json file beside it with its `url`, as img2dataset writes one."
        ) from None
    _refuse_resized(tar, image.name, metadata)
    return Sample(url, image.offset_data, image.size) if url else None


def _refuse_resized(tar: Path, name: str, metadata: Mapping[str, object]) -> None:
    """By default img2dataset pads every image to 256 × 256, which would pass any icon or banner as a good picture."""
    width, height, was_wide, was_high = map(metadata.get, ("width", "height", "original_width", "original_height"))
    if width and was_wide and (width, height) not in ((was_wide, was_high), (was_high, was_wide)):
        raise TsuzuriError(
            f"{tar}: {name} was resized from {was_wide} × {was_high} to {width} × {height}, so the size and aspect "
            "rules would judge it wrongly. Run img2dataset with --resize_mode no, or use images.source: download."
        )
