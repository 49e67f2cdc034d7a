"""Chooses the text of a thread: every post's own words, without its head, its buttons and its writer's profile."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tsuzuri.extraction.fast.outline import LABEL_SIZE, Flags, Outline
from tsuzuri.extraction.fast.post_heads import NAME, POSTER, HeadedBlock, without_heads
from tsuzuri.extraction.fast.posts import Run, nearest_class
from tsuzuri.extraction.fast.threads import ANSWERS_HEADING, Discussion
from tsuzuri.extraction.layout import Block, Box, letters
from tsuzuri.extraction.names import FURNITURE, Name

_NOT_WORDS = (FURNITURE | int(Name.BUTTON | Name.HIDDEN | Name.SIGNATURE)) & ~int(Name.COMMENTS)
_TEXT_TAGS = frozenset({"p", "li", "blockquote", "pre"})
_STRUCTURE_TAGS = frozenset({"li", "td", "th", "pre", "blockquote", "figcaption"})
_HIRAGANA = re.compile("[ぁ-ん]")
_DIGITS = re.compile(r"\d+")
_REMOVED_POST = re.compile(
    r"""\W?(?: あぼーん | 削除済み? | 承認待ちです
        | (?:この)?(?:投稿|コメント|回答|レス|書き込み|発言|記事)は[^。]{0,24}?
          (?:削除されました|削除されています|非表示に(?:されました|なりました|なっています)|承認待ちです) )\W{0,2}""",
    re.VERBOSE,
)
_FEWEST_NAMES = 3
_OPENING_REACH = 40


def beside_heads(discussion: Discussion) -> dict[int, Block]:
    """What is left of each block that has a post's head, by its index. The opening post may have its own form."""
    start, end = discussion.thread[0].start, max(run.end for run in discussion.thread)
    by_form: dict[tuple[bool, tuple[str, str]], dict[int, HeadedBlock]] = {}
    for index, headed in discussion.headed.items():
        by_form.setdefault((start <= index < end, _place(headed.block)), {})[index] = headed
    left: dict[int, Block] = {}
    for (is_inside, _), alike in by_form.items():
        left |= without_heads(alike, discussion.posts if is_inside else 1)
    return left


def choose_posts(
    outline: Outline, kept: Flags, discussion: Discussion, rest: dict[int, Block], title: str
) -> tuple[Flags, list[int]]:
    """The chosen blocks, and the indexes of those that open a post.

    `kept` is what stays of the text around the posts, and `rest` what `beside_heads` gives.
    """
    runs = discussion.thread
    start = runs[0].start
    inside = sorted({index for run in runs for index in range(run.start, run.end)})
    heads = _bare_heads(rest)
    words, main = _words_of_posts(outline, [index for index in inside if index not in heads], heads, discussion.posts)
    chosen = kept.copy()
    # Posts that only their boxes' names tell of may be less regular, so the prose between them stays.
    chosen[inside] &= (outline.prose[inside] > 0) & (not any(run.heads for run in runs))
    chosen[words] = True
    chosen[[index for run in runs for index in _names(outline, run, words)]] = False

    # The opening post or the question often has a form of its own, between the headline and the run.
    first = max(start - _OPENING_REACH, 0)
    if headlines := [index for index in range(first, start) if outline.rank[index] == 1]:
        headline = outline.blocks[headlines[-1]]
        chosen[headlines[-1]] |= not headline.linked and letters(title).startswith(headline.letters)
        for index in set(range(headlines[-1] + 1, runs[-1].start)).difference(inside):
            block = outline.blocks[index]
            chosen[index] |= _is_sentence(block) and not block.linked and not outline.names[index] & _NOT_WORDS
    chosen[[index for index in heads if index < runs[-1].end]] = False
    chosen[[index for index in range(first, runs[-1].end) if _counts_answers(outline.blocks[index].letters)]] = False
    removed = [index for index in words if _REMOVED_POST.fullmatch(rest.get(index, outline.blocks[index]).letters)]
    chosen[removed] = False
    return chosen, _openings(outline, discussion, [index for index in main if chosen[index]], rest)


def _openings(outline: Outline, discussion: Discussion, main: list[int], rest: dict[int, Block]) -> list[int]:
    """A post opens where a stretch of words does, in a box of its own, or beside its head."""
    starts = {outline.span(mark).start for run in discussion.thread for mark in run.marks} | rest.keys()
    whole_threads = {index for index, headed in discussion.headed.items() if len(headed.heads) > 1}
    openings = (index for before, index in pairwise([-2, *main]) if index > before + 1 or index in starts)
    return [index for index in openings if index not in whole_threads]


