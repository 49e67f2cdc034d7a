"""Documents and images as a page shows them. Contacts are masked whatever the recipe does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import chain

from tsuzuri.cleaning.documents import without
from tsuzuri.core.documents import CELL_BREAK, Segment, plain_text, text_segment
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.judging.examples import masked_url
from tsuzuri.report.table import counted
from tsuzuri.show.run_tables import Extracted, ShownPicture
from tsuzuri.text.editing import masked
from tsuzuri.text.masking import mask_contacts

SHOWN_CHARACTERS = 5000
"""Of a document that is not shown whole."""
_LEAST_ROOM = 20
"""A block takes as much room as this many characters, however short it is."""


@dataclass
class Block:
    role: str
    """A segment's, or "image", or "removed" for a line that cleaning took out."""
    text: str
    marker: str = ""
    """A list item's bullet, what stands for a picture that is not shown, or the step that removed a line."""
    picture: ShownPicture | None = None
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


def final_entry(final: FinalDocument, extracted: Extracted) -> Entry:
    """Whole, with its pictures in place."""
    pictures: dict[str, ShownPicture] = {image["url"]: image for image in final["images"]}
    blocks = list(_blocks(final["segments"], extracted, pictures))
    facts = [
        counted(len(plain_text(final["segments"])), "character"),
        *([counted(len(pictures), "picture")] if pictures else []),
        *([f"topic {topic}"] if (topic := final.get("topic")) else []),
    ]
    return Entry(masked_url(final["url"]), mask_contacts(final["title"]), facts=facts, blocks=blocks)


def document_entry(extracted: Extracted) -> Entry:
    """The beginning, with no picture, as the pictures may not have been checked."""
    document, removed = extracted
    entry, room = Entry(masked_url(document["url"]), mask_contacts(document["title"])), SHOWN_CHARACTERS
    excerpt = document.get("excerpt")
    segments = document["segments"] or ([text_segment(excerpt)] if excerpt else [])
    for block in _blocks(without(segments, removed), extracted, {}):
        if room <= 0:
            break
        block.text, room = block.text[:room], room - max(len(block.text), _LEAST_ROOM)
        entry.blocks.append(block)
    if room <= 0 or excerpt:
        entry.ending = "The page goes on."
    elif document["error"]:
        entry.ending = "The page could not be read, so it has no text."
    elif document["segments"] is None:
        entry.ending = "The page has only stray kana, so its text was not stored."
    return entry


def _blocks(cleaned: list[Segment], extracted: Extracted, pictures: Mapping[str, ShownPicture]) -> Iterator[Block]:
    """The cleaned segments, and between them the lines that cleaning removed."""
    removed, number = _removed_before(cleaned, extracted), 0
    for segment in masked(cleaned):
        if segment["url"]:
            yield _block(segment, pictures.get(segment["url"]))
            continue
        lines: list[str] = []
        for line in segment["text"].split("\n"):
            if lines and number in removed:
                yield _block({**segment, "text": "\n".join(lines)})
                lines = []
            yield from removed.pop(number, [])
            lines.append(line)
            number += 1
        yield _block({**segment, "text": "\n".join(lines)})
    yield from chain.from_iterable(removed.values())


def _removed_before(cleaned: list[Segment], extracted: Extracted) -> dict[int, list[Block]]:
    """By the number of the cleaned line that they stood before."""
    segments = extracted.document["segments"] or []
    step_of = {line: step for step, lines in extracted.removed.among(segments).items() for line in lines}
    if not step_of:
        return {}
    before = plain_text(segments).split("\n")
    after = [line for segment in cleaned if not segment["url"] for line in segment["text"].split("\n")]
    found: dict[int, list[Block]] = {}
    for _, start, end, number, _ in SequenceMatcher(None, before, after).get_opcodes():
        for line in (each for each in before[start:end] if each in step_of):
            found.setdefault(number, []).append(Block("removed", mask_contacts(line), step_of[line]))
    return found


def _block(segment: Segment, picture: ShownPicture | None = None) -> Block:
    text = segment["text"]
    if segment["url"]:
        return Block("image", text, "picture", picture, segment["url"])
    role = segment.get("role") or "paragraph"
    if role == "list_item":
        return Block(role, text, f"{segment['number']}." if segment["number"] else "・")
    return Block(role, text.replace(CELL_BREAK, " | ") if role == "table_row" else text)
