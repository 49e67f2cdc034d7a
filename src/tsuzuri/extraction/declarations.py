"""What a page tells machines about itself."""

import re
from typing import NamedTuple

from lxml.html import HtmlElement

_SCHEMA_TYPE = re.compile(r'"@type"\s*+:\s*+(?:\[\s*+)?"(\w+)"')
_PAID = re.compile(r'"isAccessibleForFree"\s*+:\s*+"?(?:https?://schema.org/)?[Ff]alse')


class Declarations(NamedTuple):
    names: set[str]
    """The body's classes and the JSON-LD types."""
    canonical: str
    """The address that the page gives as its own."""
    json_ld: list[str]
    """The source of each script of JSON-LD."""
    is_paid: bool
    """Its JSON-LD says that it is not free to read."""


def declarations_of(root: HtmlElement) -> Declarations:
    names: set[str] = set()
    canonical, json_ld = "", []
    for element in root.iter("body", "script", "link"):
        if element.tag == "body":
            names.update(element.get("class", "").split())
        elif element.get("type") == "application/ld+json":
            json_ld.append(element.text or "")
            names.update(_SCHEMA_TYPE.findall(json_ld[-1]))
        elif element.get("rel") == "canonical":
            canonical = element.get("href", "")
    return Declarations(names, canonical, json_ld, any(map(_PAID.search, json_ld)))
