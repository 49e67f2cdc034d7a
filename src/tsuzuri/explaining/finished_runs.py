"""Looking a URL up in the verdicts of a finished run."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.core.documents import Signals
from tsuzuri.core.url_spellings import spellings
from tsuzuri.storage.schemas.verdicts import IMAGE_VERDICTS, VERDICTS
from tsuzuri.storage.tables import TableFormat


class StoredVerdict(TypedDict, total=False):
    """A row of the verdicts or of the image verdicts, with its other fixed columns."""

    recipe: str
    kind: Literal["page", "image"]
    doc_id: str
    url: str
    page_url: str
    date: str | None
    warc_filename: str | None
    warc_offset: int | None
    rejected_by: list[str]
    in_interleaved: bool
    in_text: bool
    duplicate_of: str | None
    duplicate_of_url: str | None
    signals: Signals
    evidence: dict[str, str]
    images: list["StoredVerdict"]


def look_up(results: Path, recipe: str, url: str) -> Iterator[StoredVerdict]:
    """Every verdict on the URL, as a page and as an image."""
    folder, forms = results / recipe, spellings(url)
    for shard in sorted(path.name for path in (folder / "verdicts").glob("*.parquet")):
        pages, images = folder / "verdicts" / shard, folder / "image_verdicts" / shard
        for row in _rows(VERDICTS, pages, "url", forms):
            own = [
                _verdict(IMAGE_VERDICTS, image) for image in _rows(IMAGE_VERDICTS, images, "doc_id", [row["doc_id"]])
            ]
            yield {"recipe": recipe, "kind": "page", **_verdict(VERDICTS, row), "images": own}
        for row in _rows(IMAGE_VERDICTS, images, "url", forms):
            page = next(_rows(VERDICTS, pages, "doc_id", [row["doc_id"]]))
            yield {"recipe": recipe, "kind": "image", **_verdict(IMAGE_VERDICTS, row), "page_url": page["url"]}


def _rows(table_format: TableFormat, path: Path, column: str, values: list[str]) -> Iterator[dict[str, Any]]:
    with table_format.open(path) as file:
        for group in range(file.num_row_groups):
            matches = pc.is_in(file.read_row_group(group, [column])[column], pa.array(values))
            if pc.any(matches).as_py():
                yield from file.read_row_group(group).filter(matches).to_pylist()


def _verdict(table_format: TableFormat, row: dict[str, Any]) -> StoredVerdict:
    fixed = {name: row.pop(name, None) for name, _ in table_format.fields}
    fixed["evidence"] = json.loads(fixed.get("evidence") or "{}")
    return cast(StoredVerdict, fixed | {"signals": {name: value for name, value in row.items() if value is not None}})
