"""What an engine gives."""

from typing import NamedTuple

from tsuzuri.core.documents import Segment
from tsuzuri.extraction.layout import Block


class Extracted(NamedTuple):
    segments: list[Segment]
    text_blocks: dict[int, Block]
    """The layout's blocks that gave the text, by index."""
    posts: int = 0
    """How many, if the text is a thread."""
    paywalled: bool = False
