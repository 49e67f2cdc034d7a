"""The harvested pages: one table for each WARC file, which says in its footer how it was read.

They are no rule's output, so no rerun deletes them. A shard's harvest ledger names its tables.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tsuzuri.core.captures import HarvestedFile, Page
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.pages import PAGES
from tsuzuri.storage.tables import RowWriter

STORE = Path("work/store/pages")
_FOOTER_KEY = "tsuzuri.harvest"


@dataclass
class Reading:
    """How one WARC file was read, and what it held."""

    page_bytes: int
    fingerprint: str = ""
    """Of all that shaped the pages of a local file."""
    ledger: Ledger = field(default_factory=Ledger)
    bytes: int = 0
    xxh128: str = ""
    damage: list[str] = field(default_factory=list)


def table_of(location: str) -> Path:
    name = fingerprint(location)
    return STORE / name[:2] / f"{name}.parquet"


@contextmanager
def storing(location: str, reading: Reading) -> Iterator[RowWriter]:
    """`reading` is stored as it is at the block's end. What was stored before stays unless the block ends well."""
    with PAGES.write(table_of(location)) as pages:
        yield pages
        body = json.dumps(vars(reading) | {"ledger": reading.ledger.to_json()})
        pages.note(_FOOTER_KEY, fingerprint(body) + body)


def stored_reading(location: str) -> Reading | None:
    """None unless the table is there and every page of it is intact."""
    table = table_of(location)
    with suppress(TsuzuriError, KeyError, ValueError):
        with PAGES.open(table) as file:
            checksum, brace, rest = file.metadata.metadata[_FOOTER_KEY.encode()].decode().partition("{")
            rows = file.metadata.num_rows
        if checksum == fingerprint(brace + rest) and rows == sum(map(len, PAGES.batches(table))):
            stored = json.loads(brace + rest)
            return Reading(**stored | {"ledger": Ledger.from_json(stored["ledger"])})
    return None


def harvested_pages(ledger: Path) -> Iterator[Page]:
    """Those of the shard that has this harvest ledger."""
    files: list[HarvestedFile] = read_record(ledger).facts["files"]
    for file in files:
        too_large = set(file["too_large"])
        for row, page in enumerate(PAGES.read(Path(file["table"])) if file["table"] else ()):
            yield page | {"html": None, "encoding": None, "error": "too_large"} if row in too_large else page
