"""Ledger files: one for each job, with its counts, its cost and the checksums of what it wrote."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.atomic import write_text
from tsuzuri.storage.checksums import fingerprint, sha256_of_file

FORMAT = "ledger/1"


@dataclass
class JobRecord:
    stage: str
    wildcards: dict[str, str]
    ledger: Ledger
    outputs: dict[str, dict[str, Any]]
    """By path: `sha256` and `bytes`."""
    cost: dict[str, Any]
    """`wall` and `cpu` in seconds, `peak_memory` in bytes, and `phases`, each with `wall` and `cpu`."""
    facts: dict[str, Any]


def checksums_of(paths: Iterable[Path]) -> dict[str, dict[str, Any]]:
    return {str(path): {"sha256": sha256_of_file(path), "bytes": path.stat().st_size} for path in paths}


def write_record(path: Path, record: JobRecord, made_with: str = "") -> None:
    body = json.dumps(vars(record) | {"ledger": record.ledger.to_json()}, ensure_ascii=False)
    head = f'{{"format": "{FORMAT}", "checksum": "{fingerprint(body)}", "made_with": "{made_with}", "job":'
    write_text(path, f"{head}\n{body}\n}}")


def made_with(path: Path) -> str | None:
    """The fingerprint that the job was told, if its ledger has one."""
    with path.open("rb") as lines, suppress(ValueError):
        return json.loads(lines.readline() + b"null}").get("made_with")
    return None


def read_record(path: Path) -> JobRecord:
    try:
        head, body, _ = path.read_text(encoding="utf-8").split("\n")
        envelope = json.loads(head + "null}")
        intact = envelope["checksum"] == fingerprint(body)
    except (OSError, ValueError, KeyError):
        intact = False
    if not intact:
        raise TsuzuriError(f"{path} is missing or damaged. The `verify` target says how to rebuild it.")
    if envelope["format"] != FORMAT:
        raise TsuzuriError(f"{path} holds {envelope['format']}, but this Tsuzuri reads {FORMAT}.")
    stored = json.loads(body)
    return JobRecord(**stored | {"ledger": Ledger.from_json(stored["ledger"])})
