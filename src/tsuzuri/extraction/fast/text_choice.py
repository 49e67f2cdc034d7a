"""From the network's probabilities to the main text. Where the markup leaves no doubt, a rule overrules it."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from tsuzuri.extraction.fast.network import Floats
from tsuzuri.extraction.fast.outline import LABEL_SIZE, Flags, LinkKind, Outline
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import FURNITURE, Name
from tsuzuri.extraction.tables import Row

_SURE = 0.8
_IN_ARTICLE = int(Name.BODY | Name.ARTICLE)
_CONTROLS = int(Name.BUTTON | Name.MOBILE | Name.NEWS | Name.CONTACT)
_MAY_MISLEAD, _BOILERPLATE = FURNITURE | _CONTROLS, int(Name.BOILERPLATE)
_AROUND = int(Name.APART | Name.NAVIGATION | Name.SHARE | Name.RELATED)
_POINTS_AWAY = int(Phrase.RELATED | Phrase.RIGHTS | Phrase.SHARE)
_OUT_OF_FLOW, _DATE = _MAY_MISLEAD | Name.HIDDEN.value, int(Phrase.DATE)
_ITEM_TAGS = frozenset({"li", "dt", "dd", "td", "th"})
_STOCK = int(
    Phrase.RIGHTS | Phrase.MORE | Phrase.CONTACT | Phrase.SHARE | Phrase.RELATED | Phrase.BYLINE | Phrase.OPENS_LINKS
) | int(Phrase.ADVERT | Phrase.COMMENTS | Phrase.NAVIGATION)
_STOCK_IN_PROSE = int(Phrase.RIGHTS | Phrase.CONTACT | Phrase.RELATED | Phrase.SYSTEM)
_ONLY_AMID_PROSE = int(Name.AUTHOR | Name.APART | Name.BYLINE | Name.FORM | Name.COMMENTS | Name.RELATED | Name.SIDE)
_DAYS = [str(day) for day in range(1, 29)]
_LARGEST_CALENDAR, _LARGEST_FIELD_LABEL = 300, 36
_NO_FIELDS = ("hidden", "checkbox", "radio")
"""Style sheets open tabs and answers with the last two."""
_FURNITURE_TAGS = frozenset({"nav", "footer", "form", "dialog"})
_TEXT_TAGS = frozenset(
    {"p", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "blockquote", "pre", "figure"}
    | {"figcaption", "details", "summary", "center", "h1", "h2", "h3", "h4", "h5", "h6"}
)


def choose_text(outline: Outline, probabilities: Floats, rows: dict[Box, Row], comments: Iterable[slice] = ()) -> Flags:
    """Whether each text block is kept."""
    is_barred = _barred(outline, probabilities)
    for span in (*comments, *_calendars(outline), *_field_labels(outline)):
        is_barred[span] = True
    if is_barred.all():
        return ~is_barred
    probabilities = np.where(is_barred, 0, probabilities)
    kept = _likeliest(outline.size, probabilities) & ~is_barred
    is_sure = kept & (probabilities > min(_SURE, 0.9 * probabilities.max())) & (outline.prose > 0)
    if is_sure.any():
        first, last = is_sure.nonzero()[0][[0, -1]].tolist()
        _keep_the_flow(outline, kept, is_sure, is_barred)
        _keep_misnamed_sections(outline, kept, is_barred, first, last)
    _keep_rows_whole(outline, kept, rows, is_barred)
    _keep_headings(outline, kept, is_barred)
    return kept


def _likeliest(size: Floats, probabilities: Floats) -> Flags:
    """The choice with the best expected F1, which takes less likely blocks on a page that has no likely ones."""
    order = (-probabilities).argsort(kind="stable")
    found = (size * probabilities)[order].cumsum()
    is_kept: Flags = probabilities >= probabilities[order[(found / (size[order].cumsum() + found[-1])).argmax()]]
    return is_kept


def _barred(outline: Outline, probabilities: Floats) -> Flags:
    """Boilerplate, hidden boxes, a table of contents, and a heading such as 関連記事 with the links under it."""
    is_barred: Flags = (outline.names & _BOILERPLATE > 0) | (outline.phrases & Phrase.NOTICE_ONLY.value > 0)
    is_barred |= (outline.names & _AROUND > 0) & (outline.phrases & _POINTS_AWAY > 0)
    is_jump = (outline.link_kind == LinkKind.ANCHOR) & (outline.linked >= outline.size) & (outline.rank == 0)
    for start in (is_jump[:-2] & is_jump[1:-1] & is_jump[2:]).nonzero()[0].tolist():
        is_barred[start : start + 3] = True
    is_entry = ((outline.linked > 0) | (outline.phrases & Phrase.DATE.value > 0)) & (outline.prose < 10 * LABEL_SIZE)
    expected, end = outline.size * probabilities, 0
    half = expected.sum() / 2
    for opening in (outline.phrases & Phrase.OPENS_LINKS.value).nonzero()[0].tolist():
        if opening < end:
            continue
        end = opening + 1
        group_end = outline.ends[outline.group_of[opening]]
        while end < group_end and is_entry[end] and (outline.linked[end] or not outline.rank[end]):
            if 3 * outline.linked[end] < outline.size[end] and outline.blocks[end].box.tag == "p":
                break
            end += 1
        is_barred[opening:end] |= expected[opening:end].sum() < half  # On a listing they are the main text.
    return is_barred


def _calendars(outline: Outline) -> Iterator[slice]:
    """A month's days with nothing between them, and the title and legend around those."""
    is_tiny = outline.size <= 2
    for start in (is_tiny[: 1 - len(_DAYS)] & is_tiny[len(_DAYS) - 1 :]).nonzero()[0].tolist():
        end = start + len(_DAYS)
        if [block.letters for block in outline.blocks[start:end]] == _DAYS:
            box = outline.blocks[start].box
            while box.parent and outline.layout.size_of(box.parent) <= _LARGEST_CALENDAR:
                box = box.parent
            if (span := outline.span(box)).stop >= end:
                yield span


