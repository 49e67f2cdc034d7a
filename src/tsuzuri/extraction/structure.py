"""What must be known of the whole page before a block's role can be told."""

from typing import NamedTuple

from lxml.html import HtmlElement

from tsuzuri.extraction.captions import find_captions
from tsuzuri.extraction.layout import Box, Layout
from tsuzuri.extraction.tables import Row, find_rows


class Structure(NamedTuple):
    rows: dict[Box, Row]
    captions: dict[int, list[HtmlElement]]


def structure_of(layout: Layout, tables: bool) -> Structure:
    return Structure(find_rows(layout, as_grid=tables), find_captions(layout))
