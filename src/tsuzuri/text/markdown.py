"""Segments as Markdown: CommonMark, with GitHub's tables and `$` around formulas. The page's text stays text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tsuzuri.core.documents import CELL_BREAK, Segment, by_paragraph, plain_text, text_blocks

_IMAGE = "\ud800"
"""Stands for the images inside a paragraph while it is written. No stored text holds a lone surrogate."""

_FORMULA = re.compile(r"\\\(((?:[^\\\n\ud800]|\\[^()\n\ud800])++)\\\)")
_FORMULA_ENDS = re.compile(r"\A(?:\\\[|\$\$)|(?:\\\]|\$\$)\Z")
_SPECIAL = re.compile(
    r"""
    [\\`*\[\]<|~$]
    | (?<![^\W_])_ | _(?![^\W_])        # inside a word it is plain
    | &(?=\#?\w{1,32};)
    | :(?=//) | (?<=www)\. | (?<=\S)@   # GitHub makes links of bare addresses
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPENS_BLOCK = re.compile(r"(?:^|(?<=\ud800))( *+)(?:(?=[#>+=:-])|([0-9]{1,9})(?=[.)](?:\s|$)))")
# TeX ignores a space, and a parser that knows no formulas then sees no tag, entity, link or autolink.
_NEEDS_SPACE = re.compile(r"<(?=\S)|&(?=[#\w])|\](?=[(\[:])|:(?=//)|(?<=www)\.|@", re.IGNORECASE)
_BARE_IN_FORMULA = re.compile(r"\\.|([$`])")
_LINE_END = re.compile(r"[\r\n]")
_HASH_AT_WORD_START = re.compile(r"(?<![^\s\ud800])#")
_WIDEST_FILLED = 64
"""In a wider table a parser fills the short rows, so that the text does not grow with width times height."""


class _OpenItem(NamedTuple):
    level: int
    indent: str
    is_numbered: bool


def to_markdown(segments: list[Segment]) -> str:
    r"""The text without its images.

    >>> from tsuzuri.core.documents import text_segment
    >>> to_markdown([text_segment("港", role="heading", level=2), text_segment("<b>と*")])
    '## 港\n\n\\<b>と\\*'
    """
    return plain_text(as_markdown(text_blocks(segments)))


def as_markdown(segments: list[Segment]) -> list[Segment]:
    """The same segments, one for one, with Markdown for their text. Images are left as they are.

    Joined as plain segments are, by a line break or their `joiner`, they make a Markdown document. So a text starts
    with a line break where a blank line must come before it, and ends with one before an image on a line of its own.
    """
    groups = list(by_paragraph(segments))
    parts = [[segment for segment in group if segment["kind"] == "text"] for group in groups]
    blocks: list[Segment] = [{**own[0], "text": _with_image_marks(own)} for own in parts if own]
    parted = [group[-1]["kind"] == "image" for group, own in zip(groups, parts, strict=True) if own]
    pieces = (piece for text in _written(blocks, parted) for piece in text.split(_IMAGE))
    result: list[Segment] = []
    is_first = True
    for segment in segments:
        if segment["kind"] == "text":
            text, joiner = next(pieces), segment["joiner"]
            if is_first:
                text = text if result else text.removeprefix("\n")
            elif joiner is not None:
                body = text.lstrip(" ")
                joiner, text = ("\n", body[1:]) if body[:1] == "\n" else (" " * (body != text), body)
            segment, is_first = {**segment, "text": text, "joiner": joiner}, False
        result.append(segment)
    return result


def _with_image_marks(parts: list[Segment]) -> str:
    return _IMAGE.join([parts[0]["text"], *((part["joiner"] or "") + part["text"] for part in parts[1:])])


def _written(blocks: list[Segment], parted: list[bool]) -> Iterator[str]:
    """`parted` says of each block whether an image follows it, which ends its list or table."""
    items: list[_OpenItem] = []
    width = 0
    for index, block in enumerate(blocks):
        before = blocks[index - 1] if index and not parted[index - 1] else None
        role, level, number, is_tight = block["role"], block["level"], block["number"], False
        if before is None or role not in ("list_item", "paragraph"):
            items.clear()
        sibling = None
        while items and items[-1].level > level - (role == "list_item"):
            sibling = items.pop()
        indent = items[-1].indent if items else ""
        if role == "list_item":
            marker = indent + ("- " if number is None else f"{number}. ")
            items.append(_OpenItem(level, " " * len(marker), number is not None))
            text = marker + _prose(block["text"], items[-1].indent)
            # A list that starts at another number than 1 needs a blank line before it.
            may_follow = number in (None, 1) or (sibling is not None and sibling.is_numbered)
            is_tight = before is not None and before["role"] == "list_item" and may_follow
        elif role == "table_row":
            is_tight = before is not None and _follows_row(block, before)
            width = width if is_tight else _table_width(blocks, parted, index)
            text = _row(block["text"], width, is_header=not is_tight)
        else:
            text = indent + _standalone(block, indent)
        yield "\n" * (not is_tight) + text + "\n" * parted[index]


def _follows_row(row: Segment, before: Segment) -> bool:
    return row["role"] == before["role"] == "table_row" and row["number"] != 1


def _table_width(blocks: list[Segment], parted: list[bool], first: int) -> int:
    end = first + 1
    while end < len(blocks) and not parted[end - 1] and _follows_row(blocks[end], blocks[end - 1]):
        end += 1
    return 1 + max(row["text"].count(CELL_BREAK) for row in blocks[first:end])


def _row(text: str, width: int, is_header: bool) -> str:
    """A table's first row is its header, beyond whose width a parser would drop cells."""
    cells = [_inline(" ".join(cell.split()), in_table=True) for cell in text.split(CELL_BREAK)]
    if is_header or width <= _WIDEST_FILLED:
        cells += [""] * (width - len(cells))
    return "| " + " | ".join(cells) + " |" + ("\n|" + " --- |" * width if is_header else "")


def _standalone(block: Segment, indent: str) -> str:
    text = block["text"]
    match block["role"]:
        case "heading":
            return "#" * block["level"] + " " + _HASH_AT_WORD_START.sub(r"\\#", _inline(" ".join(text.split())))
        case "code":
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
            return f"{fence}\n{text}\n{fence}"
        case "quotation":
            return "> " + _prose(text, "> ")
        case "formula":
            return "$$" + _tex(" ".join(_FORMULA_ENDS.sub("", text).split())) + "$$"
        case _:
            return _prose(text, indent)


def _prose(text: str, indent: str) -> str:
    lines = filter(None, (line.strip() for line in _LINE_END.split(text)))
    return f"  \n{indent}".join(_OPENS_BLOCK.sub(r"\1\2\\", _inline(line)) for line in lines)


def _inline(text: str, in_table: bool = False) -> str:
    pieces = _FORMULA.split(text)
    pieces[::2] = [_SPECIAL.sub(r"\\\g<0>", words) for words in pieces[::2]]
    pieces[1::2] = [f"${_tex(formula.strip())}$" for formula in pieces[1::2]]
    if in_table:
        pieces[1::2] = [formula.replace("|", "\\|") for formula in pieces[1::2]]
    return "".join(pieces)


def _tex(formula: str) -> str:
    closed = _BARE_IN_FORMULA.sub(lambda match: "\\" + match[1] if match[1] else match[0], formula)
    return _NEEDS_SPACE.sub(r"\g<0> ", closed)
