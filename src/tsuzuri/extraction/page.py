"""Parsed pages: what the language test needs at once, and the main content on demand.

The functions on many pages take each step for all of them in turn. A step's code then stays in the processor's caches.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lxml.html import HtmlElement

from tsuzuri.core.documents import Segment
from tsuzuri.core.urls import resolve
from tsuzuri.extraction.declarations import Declarations, declarations_of
from tsuzuri.extraction.engines import LaidOutPage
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


class Source(NamedTuple):
    html: str
    url: str
    truncated: bool = False


@dataclass
class ParsedPage(LaidOutPage):
    url: str
    engine: Engine
    visible_text: str
    """One line. A long page gives evenly spaced excerpts."""
    opted_out: bool
    """By a meta tag."""

    def main_content(self, networks: fast.Networks | None = None) -> MainContent:
        return main_contents([self], self.engine, networks)[0]

    def segments(self) -> list[Segment]:
        return self.main_content().segments


def parse_page(
    html: str, url: str, *, engine: Engine, tables: bool, truncated: bool = False, max_depth: int = MAX_DEPTH
) -> ParsedPage:
    """Raises ItemError for a page past a limit."""
    return parse_pages([Source(html, url, truncated)], engine, tables, max_depth)[0]


def parse_pages(sources: list[Source], engine: Engine, tables: bool, max_depth: int = MAX_DEPTH) -> list[ParsedPage]:
    trees = [_tree(source, engine) for source in sources]
    for tree in trees:
        if engine == "fast":
            preprocess(tree.root, tree.data)
        else:
            mathml_to_tex(tree.root)
    layouts = [_layout(tree, engine, max_depth) for tree in trees]
    return [
        ParsedPage(
            layout=layout,
            title=tree.title,
            declarations=tree.declarations,
            base=tree.base,
            tables=tables,
            truncated=source.truncated,
            url=source.url,
            engine=engine,
            visible_text=_visible_text(layout),
            opted_out=tree.opted_out,
        )
        for source, tree, layout in zip(sources, trees, layouts, strict=True)
    ]


def main_contents(pages: list[ParsedPage], engine: Engine, networks: fast.Networks | None = None) -> list[MainContent]:
    """`networks` take the place of the fast engine's own."""
    if engine == "fast":
        extracted = fast.extract(pages, networks or fast.trained_networks())
    else:
        from tsuzuri.extraction.with_trafilatura.engine import extract

        extracted = list(map(extract, pages))
    return [
        MainContent(
            found.segments,
            measure_markup(page.layout, found, page.url, page.declarations),
            page.truncated or found.paywalled,
        )
        for page, found in zip(pages, extracted, strict=True)
    ]


class _Tree(NamedTuple):
    """With what is read from it before it is changed."""

    root: HtmlElement
    data: bytes
    title: str
    base: str
    declarations: Declarations
    opted_out: bool


def _tree(source: Source, engine: Engine) -> _Tree:
    data = readable_source(source.html)
    root = parse_tree(data, for_trafilatura=engine == "trafilatura")
    opted_out = opts_out({}, meta_tags_of(root))
    return _Tree(root, data, _title(root), _base(root, source.url), declarations_of(root), opted_out)


def _layout(tree: _Tree, engine: Engine, max_depth: int) -> Layout:
    layout = lay_out(tree.root, max_depth, with_edges=engine == "trafilatura")
    if engine == "fast" and (article := unshown_article(tree.declarations, layout)):
        root = parse_tree(data := readable_source(article))
        preprocess(root, data)
        return lay_out(root, max_depth, with_edges=False)
    return layout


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
