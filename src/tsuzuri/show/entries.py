"""Documents and images as a page shows them. Contacts are masked whatever the recipe does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tsuzuri.core.documents import CELL_BREAK, Document, Segment, text_segment
from tsuzuri.core.final_documents import FinalDocument, ImageRef
from tsuzuri.judging.examples import masked_url
from tsuzuri.report.table import counted
from tsuzuri.text.masking import mask_contacts

SHOWN_CHARACTERS = 5000
"""Of a document that is not shown whole."""
_LEAST_ROOM = 20
"""A block takes as much room as this many characters, however short it is."""


@dataclass
class Block:
    role: str
    """A segment's, or "image"."""
    text: str
    marker: str = ""
    """What stands before a list's item, or in the place of a picture that is not shown."""
    picture: ImageRef | None = None
    url: str | None = None
    """An image's."""

    def pieces(self, terms: Sequence[str]) -> list[str]:
        """The text, split so that every second piece is one of the terms."""
        pattern = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
        return re.split(f"({pattern})", self.text, flags=re.IGNORECASE) if terms else [self.text]


@dataclass
class Entry:
    url: str
    title: str = ""
    finding: str = ""
    cause: str = ""
    facts: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    ending: str = ""

    @property
    def terms(self) -> list[str]:
        return [term for term in self.cause.split("、") if term.strip()]


@dataclass
class Listing:
    """All that a page of entries says."""

    title: str
    summary: str
    sections: dict[str, list[Entry]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Sentences that the command prints as well, such as what is withheld."""
    about: str = ""
    in_columns: bool = False


def final_entry(final: FinalDocument, facts: Iterable[str]) -> Entry:
    """Whole, with its pictures in place."""
    pictures: dict[str, ImageRef] = {image["url"]: image for image in final["images"]}
    blocks = [_block(segment, pictures.get(segment["url"] or "")) for segment in final["segments"]]
    characters = sum(len(block.text) for block in blocks if block.role != "image")
    sizes = [counted(characters, "character"), *([counted(len(pictures), "picture")] if pictures else [])]
    return Entry(masked_url(final["url"]), mask_contacts(final["title"]), facts=[*sizes, *facts], blocks=blocks)


def document_entry(document: Document) -> Entry:
    """The beginning, with no picture, as the pictures may not have been checked."""
    entry, room = Entry(masked_url(document["url"]), mask_contacts(document["title"])), SHOWN_CHARACTERS
    excerpt = document.get("excerpt")
    for segment in document["segments"] or ([text_segment(excerpt)] if excerpt else []):
        if room <= 0:
            break
        block = _block(segment)
        block.text, room = block.text[:room], room - max(len(block.text), _LEAST_ROOM)
        entry.blocks.append(block)
    if room <= 0 or excerpt:
        entry.ending = "The page goes on."
    elif document["error"]:
        entry.ending = "The page could not be read, so it has no text."
    elif document["segments"] is None:
        entry.ending = "The page has only stray kana, so its text was not stored."
    return entry


def _block(segment: Segment, picture: ImageRef | None = None) -> Block:
    text = mask_contacts(segment["text"])
    if segment["url"]:
        return Block("image", text, "picture", picture, segment["url"])
    role = segment.get("role") or "paragraph"
    if role == "list_item":
        return Block(role, text, f"{segment['number']}." if segment["number"] else "・")
    return Block(role, text.replace(CELL_BREAK, " | ") if role == "table_row" else text)
