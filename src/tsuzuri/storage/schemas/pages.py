"""The table of harvested pages."""

import pyarrow as pa

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, TEXT
from tsuzuri.storage.tables import TableFormat

_HEADERS = pa.map_(TEXT, TEXT)
_CONTENT = [("html", TEXT), ("error", TEXT)]


def headers_of_old_page(x_robots_tag: str | None, tdm_reserved: bool) -> dict[str, str]:
    """The little that the first two versions kept of them."""
    headers = {"x-robots-tag": x_robots_tag, "tdm-reservation": "1" if tdm_reserved else None}
    return {name: value for name, value in headers.items() if value}


def _from_second_version(rows: pa.Table) -> pa.Table:
    old = ["x_robots_tag", "tdm_reserved"]
    headers = [list(headers_of_old_page(**row).items()) for row in rows.select(old).to_pylist()]
    rows = rows.drop_columns(old).append_column("headers", pa.array(headers, _HEADERS))
    return rows.append_column("text", pa.nulls(len(rows), TEXT))


PAGES_1 = TableFormat("pages", 1, [*CAPTURE, ("encoding", TEXT), ("x_robots_tag", TEXT), *_CONTENT], 200)
"""As Tsuzuri 0.1.0 wrote it, outside the store."""
PAGES_2 = TableFormat(
    "pages",
    2,
    [*CAPTURE, ("encoding", TEXT), ("x_robots_tag", TEXT), *_CONTENT, ("tdm_reserved", FLAG), ("truncated", FLAG)],
    200,
)
PAGES = TableFormat(
    "pages",
    3,
    [*CAPTURE, ("encoding", TEXT), *_CONTENT, ("truncated", FLAG), ("headers", _HEADERS), ("text", TEXT)],
    200,
    upgrades={2: _from_second_version},
)
