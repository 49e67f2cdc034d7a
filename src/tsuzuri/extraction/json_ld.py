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
_GUIDES = frozenset({"FAQPage", "QAPage", "Recipe", "HowTo"})
_SUPPLIES, _STEPS = ("recipeIngredient", "supply"), ("recipeInstructions", "step")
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
    keys += _GUIDES & declarations.names
    scripts = [script for script in declarations.json_ld if any(key in script for key in keys)]
    objects = [found for script in scripts for found in _objects(script)]
    articles = dict(_articles(objects))
    if is_guide := not articles:
        articles = dict(_guides(objects))
    if len(articles) != 1:  # Several are a listing's.
        return None
    [(body, headline)] = articles.items()
    text = letters(unescape(_TAG.sub("", body)))
    shown = "".join([block.letters for block in layout.blocks])
    probes = _WORDS.findall(text)
    probes = probes[:: len(probes) // _MAX_PROBES + 1]
    # Sites add an FAQ to pages about something else, and a recipe's own page has its pictures. So less must show.
    thirds, enough_prose = (1, _SHORTEST_BODY) if is_guide else (2, len(text))
    if len(text) < _SHORTEST_BODY or 3 * sum(probe in shown for probe in probes) >= thirds * len(probes):
        return None
    if sum(len(block.letters) for block in layout.blocks if _is_prose(block)) >= enough_prose:
        return None
    return f'<article><h1>{escape(unescape(headline))}</h1><div class="entry-content">{body}</div></article>'


def _objects(script: str) -> list[dict[str, object]]:
    objects: list[dict[str, object]] = []

    def note(found: dict[str, object]) -> dict[str, object]:
        objects.append(found)
        return found

    start = re.search(r"(?<!<!)(?<!CDATA)\[|{", script)  # after any opening of CDATA
    source = _TRAILING_COMMA.sub("", script[start.start() if start else 0 :])  # Templates write those.
    try:
        json.JSONDecoder(strict=False, object_hook=note).raw_decode(source)
    except (ValueError, RecursionError):
        return []
    return objects


def _articles(objects: list[dict[str, object]]) -> Iterator[tuple[str, str]]:
    """Each one's body as HTML, and its headline."""
    for found in objects:
        kinds = _kinds(found)
        if opening := found.get("articleBody") or (kinds & (_DISCUSSIONS | _ARTICLES) and found.get("text")):
            replies = _members(found, *_REPLIES) if kinds & _DISCUSSIONS else []
            flat = [*_listed(opening), *(text for reply in replies for text in _members(reply, "text"))]
            body = "".join(_as_html(text) for text in dict.fromkeys(text for text in flat if isinstance(text, str)))
            yield body, _words(found, "headline", "name")


def _guides(objects: list[dict[str, object]]) -> Iterator[tuple[str, str]]:
    """The same for lists of questions, recipes and instructions."""
    for found in objects:
        if not _kinds(found) & _GUIDES:
            continue
        body = _as_html(_words(found, "description"))
        for question in _members(found, "mainEntity"):
            body += f"<h2>{escape(unescape(_words(question, 'name')))}</h2>"
            body += "".join(_as_html(_words(answer, "text")) for answer in _members(question, *_REPLIES))
        steps = [step for part in _members(found, *_STEPS) for step in _members(part, "itemListElement") or [part]]
        for tag, items in (("ul", _members(found, *_SUPPLIES)), ("ol", steps)):
            lines = "".join(f"<li>{_as_html(_words(item, 'text', 'name'))}</li>" for item in items)
            body += f"<{tag}>{lines}</{tag}>"
        yield body, _words(found, "headline", "name")


def _kinds(found: dict[str, object]) -> set[str]:
    return set(map(str, _listed(found.get("@type"))))


def _members(found: object, *keys: str) -> list[object]:
    return [each for key in keys for each in _listed(found.get(key)) if each] if isinstance(found, dict) else []


def _words(found: object, *keys: str) -> str:
    """The first text under one of the keys. A plain text may stand for an object."""
    return next((each for each in (found, *_members(found, *keys)) if isinstance(each, str)), "")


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
