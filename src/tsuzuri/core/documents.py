"""An extracted document and its segments."""

from collections.abc import Iterable, Iterator
from typing import Literal, NotRequired, TypedDict

from tsuzuri.core.captures import Capture

Signals = dict[str, float | None]
"""Measured values by name. None means not measured."""

Role = Literal["paragraph", "heading", "list_item", "table_row", "code", "quotation", "formula", "caption"]

CELL_BREAK = "\t"
"""Stands between the cells of a table row, and nowhere else in it. Empty cells keep their place."""


class Segment(TypedDict):
    """One paragraph or one image. A paragraph may hold line breaks; an image's `text` is its alt text.

    An image inside a line of text splits the paragraph in two. The second part then has `joiner` set to what stood
    between the parts (nothing, or white space), so that the text without images reads as if they had never been there.
    Every other segment has None. Both parts have the paragraph's role.
    """

    kind: Literal["text", "image"]
    text: str
    url: str | None
    joiner: str | None
    role: Role
    """An image has "paragraph"."""
    level: int
    """A heading's rank from 1 to 6. For a list item and its further paragraphs, the list's depth from 1. Else 0."""
    number: int | None
    """The number, from 1, of an item in an ordered list, a row in its table, or the post that a paragraph opens."""
    linked: int
    """How many characters of the text, as it was extracted, stood in links or buttons."""
    pictures: list[str] | None
    """The URLs of the images that a caption describes."""


class Document(Capture):
    """An extracted page. One with an `error`, or plainly not Japanese, has None for `segments`."""

    encoding: str | None
    title: str
    title_japanese: float | None
    body_japanese: float | None
    opted_out: bool
    """By `noai` or `noimageai`."""
    tdm_reserved: bool
    """By TDMRep's header or meta tag."""
    truncated: bool
    """The crawler did not keep the whole body."""
    markup: dict[str, float] | None
    """Named numbers about the page's HTML. None where `segments` is, and for a text that came without HTML."""
    segments: list[Segment] | None
    excerpt: str | None
    """Some of the visible text of a page that was plainly not Japanese."""
    error: str | None
    carried: NotRequired[str | None]
    """For a row of a corpus, its other columns as a JSON object. `storage.carried` makes them columns again."""
    passed: NotRequired[str | None]
    """For a row of Tsuzuri's own `text` export, what it went through in that run, as `judging.passed` notes it."""


def text_segment(
    text: str,
    joiner: str | None = None,
    *,
    role: Role = "paragraph",
    level: int = 0,
    number: int | None = None,
    linked: int = 0,
    pictures: list[str] | None = None,
) -> Segment:
    return {
        "kind": "text",
        "text": text,
        "url": None,
        "joiner": joiner,
        "role": role,
        "level": level,
        "number": number,
        "linked": linked,
        "pictures": pictures,
    }


def image_segment(url: str, alt: str = "") -> Segment:
    return {**text_segment(alt), "kind": "image", "url": url}


def opens_post(segment: Segment) -> bool:
    return segment["role"] == "paragraph" and segment["number"] is not None


def joined(parts: list[Segment]) -> Segment:
    """One segment for the parts of a paragraph."""
    if len(parts) == 1:
        return parts[0]
    text = "".join([parts[0]["text"], *((part["joiner"] or "") + part["text"] for part in parts[1:])])
    return {**parts[0], "text": text, "linked": sum(part["linked"] for part in parts)}


def text_blocks(segments: Iterable[Segment]) -> list[Segment]:
    """One segment for each paragraph, as it reads without images."""
    found: list[list[Segment]] = []
    for segment in segments:
        if segment["kind"] != "text":
            continue
        if found and segment["joiner"] is not None:
            found[-1].append(segment)
        else:
            found.append([segment])
    return list(map(joined, found))


def paragraphs(segments: Iterable[Segment]) -> list[str]:
    """The paragraphs as they read without images.

    >>> paragraphs([text_segment("今日は"), image_segment("http://a.example/sun.png"), text_segment("晴れ。", "")])
    ['今日は晴れ。']
    """
    return [block["text"] for block in text_blocks(segments)]


def plain_text(segments: Iterable[Segment]) -> str:
    """The text that signals measure and the `text` export holds."""
    return "\n".join(paragraphs(segments))


def image_urls(segments: Iterable[Segment]) -> list[str]:
    """In order, with repeats."""
    return [segment["url"] for segment in segments if segment["url"] is not None]


def captions(segments: Iterable[Segment]) -> dict[str, str]:
    """The caption of each image that has one, by URL and on one line. Its own comes before one that it shares.

    >>> captions([image_segment("a"), text_segment("朝の\\n港", role="caption", pictures=["a"]), image_segment("b")])
    {'a': '朝の 港'}
    """
    own: dict[str, list[str]] = {}
    shared: dict[str, list[str]] = {}
    for block in text_blocks(segments):
        pictures = block["pictures"] or []
        for url in pictures:
            (own if len(pictures) == 1 else shared).setdefault(url, []).append(block["text"])
    return {url: " ".join(" ".join(dict.fromkeys(texts)).split()) for url, texts in (shared | own).items()}


def by_paragraph(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    """Each paragraph's parts with the images among and after them. Images before all text come first, alone."""
    group: list[Segment] = []
    for segment in segments:
        if group and segment["kind"] == "text" and segment["joiner"] is None:
            yield group
            group = []
        group.append(segment)
    if group:
        yield group