def _counts_answers(line: str) -> bool:
    """
    >>> _counts_answers("その他の回答（5件）"), _counts_answers("みんなの回答")
    (True, False)
    """
    return bool(ANSWERS_HEADING.fullmatch(line) and _DIGITS.search(line))


def _bare_heads(rest: dict[int, Block]) -> set[int]:
    """The blocks that hold a head and no more. Where no head has a sentence beside it, its other lines are names."""
    with_words = {_place(block) for block in rest.values() if _is_sentence(block)}
    return {index for index, block in rest.items() if not block.size or _place(block) not in with_words}


def _words_of_posts(outline: Outline, indexes: list[int], heads: set[int], posts: int) -> tuple[list[int], list[int]]:
    """The blocks with words, and all that stand in the place which has most of them.

    Posts share a template. Its fields, such as a rank or a score, recur in one place and hold no sentence.
    """
    blocks = {index: block for index in indexes if (block := outline.blocks[index]).linked < 0.9 * block.size}
    if not blocks:
        return [], []
    texts = {index: _DIGITS.sub("", block.letters) for index, block in blocks.items()}
    repeats = Counter(texts.values())
    places: dict[tuple[str, str], list[int]] = {}
    for index, block in blocks.items():
        places.setdefault(_place(block), []).append(index)

    def own_size(place: tuple[str, str]) -> float:
        return sum((blocks[index].size - blocks[index].linked) / repeats[texts[index]] for index in places[place])

    main = max(places, key=own_size)
    has_own_box = bool(main[0]) and all(_place(outline.blocks[index])[0] != main[0] for index in heads)
    # A name that the main text bears too, as in `comment-list`, says nothing against a block.
    shared = [index for index in places[main] if _is_sentence(blocks[index])] or places[main]
    barring = _NOT_WORDS & ~(int(np.bitwise_or.reduce(outline.names[shared])) & ~Name.HIDDEN.value)
    words = []
    for place, members in places.items():
        holds_words = place == main or (place[0] == main[0] and has_own_box and bool(heads))
        holds_words |= any(_is_sentence(blocks[index]) and repeats[texts[index]] == 1 for index in members)
        recurs = sum(after > before + 1 for before, after in pairwise(members)) + 1 >= max(posts / 2, 2)
        for index in members:
            block = blocks[index]
            is_structure = not recurs and (
                index + 1 in blocks if outline.rank[index] else block.box.tag in _STRUCTURE_TAGS
            )
            is_stock = repeats[texts[index]] >= max(3, 0.6 * posts) and not _is_sentence(block)
            is_barred = is_stock or outline.names[index] & barring
            if (holds_words or is_structure or block.box.preformatted) and not is_barred:
                words.append(index)
    return words, places[main]


def _names(outline: Outline, run: Run, words: list[int]) -> Iterator[int]:
    """A label that stands at the same edge of every post or head, with other words between one and the next."""
    if len(run.marks) < _FEWEST_NAMES or any(map(POSTER.search, run.heads)):
        return
    spans, is_word = [outline.span(mark) for mark in run.marks], set(words)
    before, after = (-1, 0) if run.heads else (0, -1)
    for edges in ([span.start + before for span in spans], [span.stop + after for span in spans]):
        if not is_word.issuperset(edges):
            continue
        are_apart = all(not is_word.isdisjoint(range(one + 1, other)) for one, other in pairwise(edges))
        if are_apart and all(NAME.fullmatch(outline.blocks[index].letters) for index in edges):
            yield from edges


def _place(block: Block) -> tuple[str, str]:
    """Where in the template a block stands."""
    return nearest_class(block.box), "p" if block.box.tag in _TEXT_TAGS else block.box.tag


def _is_sentence(block: Block) -> bool:
    size = block.size - block.linked
    is_closed = block.letters.endswith(("。", "？", "?", "！", "!"))
    return size > 4 * LABEL_SIZE or (
        size > LABEL_SIZE * (0.6 if is_closed else 1.5) and len(_HIRAGANA.findall(block.letters)) > 2
    )


def frames_of_posts(outline: Outline, discussion: Discussion, chosen: Flags) -> set[Box]:
    """The boxes that only arrange the posts. A list, a table or a quotation among them is none to a reader."""
    frames: set[Box] = set()
    for run in discussion.thread:
        for mark in run.marks:
            box: Box | None = mark
            while box is not None and box not in frames:
                frames.add(box)
                box = box.parent
    # A board may set every post as a quotation, as preformatted text, or as a row under that of its head.
    runs = discussion.thread
    boxes = [outline.blocks[index].box for index in range(runs[0].start, runs[-1].end) if chosen[index]]
    if len({box.tag for box in boxes}) == 1:
        frames.update(boxes, (box.parent for box in boxes if box.parent))
    return frames
