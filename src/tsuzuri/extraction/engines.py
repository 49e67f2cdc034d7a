"""What an engine takes and gives."""

from dataclasses import dataclass
from typing import NamedTuple

from tsuzuri.core.documents import Segment
from tsuzuri.extraction.declarations import Declarations
from tsuzuri.extraction.layout import Block, Layout


@dataclass
class LaidOutPage:
    layout: Layout
    title: str
    declarations: Declarations
    base: str
    """The URL against which those of the images are resolved."""
    tables: bool
    """Whether tables are wanted."""
    truncated: bool
    """By the crawler."""


class Extracted(NamedTuple):
    segments: list[Segment]
    text_blocks: dict[int, Block]
    """The layout's blocks that gave the text, by index."""
    posts: int = 0
    """How many, if the text is a thread."""
    paywalled: bool = False
