"""The text of a page that shows none until its scripts have run, but gives it to search engines as JSON-LD."""

import json
import re
from collections.abc import Iterator
from html import escape, unescape

from tsuzuri.extraction.declarations import Declarations
from tsuzuri.extraction.layout import Block, Layout, letters
from tsuzuri.extraction.names import FURNITURE, names_of

_DISCUSSIONS = frozenset({"Question", "DiscussionForumPosting"})
_ARTICLES = frozenset({"Article", "NewsArticle", "BlogPosting", "TechArticle"})
_TRAILING_COMMA = re.compile(r",(?=\s*+[}\]])")
_REPLIES = ("acceptedAnswer", "suggestedAnswer", "comment")
_TAG = re.compile(r"</?(?:p|br|div|h[1-6]|ul|ol|li|a|img|b|strong|em|span|figure)(?:\s[^<>]{0,2000}+)?/?>")
_WORDS = re.compile("[ぁ-ヿ一-鿿]{8}|[a-z]{8}")
_SHORTEST_BODY = 100
_MAX_PROBES = 40
_SMALLEST_PARAGRAPH = 90


def unshown_article(declarations: Declarations, layout: Layout) -> str | None:
    """As HTML. None if the page shows that text or a longer one itself, or keeps it for those who pay."""
    if declarations.is_paid:
        return None
    keys = ["articleBody", *(_DISCUSSIONS & declarations.names), *['"text"'] * bool(_ARTICLES & declarations.names)]
    scripts = [script for script in declarations.json_ld if any(key in script for key in keys)]
    articles = dict(article for script in scripts for article in _articles(script))
    if len(articles) != 1:  # Several are a listing's.
        return None
    [(body, headline)] = articles.items()
    text = letters(unescape(_TAG.sub("", body)))
    shown = "".join([block.letters for block in layout.blocks])
    probes = _WORDS.findall(text)
    probes = probes[:: len(probes) // _MAX_PROBES + 1]
    if len(text) < _SHORTEST_BODY or 3 * sum(probe in shown for probe in probes) >= 2 * len(probes):
        return None
    if sum(len(block.letters) for block in layout.blocks if _is_prose(block)) >= len(text):
        return None
    return f'<article><h1>{escape(unescape(headline))}</h1><div class="entry-content">{body}</div></article>'


def _articles(script: str) -> Iterator[tuple[str, str]]:
    """Each one's body as HTML, and its headline."""
    objects: list[dict[str, object]] = []

    def note(found: dict[str, object]) -> dict[str, object]:
        objects.append(found)
        return found

    start = re.search(r"(?<!<!)(?<!CDATA)\[|{", script)  # after any opening of CDATA
    source = _TRAILING_COMMA.sub("", script[start.start() if start else 0 :])  # Templates write those.
    try:
        json.JSONDecoder(strict=False, object_hook=note).raw_decode(source)
    except (ValueError, RecursionError):
        return
    for found in objects:
        kinds = set(map(str, _listed(found.get("@type"))))
        texts = [found.get("articleBody") or (kinds & (_DISCUSSIONS | _ARTICLES) and found.get("text"))]
        for replies in map(found.get, _REPLIES) if kinds & _DISCUSSIONS else ():
            texts += [reply.get("text") for reply in _listed(replies) if isinstance(reply, dict)]
        if texts[0]:
            flat = [part for text in texts for part in _listed(text)]
            headline = found.get("headline") or found.get("name")
            body = "".join(_as_html(text) for text in dict.fromkeys(text for text in flat if isinstance(text, str)))
            yield body, headline if isinstance(headline, str) else ""


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _as_html(text: str) -> str:
    """Sites give plain text, HTML, or either of them escaped as HTML."""
    if _TAG.search(text):
        return f"<div>{text}</div>"
    if _TAG.search(text := unescape(text)):
        return f"<div>{text}</div>"
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def _is_prose(block: Block) -> bool:
    if block.size - 2 * block.linked < _SMALLEST_PARAGRAPH:
        return False
    box = block.box
    while box.parent is not None and box.tag not in ("body", "main", "article"):
        if names_of(box.element, box.tag) & FURNITURE:
            return False
        box = box.parent
    return True
