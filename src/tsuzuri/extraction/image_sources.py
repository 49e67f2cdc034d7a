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
)
_LAZY_SETS = ("data-srcset", "data-lazy-srcset", "data-original-set")
_MAX_PICTURE_SOURCES = 8
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:1x1|blank|clear|dummy|gr[ae]y|lazy|lazy[-_]?load|loader|loading|pixel|placeholder|space|spacer|trans"
    r"|transparent)(?:[-_.]trans)?\.(?:gif|png|svg)(?:$|\?)",
    re.IGNORECASE,
)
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
    if before is not None and any(resolve(base, reference) for reference in _lazy_references(before)):
        return None
    beside = (_source(neighbour, base) for neighbour in (before, after) if neighbour is not None)
    return None if url in beside else url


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
    for reference in _references(image):
        reference = reference.strip()
        if reference[:1] not in ("", "#") and not _PLACEHOLDER.search(reference) and (url := resolve(base, reference)):
            return url
    return None


def _lazy_references(image: HtmlElement) -> Iterator[str]:
    yield from filter(None, map(image.get, _LAZY_SOURCES))
    yield from map(largest_in_srcset, filter(None, map(image.get, _LAZY_SETS)))


def _references(image: HtmlElement) -> Iterator[str]:
    """Best first."""
    yield from _lazy_references(image)
    if not (image.get("width") in ("0", "1") and image.get("height") in ("0", "1")):
        yield image.get("src", "")
    yield largest_in_srcset(image.get("srcset", ""))
    picture = next(image.iterancestors("picture"), None)
    if picture is not None:
        for source in islice(picture.iter("source"), _MAX_PICTURE_SOURCES):
            yield from _lazy_references(source)
            yield largest_in_srcset(source.get("srcset", ""))
