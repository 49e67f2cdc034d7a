"""One parsed page: what the language test needs at once, and the main content on demand."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from lxml.html import HtmlElement

from tsuzuri.core.documents import Segment, text_segment
from tsuzuri.core.urls import resolve
from tsuzuri.extraction.alignment import locate
from tsuzuri.extraction.fast_engine import main_blocks
from tsuzuri.extraction.furniture import find_furniture
from tsuzuri.extraction.illustrations import with_illustrations
from tsuzuri.extraction.layout import Block, Layout, lay_out, unmarked
from tsuzuri.extraction.markup import measure_markup
from tsuzuri.extraction.mending import mend
from tsuzuri.extraction.mending.formulas import spell_mathml
from tsuzuri.extraction.rendering import one_line, render
from tsuzuri.extraction.tree import parse_tree
from tsuzuri.extraction.truncation import reaches_the_cut, without_cut_sentence

Engine = Literal["trafilatura", "fast"]

MAX_DEPTH = 1024
_SAMPLE_CHARACTERS = 800
_SAMPLE_WINDOWS = 16
_AGENTS = frozenset({"robots", "tsuzuri", "ccbot"})
OPT_OUT = re.compile(r"\bno(?:image)?ai\b", re.IGNORECASE)


@dataclass(frozen=True)
class ParsedPage:
    title: str
    visible_text: str
    """One line. A long page gives evenly spaced excerpts."""
    opted_out: bool
    tdm_reserved: bool
    _layout: Layout
    _url: str
    _engine: Engine
    _tables: bool
    _truncated: bool

    def segments(self) -> list[Segment]:
        """The main text and its images, in the page's order."""
        return self._main[1]

    def markup(self) -> dict[str, float]:
        """Named numbers about the page's HTML."""
        return measure_markup(self._layout, self._main[0], self._url)

    @cached_property
    def _main(self) -> tuple[dict[int, Block], list[Segment]]:
        furniture = find_furniture(self._layout)
        if self._engine == "fast":
            chosen = main_blocks(self._layout, furniture, self._tables)
        else:
            from tsuzuri.extraction.trafilatura_engine import main_text

            pieces = main_text(self._layout, self._tables)
            chosen, share_found = locate(pieces, self._layout.blocks)
            if share_found < 0.5:
                # The text comes from embedded JSON, so it has no place among the page's images.
                return {}, [text_segment(line) for line in map(one_line, pieces) if line]
        base = _base(self._layout.boxes[0].element, self._url)
        shown = with_illustrations(self._layout, chosen, furniture, self._tables)
        segments = render(self._layout, shown, base, tables=self._tables, exact_code=self._engine == "fast")
        if self._truncated and self._engine == "fast" and reaches_the_cut(self._layout, chosen):
            segments = without_cut_sentence(segments)
        return chosen, segments


def parse_page(
    html: str, url: str, *, engine: Engine, tables: bool, truncated: bool = False, max_depth: int = MAX_DEPTH
) -> ParsedPage:
    """Raises ItemError for a page past a limit."""
    root = parse_tree(html, for_trafilatura=engine == "trafilatura")
    if engine == "fast":
        mend(root, html)
    else:
        spell_mathml(root)
    layout = lay_out(root, max_depth)
    declared = [(meta.get("name", "").strip().lower(), meta.get("content", "")) for meta in root.iter("meta")]
    opted_out = any(name in _AGENTS and OPT_OUT.search(content) for name, content in declared)
    reserved = any(name == "tdm-reservation" and content.strip() == "1" for name, content in declared)
    return ParsedPage(_title(root), _sample(layout), opted_out, reserved, layout, url, engine, tables, truncated)


def _title(root: HtmlElement) -> str:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    return next((one_line(title.text or "") for title in titles), "")


def _sample(layout: Layout) -> str:
    text = " ".join(unmarked(" ".join(block.marked for block in layout.blocks)).split())
    if len(text) > _SAMPLE_CHARACTERS:
        width = _SAMPLE_CHARACTERS // _SAMPLE_WINDOWS
        starts = (len(text) * window // _SAMPLE_WINDOWS for window in range(_SAMPLE_WINDOWS))
        text = " ".join(text[start : start + width] for start in starts)
    return one_line(text)


def _base(root: HtmlElement, url: str) -> str:
    href = next((base.get("href") for base in root.iter("base") if base.get("href") is not None), None)
    return (href and resolve(url, href)) or url
