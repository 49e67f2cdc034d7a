"""For users of `momiji` and `vila`: each record together with the bytes of its images."""

import gzip
import json
import tarfile
from collections.abc import Iterator
from itertools import count, groupby, takewhile
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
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
    shard, folder = path.name.removesuffix(".jsonl.gz"), path.parent.parent
    with gzip.open(path, "rb") as lines:
        records = map(json.loads, lines)
        if not originals and (folder / tar_file("webdataset", shard, 0)).exists():
            yield from _from_tars(records, folder, shard)
        else:
            yield from _from_run(records, path, shard, originals)


def _urls(record: Record) -> list[str]:
    return [image.get("url") or image["raw_url"] for image in record["image_info"]]


def _from_tars(records: Iterator[Record], folder: Path, shard: str) -> Iterator[tuple[Record, list[bytes]]]:
    """A shard has the same documents in the same order in every interleaved export."""
    samples = _samples(folder, shard)
    for record in records:
        url, jpegs = next(samples, (None, {}))
        if url != record["url"] or not jpegs.keys() >= set(_urls(record)):
            raise TsuzuriError(
                f"{folder / 'webdataset'} lacks the images of {record['url']}: "
                f"a tar file of {shard} is missing or comes from another run."
            )
        yield record, [jpegs[url] for url in _urls(record)]


def _samples(folder: Path, shard: str) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each sample's URL, and its JPEGs by URL."""
    for path in takewhile(Path.exists, (folder / tar_file("webdataset", shard, part) for part in count())):
        with tarfile.open(path, "r:") as tar:
            for key, members in groupby(tar, lambda member: member.name.partition(".")[0]):
                files = {member.name: file.read() for member in members if (file := tar.extractfile(member))}
                sample = json.loads(files[f"{key}.json"])
                names = zip(sample["image_urls"], sample["images"], strict=True)
                yield sample["url"], {url: files[name] for url, name in names if url}


def _from_run(
    records: Iterator[Record], path: Path, shard: str, originals: bool
) -> Iterator[tuple[Record, list[bytes]]]:
    finals = (
        (release.parent.parent, release.parent.parent / "work/final" / release.name / f"{shard}.parquet")
        for release in path.parents[1:3]  # The second is the release of a validation file.
    )
    run, final = next(((run, final) for run, final in finals if final.exists()), (None, None))
    if run is None or final is None:
        advice = "Read it there." if originals else "Read it there, or add `webdataset` to `exports`."
        raise TsuzuriError(f"{path} is not inside its run folder, which holds the images. {advice}")
    images = {image["url"]: image for row in FINAL.read(final, ["images"]) for image in row["images"]}
    for image in images.values():
        image["path"] = str(run / image["path"])
    for record in records:
        if not images.keys() >= set(_urls(record)):
            raise TsuzuriError(f"{path} is older than {final}. Finish the run.")
        found = (images[url] for url in _urls(record))
        yield record, [read_image(image) if originals else jpeg_of(image, None) for image in found]
