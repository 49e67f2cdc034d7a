"""Finding the files that a config names, and noticing when their content changes."""

import glob
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file
from tsuzuri.storage.user_files import read_list

STAMPS = Path("work/stamps.json")
LARGEST_READ = 64 << 20
"""A larger image or tar file is not read for a plan, and counts by size and date."""


def existing(entry: str, key: str) -> Path:
    path = Path(entry).expanduser()
    if not path.exists():
        raise TsuzuriError(f"`{key}`: {entry} does not exist{_where(path)}.")
    return path


def expand(entry: str, key: str, suffixes: tuple[str, ...], base: Path = Path()) -> list[Path]:
    """A file, the files with these suffixes under a folder, or a glob's matches. A name that exists is not a glob."""
    path = base / Path(entry).expanduser()
    if path.exists() or not glob.has_magic(entry):
        matches = [existing(str(path), key)]
    else:
        # Folders that exist are taken as written, so that brackets in their names are not patterns.
        root = next(parent for parent in path.parents if parent.exists())
        names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
        matches = [root / name for name in sorted(names)]
    found = [file for match in matches for file in (_under(match, suffixes) if match.is_dir() else [match])]
    if not found:
        what = f"holds no {' or '.join(suffixes)} file" if path.is_dir() else "matches no file"
        raise TsuzuriError(f"`{key}`: {entry} {what}{_where(path)}.")
    return found


def distinct(paths: Iterable[Path]) -> list[str]:
    """Each file once, however it was written. Those in the run folder are relative, so that the folder can move."""
    here = str(Path.cwd()) + os.sep
    by_identity: dict[tuple[int, int], str] = {}
    for path in sorted(os.path.abspath(path).removeprefix(here) for path in paths):  # noqa: PTH100
        status = os.stat(path)  # noqa: PTH116
        by_identity.setdefault((status.st_dev, status.st_ino), path)
    return list(by_identity.values())


def _under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    names = sorted(glob.glob("**", root_dir=folder, recursive=True))  # noqa: PTH207 (this one follows links)
    return [folder / name for name in names if name.lower().endswith(suffixes) and (folder / name).is_file()]


def _where(path: Path) -> str:
    return "" if path.is_absolute() else f" (relative paths start at the run folder, {Path.cwd()})"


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

    def of_entries(self, value: list[str] | str, key: str) -> list[str] | dict[str, str]:
        """A list setting as jobs receive it; `read_entries` reads it."""
        if isinstance(value, list):
            return sorted({entry.strip() for entry in value} - {""})
        path = existing(value, key)
        read_list(path)
        return {"file": str(path), "sha256": self.checksum(path)}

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
