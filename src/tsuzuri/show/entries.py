"""Documents and images as the page shows them. Contacts are masked whatever the recipe does."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypedDict, cast

from tsuzuri.core.documents import CELL_BREAK, Segment, Signals, text_segment
from tsuzuri.core.final_documents import ImageRef
from tsuzuri.judging.examples import masked_url
from tsuzuri.report.steps import ShownStep
from tsuzuri.report.table import counted
from tsuzuri.show.run_tables import RunTables
from tsuzuri.signals.catalogue import FAMILY_OF
from tsuzuri.text.masking import mask_contacts

REJECTED_CHARACTERS = 5000
"""Of a rejected document. A kept one is shown whole."""
_HARMLESS_PIXEL_SIGNALS = ("blankness", "banner")


class Verdict(TypedDict, total=False):
    """A row of the verdicts on documents or on images. Its other keys are signals."""

    doc_id: str
    url: str
    rejected_by: list[str]
    in_interleaved: bool
    in_text: bool
    duplicate_of_url: str | None
    evidence: str | None
    sha256: str | None


@dataclass
class Block:
    role: str
    """A segment's, or "image"."""
    text: str
    marker: str = ""
    """What stands before a list's item, or in the place of a picture that is not shown."""
    picture: ImageRef | None = None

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


def kept_entries(tables: RunTables, shard: str, verdicts: Mapping[int, Verdict]) -> Iterator[Entry]:
    finals = tables.finals(shard, [verdict["doc_id"] for verdict in verdicts.values()])
    for verdict in verdicts.values():
        final = finals[verdict["doc_id"]]
        pictures: dict[str, ImageRef] = {image["url"]: image for image in final["images"]}
        exports = [kind for kind in ("interleaved", "text") if verdict.get(f"in_{kind}")]
        blocks = [_block(segment, pictures.get(segment["url"] or "")) for segment in final["segments"]]
        characters = sum(len(block.text) for block in blocks if block.role != "image")
        facts = [
            f"in {' and '.join(exports)}",
            counted(characters, "character"),
            *([counted(len(pictures), "picture")] if pictures else []),
            *([f"fails {', '.join(verdict['rejected_by'])}"] if verdict["rejected_by"] else []),
        ]
        yield Entry(masked_url(final["url"]), mask_contacts(final.get("title") or ""), facts=facts, blocks=blocks)


def rejected_documents(
    tables: RunTables, shard: str, verdicts: Mapping[int, Verdict], step: ShownStep
) -> Iterator[Entry]:
    """With no picture, as the pictures of a rejected document were not checked, or are rejected themselves."""
    documents = tables.documents(shard, verdicts)
    failures = tables.image_failures(shard, [verdict["doc_id"] for verdict in verdicts.values()])
    for row, verdict in verdicts.items():
        document, entry, room = documents[row], _rejection(verdict, step), REJECTED_CHARACTERS
        entry.title = mask_contacts(document["title"])
        entry.facts += [f"still in {kind}" for kind in ("interleaved", "text") if verdict.get(f"in_{kind}")]
        excerpt = document.get("excerpt")
        for segment in document["segments"] or ([text_segment(excerpt)] if excerpt else []):
            if room <= 0:
                break
            block = _block(segment)
            if segment["url"] and (failed := failures.get((verdict["doc_id"], segment["url"]))):
                block.marker = f"picture lost to {', '.join(failed)}"
            block.text, room = block.text[:room], room - max(len(block.text), 20)
            entry.blocks.append(block)
        if room <= 0 or excerpt:
            entry.ending = "The page goes on."
        elif document["segments"] is None:
            entry.ending = "The page has only stray kana, so its text was not stored."
        yield entry


def named_documents(tables: RunTables, shard: str, verdicts: Mapping[int, Verdict], step: ShownStep) -> Iterator[Entry]:
    for verdict in verdicts.values():
        yield Entry(masked_url(verdict["url"]), ending="The text of a page that opts out is not shown.")


def rejected_images(tables: RunTables, shard: str, verdicts: Mapping[int, Verdict], step: ShownStep) -> Iterator[Entry]:
    pages = tables.page_urls(shard, [verdict["doc_id"] for verdict in verdicts.values()])
    safe = {row: verdict["sha256"] or "" for row, verdict in verdicts.items() if _is_safe(tables, verdict)}
    pictures = tables.image_bytes(shard, safe.values()) if safe else {}
    for row, verdict in verdicts.items():
        entry = _rejection(verdict, step)
        entry.facts.append(f"on {masked_url(pages[verdict['doc_id']])}")
        entry.blocks = [Block("image", "", "not shown, as it may be unsafe", pictures.get(safe.get(row, "")))]
        yield entry


def _is_safe(tables: RunTables, verdict: Verdict) -> bool:
    """Whether the classifiers have passed the picture, and all that it fails is known to say nothing of its content."""
    harmless = {
        criterion["name"]
        for criterion in tables.recipe["images"]
        if (signal := criterion["signal"]) in _HARMLESS_PIXEL_SIGNALS
        or (signal in FAMILY_OF and FAMILY_OF[signal].on == "placed_image")
    }
    return verdict.get("scored") == 1 and harmless.issuperset(verdict["rejected_by"])


def _rejection(verdict: Verdict, step: ShownStep) -> Entry:
    signal = step.criterion["signal"] if step.criterion else ""
    original = verdict.get("duplicate_of_url") if "duplicate" in step.name else None
    others = [name for name in verdict["rejected_by"] if name != step.name]
    entry = Entry(masked_url(verdict["url"]), cause=json.loads(verdict.get("evidence") or "{}").get(signal, ""))
    entry.cause = mask_contacts(entry.cause)
    if step.name in verdict["rejected_by"]:
        entry.finding = step.finding(masked_url(original) if original else cast(Signals, verdict).get(signal))
        entry.facts = [f"also fails {', '.join(others)}" if others else "fails nothing else"]
    else:
        entry.finding = ", ".join(others)
    return entry


def _block(segment: Segment, picture: ImageRef | None = None) -> Block:
    text = mask_contacts(segment["text"])
    if segment["url"]:
        return Block("image", text, "picture", picture)
    role = segment.get("role") or "paragraph"
    if role == "list_item":
        return Block(role, text, f"{segment['number']}." if segment["number"] else "・")
    return Block(role, text.replace(CELL_BREAK, " | ") if role == "table_row" else text)
