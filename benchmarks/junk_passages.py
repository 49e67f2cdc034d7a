"""Further examples for the junk-line model, made by setting short passages into real texts. See labels/README.md."""

import re
from collections.abc import Iterator
from random import Random

from benchmarks.junk_labels import LABELS, Example
from tsuzuri.core.documents import Role, Segment, image_segment, plain_text, text_segment
from tsuzuri.text.editing import line_hash, without_lines

Passage = list[tuple[bool, str]]
"""Each line comes with whether it is junk."""

MARKS = re.compile(r"(?P<role>[#-] )?(?P<link>\+?@)?(?P<text>.*)")
ROLES: dict[str | None, Role] = {"# ": "heading", "- ": "list_item", None: "paragraph"}
NUMBER_OR_DATE = re.compile(r"[\d\W年月日]+")
"""On a page, a series of these heads steps or a diary's days."""
MARK_OF = {role: mark or "" for mark, role in ROLES.items()}
PICTURE = "!"
COPIES = 4


def passages() -> list[Passage]:
    blocks = (LABELS / "junk_passages.txt").read_text(encoding="utf-8").strip().split("\n\n")
    return [[(line[0] == "x", line[2:]) for line in block.split("\n")] for block in blocks]


def made_examples(texts: list[Example], pages: list[Example]) -> Iterator[Example]:
    choice, written = Random(0), passages()
    hosts = Hosts(texts, pages, choice)
    junk_lines = [each for each in written if len(each) == 1 and each[0][0] and each[0][1][0] != "#"]
    for number, passage in enumerate(written):
        site, has_junk = f"passage {number}", any(is_junk for is_junk, _ in passage)
        yield from (hosts.around(passage, site) for _ in range(COPIES))
        # No line goes for its company, or because it recurs.
        for _ in range(0 if has_junk else COPIES // 2):
            at = choice.randint(0, len(passage))
            yield hosts.around([*passage[:at], *choice.choice(junk_lines), *passage[at:]], site)
        if passage in junk_lines or (len(passage) == 1 and not has_junk and len(passage[0][1]) < 12):
            yield hosts.around(passage, site, recurs=True)
    for text in texts:
        for lines in filter(None, _short_lines(text, choice)):
            yield hosts.around([(False, line) for line in lines[choice.randrange(len(lines)) // 2 :][:4]], text.site)
    for page in pages:
        yield from (hosts.around(part, page.site, is_page=True) for part in _parts(page, choice))
        labels = [line for line in page.own_lines() if 0 < len(line.strip()) < 12 and "\t" not in line]
        for label in choice.sample(labels, min(len(labels) // 4, 2)):
            yield hosts.around([(False, label)], page.site, recurs=True, is_page=True)


def _parts(page: Example, choice: Random) -> Iterator[Passage]:
    """Runs of its own lines. In some, the headings are links, or plain lines as where a writer only makes them bold."""
    own = [line for line in page.lines if line.text.strip() not in page.junk | page.unsure and line.role in MARK_OF]
    for _ in range(min(len(own) // 8, COPIES)):
        marks = MARK_OF | {"heading": choice.choice(["# ", "# @", ""])}
        yield [(False, marks[line.role] + line.words) for line in own[choice.randrange(len(own) - 4) :][:8]]


def _short_lines(text: Example, choice: Random) -> tuple[list[str], list[str]]:
    """Its own, and one of its sentences cut up like verse."""
    own = text.own_lines()
    short = [line for line in own if 2 < len(line) < 20 and re.search("[ぁ-ゖ一-鿿]", line)]
    sentences = [line for line in own if len(line) > 30 and re.match("[ぁ-ゖ一-鿿、]{20}", line)]
    phrases = re.findall("[一-鿿]+[ぁ-ゖ]*", choice.choice(sentences)[:30]) if sentences else []
    return short, ["".join(phrases[at : at + 2]) for at in range(0, len(phrases), 2)]


class Hosts:
    """The first paragraphs of clean prose."""

    def __init__(self, texts: list[Example], pages: list[Example], choice: Random) -> None:
        self.choice = choice
        self.texts = _with_prose([list(map(text_segment, text.own_lines())) for text in texts])
        self.pages = _with_prose(
            [without_lines(page.segments, set(map(line_hash, page.junk | page.unsure))) for page in pages]
        )
        self.headlines = [page[0] for page in self.pages if page[0]["role"] == "heading" and page[0]["level"] == 1]

    def around(self, passage: Passage, site: str, recurs: bool = False, is_page: bool = False) -> Example:
        choice = self.choice
        is_page |= choice.random() < 0.5 or any(MARKS.match(line)["link"] or line == PICTURE for _, line in passage)
        host = self._host(is_page)
        if recurs and not (is_page and passage[0][0] and NUMBER_OR_DATE.fullmatch(passage[0][1])):
            parts = [self._rendered([(passage[0][0], _renumbered(passage[0][1], choice))], is_page) for _ in host]
            segments = [each for (part, _), line in zip(parts, host, strict=True) for each in (*part, line)]
            segments, junk = segments[:: choice.choice([1, -1])], {line for _, junk in parts for line in junk}
        else:
            written, junk = self._rendered(passage, is_page)
            at = choice.choice([0, 1, choice.randrange(len(host)), len(host) // 2, len(host), len(host)])
            if passage[-1][0] and passage[-1][1][0] == "#":  # Over the host's text, the heading would be the author's.
                at = 0 if NUMBER_OR_DATE.fullmatch(passage[-1][1]) else len(host)
            at = max(at, host[0] in self.headlines)
            segments = [*host[:at], *written, *host[at:]]
        return Example("passage", site, segments if is_page else [text_segment(plain_text(segments))], junk, set())

    def _host(self, is_page: bool) -> list[Segment]:
        """Prose may be a link or an item, and still stays."""
        choice = self.choice
        if is_page and choice.random() < 0.5:
            return [{**each, "joiner": None} for each in choice.choice(self.pages)[: choice.randint(4, 14)]]
        role, is_linked = choice.choice(["paragraph"] * 4 + ["list_item"]), choice.random() < 0.3
        return [choice.choice(self.headlines)] * (is_page and choice.random() < 0.5) + [
            text_segment(text, role=role, linked=min(choice.randint(0, 2 * len(text)), len(text)) * is_linked)
            if (text := each["text"]).endswith("。")
            else each
            for each in choice.choice(self.texts)[: choice.randint(3, 12)]
        ]

    def _rendered(self, passage: Passage, is_page: bool) -> tuple[list[Segment], set[str]]:
        """Its segments and its junk lines. Of the marks, bare text keeps only that of a list item."""
        junk_is_linked, items_are_linked = self.choice.random() < 0.3, self.choice.random() < 0.4
        segments, junk = [], set()
        for is_junk, line in passage:
            marks = MARKS.match(line)
            role = ROLES[marks["role"]]
            text = line if role == "list_item" and not is_page else marks["text"]
            is_link = junk_is_linked and role != "heading" if is_junk else items_are_linked and role == "list_item"
            linked, joiner = len(text) * bool(is_link or marks["link"]), "\n" if marks["link"] == "+@" else None
            segment = text_segment(text, joiner, role=role, linked=linked)
            segments.append(image_segment("https://a.example/a.png") if line == PICTURE else segment)
            junk |= {text.strip()} if is_junk else set()
        return segments, junk


def _with_prose(documents: list[list[Segment]]) -> list[list[Segment]]:
    return [each for each in documents if plain_text(each[:8]).count("。") >= 3 and len(plain_text(each[:14])) < 2500]


def _renumbered(line: str, choice: Random) -> str:
    return re.sub("[1-9]", lambda _: str(choice.randint(1, 9)), line)
