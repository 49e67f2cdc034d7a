"""The table of harvested pages."""

from tsuzuri.storage.schemas.columns import CAPTURE, FLAG, TEXT
from tsuzuri.storage.tables import TableFormat

PAGES_1 = TableFormat(
    "pages", 1, [*CAPTURE, ("encoding", TEXT), ("x_robots_tag", TEXT), ("html", TEXT), ("error", TEXT)], 200
)
"""As Tsuzuri 0.1.0 wrote it."""
PAGES = TableFormat("pages", 2, [*PAGES_1.fields, ("tdm_reserved", FLAG), ("truncated", FLAG)], 200)
