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
    topic: str | None
    copies: int | None
    signals: Signals
    evidence: dict[str, str]
    images: list["StoredVerdict"]


def look_up(results: Path, recipe: str, url: str) -> Iterator[StoredVerdict]:
    """Every verdict on the URL, as a page and as an image."""
    folder, forms = results / recipe, spellings(url)
    for shard in sorted(path.name for path in (folder / "verdicts").glob("*.parquet")):
        pages, images = folder / "verdicts" / shard, folder / "image_verdicts" / shard
        found = list(_rows(VERDICTS, pages, "url", forms))
        own: dict[str, list[StoredVerdict]] = {row["doc_id"]: [] for row in found}
        for image in _rows(IMAGE_VERDICTS, images, "doc_id", list(own)):
            own[image["doc_id"]].append(_verdict(IMAGE_VERDICTS, image))
        for row in found:
            yield {"recipe": recipe, "kind": "page", "images": own[row["doc_id"]], **_verdict(VERDICTS, row)}
        uses = list(_rows(IMAGE_VERDICTS, images, "url", forms))
        using = _rows(VERDICTS, pages, "doc_id", [row["doc_id"] for row in uses], ["doc_id", "url"])
        page_urls = {page["doc_id"]: page["url"] for page in using}
        for row in uses:
            yield {
                "recipe": recipe,
                "kind": "image",
                "page_url": page_urls[row["doc_id"]],
                **_verdict(IMAGE_VERDICTS, row),
            }


def _rows(
    table_format: TableFormat, path: Path, column: str, values: list[str], columns: list[str] | None = None
) -> Iterator[dict[str, Any]]:
    """Those with one of the values in `column`. The rest of a row group is read only if it has one."""
    if not values:
        return
    with table_format.open(path) as file:
        wanted = pa.array(values)
        for group in range(file.num_row_groups):
            matches = pc.is_in(file.read_row_group(group, [column])[column], wanted)
            if pc.any(matches).as_py():
                yield from file.read_row_group(group, columns).filter(matches).to_pylist()


def _verdict(table_format: TableFormat, row: dict[str, Any]) -> StoredVerdict:
    fixed = {name: row.pop(name, None) for name, _ in table_format.fields}
    fixed["evidence"] = json.loads(fixed.get("evidence") or "{}")
    return cast(StoredVerdict, fixed | {"signals": {name: value for name, value in row.items() if value is not None}})
