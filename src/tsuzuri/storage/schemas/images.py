"""The tables of fetched and inspected images."""

from tsuzuri.storage.schemas.columns import IMAGE_REF, TEXT
from tsuzuri.storage.tables import TableFormat

FETCHED = TableFormat("fetched", 1, [("url", TEXT), ("outcome", TEXT), *IMAGE_REF], 20_000)
"""Each wanted URL of one bucket, sorted by checksum. The reference is null unless `outcome` is "ok"."""

INSPECTED = TableFormat("inspected", 1, [("sha256", TEXT), ("error", TEXT), ("picture", TEXT)], 20_000)
"""Each distinct image of one bucket, with a number column for each signal. `picture` is its perceptual hash."""
