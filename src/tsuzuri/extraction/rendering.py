"""Writes chosen blocks as segments."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Literal

from tsuzuri.core.documents import CELL_BREAK, Segment, image_segment, text_segment
from tsuzuri.extraction.captions import Captions
from tsuzuri.extraction.image_sources import image_url
from tsuzuri.extraction.layout import BREAK, EDGE, IMAGE, Block, Box
from tsuzuri.extraction.roles import PARAGRAPH, Form, Roles
from tsuzuri.extraction.tables import Row

# Controls, soft hyphens, zero-width spaces, direction marks, private use and non-characters.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ue000-\uf8ff\ufeff\ufffe\uffff]"
)
_SPACE = re.compile(r"\s(?:\s+|(?<! ))")  # A lone space needs no change.
_ODD_SPACE = re.compile(r"[^\S\n\t\u3000]")
_NEXT_CELL = "\x1f"
"""Python counts the unit separator as white space."""
_UNSPACED_SCRIPT = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]{2}")
_DECOMPOSED_KANA = re.compile("[\u3041-\u30ff][\u3099\u309a]")

_Spacing = Literal["prose", "row", "indented", "exact"]


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_INVISIBLE.sub("", line).split())


def render(
    shown: Mapping[int, Block],
    rows: Mapping[Box, Row],
    captions: Captions,
    base: str,
    exact_code: bool,
    frames: Collection[Box] = (),
    posts: Mapping[int, int] | None = None,
) -> list[Segment]:
    """`shown` gives the blocks by index, in order. Without `exact_code`, code loses blank lines and runs of spaces.

    `posts` gives the number of the post that a block opens.
    """
    roles = Roles(frames)
    urls = {image: image_url(image, base) for block in shown.values() for image in block.images}

    def unit(index: int) -> object:
        block = shown[index]
        return rows.get(block.box) or (exact_code and block.box.preformatted and roles.code_box(block)) or block

    segments: list[Segment] = []
    for line, group in groupby(shown, unit):
        first, *others = group
        block = shown[first]
        marked, images, size, linked = block.marked, block.images, block.size, block.linked
        spacing: _Spacing = "prose"
        form = None
        if line is not block or block.box.preformatted:
            indexes = [first, *others]
            blocks = [shown[index] for index in indexes]
            first = next((index for index in indexes if shown[index].size), first)
            images = [image for block in blocks for image in block.images]
            size, linked = sum(block.size for block in blocks), sum(block.linked for block in blocks)
            if not isinstance(line, Row):
                marked, spacing = _code_text(blocks), "exact" if exact_code else "indented"
            else:
                marked = _row_text(blocks, line)
                if line.columns:
                    spacing, form = "row", Form("table_row", 0, line.number)
        pictures = None
        if form is None and first in captions:
            form, pictures = Form("caption"), list(dict.fromkeys(filter(None, map(urls.get, captions[first]))))
        role, level, number = form or (roles.of(shown[first]) if size else PARAGRAPH)
        if posts and role == "paragraph":
            number = posts.get(first)
        for part in _paragraph(marked, [(urls[image], image.get("alt", "")) for image in images], spacing):
            if part["kind"] == "text":
                part["role"], part["level"], part["number"], part["pictures"] = role, level, number, pictures
                part["linked"] = linked and round(linked * len(part["text"]) / size)
            segments.append(part)
    return segments


def _row_text(blocks: list[Block], row: Row) -> str:
    pieces, column = [], 0
    for block in blocks:
        steps = max(row.columns.get(block.box, 0) - column, 0)
        pieces += [" " + _NEXT_CELL * steps, block.marked.replace(_NEXT_CELL, " ")]
        column += steps
    return "".join(pieces).replace("\n", " ").replace(BREAK, " ")


def _code_text(blocks: list[Block]) -> str:
    return "\n".join(block.marked.replace(EDGE, "").rstrip() for block in blocks)


def _paragraph(marked: str, images: list[tuple[str | None, str]], spacing: _Spacing) -> Iterator[Segment]:
    """`images` gives the URL and the alt text for each of the marks."""
    if not images and spacing == "prose" and _is_tidy(plain := marked.strip()):
        yield text_segment(_compose(plain))  # Most paragraphs need no more.
        return
    parts = _INVISIBLE.sub("", marked.replace(EDGE, "")).split(IMAGE)
    last_character, gap = "", []
    text: list[str] = []
    joiner: str | None = None
    for part, (url, alt) in zip(parts, [*images, ("", "")], strict=True):
        if words := part.strip():
            gap.append(part[: len(part) - len(part.lstrip())])
            if last_character:
                space = _tidy(last_character + "".join(gap) + words[0], spacing)[1:-1]
                if not text:
                    joiner, space = space[:1], space[1:]
            else:
                space = _indent("".join(gap), spacing)
            text += [space, _tidy(words, spacing)]
            last_character, gap = words[-1], [part[len(part.rstrip()) :]]
        else:
            gap.append(part)
        if text and url is not None:
            yield text_segment(_compose("".join(text)), joiner)
            text = []
        if url:
            yield image_segment(url, one_line(alt))


def _indent(space: str, spacing: _Spacing) -> str:
    """What stays of the white space before a paragraph's first word."""
    if spacing == "exact":
        return _exact(space).rpartition("\n")[2]
    return CELL_BREAK * space.count(_NEXT_CELL) if spacing == "row" else ""


def _exact(space: str) -> str:
    *ends, last = _ODD_SPACE.sub(" ", space.replace(BREAK, "\n")).split("\n")
    return "\n" * len(ends) + last


def _tidy(text: str, spacing: _Spacing) -> str:
    """Collapses the white space inside a text that neither starts nor ends with any."""
    if _is_tidy(text):
        return text

    def collapse(match: re.Match[str]) -> str:
        space = match[0]
        if spacing == "exact":
            return _exact(space)
        if spacing == "indented":
            _, newline, indent = space.replace(BREAK, "\n").rpartition("\n")
            return "\n" + indent.replace("\xa0", " ") if newline else " "
        if spacing == "row":
            return CELL_BREAK * space.count(_NEXT_CELL) or " "
        if BREAK in space:
            return "\n"
        # A source line that is wrapped inside Japanese text stands for no space (CSS Text, segment breaks).
        wrapped = "\n" in space and _UNSPACED_SCRIPT.match(text[match.start() - 1] + text[match.end()])
        return "" if wrapped else " "

    return _SPACE.sub(collapse, text)


def _is_tidy(text: str) -> bool:
    """Whether it has nothing invisible but single spaces."""
    return text.isprintable() and "  " not in text


def _compose(text: str) -> str:
    """Joins voicing marks to their kana. Full NFC would also replace the variant kanji of personal names."""
    if "\u3099" not in text and "\u309a" not in text:
        return text
    return _DECOMPOSED_KANA.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
