"""Where the exports' files lie in a release folder."""

import re
from collections.abc import Collection
from pathlib import Path

from tsuzuri.exports.export import export_named

SPLITS = {"train": "", "validation": "validation/"}
"""Each split's folder. Validation lies apart, so that no pattern for an export's training files can match it."""
FINGERPRINT_FOLDER = "fingerprints"
WITHDRAWN_SUFFIX = ".withdrawn.parquet"
"""Of the fingerprints that stand for the pages that were taken down or opt out."""
COPIES = "jsonl"
SIZES = "sizes.json"
MOST_FILES = 10_000
"""The Hugging Face Hub takes no more in one folder."""

_NUMBERED = re.compile(r"(\d+)\.")
_OF_A_SHARD = re.compile(r"(.+)_(\d+)(?:-(\d+))?\.[a-z.]+")


def splits(validation_share: float) -> dict[str, str]:
    return {split: folder for split, folder in SPLITS.items() if split == "train" or validation_share}


def split_in(folder: str) -> str:
    return folder.strip("/") or "train"


def number_name(number: int) -> str:
    return f"{number:05d}"


def copy_file(export: str, shard: str) -> str:
    return f"{COPIES}/{export}/{shard}.jsonl.gz"


def needing_copies(exports: Collection[str]) -> list[str]:
    """`datasets` takes one reader for all the configs of a card, so those of a mixed release are all JSONL."""
    suffixes = {export: export_named(export).suffix for export in exports if export_named(export).record}
    is_all_parquet = set(suffixes.values()) == {"parquet"}
    return [export for export, suffix in suffixes.items() if suffix != "jsonl.gz" and not is_all_parquet]


def in_subfolder(path: Path) -> Path:
    """Where the release puts a file whose folder would hold too many. A subfolder's name begins with a digit.

    >>> [str(in_subfolder(Path(name))) for name in ("pairs/12345.tar", "pairs/warcs_0123-0004.tar")]
    ['pairs/004/12345.tar', 'pairs/01-00-warcs/warcs_0123-0004.tar']
    """
    if shard := _OF_A_SHARD.fullmatch(path.name):
        source, number, part = shard.groups("0")
        return path.parent / f"{int(number) // 100:02d}-{int(part) // 80:02d}-{source}" / path.name
    if numbered := _NUMBERED.match(path.name):
        return path.parent / f"{int(numbered[1]) // 3000:03d}" / path.name
    return path


def located(path: Path) -> Path:
    """Where a file that a job wrote lies now."""
    return path if path.exists() or not in_subfolder(path).exists() else in_subfolder(path)
