"""Noticing when the content of a file that the config names has changed."""

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file

STAMPS = Path("work/stamps.json")
LARGEST_READ = 64 << 20
"""A larger image or tar file is not read for a plan, and counts by size and date."""


class Stamps:
    """A string for each file that changes with its content and not with its date, remembered between runs."""

    def __init__(self) -> None:
        try:
            self._known: dict[str, list[str]] = json.loads(STAMPS.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            self._known = {}
        self._changed = False

    def checksum(self, path: Path) -> str:
        return self._stamp(str(path), lambda _status, _before: sha256_of_file(path))

    def of_archive(self, path: str, is_as_last_read: Callable[[], bool]) -> str:
        """Archives are too large to read for a plan. One is read only when its date has changed and its size not."""

        def renew(status: str, before: list[str] | None) -> str:
            same_size = before is not None and before[0].split(":")[0] == status.split(":")[0]
            return before[1] if before and same_size and is_as_last_read() else status

        return self._stamp(path, renew)

    def of_many(self, paths: Iterable[Path]) -> str:
        return fingerprint([self._of_one(path) for path in paths])

    def _of_one(self, path: Path) -> str | None:
        if not path.is_file():
            return None
        return self.checksum(path) if path.stat().st_size <= LARGEST_READ else _status(str(path))

    def save(self) -> None:
        if self._changed:
            write_text(STAMPS, json.dumps(self._known))

    def _stamp(self, path: str, renew: Callable[[str, list[str] | None], str]) -> str:
        status, before = _status(path), self._known.get(path)
        if before is None or before[0] != status:
            self._known[path], self._changed = [status, renew(status, before)], True
        return self._known[path][1]


def _status(path: str) -> str:
    status = os.stat(path)  # noqa: PTH116
    return f"{status.st_size}:{status.st_mtime_ns}"
