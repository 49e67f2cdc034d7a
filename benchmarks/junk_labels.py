"""The texts from which the junk-line model learns, each with a label for every line. See labels/README.md."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from benchmarks.extraction_labels import URL, folded, labelled_pages, read_lines, read_page
from tsuzuri.cleaning.lines import Line, lines_of
from tsuzuri.core.documents import Role, Segment, plain_text, text_segment
from tsuzuri.extraction.layout import unmarked
from tsuzuri.extraction.page import parse_page

LABELS = Path(__file__).parent / "labels"
ROLE_MARKS: dict[str, Role] = {"# ": "heading", "- ": "list_item"}


@dataclass
class Example:
    source: str
    site: str
    segments: list[Segment]
    junk: set[str]
    """Lines, without the white space around them."""
    unsure: set[str]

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


def is_held_out(site: str) -> bool:
    """A quarter of the pages' sites are never learned from, so that their cleaned pages can be read as a test."""
    return int(sha256(site.encode()).hexdigest(), 16) % 4 == 0


def numbers_in(ranges: str) -> list[int]:
    """From a string such as "0 4-6"."""
    bounds = [[int(number) for number in part.split("-")] for part in ranges.split()]
    return [number for bound in bounds for number in range(bound[0], bound[-1] + 1)]


def crawl_texts(folder: Path) -> Iterator[Example]:
    """The texts that came with marked lines, those that `junk_lines.jsonl` marks, and edited ones without junk."""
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
    for row in read_lines(folder / "edited.jsonl"):
        if row["source"] != "news":
            yield Example("edited", row["id"], [text_segment("\n".join(row["text"].split("\n")[:40]))], set(), set())


def pages(folder: Path) -> Iterator[Example]:
    """Each labelled page twice: its main content as extracted, and all its text. What its label leaves out is junk."""
    for page in labelled_pages(folder):
        if page.group == "listing" or is_held_out(page.site):
            continue
        parsed = parse_page(page.html, URL, engine="fast", tables=True)
        whole = [text_segment("\n".join(unmarked(block.marked) for block in parsed.layout.blocks))]
        wanted, wanted_lines = folded(page.text), {folded(line) for line in page.text.split("\n")}
        for source, segments in (("page", parsed.segments()), ("whole page", whole)):
            letters = {line.text.strip(): folded(line.words) for line in lines_of(segments)}
            junk = {line for line, own in letters.items() if own not in wanted}
            unsure = {line for line, own in letters.items() if len(own) < 8 and own not in wanted_lines} - junk
            corrected, doubted = _labelled(segments)
            unsure |= doubted
            yield Example(source, page.site, segments, (junk - unsure) | corrected, unsure - corrected)


def sample_pages(folder: Path) -> Iterator[Example]:
    """The pages of the web sample whose extracted lines were read. The lines that have no label are the author's."""
    for entry in read_lines(folder / "manifest.jsonl"):
        if short_hash(entry["file"]) in page_labels()["sample_pages"] and not is_held_out(entry["site"]):
            segments = parse_page(read_page(folder, entry)[0], URL, engine="fast", tables=True).segments()
            yield Example("sample page", entry["site"], segments, *_labelled(segments))


@cache
def page_labels() -> dict[str, set[str]]:
    return {key: set(hashes) for key, hashes in json.loads((LABELS / "junk_page_lines.json").read_text()).items()}


def _labelled(segments: list[Segment]) -> tuple[set[str], set[str]]:
    """The junk lines, and those that could go either way."""
    lines = {line.text.strip() for line in lines_of(segments)}
    junk, unsure = ({line for line in lines if short_hash(line) in page_labels()[key]} for key in ("junk", "unsure"))
    return junk, unsure


def passages() -> list[list[tuple[bool, str]]]:
    """The model-written passages. Each line comes with whether it is junk."""
    blocks = (LABELS / "junk_passages.txt").read_text(encoding="utf-8").strip().split("\n\n")
    return [[(line[0] == "x", line[2:]) for line in block.split("\n")] for block in blocks]


