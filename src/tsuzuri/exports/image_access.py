"""For users of `momiji` and `vila`: each record together with the bytes of its images."""

import gzip
import json
import tarfile
from collections.abc import Iterator
from itertools import count, groupby, takewhile
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.layout import located
from tsuzuri.exports.tars import tar_file
from tsuzuri.exports.writing import Record, jpeg_of
from tsuzuri.storage.image_bytes import read_image
from tsuzuri.storage.schemas.verdicts import FINAL


def with_images(path: str | Path, *, originals: bool = False) -> Iterator[tuple[Record, list[bytes]]]:
    """Each record of one `momiji` or `vila` file, with an upright JPEG for each entry of its `image_info`.

    They come from the release's `webdataset` export or, without one, from the run folder around the release.
    `originals` gives the bytes as they were fetched instead, which only the run folder has.
    """
    path = Path(path).absolute()
    name = path.name.removesuffix(".jsonl.gz")
    folder = path.parents[1 if path.parent.name in ("momiji", "vila") else 2]
    with gzip.open(path, "rb") as lines:
        records = map(json.loads, lines)
        if not originals and (tars := _tars_of(folder, name)):
            yield from _from_tars(records, tars)
        else:
            yield from _from_run(records, path, folder, originals)


def _urls(record: Record) -> list[str]:
    return [image.get("url") or image["raw_url"] for image in record["image_info"]]


def _tars_of(folder: Path, name: str) -> list[Path]:
    """Those that hold the documents of the shard or the numbered file of that name."""
    names = [f"webdataset/{name}.tar"] if name.isdigit() else (tar_file("webdataset", name, part) for part in count())
    return list(takewhile(Path.exists, (located(folder / each) for each in names)))


def _from_tars(records: Iterator[Record], tars: list[Path]) -> Iterator[tuple[Record, list[bytes]]]:
    """Files of one name have the same documents in the same order in every interleaved export."""
    samples = _samples(tars)
    for record in records:
        url, jpegs = next(samples, (None, {}))
        if url != record["url"] or not jpegs.keys() >= set(_urls(record)):
            raise TsuzuriError(
                f"{tars[0].parent} lacks the images of {record['url']}: a tar file is missing or comes from another "
                "run, or the card counts that document as an error."
            )
        yield record, [jpegs[url] for url in _urls(record)]


def _samples(tars: list[Path]) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each sample's URL, and its JPEGs by URL."""
    for path in tars:
        with tarfile.open(path, "r:") as tar:
            for key, members in groupby(tar, lambda member: member.name.partition(".")[0]):
                files = {member.name: file.read() for member in members if (file := tar.extractfile(member))}
                sample = json.loads(files[f"{key}.json"])
                names = zip(sample["image_urls"], sample["images"], strict=True)
                yield sample["url"], {url: files[name] for url, name in names if url}


def _from_run(
    records: Iterator[Record], path: Path, folder: Path, originals: bool
) -> Iterator[tuple[Record, list[bytes]]]:
    # The second is the release of a validation file.
    finals = (release.parent.parent / "work/final" / release.name for release in (folder, folder.parent))
    if (final := next(filter(Path.exists, finals), None)) is None:
        advice = "Read it there." if originals else "Read it there, or add `webdataset` to `exports`."
        raise TsuzuriError(f"{path} is not inside its run folder, which holds the images. {advice}")
    listed, name = list(records), path.name.removesuffix(".jsonl.gz")
    wanted = {url for record in listed for url in _urls(record)}
    # A shuffled file's documents come from every shard.
    tables = sorted(final.glob("*.parquet")) if name.isdigit() else [final / f"{name}.parquet"]
    rows = (row for table in tables for row in FINAL.read(table, ["images"]))
    images = {image["url"]: image for row in rows for image in row["images"] if image["url"] in wanted}
    if len(images) < len(wanted):
        raise TsuzuriError(f"{path} is older than {final}. Finish the run.")
    for image in images.values():
        image["path"] = str(final.parents[2] / image["path"])
    for record in listed:
        found = (images[url] for url in _urls(record))
        yield record, [read_image(image) if originals else jpeg_of(image, None) for image in found]
