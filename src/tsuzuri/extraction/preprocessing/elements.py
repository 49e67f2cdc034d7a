"""Small operations on elements."""

from collections.abc import Iterator

from lxml.html import HtmlElement


def each(outer: HtmlElement, *tags: str) -> Iterator[HtmlElement]:
    """The elements with these tags, for a loop that changes the tree. Each still has its tag and a parent."""
    for element in list(outer.iter(tags)):
        if element.tag in tags and element.getparent() is not None:
            yield element


def replace_by_text(element: HtmlElement, text: str = "") -> None:
    """Leaves a <span> in the element's place. Taking it out would join texts, in time that grows with their length."""
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text or None


def short_text(element: HtmlElement, limit: int) -> str | None:
    """The element's text, stripped, or None if it has more than `limit` characters or elements."""
    if not len(element):
        text: str = element.text or ""
        return text.strip() if len(text) <= limit else None
    length = 0
    for count, inner in enumerate(element.iter()):
        length += len(inner.text or "") + (len(inner.tail or "") if count else 0)
        if max(length, count) > limit:
            return None
    return "".join(element.itertext()).strip()


def classes(element: HtmlElement) -> list[str]:
    names: str = element.get("class", "")
    return names.split()
