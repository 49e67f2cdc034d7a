"""Which file an <img> shows once the page's scripts have run."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from tsuzuri.core.urls import resolve
from tsuzuri.extraction.layout import IMAGE_TAGS

_LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-lazyload",
    "data-echo",
    "data-original-src",
    "data-delayed-url",
    "data-actualsrc",
    "data-layzr",
    "data-normal",
    "data-lazy-load-src",
    "data-hires",
    "data-full-src",
)
_LAZY_SETS = ("data-srcset", "data-lazy-srcset", "data-original-set")
_LAZY = frozenset(_LAZY_SOURCES + _LAZY_SETS)
_MAX_PICTURE_SOURCES = 8
MAX_URL_LENGTH = 2048
_SIZE_SLOT = re.compile(r"(?:\{|%7B){1,2}\s*+(?:width|height|w|h|size)\s*+(?:\}|%7D){1,2}", re.IGNORECASE)
_OTHER_SLOT = re.compile(r"\{\{|\$\{|\{[a-z_.]++\}|<%|%7B%7B", re.IGNORECASE)
_WANTED_WIDTH = 1200
# How image servers are asked for a blurred copy, or for one under 70 px wide.
# The lookahead, which is there for speed, must list the first character of every alternative.
_PREVIEW = re.compile(
    r"""[/,?&_.-] (?=[beflmrtw\d]) (?:
        (?:e_)?blur(?:red)?[_=:.,/] | lqip | (?<=[?&])(?:w|width|resize|fit)=[1-6]?\d(?![\d.]) | w_[1-6]?\d[,/]
        | lq\. | low-?res | (?<=/)tiny/ | (?:max/|resize:fit:)[1-6]?\d/ | [1-6]?\dx\d{0,2}\.(?<![-_][123]x\.)
    )""",
    re.VERBOSE,
)
_LARGEST_PREVIEW = 70
_ENLARGEMENTS = [
    (re.compile(r"/v1/(?:crop/[^/]*/)?(?:fill|fit)/w_\d+,h_\d+[^/]*"), f"/v1/fit/w_{_WANTED_WIDTH},h_{_WANTED_WIDTH}"),
    (re.compile(r"(?<=[/,])e_blur(?::\d+)?[,/]|(?<=[?&])(?:blur|q|quality|h|height)=\d+&?"), ""),
    (re.compile(r"(/max/|/resize:fit:|[?&]w=|[?&]width=|[/,]w_)\d\d?(?!\d)"), rf"\g<1>{_WANTED_WIDTH}"),
    (re.compile(r"(/cdn/shop/.*_|/s/files/.*_)\d\d?x\d{0,2}\."), rf"\g<1>{_WANTED_WIDTH}x."),
    (re.compile(r"[?&]$"), ""),
]
_PLACEHOLDER = re.compile(
    r"(?:1x1|blank|clear|dummy|gr[ae]y|lazy|lazy[-_]?load|loader|loading|pixel|placeholder|space|spacer|trans"
    r"|transparent)(?:[-_.]trans)?\.(?:gif|png|svg)",
    re.IGNORECASE,
)
_IMAGE_FILE = re.compile(r"[^\s\"{]{1,2000}\.(?:jpe?g|png|webp|avif)(?:\?\S{0,500})?", re.IGNORECASE)
# A URL may hold commas, so only white space or a trailing comma ends it.
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*+)(?:(?<=,)|\s*+([^,]*+))")
_SRCSET_SIZE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)[wx]")


def image_url(image: HtmlElement, base: str) -> str | None:
    """None for a placeholder, a counter's pixel, and a <noscript> copy of the image beside it."""
    url = _source(image, base)
    noscript = next(image.iterancestors("noscript"), None)
    if url is None or noscript is None:
        return url
    if noscript.getparent().tag in IMAGE_TAGS:
        return None
    before, after = _image_in(noscript.getprevious()), _image_in(noscript.getnext())
    if before is not None and any(_absolute(base, reference) for reference in _lazy_references(before)):
        return None
    beside = (_source(neighbour, base) for neighbour in (before, after) if neighbour is not None)
    return None if url in beside else url


def written_source(image: HtmlElement) -> str:
    """The best reference that it gives, as it stands in the page."""
    for source in _references(image):
        if source and not source.startswith("data:"):
            return source
    return ""


def is_lazy(image: HtmlElement) -> bool:
    return not _LAZY.isdisjoint(image.keys())


