"""Finds the runs of posts on a page: a forum's thread, a question's answers, a digest, or readers' comments."""

import re
from dataclasses import dataclass
from operator import attrgetter

from tsuzuri.extraction.fast.outline import Outline
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.fast.post_heads import AROUND, TIME, HeadedBlock
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import Name, first_class

_BUTTON = re.compile(r"(?:返信|通報|違反を?報告)(?:する)?[\W\d]*$")
_MAY_HOLD_BUTTON = int(Phrase.COMMENTS | Phrase.POSTED)
_LONGEST_BUTTONS, _FEWEST_BUTTONS = 20, 3
_POST, _ARTICLE = int(Name.POST), int(Name.ARTICLE)
_MAX_RUNS = 12


@dataclass
class Run:
    """Posts of one form, which fill the text blocks from `start` to `end`."""

    start: int
    end: int
    marks: list[Box]
    """For each post, the box that holds its head, or else the whole post."""
    heads: list[str]
    """The lines that say who posted and when. Empty for a run that was found by names or buttons."""


def find_runs(outline: Outline, headed: dict[int, HeadedBlock], is_forum: bool) -> list[Run]:
    """In the page's order. Runs overlap where posts have both names and heads. On a forum `post` is such a name."""
    by_form: dict[tuple[object, ...], list[tuple[Box, slice, str]]] = {}
    for index, head in ((index, head) for index, block in headed.items() for head in block.heads):
        box = outline.blocks[index].box
        posts = by_form.setdefault(("head", box.tag, nearest_class(box)), [])
        is_next_item = posts and box.tag == "li" and posts[-1][1].stop == index and posts[-1][0].parent is box.parent
        # The items of one list make one head, but a second time is that of another post.
        if is_next_item and not (TIME.search(head) and TIME.search(posts[-1][2])):
            first, span, lines = posts[-1]
            posts[-1] = first, slice(span.start, index + 1), lines + head
        else:
            posts.append((box, slice(index, index + 1), head))
    post_names = _POST | _ARTICLE * is_forum
    for box in outline.named_boxes:
        named = outline.named[box]
        if named.own & post_names and not named.near & AROUND and outline.layout.size_of(box):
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
        if block.linked and _BUTTON.search(block.letters[-_LONGEST_BUTTONS:]) and not outline.names[index] & AROUND:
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
