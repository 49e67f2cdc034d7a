"""Finds the runs of posts on a page: a forum's thread, a question's answers, a digest, or readers' comments."""

import re
from dataclasses import dataclass
from operator import attrgetter

from tsuzuri.extraction.fast.outline import Outline
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.layout import BREAK, Block, Box, letters
from tsuzuri.extraction.names import Name, first_class
from tsuzuri.extraction.preprocessing.elements import short_text

# These patterns read text without its white space.
_DATE = r"(?:\d{1,4}[-./年])?\d\d?[-./月]\d\d?日?|\d,\d{4}"
_STAMP = re.compile(
    rf"""(?:(?:{_DATE})\D{{0,8}}|.[今昨]日)\d\d?[:時]\d\d(?![\d:分]*[~〜～])
    | \d(?:秒|分|時間|日|週間|[かヶカヵケ]月|年)前(?![ぁ-ん])
    | \d[a-z]{{3,7}}ago | ID[:：](?!\d+(?![!-~]))[!-~]{{3}} | (?:投稿|回答|質問|返信)(?:者|日時?)[:：\d]
    | (?:名前|投稿数)[:：] | ^(?:回答|No\.)\d.{{0,30}}20\d\d[-./年]\d | さん\W?(?=20)(?:{_DATE})$
    | (?i:postedby) | \|URL\| | より[:：]$ | ^No\.\d+$ | ^\d{{1,4}}[:：.．].{{0,24}}(?:名無し|ななし|匿名)""",
    re.VERBOSE,
)
_MAY_BE_STAMP = re.compile("[:：時前者|匿答]|日\\d|名無し|ななし|さん|ago|edby|No")
"""A quicker test, which every stamp passes."""
_SENTENCE_END = re.compile("[ぁ-ん][。！？!?]|ました|ます|です")
_SIGNED = re.compile(r"(.*(?:[。！？]|(?=\s--?\s)))(?:\s--?\s)?(.+)", re.DOTALL)
"""A post's words, and what follows the last of its sentences or a dash."""
_LONGEST_HEAD = 120
_MAY_HOLD_HEAD = int(Phrase.DATE | Phrase.BYLINE | Phrase.COMMENTS | Phrase.POSTED)
_BUTTON = re.compile(r"(?:返信|通報|違反を?報告)(?:する)?[\W\d]*$")
_MAY_HOLD_BUTTON = int(Phrase.COMMENTS | Phrase.POSTED)
_LONGEST_BUTTONS, _FEWEST_BUTTONS = 20, 3
_POST, _ARTICLE = int(Name.POST), int(Name.ARTICLE)
_AROUND = int(Name.SIDE | Name.NAVIGATION | Name.RELATED | Name.HIDDEN)
_MAX_RUNS, _MAX_FIELDS = 12, 6


@dataclass
class Run:
    """Posts of one form, which fill the text blocks from `start` to `end`."""

    start: int
    end: int
    marks: list[Box]
    """For each post, the box that holds its head, or else the whole post."""
    heads: list[str]
    """The lines that say who posted and when. Empty for a run that was found by names or buttons."""


def is_head(line: str) -> bool:
    """For a line without its white space.

    >>> is_head("1：名無しさん：2024/02/01(木)12:10"), is_head("2024/02/0112:10に届きました。")
    (True, False)
    """
    stamps = list(_STAMP.finditer(line)) if len(line) <= _LONGEST_HEAD else []
    return bool(stamps) and not _SENTENCE_END.search(line, stamps[-1].end())


def lines_of_post(block: Block) -> list[str]:
    """A head is a line of its own if it signs the last line, as on a wiki, or is an element at the block's edge."""
    marked = block.marked.strip()
    *lines, last = marked.split(BREAK)
    if (signed := _SIGNED.match(last)) and is_head(letters(signed[2])):
        return [*lines, *signed.groups()]
    for element in block.box.element[:_MAX_FIELDS]:
        if (text := short_text(element, _LONGEST_HEAD)) and is_head(letters(text)):
            if marked.startswith(text):
                return [text, *marked.removeprefix(text).split(BREAK)]
            if marked.endswith(text):
                return [*marked.removesuffix(text).split(BREAK), text]
    return [*lines, last]


