"""Writing each type of export file again without some of its records."""

import gzip
import json
import pickle
import tarfile
from collections.abc import Callable
from itertools import compress, groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.formats import tokens, vila_pickles
from tsuzuri.exports.writing import Record, jsonl_writer
from tsuzuri.storage.atomic import atomic_path, write_text

Keep = Callable[[Record], bool]


def filter_jsonl(path: Path, keep: Keep) -> list[bool]:
    """Returns whether each record stays. The file is left as it is if all do. So with the other types."""
    with gzip.open(path, "rb") as lines:
        stays = [keep(json.loads(line)) for line in lines]
    if not all(stays):
        add: Callable[[Record], Record]
        with gzip.open(path, "rb") as lines, jsonl_writer(path) as add:
            for line in compress(lines, stays):
                add(json.loads(line))
    return stays


def filter_parquet(path: Path, keep: Keep) -> list[bool]:
    with pq.ParquetFile(path) as file:
        # Only texts name a page, and a time in nanoseconds has no form in Python.
        named = [
            field.name for field in file.schema_arrow if "string" in str(field.type) and "time" not in str(field.type)
        ]
        stays = [keep(row) for batch in file.iter_batches(1000, columns=named) for row in batch.to_pylist()]
        if not all(stays):
            with atomic_path(path) as partial, pq.ParquetWriter(partial, file.schema_arrow, compression="zstd") as out:
                start = 0
                for batch in file.iter_batches(5000):
                    out.write_batch(batch.filter(pa.array(stays[start : start + len(batch)])))
                    start += len(batch)
    return stays


def filter_tar(path: Path, keep: Keep) -> list[bool]:
    with tarfile.open(path, "r:") as tar:
        samples = [list(members) for _, members in groupby(tar, lambda member: member.name.partition(".")[0])]
        described = (next(each for each in members if each.name.endswith(".json")) for members in samples)
        stays = [keep(json.load(file)) for member in described if (file := tar.extractfile(member))]
        if not any(stays):
            path.unlink()
        elif not all(stays):
            with atomic_path(path) as partial, tarfile.TarFile(partial, "w", format=tarfile.USTAR_FORMAT) as out:
                for members in compress(samples, stays):
                    for member in members:
                        out.addfile(member, tar.extractfile(member))
    return stays


class _PlainUnpickler(pickle.Unpickler):
    """A release may be a download, so its pickles get to make a list and call nothing else."""

    def find_class(self, module: str, name: str) -> type:
        if (module, name) != ("builtins", "list"):
            raise TsuzuriError(f"A pickle of this release calls {module}.{name}, which no run of Tsuzuri writes.")
        return list


def filter_pickle(path: Path, keep: Keep) -> list[bool]:
    with path.open("rb") as stream:
        samples = _PlainUnpickler(stream).load()
    stays = list(map(keep, samples))
    if not any(stays):
        path.with_suffix(".count").unlink()
        path.unlink()
    elif not all(stays):
        write_text(path.with_suffix(".count"), str(sum(stays)))
        vila_pickles.write_pickle(path, compress(samples, stays))
    return stays


def filter_tokens(path: Path, keep: Keep) -> list[bool]:
    index, ids = path.with_suffix(".idx"), path.with_suffix(".ids")
    lines = ids.read_bytes().splitlines(keepends=True)
    stays = [keep(json.loads(line)) for line in lines]
    if not any(stays):
        for each in (path, index, ids):
            each.unlink()
    elif not all(stays):
        lengths, id_type = tokens.read_index(index.read_bytes())
        width = int(id_type[-1])
        if len(lengths) != len(lines) or width * sum(lengths) != path.stat().st_size:
            raise TsuzuriError(f"{path} does not fit its .idx and .ids. Restore the three from a copy.")
        # The three are moved into place together, at the end.
        with atomic_path(ids) as new_ids, atomic_path(index) as new_index, atomic_path(path) as new_tokens:
            new_ids.write_bytes(b"".join(compress(lines, stays)))
            new_index.write_bytes(tokens.index_of(list(compress(lengths, stays)), id_type))
            with path.open("rb") as old, new_tokens.open("wb") as new:
                new.writelines(compress((old.read(width * length) for length in lengths), stays))
    return stays


FILTERS = {
    ".gz": filter_jsonl,
    ".parquet": filter_parquet,
    ".tar": filter_tar,
    ".pkl": filter_pickle,
    ".bin": filter_tokens,
}
"""By the file's last suffix."""
