"""One parsed page: what the language test needs at once, and the main content on demand."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lxml.html import HtmlElement

from tsuzuri.core.documents import Segment, text_segment
from tsuzuri.core.urls import resolve
from tsuzuri.extraction.alignment import locate
from tsuzuri.extraction.captions import find_captions
from tsuzuri.extraction.fast.engine import Networks, main_content, trained_networks
from tsuzuri.extraction.fast.surroundings import fold_surroundings
from tsuzuri.extraction.furniture import find_furniture
from tsuzuri.extraction.illustrations import with_illustrations
from tsuzuri.extraction.layout import Block, Layout, lay_out, unmarked
from tsuzuri.extraction.markup import Declarations, declarations_of, measure_markup
from tsuzuri.extraction.mending import mend
from tsuzuri.extraction.mending.formulas import spell_mathml
from tsuzuri.extraction.rendering import one_line, render
from tsuzuri.extraction.steps import Steps, alone
from tsuzuri.extraction.tables import find_rows
from tsuzuri.extraction.tree import parse_tree, readable_source
from tsuzuri.extraction.truncation import reaches_the_cut, without_cut_sentence

Engine = Literal["trafilatura", "fast"]

MAX_DEPTH = 1024
_SAMPLE_CHARACTERS = 800
_SAMPLE_WINDOWS = 16
_LONGEST_TITLE = 1000
_ENOUGH_BESIDE_CODE = 600
_AGENTS = frozenset({"robots", "tsuzuri", "ccbot"})
OPT_OUT = re.compile(r"\bno(?:image)?ai\b", re.IGNORECASE)


class _Main(NamedTuple):
    text_blocks: dict[int, Block]
    segments: list[Segment]


@dataclass
class ParsedPage:
    title: str
    visible_text: str
    """One line. A long page gives evenly spaced excerpts."""
    opted_out: bool
    tdm_reserved: bool
    layout: Layout
    _url: str
    _base: str
    _declarations: Declarations
    _engine: Engine
    _tables: bool
    _truncated: bool
    _networks: Networks | None
    _main: _Main | None = None

    def segments(self) -> list[Segment]:
        """The main text and its images, in the page's order."""
        return (self._main or alone(self.extracting())).segments

    def markup(self) -> dict[str, float]:
        """Named numbers about the page's HTML."""
        main = self._main or alone(self.extracting())
        return measure_markup(self.layout, main.text_blocks, self._url, self._declarations)

    def extracting(self) -> Steps[_Main]:
        """Does the work of `segments` in steps."""
        layout, is_fast = self.layout, self._engine == "fast"
        rows = find_rows(layout, as_grid=self._tables)
        yield
        if is_fast:
            networks = self._networks or trained_networks()
            shown, captions = yield from main_content(layout, rows, self.title, self._tables, networks)
        else:
            from tsuzuri.extraction.trafilatura_engine import main_text

            pieces = main_text(layout, self._tables)
            yield
            located, share_found = locate(pieces, layout.blocks)
            if share_found < 0.5:
                # The text comes from embedded JSON, so it has no place among the page's images.
                self._main = _Main({}, [text_segment(line) for line in map(one_line, pieces) if line])
                return self._main
            shown = with_illustrations(layout, located, find_furniture(layout), self._tables)
            captions = find_captions(layout, {layout.blocks[index] for index in shown})
        yield
        chosen = {index: block for index, block in shown.items() if block.size}
        segments = render(shown, rows, captions, self._base, exact_code=is_fast)
        if is_fast and self._truncated and reaches_the_cut(layout, chosen):
            segments = without_cut_sentence(segments)
        self._main = _Main(chosen, segments)
        return self._main


def parse_page(
    html: str,
    url: str,
    *,
    engine: Engine,
    tables: bool,
    truncated: bool = False,
    networks: Networks | None = None,
    max_depth: int = MAX_DEPTH,
) -> ParsedPage:
    """Raises ItemError for a page past a limit. `networks` take the place of the fast engine's own."""
    return alone(parsing(html, url, engine, tables, truncated, networks, max_depth))


def parsing(
    html: str,
    url: str,
    engine: Engine,
    tables: bool,
    truncated: bool,
    networks: Networks | None = None,
    max_depth: int = MAX_DEPTH,
) -> Steps[ParsedPage]:
    source = readable_source(html)
    root = parse_tree(source, for_trafilatura=engine == "trafilatura")
    # Searches of the whole tree come before a pause, while it is in the processor's caches.
    title, base = _title(root), _base(root, url)
    declared = [
        (name.strip().lower(), meta.get("content", "")) for meta in root.iter("meta") if (name := meta.get("name"))
    ]
    yield
    if engine == "fast":
        fold_surroundings(root.find("body"))
        mend(root, source)
    else:
        spell_mathml(root)
    declarations = declarations_of(root)
    yield
    layout = lay_out(root, max_depth, with_edges=engine == "trafilatura")
    return ParsedPage(
        title=title,
        visible_text=_sample(layout),
        opted_out=any(name in _AGENTS and OPT_OUT.search(content) for name, content in declared),
        tdm_reserved=any(name == "tdm-reservation" and content.strip() == "1" for name, content in declared),
        layout=layout,
        _url=url,
        _base=base,
        _declarations=declarations,
        _engine=engine,
        _tables=tables,
        _truncated=truncated,
        _networks=networks,
    )


def _title(root: HtmlElement) -> str:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    return next((one_line(title.text or "")[:_LONGEST_TITLE] for title in titles), "")


def _sample(layout: Layout) -> str:
    # Code says nothing of a page's language, unless there is little else.
    blocks = [block for block in layout.blocks if not block.box.preformatted]
    if len(blocks) < len(layout.blocks) and sum(block.size for block in blocks) < _ENOUGH_BESIDE_CODE:
        blocks = layout.blocks
    text = " ".join(unmarked(" ".join([block.marked for block in blocks])).split())
    if len(text) > _SAMPLE_CHARACTERS:
        width = _SAMPLE_CHARACTERS // _SAMPLE_WINDOWS
        starts = (len(text) * window // _SAMPLE_WINDOWS for window in range(_SAMPLE_WINDOWS))
        text = " ".join(text[start : start + width] for start in starts)
    return one_line(text)


def _base(root: HtmlElement, url: str) -> str:
    href = next((base.get("href") for base in root.iter("base") if base.get("href") is not None), None)
    return (href and resolve(url, href)) or url
