"""Writes chosen blocks as segments."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from tsuzuri.core.documents import Segment, image_segment, text_segment
from tsuzuri.extraction.image_sources import image_url
from tsuzuri.extraction.layout import BREAK, EDGE, IMAGE, Block
from tsuzuri.extraction.roles import Roles

# Controls, soft hyphens, zero-width spaces, direction marks, private use and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ue000-\uf8ff\ufeff\ufffe\uffff]"
)
_SPACE = re.compile(r"\s+")
_UNSPACED_SCRIPT = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]{2}")
_DECOMPOSED_KANA = re.compile("[\u3041-\u30ff][\u3099\u309a]")


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def render(blocks: Iterable[Block], base: str) -> list[Segment]:
    segments: list[Segment] = []
    roles = Roles(base)
    for _, group in groupby(blocks, key=lambda block: block.row or block):
        line = list(group)
        role, level, number, pictures = roles.of(line[0])
        parts = list(_paragraph(line, base))
        size, linked = sum(block.size for block in line), sum(block.linked for block in line)
        for part in parts:
            if part["kind"] == "text":
                part["role"], part["level"], part["number"], part["pictures"] = role, level, number, pictures
                part["linked"] = linked and len(part["text"]) * linked // size
        segments += parts
    return segments


def _paragraph(blocks: list[Block], base: str) -> Iterator[Segment]:
    marked = " ".join(block.marked for block in blocks)
    preformatted = blocks[0].box.preformatted and blocks[0].row is None
    if blocks[0].row is not None:
        marked = marked.replace("\n", " ").replace(BREAK, " ")
    parts = _INVISIBLE.sub("", marked.replace(EDGE, "")).split(IMAGE)
    if len(parts) == 1:
        if words := parts[0].strip():
            yield text_segment(_compose(_tidy(words, preformatted)))
        return
    images = [image for block in blocks for image in block.images]
    last_character, gap = "", []
    text: list[str] = []
    joiner: str | None = None
    for part, image in zip(parts, [*images, None], strict=True):
        words = part.strip()
        if words:
            gap.append(part[: len(part) - len(part.lstrip())])
            space = _tidy(last_character + "".join(gap) + words[0], preformatted)[1:-1] if last_character else None
            if not text:
                joiner, space = (None, "") if space is None else (space[:1], space[1:])
            text += [space or "", _tidy(words, preformatted)]
            last_character, gap = words[-1], [part[len(part.rstrip()) :]]
        else:
            gap.append(part)
        url = None if image is None else image_url(image, base)
        if text and (url or image is None):
            yield text_segment(_compose("".join(text)), joiner)
            text = []
        if url and image is not None:
            yield image_segment(url, one_line(image.get("alt", "")))


def _tidy(text: str, preformatted: bool) -> str:
    """Collapses the white space inside a text that neither starts nor ends with any."""

    def collapse(match: re.Match[str]) -> str:
        space = match[0]
        if preformatted:
            _, newline, indent = space.replace(BREAK, "\n").rpartition("\n")
            return "\n" + indent.replace("\xa0", " ") if newline else " "
        if BREAK in space:
            return "\n"
        # A source line that is wrapped inside Japanese text stands for no space (CSS Text, segment breaks).
        wrapped = "\n" in space and _UNSPACED_SCRIPT.match(text[match.start() - 1] + text[match.end()])
        return "" if wrapped else " "

    return _SPACE.sub(collapse, text)


def _compose(text: str) -> str:
    """Joins voicing marks to their kana. Full NFC would also replace the variant kanji of personal names."""
    return _DECOMPOSED_KANA.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
