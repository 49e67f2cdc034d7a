"""Where the exports' files lie in a release folder."""

from collections.abc import Collection
from pathlib import Path

from tsuzuri.exports.export import all_exports, export_named

SPLITS = {"train": "", "validation": "validation/"}
"""Each split's folder. Validation lies apart, so that no pattern for an export's training files can match it."""
COPIES = "jsonl"


def splits(validation_share: float) -> dict[str, str]:
    return {split: folder for split, folder in SPLITS.items() if split == "train" or validation_share}


def copy_file(export: str, shard: str) -> str:
    return f"{COPIES}/{export}/{shard}.jsonl.gz"


def needing_copies(exports: Collection[str]) -> list[str]:
    """`datasets` takes one reader for all the configs of a card, so those of a mixed release are all JSONL."""
    suffixes = {export: export_named(export).suffix for export in exports}
    is_all_parquet = set(suffixes.values()) == {"parquet"}
    return [export for export, suffix in suffixes.items() if suffix != "jsonl.gz" and not is_all_parquet]


def data_folders(release: Path) -> list[Path]:
    """Every folder into which any config writes a shard's export files."""
    names = [f"{COPIES}/*"]
    for export in all_exports().values():
        names += [str(Path(export.pattern).parent), *export.other_folders]
    return [folder for split in SPLITS.values() for name in names for folder in release.glob(f"{split}{name}/")]
