"""Images that are on disk already. They stay where they are, and the job records where that is."""

import hashlib
from itertools import islice
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.sources import manifest, webdataset
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net.outcomes import OK
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.paths import existing

SOURCES = ("manifest", "webdataset")
SAMPLES_CHECKED_EARLY = 200
FEW_MISSING = 10


def source_files(source: str, path: str | Path | None) -> list[Path]:
    """Every file whose change should rerun the stage. Raises for faults that can be seen before any work."""
    if source not in SOURCES:
        return []
    if not path:
        raise TsuzuriError(f"images.source: {source} needs images.path.")
    if source == "webdataset":
        tars = webdataset.find_tars(str(path))
        list(islice(webdataset.read(tars[0]), SAMPLES_CHECKED_EARLY))
        return tars
    listing = existing(str(path), "images.path")
    return [listing, *_listed_files(listing)]


def settle_from_manifest(worklist: Worklist, path: str) -> None:
    listing, listed, missing = existing(path, "images.path"), 0, 0
    for url, file in manifest.read(listing, worklist.is_open):
        listed += 1
        if sha256 := _checksum(file):
            worklist.settle(url, OK, {"sha256": sha256, "path": str(file), "offset": 0, "length": file.stat().st_size})
        else:
            worklist.settle(url, "file_missing")
            missing, example = missing + 1, file
    if missing > listed / 2:
        if missing > FEW_MISSING:
            raise _mostly_missing(listing, missing, listed, example)
        # So few prove nothing, and the manifest as a whole decides.
        _listed_files(listing)
    worklist.settle_rest("not_listed")


def settle_from_webdataset(worklist: Worklist, path: str) -> None:
    """Of several samples with one URL, the first counts."""
    for tar in webdataset.find_tars(path):
        for url, offset, length in webdataset.read(tar):
            if worklist.is_open(url):
                with tar.open("rb") as stream:
                    stream.seek(offset)
                    sha256 = hashlib.sha256(stream.read(length)).hexdigest()
                worklist.settle(url, OK, {"sha256": sha256, "path": str(tar), "offset": offset, "length": length})
    worklist.settle_rest("not_listed")


def _checksum(file: Path) -> str | None:
    try:
        return sha256_of_file(file) if manifest.is_file(file) else None
    except PermissionError:
        return None


def _listed_files(path: Path) -> list[Path]:
    files = dict.fromkeys(file for _, file in manifest.read(path))
    if not files:
        raise TsuzuriError(f"{path} lists no images. To work without images, set images.source: none.")
    missing = dict.fromkeys(file for file in files if not manifest.is_file(file))
    if len(missing) > len(files) / 2:
        raise _mostly_missing(path, len(missing), len(files), next(iter(missing)))
    return [file for file in files if file not in missing]


def _mostly_missing(path: Path, missing: int, listed: int, example: Path) -> TsuzuriError:
    return TsuzuriError(
        f"{missing:,} of {listed:,} files that {path} lists are missing or unreadable, such as {example.absolute()}. "
        f"Relative paths start at the manifest's folder, {path.parent.absolute()}."
    )
