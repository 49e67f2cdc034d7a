"""The pairs of earlier releases, which `dedup.against` keeps from being exported again."""

import json
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from tsuzuri.exports import layout
from tsuzuri.exports.whole_run import batched, rows_in
from tsuzuri.storage.schemas.exports import PAIR_FINGERPRINTS

_SMALL_PAIR_BYTES = 5000


def hashed(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def earlier_pairs(paths: Iterable[Path]) -> Iterator[pa.Table]:
    """As rows of `PAIR_FINGERPRINTS`, from such files or from tar files. There is at least one batch."""
    schema = pa.schema(PAIR_FINGERPRINTS.fields)
    yield schema.empty_table()
    for path in paths:
        yield from batched(_in_tar(path), schema) if path.suffix == ".tar" else PAIR_FINGERPRINTS.batches(path)


def most_rows(paths: Iterable[Path]) -> int:
    return sum(
        path.stat().st_size // _SMALL_PAIR_BYTES if path.suffix == ".tar" else rows_in(PAIR_FINGERPRINTS, [path])
        for path in paths
    )


def _in_tar(path: Path) -> Iterator[dict[str, object]]:
    folder = next(each for each in path.parents if each.name == "pairs")
    held_out = f"{folder.parent.name}/" == layout.SPLITS["validation"]
    with tarfile.open(path, "r:") as tar:
        for member in tar:
            if member.name.endswith(".json") and (file := tar.extractfile(member)):
                facts = json.load(file)
                yield {"picture": hashed(facts["sha256"]), "pair": hashed(facts["key"]), "held_out": held_out}
