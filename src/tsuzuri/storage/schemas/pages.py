"""The table of harvested pages."""

from tsuzuri.storage.schemas.columns import CAPTURE, TEXT
from tsuzuri.storage.tables import TableFormat

PAGES = TableFormat(
    "pages", 1, [*CAPTURE, ("encoding", TEXT), ("x_robots_tag", TEXT), ("html", TEXT), ("error", TEXT)], 200
)
