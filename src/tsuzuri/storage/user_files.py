"""Text files that users write or save from a spreadsheet: configs, word lists, path lists and manifests."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tsuzuri.core.errors import TsuzuriError


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text, with or without a BOM. Line ends are left as they are, as the csv module needs."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            yield stream
    except UnicodeDecodeError:
        raise TsuzuriError(
            f"{path} is not UTF-8 (Japanese Excel and Notepad may save CP932/Shift_JIS or UTF-16). "
            'Save it again as UTF-8; in Excel, choose "CSV UTF-8".'
        ) from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise TsuzuriError(f"{error.filename}: {error.strerror}") from None


def read_list(path: Path) -> list[str]:
    """One entry a line. Blank lines and lines that start with # are left out."""
    with open_text(path) as stream:
        return [entry for line in stream if (entry := line.strip()) and not entry.startswith("#")]


def read_entries(source: list[str] | dict[str, str]) -> list[str]:
    """The entries of a setting that is written in place, or that names a file (with its checksum) under "file"."""
    return read_list(Path(source["file"])) if isinstance(source, dict) else source


def read_terms(words: Mapping[str, Any]) -> tuple[dict[str, list[str]], list[str]]:
    """The terms that the `words` section adds to each list, and those that it exempts."""
    return {name: read_entries(source) for name, source in words["add"].items()}, read_entries(words["exempt"])
