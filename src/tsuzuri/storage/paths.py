"""Finding the files that a user names, as a file, a folder or a glob."""

import glob
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

JSONL_SUFFIXES = (
    ".jsonl",
    ".ndjson",
    # A folder's plain .json files describe a corpus, and compressed ones hold it.
    *(f".{kind}.{packing}" for kind in ("jsonl", "ndjson", "json") for packing in ("gz", "zst", "zstd")),
)
_RUN_FOLDERS = ("results", "work", "logs", "models", ".snakemake")
_SAMPLE_MARKER = Path("sample/.version")


def existing(entry: str, key: str) -> Path:
    path = Path(entry).expanduser()
    if not path.exists():
        raise TsuzuriError(f"`{key}`: {entry} does not exist{_where(path)}.")
    return path


def matches(path: Path, key: str, suffixes: tuple[str, ...]) -> list[Path]:
    """A file, the files with these suffixes under a folder, or a glob's matches. A name that exists is not a glob."""
    root = _root(path)
    if root == path or not glob.has_magic(str(path.relative_to(root))):
        named = [existing(str(path), key)]
    else:
        names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
        named = [root / name for name in sorted(names)]
    return [file for match in named for file in (_under(match, suffixes) if match.is_dir() else [match])]


def expand(entry: str, key: str, suffixes: tuple[str, ...], base: Path = Path()) -> list[Path]:
    """The `matches` that are input for the run in the working directory: at least one, and none that it wrote."""
    path = base / Path(entry).expanduser()
    found, root = matches(path, key, suffixes), _root(path).resolve()
    if root.is_relative_to(Path("results").resolve()):
        raise TsuzuriError(f"`{key}`: {entry} lies in this run's own results. Read them from another --directory.")
    if not path.is_file():
        # A pattern that starts inside such a folder names files that the user has put there.
        own = [folder for folder in _own_folders() if root == folder or not root.is_relative_to(folder)]
        is_own = cache(lambda parent: any(map(parent.resolve().is_relative_to, own)))
        found = [file for file in found if not is_own(file.parent)]
    if not found:
        what = f"holds no {' or '.join(suffixes)} file" if path.is_dir() else "matches no file"
        raise TsuzuriError(f"`{key}`: {entry} {what}{_where(path)}.")
    return found


def movable(path: Path) -> str:
    """Absolute, or relative if it lies in the run folder, so that the folder can move."""
    return os.path.abspath(path).removeprefix(os.getcwd() + os.sep)  # noqa: PTH100, PTH109


def distinct(paths: Iterable[Path]) -> list[str]:
    """Each file once, however it was written."""
    by_identity: dict[tuple[int, int], str] = {}
    for path in sorted(map(movable, paths)):
        status = os.stat(path)  # noqa: PTH116
        by_identity.setdefault((status.st_dev, status.st_ino), path)
    return list(by_identity.values())


def _root(path: Path) -> Path:
    """Folders that exist are taken as written, so that brackets in their names are not patterns."""
    return next(filter(Path.exists, (path, *path.parents)))


def _own_folders() -> list[Path]:
    names = [*_RUN_FOLDERS, *([_SAMPLE_MARKER.parent.name] if _SAMPLE_MARKER.exists() else [])]
    return [Path(name).resolve() for name in names]


def _under(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    names = sorted(glob.glob("**", root_dir=folder, recursive=True))  # noqa: PTH207 (this one follows links)
    return [folder / name for name in names if name.lower().endswith(suffixes) and (folder / name).is_file()]


def _where(path: Path) -> str:
    return "" if path.is_absolute() else f" (relative paths start at the run folder, {Path.cwd()})"
