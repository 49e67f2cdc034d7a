"""The harvested pages: one table for each WARC file, which says in its footer how it was read.

They are no rule's output, so no rerun deletes them. A shard's harvest ledger names its tables.
"""

import errno
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.core.captures import HarvestedFile, Page
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.schemas.pages import PAGES, PAGES_2
from tsuzuri.storage.tables import FORMAT_KEY, TableFormat

STORE = Path("work/store/pages")
_FOOTER_KEY = "tsuzuri.harvest"


@dataclass
class Footer:
    """How one WARC file was read, and what it held."""

    page_bytes: int
    fingerprint: str = ""
    """Of all that shaped the pages of a local file."""
    ledger: Ledger = field(default_factory=Ledger)
    bytes: int = 0
    xxh128: str = ""
    damage: list[str] = field(default_factory=list)
    has_headers: bool = False
    """Tsuzuri 0.1.0 and 0.2.0 kept only one or two of each page's."""


def table_of(location: str) -> Path:
    name = fingerprint(location)
    return STORE / name[:2] / f"{name}.parquet"


@contextmanager
def storing(location: str, footer: Footer) -> Iterator[Callable[[Page], None]]:
    """`footer` is stored as it is at the block's end. What was stored before stays unless the block ends well."""
    digest = hashlib.sha256()

    def add(page: Page) -> None:
        digest.update(_outline(page, PAGES))
        rows.add(page, size=2 * len(page["html"] or page["text"] or ""))

    with PAGES.write(table_of(location)) as rows:
        yield add
        body = json.dumps(vars(footer) | {"ledger": footer.ledger.to_json()})
        digest.update(body.encode())
        rows.note(_FOOTER_KEY, f"{digest.hexdigest()} {body}")


def stored_footer(location: str) -> Footer | None:
    """None if the table is not there or is damaged, and so may be replaced. Raises if that is not certain."""
    table = table_of(location)
    try:
        # A network file system can give wrong bytes once and right ones after.
        return _checked_footer(table) or _checked_footer(table)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise TsuzuriError(
            f"{table} holds downloaded pages, but cannot be read now ({error.strerror}). It was left as it is. "
            "Run again, or delete it to read its WARC file anew."
        ) from None


def _checked_footer(table: Path) -> Footer | None:
    """None unless every page is intact."""
    digest = hashlib.sha256()
    try:
        # Through Python's own file, so that the system's errors keep their numbers.
        with table.open("rb") as stream, pq.ParquetFile(stream, page_checksum_verification=True) as file:
            stored_as = _format_of(table, file.schema_arrow.metadata[FORMAT_KEY])
            checksum, _, body = file.metadata.metadata[_FOOTER_KEY.encode()].partition(b" ")
            for group in range(file.num_row_groups):
                for page in file.read_row_group(group, use_threads=False).to_pylist():
                    digest.update(_outline(page, stored_as))
    except OSError as error:
        if error.errno in (None, errno.EINVAL):  # Arrow's word for damage, or a seek to where a damaged footer points.
            return None
        raise
    except (pa.ArrowException, KeyError, ValueError, TypeError):
        return None
    digest.update(body)
    if checksum != digest.hexdigest().encode():
        return None
    stored = json.loads(body)
    return Footer(**stored | {"ledger": Ledger.from_json(stored["ledger"])})


def _format_of(table: Path, tag: bytes) -> TableFormat:
    if int(tag.removeprefix(b"pages/")) > PAGES.version:
        raise TsuzuriError(
            f"{table} holds {tag.decode()}, but this Tsuzuri reads {PAGES.tag.decode()}. A newer version wrote it: "
            "use that, or another run folder."
        )
    return {PAGES_2.tag: PAGES_2, PAGES.tag: PAGES}[tag]


def _outline(page: Mapping[str, object], stored_as: TableFormat) -> bytes:
    """Parquet's checksums cover the text of a page, but not the headers and the footer that place it."""
    values = (page[name] for name, _ in stored_as.fields)
    return json.dumps([len(value) if isinstance(value, Sized) else value for value in values]).encode()


def harvested_pages(ledger: Path) -> Iterator[Page]:
    """Those of the shard that has this harvest ledger."""
    files: list[HarvestedFile] = read_record(ledger).facts["files"]
    unread = {"html": None, "text": None, "encoding": None, "error": "too_large"}
    for file in files:
        too_large = set(file["too_large"])
        for row, page in enumerate(PAGES.read(Path(file["table"])) if file["table"] else ()):
            yield page | unread if row in too_large else page
