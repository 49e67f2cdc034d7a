"""Takes out the words that stand in a line of text but are not read as part of it."""

import re
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from tsuzuri.extraction.layout import BOX_TAGS, HEADING_TAGS, IMAGE_TAGS
from tsuzuri.extraction.preprocessing.elements import each, replace_by_text, short_text
from tsuzuri.extraction.tree import LONGEST_READ_CODE
from tsuzuri.extraction.visibility import LONGEST_NAME, hides, is_hidden

_INLINE_TAGS = ("span", "font", "i", "b", "em", "strong", "small", "u", "sup", "a", "label", "ins", "del", "s")
_UNREAD_NAME = re.compile(
    r"""(?<!\S)(?:
        (?:mw-)?edit-?section\S* | mw-cite-backlink | reference | Template-Fact | headerlink
        | material-(?:icons|symbols)\S* | tooltip-?(?:text|content|body) | MathJax_Preview
    )(?!\S)""",
    re.VERBOSE,
)
_UNREADABLE_STYLE = re.compile(
    r"(?<![\w-])(?:font-size\s*+:\s*+(?:0(?:\.\d+px)?|1px)|(?:width|height)\s*+:\s*+0)(?:px|pt|r?em|%)?\s*+(?:[;!]|$)"
)
_TRANSPARENT = re.compile(
    r"(?<![\w-])(?:opacity\s*+:\s*+0\s*+(?:[;!]|$)|text-indent\s*+:\s*+-\d{4})"
    r"|^(?!.*background)(?:.*[;\s])?color\s*+:\s*+transparent"
)
_OPENS_ON_CLICK = re.compile("more|answer|spoiler|collaps|accordion", re.IGNORECASE)
_MAX_SHEETS = 30
_MAY_HIDE = re.compile(r"display\s*+:\s*+none|visibility|font-size\s*+:\s*+0(?![.\d])|-\d{4}px")
_CONDITIONAL_RULES = re.compile(r"@[^{};]*+\{(?:[^{}]*+\{[^{}]*+\})*+[^{}]*+\}|/\*.*?\*/", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"\s*(?:span|div)?([.#][\w-]+)\s*")
_FLOATS = re.compile(r"position\s*+:\s*+fixed")
_OLD_FIGURE = re.compile(r"\D{0,6}\d[\d,.:/]*\D{0,4}")
_LONGEST_FIGURE = 24

_CONTROL = re.compile(
    r"[\[［(（]?\s*(?:(?:ソースを|この節を|部分)?編集(?:する)?|edit(?: source)?|[#＃¶§†🔗])\s*[\]］)）]?", re.I
)
_LONGEST_CONTROL = 20


def drop_hidden_text(root: HtmlElement) -> None:
    """Hidden words, icons' names, notes' marks, and a struck figure, which would run into the one that replaces it."""
    _apply_sheets(root)
    unread = []
    for element in root.iter(_INLINE_TAGS):
        for attribute, value in element.items():
            if attribute == "class":
                if _is_unread_name(value[:LONGEST_NAME]):
                    unread.append(element)
            elif attribute == "hidden" or (attribute == "style" and _style_hides(value[-LONGEST_NAME:])):
                unread.append(element)
            elif attribute == "style" and (element.tail or "").strip() and _TRANSPARENT.search(value[-LONGEST_NAME:]):
                unread.append(element)  # Words that fade in are not followed by plain text.
    for element in unread:
        if _OPENS_ON_CLICK.search(f"{element.get('class')} {element.get('id')}"):
            continue
        if not len(element) or next(element.iter(*BOX_TAGS), None) is None:
            _drop_text(element)
        elif is_hidden(element):
            element.tag = "div"  # so that it is judged as any hidden box is
    for struck in each(root, "del", "s", "strike"):
        after = struck.getnext()
        is_replaced = after is not None and after.tag == "ins" and not (struck.tail or "").strip()
        if is_replaced or _OLD_FIGURE.fullmatch(short_text(struck, _LONGEST_FIGURE) or ""):
            _drop_text(struck)


def _drop_text(element: HtmlElement) -> None:
    """Its images stay to be judged as images."""
    element.text = None
    for inner in element.iterdescendants():
        inner.text = inner.tail = None
        if inner.tag == "br":
            inner.tag = "span"


@lru_cache(8192)
def _is_unread_name(names: str) -> bool:
    return hides("class", names) or _UNREAD_NAME.search(names) is not None


@lru_cache(8192)
def _style_hides(style: str) -> bool:
    return hides("style", style) or _UNREADABLE_STYLE.search(style) is not None


def _apply_sheets(root: HtmlElement) -> None:
    if hidden := _hidden_by_sheets(root):
        classes, ids = ({selector[1:] for selector in hidden if selector[0] == mark} for mark in ".#")
        for element in root.iter("div", "section", "p", "img", *_INLINE_TAGS):
            names = element.get("class", "")[:LONGEST_NAME].split()
            has_class = not classes.isdisjoint(names) and (element.tag in _INLINE_TAGS or not _is_slide(element))
            if has_class or element.get("id") in ids:
                element.set("hidden", "")


def _is_slide(element: HtmlElement) -> bool:
    """One of a row of equal boxes, which a script shows in turn."""
    beside = (element.getprevious(), element.getnext())
    return any(other is not None and other.get("class") == element.get("class") for other in beside)


def _hidden_by_sheets(root: HtmlElement) -> set[str]:
    """The selectors of one class or id that a short style sheet hides, and mentions again only if they float."""
    hidden = set()
    for style in islice(root.iter("style"), _MAX_SHEETS):
        sheet = style.text or ""
        if len(sheet) > LONGEST_READ_CODE or style.get("media", "all") != "all" or not _MAY_HIDE.search(sheet):
            continue
        for rule in _CONDITIONAL_RULES.sub("", sheet).split("}"):
            selectors, _, declarations = rule.partition("{")
            if _MAY_HIDE.search(declarations) and _style_hides(declarations[-LONGEST_NAME:]):
                named = filter(None, map(_PLAIN_SELECTOR.fullmatch, selectors.split(",")))
                floats = _FLOATS.search(declarations)
                hidden |= {name[1] for name in named if floats or sheet.count(name[1]) == 1}
    return hidden


def drop_heading_controls(body: HtmlElement) -> None:
    """A heading's links to edit it, or to itself."""
    for heading in filter(len, body.iter(*HEADING_TAGS)):
        for child in reversed(heading):
            if child.tag == "a" and len(child) == 1 and _CONTROL.fullmatch(child[0].get("alt", "")):
                replace_by_text(child[0])
            if child.tag in IMAGE_TAGS or next(child.iter("a", "button"), None) is None:
                continue
            if all(map(_CONTROL.fullmatch, (short_text(child, _LONGEST_CONTROL) or "").split("|"))):
                _drop_text(child)
                _drop_brackets(child)


def _drop_brackets(control: HtmlElement) -> None:
    before = control.getprevious()
    holder, place = (control.getparent(), "text") if before is None else (before, "tail")
    opening = (getattr(holder, place) or "").rstrip()
    if opening.endswith(("[", "［", "(", "（")) and (control.tail or "").strip() in ("]", "］", ")", "）"):
        setattr(holder, place, opening[:-1])
        control.tail = None
