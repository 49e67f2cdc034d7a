"""The user's lists, models and code that shape signals, as the plan names them."""

from pathlib import Path
from typing import TypedDict

from tsuzuri.signals.family import Setup
from tsuzuri.signals.own import OwnSignal
from tsuzuri.text.list_lines import terms_on

Entries = list[str] | dict[str, str]
"""A list written in place, or its `file` with its `sha256`."""


class Words(TypedDict):
    add: dict[str, Entries]
    exempt: Entries


class QualityModel(TypedDict):
    file: str
    sha256: str
    labels: dict[str, float]


class SignalSources(TypedDict):
    words: Words
    signals: dict[str, OwnSignal]
    quality: QualityModel | None
    benchmarks: dict[str, str]
    """Each file's checksum."""


def read_entries(entries: Entries) -> list[str]:
    """The terms of a word list."""
    from tsuzuri.storage.user_files import read_list

    if isinstance(entries, dict):
        return [term for line in read_list(Path(entries["file"])) for term in terms_on(line)]
    # YAML has comments of its own, so an entry that starts with # is a hashtag.
    return [term for entry in entries for term in terms_on(entry) or [entry]]


def read_terms(words: Words) -> tuple[dict[str, list[str]], list[str]]:
    """The terms that are added to each list, and those that are exempt."""
    return {name: read_entries(entries) for name, entries in words["add"].items()}, read_entries(words["exempt"])


def setup_from(sources: SignalSources) -> Setup:
    quality = sources["quality"]
    return Setup(
        *read_terms(sources["words"]),
        quality_model=Path(quality["file"]) if quality else None,
        quality_labels=quality["labels"] if quality else {},
        benchmarks=list(map(Path, sources["benchmarks"])),
    )
