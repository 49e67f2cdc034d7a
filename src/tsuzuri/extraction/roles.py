"""Says what each block is: a heading, a list item, a caption and so on."""

from typing import NamedTuple

from tsuzuri.core.documents import Role
from tsuzuri.extraction.image_sources import image_url
from tsuzuri.extraction.layout import IMAGE_TAGS, Block, Box

_HEADINGS = {f"h{level}": level for level in range(1, 7)}


class Form(NamedTuple):
    role: Role = "paragraph"
    level: int = 0
    number: int | None = None
    pictures: list[str] | None = None


class Roles:
    def __init__(self, base: str) -> None:
        self._base = base

    def of(self, block: Block) -> Form:
        if block.row is not None:
            return Form("table_row")
        if block.box.preformatted:
            return Form("code")
        box: Box | None = block.box
        for _ in range(4):
            if box is None:
                break
            if box.tag in _HEADINGS:
                return Form("heading", _HEADINGS[box.tag])
            if box.parent and (box.tag == "figcaption" or "wp-caption-text" in box.element.get("class", "")):
                urls = [url for image in box.parent.element.iter(IMAGE_TAGS) if (url := image_url(image, self._base))]
                return Form("caption", pictures=urls) if urls else Form()
            if box.tag == "li":
                return Form("list_item", 1)
            if box.tag == "blockquote":
                return Form("quotation")
            box = box.parent
        return Form()