def is_preview(image: HtmlElement) -> bool:
    """Whether all that it offers is a blurred or tiny copy."""
    return not image.get("srcset") and _is_preview(image.get("src", "")) and not is_lazy(image)


def declared_size(image: HtmlElement) -> tuple[int, int]:
    """Its width and height in pixels. 0 where it gives none."""
    return _pixels(image.get("width")), _pixels(image.get("height"))


def _pixels(value: str | None) -> int:
    return int(digits) if value and len(value) < 8 and (digits := value.removesuffix("px")).isdecimal() else 0


def largest_in_srcset(srcset: str) -> str:
    """
    >>> largest_in_srcset("w_1,h_1/a.jpg 300w,b.jpg 900w, c.jpg 600w"), largest_in_srcset("a.jpg, b.jpg 2x")
    ('b.jpg', 'b.jpg')
    """
    best, best_size = "", 0.0
    for reference, descriptor in _SRCSET_CANDIDATE.findall(srcset):
        match = _SRCSET_SIZE.match(descriptor)
        size = float(match[1]) if match else 1.0
        if size > best_size:
            best, best_size = reference.rstrip(","), size
    return best


def _image_in(element: HtmlElement | None) -> HtmlElement | None:
    """The image, if the element is one or wraps nothing else."""
    if element is None or element.tag == "noscript":
        return None
    while element.tag not in IMAGE_TAGS:
        if not len(element) or (element.text or "").strip():
            return None
        element = element[-1]
    return element


def _source(image: HtmlElement, base: str) -> str | None:
    preview = None
    for reference in _references(image):
        reference = reference.strip()[: MAX_URL_LENGTH + 1]
        if _PLACEHOLDER.fullmatch(reference.partition("?")[0].rpartition("/")[2]):
            continue
        if "{" in reference or "%7" in reference or "<%" in reference:
            reference = _filled(reference, image)
        if url := _absolute(base, reference):
            if not _is_preview(url) or 0 < max(declared_size(image)) <= _LARGEST_PREVIEW:
                return url
            preview = preview or url
    # A tiny file may be an icon. It is a preview when it is blurred, or shown large.
    if preview and ("blur" in preview or any(declared_size(image))):
        for pattern, replacement in _ENLARGEMENTS:
            preview = pattern.sub(replacement, preview)
    return preview


def _is_preview(reference: str) -> bool:
    # The slash makes a relative reference read as its whole URL would.
    return len(reference) <= MAX_URL_LENGTH and _PREVIEW.search(f"/{reference}") is not None


def _absolute(base: str, reference: str) -> str | None:
    if reference[:1] in ("", "#") or reference.startswith("data:") or len(reference) > MAX_URL_LENGTH:
        return None
    url = resolve(base if len(base) <= MAX_URL_LENGTH else reference, reference)
    return url if url and len(url) <= MAX_URL_LENGTH else None


def _filled(template: str, image: HtmlElement) -> str:
    """With a width that the page offers. Empty if only the page's scripts can fill it."""
    offered = map(int, re.findall(r"\d{2,4}", image.get("data-widths", "")))
    width = str(min(offered, key=lambda width: abs(width - _WANTED_WIDTH), default=_WANTED_WIDTH))
    reference = _SIZE_SLOT.sub(width, template)
    return "" if _OTHER_SLOT.search(reference) else reference


def _lazy_references(image: HtmlElement) -> Iterator[str]:
    yield from filter(None, map(image.get, _LAZY_SOURCES))
    yield from map(largest_in_srcset, filter(None, map(image.get, _LAZY_SETS)))


def _references(image: HtmlElement) -> Iterator[str]:
    """Best first."""
    if is_lazy(image):
        yield from _lazy_references(image)
    if not (image.get("width") in ("0", "1") and image.get("height") in ("0", "1")):
        yield image.get("src", "")
    yield largest_in_srcset(image.get("srcset", ""))
    picture = next(image.iterancestors("picture"), None)
    if picture is not None:
        for source in islice(picture.iter("source"), _MAX_PICTURE_SOURCES):
            yield from _lazy_references(source)
            yield largest_in_srcset(source.get("srcset", ""))
    # Only a placeholder or a preview gets this far, and loaders name the real file in many ways.
    others = [value for name, value in image.items() if name.startswith("data-")]
    if (link := image.getparent()) is not None and link.tag == "a" and _is_preview(image.get("src", "")):
        others.append(link.get("href", ""))
    yield from filter(_IMAGE_FILE.fullmatch, others)
