"""One parsed page: what the language test needs at once, and the main content on demand."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lxml.html import HtmlElement

from tsuzuri.core.documents import Segment
from tsuzuri.core.urls import resolve
from tsuzuri.extraction.declarations import Declarations, declarations_of
from tsuzuri.extraction.fast import engine as fast
from tsuzuri.extraction.json_ld import unshown_article
from tsuzuri.extraction.language import language_sample
from tsuzuri.extraction.layout import Layout, lay_out, unmarked
from tsuzuri.extraction.markup import measure_markup
from tsuzuri.extraction.meta_tags import meta_tags_of
from tsuzuri.extraction.preprocessing import preprocess
from tsuzuri.extraction.preprocessing.formulas import mathml_to_tex
from tsuzuri.extraction.rendering import one_line
from tsuzuri.extraction.tree import parse_tree, readable_source
from tsuzuri.net.opt_outs import opts_out

Engine = Literal["trafilatura", "fast"]

MAX_DEPTH = 1024
_LONGEST_TITLE = 1000
_ENOUGH_BESIDE_CODE = 600


class MainContent(NamedTuple):
    segments: list[Segment]
    """The main text and its images, in the page's order."""
    markup: dict[str, float]
    """Named numbers about the page's HTML."""
    truncated: bool
    """By the crawler or by a paywall."""


@dataclass
class ParsedPage:
    title: str
    visible_text: str
    """One line. A long page gives evenly spaced excerpts."""
    opted_out: bool
    """By a meta tag."""
    layout: Layout
    declarations: Declarations
    _url: str
    _base: str
    _engine: Engine
    _tables: bool
    _truncated: bool

    def main_content(self, networks: fast.Networks | None = None) -> MainContent:
        """`networks` take the place of the fast engine's own."""
        if self._engine == "fast":
            found = fast.extract(
                self.layout, self.title, self.declarations, self._base, self._tables, self._truncated, networks
            )
        else:
            from tsuzuri.extraction.with_trafilatura.engine import extract

            found = extract(self.layout, self._base, self._tables)
        markup = measure_markup(self.layout, found, self._url, self.declarations)
        return MainContent(found.segments, markup, self._truncated or found.paywalled)

    def segments(self) -> list[Segment]:
        return self.main_content().segments


def parse_page(
    html: str, url: str, *, engine: Engine, tables: bool, truncated: bool = False, max_depth: int = MAX_DEPTH
) -> ParsedPage:
    """Raises ItemError for a page past a limit."""
    source = readable_source(html)
    root = parse_tree(source, for_trafilatura=engine == "trafilatura")
    title, base, opted_out = _title(root), _base(root, url), opts_out({}, meta_tags_of(root))
    declarations = declarations_of(root)
    if engine == "fast":
        preprocess(root, source)
        layout = lay_out(root, max_depth, with_edges=False)
        if article := unshown_article(declarations, layout):
            root = parse_tree(source := readable_source(article))
            preprocess(root, source)
            layout = lay_out(root, max_depth, with_edges=False)
    else:
        mathml_to_tex(root)
        layout = lay_out(root, max_depth, with_edges=True)
    return ParsedPage(
        title, _visible_text(layout), opted_out, layout, declarations, url, base, engine, tables, truncated
    )


def _title(root: HtmlElement) -> str:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    return next((one_line(title.text or "")[:_LONGEST_TITLE] for title in titles), "")


def _visible_text(layout: Layout) -> str:
    # Code says nothing of a page's language, unless there is little else.
    blocks = [block for block in layout.blocks if not block.box.preformatted]
    if len(blocks) < len(layout.blocks) and sum(block.size for block in blocks) < _ENOUGH_BESIDE_CODE:
        blocks = layout.blocks
    return language_sample(unmarked(" ".join([block.marked for block in blocks])))


def _base(root: HtmlElement, url: str) -> str:
    href = next((base.get("href") for base in root.iter("base") if base.get("href") is not None), None)
    return (href and resolve(url, href)) or url
