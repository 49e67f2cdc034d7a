"""WebDataset's tar files, of a bounded size."""

from __future__ import annotations

import tarfile
from contextlib import ExitStack
from io import BytesIO
from typing import Any, TypedDict

from tsuzuri.exports.export import Release, Target
from tsuzuri.storage.atomic import atomic_path


class TarSettings(TypedDict):
    tar_bytes: int
    jpeg_max_side: int | None


def tar_settings(release: Release) -> TarSettings:
    return {"tar_bytes": int(release.options.tar_megabytes * 1e6), "jpeg_max_side": release.options.jpeg_max_side}


def tar_file(export: str, shard: str, part: int) -> str:
    return f"{export}/{shard}-{part:04d}.tar"


class TarSeries:
    """A shard's tar files, from `target.first_file` on. `open_file` closes the last."""

    def __init__(self, target: Target[Any], largest: int, open_file: ExitStack) -> None:
        self._target, self._largest, self._open_file = target, largest, open_file
        self._parts = 0
        self._last_key: str | None = None
        self._begin_part()

    def add(self, key: str, members: dict[str, bytes]) -> str:
        """Returns the name of the file that took the sample."""
        size = sum(tarfile.BLOCKSIZE + _rounded_up(len(data), tarfile.BLOCKSIZE) for data in members.values())
        closed_size = _rounded_up(self._tar.offset + size + 2 * tarfile.BLOCKSIZE, tarfile.RECORDSIZE)
        # Readers take neighbours with one key for one sample, and a WARC file that is given twice repeats its keys.
        if self._tar.offset and (closed_size > self._largest or key == self._last_key):
            self._open_file.close()
            self._begin_part()
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            self._tar.addfile(member, BytesIO(data))
        self._last_key = key
        return self._name

    def _begin_part(self) -> None:
        path = self._target.first_file
        if self._parts:
            path = self._target.file(tar_file(path.parent.name, self._target.shard, self._parts))
        partial = self._open_file.enter_context(atomic_path(path))
        self._tar = self._open_file.enter_context(tarfile.TarFile(partial, "w", format=tarfile.USTAR_FORMAT))
        self._name = path.name
        self._parts += 1


def _rounded_up(size: int, unit: int) -> int:
    return size + -size % unit
