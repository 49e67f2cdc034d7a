"""An extracted document and its segments."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from tsuzuri.core.captures import Capture

Signals = dict[str, float | None]
"""Measured values by name. None means not measured."""


class Segment(TypedDict):
    """One paragraph or one image. A paragraph may hold line breaks; an image's `text` is its alt text.

    An image inside a line of text splits the paragraph in two. The second part then has `joiner` set to what stood
    between the parts ("", " " or "\\n"), so that the text without images reads as if they had never been there.
    Every other segment has None.
    """

    kind: Literal["text", "image"]
    text: str
    url: str | None
    joiner: str | None


class Document(Capture):
    """An extracted page. One with an `error`, or plainly not Japanese, has None for `segments`."""

    encoding: str | None
    title: str
    title_japanese: float | None
    body_japanese: float | None
    opted_out: bool
    segments: list[Segment] | None
    error: str | None


def text_segment(text: str, joiner: str | None = None) -> Segment:
    return {"kind": "text", "text": text, "url": None, "joiner": joiner}


def image_segment(url: str, alt: str = "") -> Segment:
    return {"kind": "image", "text": alt, "url": url, "joiner": None}


def paragraphs(segments: Iterable[Segment]) -> list[str]:
    """The paragraphs as they read without images.

    >>> paragraphs([text_segment("今日は"), image_segment("http://a.example/sun.png"), text_segment("晴れ。", "")])
    ['今日は晴れ。']
    """
    found: list[list[str]] = []
    for segment in segments:
        if segment["kind"] != "text":
            continue
        if found and segment["joiner"] is not None:
            found[-1] += (segment["joiner"], segment["text"])
        else:
            found.append([segment["text"]])
    return ["".join(pieces) for pieces in found]


def plain_text(segments: Iterable[Segment]) -> str:
    """The text that signals measure and the `text` export holds."""
    return "\n".join(paragraphs(segments))


def image_urls(segments: Iterable[Segment]) -> list[str]:
    """In order, with repeats."""
    return [segment["url"] for segment in segments if segment["url"] is not None]
