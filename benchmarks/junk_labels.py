"""The texts from which the junk-line model learns, each with a label for every line. See labels/README.md."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from benchmarks.extraction_labels import URL, folded, labelled_pages, read_lines, read_page
from tsuzuri.cleaning.lines import Line, lines_of
from tsuzuri.core.documents import Segment, plain_text, text_segment
from tsuzuri.extraction.page import parse_page

LABELS = Path(__file__).parent / "labels"
UNMARKED = "unmarked"


@dataclass
class Example:
    source: str
    site: str
    segments: list[Segment]
    junk: set[str]
    """Lines, without the white space around them."""
    unsure: set[str]
    html: str = ""

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.segments)

    def own_lines(self) -> list[str]:
        return [line.text for line in self.lines if line.text.strip() not in self.junk | self.unsure]

    def without_markup(self) -> "Example":
        return Example(
            f"{self.source}, bare", self.site, [text_segment(plain_text(self.segments))], self.junk, self.unsure
        )


def short_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:10]


def numbers_in(ranges: str) -> list[int]:
    """From a string such as "0 4-6"."""
    bounds = [[int(number) for number in part.split("-")] for part in ranges.split()]
    return [number for bound in bounds for number in range(bound[0], bound[-1] + 1)]


def crawl_texts(folder: Path) -> Iterator[Example]:
    """The texts that came with marked lines, those that `junk_lines.jsonl` marks, and edited ones without junk.

    The first lines of the other texts come too, with the source `UNMARKED`.
    """
    ours = {label["text"]: label for label in read_lines(LABELS / "junk_lines.jsonl")}
    for row in (*read_lines(folder / "labelled.jsonl"), *read_lines(folder / "unlabelled.jsonl")):
        lines = row["text"].split("\n")
        site = row["url"].split("/")[2] if row["url"] else row["id"]
        if row.get("junk") is not None:
            yield Example("marked", site, [text_segment(row["text"])], {lines[n].strip() for n in row["junk"]}, set())
        elif label := ours.get(short_hash(row["text"])):
            junk, unsure = ({lines[n].strip() for n in numbers_in(label.get(key, ""))} for key in ("junk", "unsure"))
            read = [lines[n] for n in numbers_in(label["read"])] if "read" in label else lines
            yield Example(row["source"], site, [text_segment("\n".join(read))], junk, unsure)
        elif len(lines) > 1:
            yield Example(UNMARKED, site, [text_segment("\n".join(lines[:60]))], set(), set())
    for row in read_lines(folder / "edited.jsonl"):
        if row["source"] != "news":
            yield Example("edited", row["id"], [text_segment("\n".join(row["text"].split("\n")[:40]))], set(), set())


def pages(folder: Path) -> Iterator[Example]:
    """The labelled pages as extracted. What a page's label leaves out is junk, unless the line has a label itself."""
    for page in labelled_pages(folder):
        if page.group == "listing":
            continue
        segments = parse_page(page.html, URL, engine="fast", tables=True).segments()
        wanted, wanted_lines = folded(page.text), {folded(line) for line in page.text.split("\n")}
        letters = {line.text.strip(): folded(line.words) for line in lines_of(segments)}
        left_out = {line for line, own in letters.items() if own not in wanted}
        by_chance = {line for line, own in letters.items() if len(own) < 8 and own not in wanted_lines} - left_out
        junk, unsure, own = (_labelled(segments, key) for key in ("junk", "unsure", "own"))
        unsure = (unsure | by_chance) - junk - own
        yield Example("page", page.site, segments, (left_out - unsure - own) | junk, unsure, page.html)


def sample_pages(folder: Path) -> Iterator[Example]:
    """The pages of the web sample whose extracted lines were read. The lines that have no label are the author's."""
    for entry in read_lines(folder / "manifest.jsonl"):
        if short_hash(entry["file"]) in page_labels()["sample_pages"]:
            html = read_page(folder, entry)[0]
            segments = parse_page(html, URL, engine="fast", tables=True).segments()
            junk, unsure = _labelled(segments, "junk"), _labelled(segments, "unsure")
            yield Example("sample page", entry["site"], segments, junk, unsure, html)


@cache
def page_labels() -> dict[str, set[str]]:
    return {key: set(hashes) for key, hashes in json.loads((LABELS / "junk_page_lines.json").read_text()).items()}


def _labelled(segments: list[Segment], key: str) -> set[str]:
    return {line for each in lines_of(segments) if short_hash(line := each.text.strip()) in page_labels()[key]}
