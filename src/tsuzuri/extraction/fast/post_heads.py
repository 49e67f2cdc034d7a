"""Finds the head of a post, which says who wrote it and when, and parts it from the post's words."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tsuzuri.extraction.fast.outline import Outline
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.layout import BREAK, IMAGE, Block, letters
from tsuzuri.extraction.names import Name
from tsuzuri.extraction.preprocessing.elements import short_text

# These patterns read text without its white space.
_DATE = r"(?:\d{1,4}[-./年])?\d\d?[-./月]\d\d?日?|\d,\d{4}"
_STAMP = re.compile(
    rf"""(?:(?:{_DATE})\D{{0,8}}|.[今昨]日)\d\d?[:時]\d\d(?![\d:分]*[~〜～])
    | (?<![の\d])\d++(?:秒|分|時間|日|週間|[かヶカヵケ]月|年)前(?![ぁ-ん])
    | \d[a-z]{{3,7}}ago | ID[:：](?!\d+(?![!-~]))[!-~]{{3}} | (?:投稿|回答|質問|返信)(?:者|日時?)[:：\d]
    | (?:名前|投稿数)[:：] | ^(?:回答|No\.)\d.{{0,30}}20\d\d[-./年]\d | さん\W?(?=20)(?:{_DATE})$
    | (?i:postedby) | \|URL\| | より[:：]$ | ^No\.\d+$ | ^\d{{1,4}}[:：.．].{{0,24}}(?:名無し|ななし|匿名)""",
    re.VERBOSE,
)
_MAY_BE_STAMP = re.compile("[:：時前者|匿答]|日\\d|名無し|ななし|さん|ago|edby|No")
"""A quicker test, which every stamp passes."""
_SENTENCE_END = re.compile("[ぁ-ん][。！？!?]|ました|ます|です")
POSTER = re.compile(
    r"ID[:：]|名前|名無し|ななし|匿名|投稿[者数]|回答|質問|さん|より[:：]"
    r"|(?i:(?<![a-z])by|postedby|no\.\d)|^\W?\d{1,4}[:：.．\]]\D|#\d"
)
NAME = re.compile("[^。、！!？?]{1,16}")
_SALUTED_NAME = re.compile(f"{NAME.pattern}さん")

# These read a line with its white space. `_is_head` has the last word on the head that they propose.
TIME = re.compile(r"(?:\d:\d\d[\d:.]{0,7}|\d\D{1,2}前)(?:\s?[AP]M)?")
_STOP = r"[。！？](?!\s?[:：])"
"""One before a colon ends a poster's name."""
_OPENING_HEAD = re.compile(
    rf"(?:(?!{_STOP}).){{2,90}}?{TIME.pattern}(?:\s*+(?:ID[:：]|No\.)[!-'*-~]++)*+(?:[)）\]】][:：]?|\s)"
)
_CLOSING_HEAD = re.compile(
    rf"(?:[(（][^(（]{{0,30}}?|\s(?:(?:投稿者|by\s).{{1,30}}?)?)\d[\d/.-]{{2,9}}\D{{0,6}}\d?{TIME.pattern}[)）]?\s*$"
)
_BEFORE_SIGNATURE = re.compile(rf".*(?:{_STOP}|(?=\s--?\s))", re.DOTALL)
_SPEAKER = re.compile(rf"^\s*[^\s。、{IMAGE}]{{1,16}}\s[>＞]\s")
_LINE = re.compile(f"[^{BREAK}]*{BREAK}|[^{BREAK}]+")
_RULE = re.compile(r"[-=_*~―─━＝＊]{5,}")

_LONGEST_HEAD = 120
_MAX_FIELDS = 6
_FEWEST_IN_ONE_BLOCK = 3
_MAY_HOLD_HEAD = int(Phrase.DATE | Phrase.BYLINE | Phrase.COMMENTS | Phrase.POSTED)
AROUND = int(Name.SIDE | Name.NAVIGATION | Name.RELATED | Name.HIDDEN)
"""No post stands in such a box."""


class HeadedBlock(NamedTuple):
    block: Block
    parts: list[str]
    """Its marked text, cut after each line and between a head and the words that share its line."""
    stamped: dict[int, tuple[int, int]]
    """The parts that read like a head. For each, its place among those with letters, counted from both ends."""
    heads: list[str]
    """One for each post in it. An old board may have a whole thread in one block."""

    @property
    def stamps(self) -> list[str]:
        return [letters(self.parts[number]) for number in self.stamped]


def _is_head(line: str) -> bool:
    """For a line without its white space.

    >>> _is_head("1：名無しさん：2024/02/01(木)12:10"), _is_head("2024/02/0112:10に届きました。")
    (True, False)
    """
    stamps = list(_STAMP.finditer(line)) if len(line) <= _LONGEST_HEAD else []
    return bool(stamps) and not _SENTENCE_END.search(line, stamps[-1].end())