def _field_labels(outline: Outline) -> Iterator[slice]:
    """The few words beside a field in which one types or chooses, such as a shop's 数量."""
    layout = outline.layout
    fields = layout.boxes[0].element.iter("input", "select")
    around = {
        each for field in fields if field.get("type") not in _NO_FIELDS for each in islice(field.iterancestors(), 3)
    }
    for box in layout.boxes if around else ():
        if box.element in around and layout.size_of(box) <= _LARGEST_FIELD_LABEL:
            yield outline.span(box)


def _keep_the_flow(outline: Outline, kept: Flags, is_sure: Flags, is_barred: Flags) -> None:
    """What stands among an article's paragraphs is part of it, be it short or mostly a link."""
    is_label = outline.size - outline.linked < 2 * LABEL_SIZE
    is_open = ~(kept | is_barred) & (outline.names & _OUT_OF_FLOW == 0) & (outline.link_kind < LinkKind.ANCHOR)
    is_open &= outline.phrases & np.where(is_label, _STOCK, _STOCK_IN_PROSE) == 0
    sure = is_sure.nonzero()[0].tolist()
    for index in is_open.nonzero()[0].tolist():
        block, after = outline.blocks[index], bisect(sure, index)
        host, has_words = _host(block.box), block.linked < block.size
        hosts = {_host(outline.blocks[near].box) for near in sure[max(after - 1, 0) : after + 1]}
        is_beside = hosts == {host}
        in_article = bool(outline.names[index] & _IN_ARTICLE)
        if 0 < after < len(sure):
            kept[index] = is_beside or (has_words and (in_article or len(hosts) == 1))
        elif has_words and not outline.phrases[index] & _DATE:
            is_item = after > 0 and block.box.tag in _ITEM_TAGS and host.parent is _host(outline.blocks[sure[-1]].box)
            kept[index] = (is_beside or is_item) and (in_article or host.tag == "main")
    # A question on a button, which opens the answer that is kept.
    is_opener = (outline.link_kind[:-1] >= LinkKind.ANCHOR) & (outline.names[1:] & Name.FOLDED.value > 0) & kept[1:]
    kept[:-1] |= is_opener & ~is_barred[:-1] & (outline.phrases[:-1] & _STOCK == 0) & (outline.prose[1:] > 0)


def _host(box: Box) -> Box:
    while box.tag in _TEXT_TAGS and box.parent is not None:
        box = box.parent
    return box


def _keep_misnamed_sections(outline: Outline, kept: Flags, is_barred: Flags, first: int, last: int) -> None:
    """A restaurant's `menu` or a recipe for a `cookie` is told from furniture by its place and its lack of links."""
    judged_until = 0
    for box in outline.named_boxes:
        named = outline.named[box]
        if (
            not named.own & named.near & _MAY_MISLEAD
            or named.near & _BOILERPLATE
            or box.start < judged_until
            or box.parent is None
        ):
            continue
        judged_until, span = box.end, outline.span(box)
        if span.start == span.stop or outline.layout.link_share(box) > 0.2:
            continue
        is_amid = first < span.start and span.stop <= last and kept[span.start - 1]
        host = _host(box.parent)
        holder = outline.named[host].own & _IN_ARTICLE and outline.span(host)
        is_in_article = holder and holder.start <= first and last < holder.stop and not named.own & _ONLY_AMID_PROSE
        if not (is_amid or is_in_article) or box.tag in _FURNITURE_TAGS or box.element.get("role") or kept[span].all():
            continue
        has_prose = any(block.letters.endswith(("。", "！", "!", ".")) for block in outline.blocks[span])
        is_label = outline.size[span] < 2 * LABEL_SIZE
        is_stock = (
            outline.phrases[span] & np.where(is_label & (outline.rank[span] == 0), _STOCK, _STOCK_IN_PROSE)
        ).any()
        if not is_stock and (has_prose or (named.own & Name.MENU.value and not outline.linked[span].any())):
            kept[span] |= ~is_barred[span]


def _keep_rows_whole(outline: Outline, kept: Flags, rows: dict[Box, Row], is_barred: Flags) -> None:
    """A missing cell would change what a row says, and a missing header what all do."""
    for row in dict.fromkeys(rows.values()):
        span = outline.span(row.box)
        if row.table and row.columns and row.number == 1:
            table = outline.span(row.table.parent if row.table.tag != "table" and row.table.parent else row.table)
            if 2 * outline.size[table] @ kept[table] > outline.size[table].sum():
                kept[table] = ~is_barred[table]
        if kept[span].any():
            kept[span] = ~is_barred[span] & (3 * outline.size[span] @ kept[span] > outline.size[span].sum())


def _keep_headings(outline: Outline, kept: Flags, is_barred: Flags) -> None:
    """A heading amid the text stays with what it heads."""
    places = kept.nonzero()[0].tolist()
    is_missing = (outline.rank > 0) & ~kept & ~is_barred & (outline.names & FURNITURE == 0)
    for index in reversed(is_missing.nonzero()[0].tolist()):
        kept[index] = bool(places) and places[0] < index < places[-1] and kept[index + 1]
