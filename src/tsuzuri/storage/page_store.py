"""The harvested pages: one table for each WARC file, which says in its footer how it was read.

They are no rule's output, so no rerun deletes them. A shard's harvest ledger names its tables.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tsuzuri.core.captures import HarvestedFile, Page
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.pages import PAGES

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
def storing(location: str, reading: Reading) -> Iterator[Callable[[Page], None]]:
    """`reading` is stored as it is at the block's end. What was stored before stays unless the block ends well."""
    digest = hashlib.sha256()

    def add(page: Page) -> None:
        digest.update(_outline(page))
        rows.add(page, size=2 * len(page["html"] or ""))

    with PAGES.write(table_of(location)) as rows:
        yield add
        body = json.dumps(vars(reading) | {"ledger": reading.ledger.to_json()})
        digest.update(body.encode())
        rows.note(_FOOTER_KEY, f"{digest.hexdigest()} {body}")


def stored_reading(location: str) -> Reading | None:
    """None unless the table is there and every page of it is intact."""
    table, digest = table_of(location), hashlib.sha256()
    with suppress(TsuzuriError, KeyError, ValueError, TypeError, NotImplementedError):  # A damaged footer gives any.
        with PAGES.open(table) as file:
            checksum, _, body = file.metadata.metadata[_FOOTER_KEY.encode()].partition(b" ")
        for page in PAGES.read(table):
            digest.update(_outline(page))
        digest.update(body)
        if checksum == digest.hexdigest().encode():
            stored = json.loads(body)
            return Reading(**stored | {"ledger": Ledger.from_json(stored["ledger"])})
    return None


def _outline(page: Mapping[str, object]) -> bytes:
    """Parquet's checksums cover the text of a page, but not the headers and the footer that place it."""
    values = (page[name] for name, _ in PAGES.fields)
    return json.dumps([len(value) if isinstance(value, str) else value for value in values]).encode()


def harvested_pages(ledger: Path) -> Iterator[Page]:
    """Those of the shard that has this harvest ledger."""
    files: list[HarvestedFile] = read_record(ledger).facts["files"]
    for file in files:
        too_large = set(file["too_large"])
        for row, page in enumerate(PAGES.read(Path(file["table"])) if file["table"] else ()):
            yield page | {"html": None, "encoding": None, "error": "too_large"} if row in too_large else page
