"""From an extracted document to the text that is judged, compared and exported."""

from collections.abc import Collection, Container
from itertools import zip_longest
from typing import NamedTuple

from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core.batches import Step, through
from tsuzuri.core.documents import Document, Segment, plain_text, text_blocks
from tsuzuri.text import editing
from tsuzuri.text.debris import without_debris


class RemovedLines(NamedTuple):
    """By `editing.line_hash`."""

    junk: list[int]
    recurring: list[int]

    @property
    def hashes(self) -> list[int]:
        return sorted([*self.junk, *self.recurring])

    def among(self, segments: list[Segment]) -> dict[str, list[str]]:
        """The lines themselves, by the funnel's step that removes them."""
        step_of = dict.fromkeys(self.junk, "junk_lines") | dict.fromkeys(self.recurring, "recurring_lines")
        found: dict[str, list[str]] = {"junk_lines": [], "recurring_lines": []}
        for line in plain_text(segments).split("\n") if step_of else ():
            if step := step_of.get(editing.line_hash(line)):
                found[step].append(line)
        return found


Cleaned = tuple[Document, RemovedLines]


def junk_hashes(segments: list[Segment], cleaning: Cleaning) -> list[int]:
    return through(junk_steps(cleaning), segments)


def junk_steps(cleaning: Cleaning) -> list[Step]:
    """From a document's segments to the hashes of its junk lines."""
    if not cleaning["junk_lines"]:
        return [lambda _: []]
    from tsuzuri.cleaning.junk import junk_among, read_lines

    return [without_corpus_debris, read_lines, junk_among, lambda junk: sorted({*map(editing.line_hash, junk)})]


def removable(segments: list[Segment], recurring: Collection[int]) -> list[int]:
    """A site's articles also share the closing braces of their code, and subheadings such as まとめ. Those stay."""
    blocks, hashes = text_blocks(segments) if recurring else [], set(recurring)
    for block, following in zip_longest(blocks, blocks[1:]):
        is_subheading = block["role"] == "heading" and block["level"] > 1
        if block["role"] in ("code", "formula") or (is_subheading and following and _is_own_text(following, recurring)):
            hashes -= {*map(editing.line_hash, block["text"].split("\n"))}
    return sorted(hashes)


def _is_own_text(block: Segment, recurring: Collection[int]) -> bool:
    is_prose = block["role"] != "heading" and 2 * block["linked"] < len(block["text"])
    first_line = block["text"].partition("\n")[0]
    return is_prose and editing.line_hash(first_line) not in recurring


def without(segments: list[Segment], removed: RemovedLines) -> list[Segment]:
    return editing.without_lines(segments, {*removed.junk, *removed.recurring}) if any(removed) else segments


def as_judged(segments: list[Segment], cleaning: Cleaning) -> list[Segment]:
    """Segments that have lost their lines, with the text of the `text` export. The images stay, as they add none."""
    if cleaning["drop_captions"]:
        segments = [segment for segment in segments if segment["pictures"] is None]
    return _finished(segments, cleaning)


def as_exported(
    segments: list[Segment], cleaning: Cleaning, pictures: Container[str] = (), first_use_only: bool = False
) -> list[Segment]:
    """The same text, with these pictures alone and with their captions."""
    segments = editing.with_images(segments, pictures, first_use_only, cleaning["drop_captions"])
    return _finished(segments, cleaning)


def _finished(segments: list[Segment], cleaning: Cleaning) -> list[Segment]:
    segments = without_corpus_debris(segments) if cleaning["junk_lines"] else segments
    return editing.masked(segments) if cleaning["mask_contacts"] else segments


def without_corpus_debris(segments: list[Segment]) -> list[Segment]:
    """A text that came without HTML is one segment. A page lost its debris in extraction, which knows what is code."""
    return without_debris(segments) if len(segments) == 1 else segments
