"""The user's lists, models and code that shape signals, as the plan names them."""

from pathlib import Path
from typing import TypedDict

from tsuzuri.signals.family import Setup
from tsuzuri.signals.own import OwnSignal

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


def setup_from(sources: SignalSources) -> Setup:
    from tsuzuri.storage.user_files import read_terms

    quality = sources["quality"]
    return Setup(
        *read_terms(sources["words"]),
        quality_model=Path(quality["file"]) if quality else None,
        quality_labels=quality["labels"] if quality else {},
        benchmarks=list(map(Path, sources["benchmarks"])),
    )