def find_heads(outline: Outline) -> dict[int, str]:
    """By the index of the block that is a post's head, or that opens or closes with one."""
    heads = {}
    for index in (outline.phrases & _MAY_HOLD_HEAD).nonzero()[0].tolist():
        block = outline.blocks[index]
        if outline.names[index] & _AROUND or not _MAY_BE_STAMP.search(block.letters):
            continue
        first, *rest = filter(None, map(letters, lines_of_post(block)))
        if head := next(filter(is_head, [first, *rest[:1], *rest[-1:]]), None):
            heads[index] = head
    return heads


def find_runs(outline: Outline, heads: dict[int, str], is_forum: bool) -> list[Run]:
    """In the page's order. Runs overlap where posts have both names and heads. On a forum `post` is such a name."""
    by_form: dict[tuple[object, ...], list[tuple[Box, slice, str]]] = {}
    for index, head in heads.items():
        box = outline.blocks[index].box
        posts = by_form.setdefault(("head", box.tag, nearest_class(box)), [])
        if posts and box.tag == "li" and posts[-1][1].stop == index and posts[-1][0].parent is box.parent:
            first, span, lines = posts[-1]  # The items of one list make one head.
            posts[-1] = first, slice(span.start, index + 1), lines + head
        else:
            posts.append((box, slice(index, index + 1), head))
    post_names = _POST | _ARTICLE * is_forum
    for box in outline.named_boxes:
        named = outline.named[box]
        if named.own & post_names and not named.near & _AROUND and outline.layout.size_of(box):
            by_form.setdefault(("name", box.tag, first_class(box.element)), []).append((box, outline.span(box), ""))
    for form, boxes in _posts_with_buttons(outline).items():
        by_form.setdefault(("name", *form), [(box, outline.span(box), "") for box in boxes])
    runs = []
    for posts in sorted(by_form.values(), key=len, reverse=True)[:_MAX_RUNS]:
        marks, spans, found = zip(*posts, strict=True)
        start, end = _extent(outline, list(marks), list(spans))
        runs.append(Run(start, end, list(marks), list(filter(None, found))))
    return sorted(runs, key=lambda run: (run.start, -run.end))


def _posts_with_buttons(outline: Outline) -> dict[tuple[str, str], list[Box]]:
    """Boxes of one form, each with a button to answer or report it. Articles and FAQs have buttons for praise too."""
    buttons: dict[tuple[str, str], list[int]] = {}
    for index in (outline.phrases & _MAY_HOLD_BUTTON).nonzero()[0].tolist():
        block = outline.blocks[index]
        if block.linked and _BUTTON.search(block.letters[-_LONGEST_BUTTONS:]) and not outline.names[index] & _AROUND:
            buttons.setdefault((block.box.tag, nearest_class(block.box)), []).append(index)
    posts: dict[tuple[str, str], dict[Box, None]] = {}
    for indexes in (each for each in buttons.values() if len(each) >= _FEWEST_BUTTONS):
        for before, index, after in zip([-1, *indexes], indexes, [*indexes[1:], len(outline.blocks)], strict=False):
            box = outline.blocks[index].box
            while box.parent and before < (span := outline.span(box.parent)).start and span.stop <= after:
                box = box.parent
            posts.setdefault((box.tag, first_class(box.element)), {})[box] = None
    return {form: sorted(boxes, key=attrgetter("start")) for form, boxes in posts.items() if len(boxes) > 1}


def nearest_class(box: Box) -> str:
    while not (name := first_class(box.element)) and box.parent is not None:
        box = box.parent
    return name


def _extent(outline: Outline, marks: list[Box], spans: list[slice]) -> tuple[int, int]:
    """From the start of the first post to the end of the last, of which a mark may be only a part."""
    start, end = spans[0].start, max(span.stop for span in spans)
    holder = marks[0]
    while holder.parent is not None and outline.span(holder).stop < end:
        holder = holder.parent
    if len(marks) == 1:
        if holder is marks[0] and outline.named[holder].own & _POST:
            return start, end
        while holder.parent is not None and not outline.prose[end : outline.span(holder).stop].any():
            holder = holder.parent
        return start, outline.span(holder).stop

    def form(index: int) -> tuple[str, str] | None:
        """Of the holder's child in which a block stands."""
        box = outline.blocks[index].box
        while box is not holder and box.parent is not holder and box.parent is not None:
            box = box.parent
        return None if box is holder else (box.tag, first_class(box.element))

    forms, whole = set(map(form, range(start, end))), outline.span(holder)
    while start > whole.start and form(start - 1) in forms:
        start -= 1
    while end < whole.stop and form(end) in forms:
        end += 1
    return start, end