def with_passages(hosts: list[Example], copies: int) -> Iterator[Example]:
    """Each passage set into a few clean texts, as a page or as bare text.

    Junk also comes between all the lines of a text, as in a thread, so that a line is not lost for its company.
    """
    choice = random.Random(0)
    texts = _clean_prose(hosts)
    for number, passage in enumerate(passages()):
        junk = {line for is_junk, line in passage if is_junk}
        written = [line for _, line in passage]
        for copy in range(copies if junk else 2 * copies):
            lines = choice.choice(texts)[: choice.randint(3, 12)]
            if copy == 0 and len(written) == len(junk) == 1:
                whole = [each for line in lines for each in (_renumbered(written[0], choice), line)]
                whole = whole[:: choice.choice([1, -1])]
            else:
                whole = _set_into(lines, written, choice)
            marked = [(line, line in junk or line not in (*lines, *written)) for line in whole]
            yield _rendered(marked, f"passage {number}", choice)


def with_short_lines(hosts: list[Example]) -> Iterator[Example]:
    """Each text's own short lines, and one of its sentences cut up like verse, set into another text. They stay."""
    choice = random.Random(0)
    texts = _clean_prose(hosts)
    for host in hosts:
        own = host.own_lines()
        short = [line for line in own if 2 < len(line) < 20 and re.search("[ぁ-ゖ一-鿿]", line)]
        sentences = [line for line in own if len(line) > 30 and re.match("[ぁ-ゖ一-鿿、]{20}", line)]
        phrases = re.findall("[一-鿿]+[ぁ-ゖ]*", choice.choice(sentences)[:30]) if sentences else []
        for lines in filter(None, (short, ["".join(phrases[at : at + 2]) for at in range(0, len(phrases), 2)])):
            start = choice.randrange(len(lines))
            whole = _set_into(choice.choice(texts)[: choice.randint(3, 12)], lines[start // 2 :][:4], choice)
            yield _rendered([(line, False) for line in whole], host.site, choice)


def _clean_prose(hosts: list[Example]) -> list[list[str]]:
    return [lines for lines in map(Example.own_lines, hosts) if sum("。" in line for line in lines[:8]) >= 3]


def _set_into(lines: list[str], passage: list[str], choice: random.Random) -> list[str]:
    at = choice.choice([0, 1, choice.randrange(len(lines)), len(lines) // 2, len(lines), len(lines)])
    return [*lines[:at], *passage, *lines[at:]]


def _renumbered(line: str, choice: random.Random) -> str:
    return re.sub("[1-9]", lambda _: str(choice.randint(1, 9)), line)


def _rendered(lines: list[tuple[str, bool]], site: str, choice: random.Random) -> Example:
    """`# ` marks a heading and `- ` a list item. Bare text keeps the second mark only."""
    is_page, junk_is_linked, prose_is_linked = (choice.random() < chance for chance in (0.5, 0.3, 0.3))
    items_are_linked = choice.random() < 0.5
    prose_role: Role = choice.choice(["paragraph"] * 4 + ["list_item"])
    segments, junk = [], set()
    for line, is_junk in lines:
        role = ROLE_MARKS.get(line[:2], "paragraph")
        text = line[2:] if role == "heading" or (is_page and role == "list_item") else line
        linked = len(text) * (is_junk and junk_is_linked and role != "heading")
        if not is_junk and text.endswith("。"):
            role, linked = prose_role, min(choice.randint(0, 2 * len(text)), len(text)) * prose_is_linked
        elif not is_junk and role == "list_item":
            linked = len(text) * items_are_linked
        segments.append(text_segment(text, role=role, linked=linked))
        junk |= {text.strip()} if is_junk else set()
    return Example("passage", site, segments if is_page else [text_segment(plain_text(segments))], junk, set())