def find_heads(outline: Outline) -> dict[int, HeadedBlock]:
    """By the index of the block that is a post's head, or that opens or closes with one."""
    found = {}
    for index in (outline.phrases & _MAY_HOLD_HEAD).nonzero()[0].tolist():
        block = outline.blocks[index]
        is_suspect = not outline.names[index] & AROUND and _MAY_BE_STAMP.search(block.letters)
        if is_suspect and (headed := _headed(block)).heads:
            found[index] = headed
    return found


def _headed(block: Block) -> HeadedBlock:
    parts = _parts(block)
    lines = [(number, text) for number, part in enumerate(parts) if (text := letters(part))]
    places = [place for place, (_, text) in enumerate(lines) if _is_head(text)]
    name = [0] if len(lines) > 2 and _SALUTED_NAME.fullmatch(lines[0][1]) else []
    stamped = {lines[place][0]: (place, place - len(lines)) for place in name + places}
    # Stamped lines that follow each other are one head.
    apart = [lines[place][1] for before, place in pairwise([-2, *places]) if place > before + 1]
    is_log = block.letters.isascii()
    if not is_log and sum(bool(POSTER.search(head)) for head in apart) >= _FEWEST_IN_ONE_BLOCK:
        return HeadedBlock(block, parts, stamped, apart)
    heads = [lines[place][1] for place in places if place in (0, 1, len(lines) - 1)][:1]
    # What was parted from a lone line may be the poster's name, and that tells of a thread.
    if heads and BREAK not in block.marked and _is_head(block.letters):
        heads = [block.letters]
    return HeadedBlock(block, parts, stamped, heads)


def _parts(block: Block) -> list[str]:
    fields = [short_text(element, _LONGEST_HEAD) for element in block.box.element[:_MAX_FIELDS]]
    head_fields = [field for field in fields if field and _is_head(letters(field))]
    lines = _LINE.findall(block.marked.strip())
    is_alone = all(map(TIME.search, filter(letters, lines)))  # Then each line is a post by itself.
    parts: list[str] = []
    for number, line in enumerate(lines, 1):
        end = _closing_head(line, head_fields, number == len(lines), is_alone)
        start = _opening_head(line[:end], head_fields, is_alone)
        parts += filter(None, [line[:start], line[start:end], line[end:]])
    return parts


def _opening_head(line: str, fields: list[str], is_alone: bool) -> int:
    """Where it ends: with an element of its own, or else with its time. 0 if there is none."""
    if field := next(filter(line.startswith, fields), None):
        return len(field)
    head = _OPENING_HEAD.match(line)
    return head.end() if head and _are_apart(head[0], line[head.end() :], is_alone) else 0


def _closing_head(line: str, fields: list[str], is_last: bool, is_alone: bool) -> int:
    """Where it starts: after the last sentence or at a dash, as on a wiki, with an element, or with its time."""
    if is_last and (words := _BEFORE_SIGNATURE.match(line)) and _is_head(letters(line[words.end() :])):
        return words.end()
    if field := next(filter(line.endswith, fields), None):
        return len(line) - len(field)
    head = _CLOSING_HEAD.search(line, max(len(line) - _LONGEST_HEAD, 0))
    return head.start() if head and _are_apart(head[0], line[: head.start()], is_alone) else len(line)


def _are_apart(head: str, words: str, is_alone: bool) -> bool:
    """Above or below the post's other lines, a few words beside a time are the poster's name."""
    return _is_head(letters(head)) and bool(letters(words)) and (is_alone or not NAME.fullmatch(letters(words)))


def without_heads(alike: dict[int, HeadedBlock], posts: int) -> dict[int, Block]:
    """What is left of those of the blocks, all of one form, that have a head.

    A post may speak of a time or an id itself. Such a line is a head only where half of the posts have one too.
    """
    counts = Counter(place for headed in alike.values() for places in headed.stamped.values() for place in places)
    left = {}
    for index, headed in alike.items():
        recurring = {part for part, places in headed.stamped.items() if any(2 * counts[at] >= posts for at in places)}
        is_whole_thread = 2 * len(headed.heads) > max(posts, 2)
        if heads := set(headed.stamped) if is_whole_thread else recurring:
            left[index] = _without(headed, heads)
    return left


def _without(headed: HeadedBlock, heads: Container[int]) -> Block:
    """Its images stay."""
    block, parts = headed.block, list(headed.parts)
    for number, part in enumerate(parts):
        if number in heads or _RULE.fullmatch(letters(part)):
            parts[number] = IMAGE * part.count(IMAGE) + BREAK
        elif number + 1 in heads and not part.endswith(BREAK):
            parts[number] = _SPEAKER.sub("", part)
    text = letters(marked := "".join(parts))
    size = len(text.encode())
    return replace(block, marked=marked, letters=text, size=size, linked=max(block.linked - block.size + size, 0))
