"""WebDataset's tar files, of a bounded size."""

from __future__ import annotations

import tarfile
from contextlib import ExitStack
from io import BytesIO
from typing import Any, TypedDict

from tsuzuri.exports.export import Release, Target
from tsuzuri.storage.atomic import atomic_path


class TarSettings(TypedDict):
    tar_bytes: int | None
    """None where the number of samples decides where a file ends."""
    jpeg_max_side: int | None


def tar_settings(release: Release) -> TarSettings:
    options = release.options
    tar_bytes = int(options.tar_megabytes * 1e6) if options.shuffle_seed is None else None
    return {"tar_bytes": tar_bytes, "jpeg_max_side": options.jpeg_max_side}


def tar_file(export: str, shard: str, part: int) -> str:
    return f"{export}/{shard}-{part:04d}.tar"


def add_members(tar: tarfile.TarFile, members: dict[str, bytes]) -> None:
    for name, data in members.items():
        member = tarfile.TarInfo(name)
        member.size = len(data)
        tar.addfile(member, BytesIO(data))


class TarSeries:
    """A shard's tar files, from `target.first_file` on. None is empty. `open_file` closes the last."""

    def __init__(self, target: Target[Any], largest: int | None, open_file: ExitStack) -> None:
        self._target, self._largest, self._open_file = target, largest, open_file
        self._parts = 0

    def add(self, members: dict[str, bytes]) -> str:
        """Returns the name of the file that took the sample."""
        if not self._parts or not self._has_room_for(members):
            self._open_file.close()
            self._begin_part()
        add_members(self._tar, members)
        self._target.tar_samples[self._path] += 1
        return self._path.name

    def _has_room_for(self, members: dict[str, bytes]) -> bool:
        size = sum(tarfile.BLOCKSIZE + _rounded_up(len(data), tarfile.BLOCKSIZE) for data in members.values())
        closed_size = _rounded_up(self._tar.offset + size + 2 * tarfile.BLOCKSIZE, tarfile.RECORDSIZE)
        return self._largest is None or closed_size <= self._largest

    def _begin_part(self) -> None:
        self._path = self._target.first_file
        if self._parts:
            self._path = self._target.file(tar_file(self._path.parent.name, self._target.shard, self._parts))
        partial = self._open_file.enter_context(atomic_path(self._path))
        self._tar = self._open_file.enter_context(tarfile.TarFile(partial, "w", format=tarfile.USTAR_FORMAT))
        self._parts += 1


def _rounded_up(size: int, unit: int) -> int:
    return size + -size % unit
