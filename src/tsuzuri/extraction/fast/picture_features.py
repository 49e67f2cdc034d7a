"""The numbers by which the network judges an image, once the text is chosen. Train it again after any change here."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from lxml.html import HtmlElement

from tsuzuri.extraction.fast.network import Features, features_from
from tsuzuri.extraction.fast.outline import Flags, Integers, LinkKind, Outline, bits, row_names, running_sums
from tsuzuri.extraction.fast.phrases import Phrase
from tsuzuri.extraction.fast.picture_clues import DESIGN, Clue, read_image
from tsuzuri.extraction.image_sources import written_source
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import FURNITURE, JUDGED_NAMES, Name
from tsuzuri.extraction.visibility import LONGEST_NAME

_SUSPECT_NAMES = FURNITURE | int(Name.ICON | Name.LOGO | Name.BUTTON | Name.CONTACT | Name.HIDDEN | Name.MOBILE)
_SUSPECT_CLUES = int(Clue.ICON | Clue.APPEAL | Clue.PORTRAIT | Clue.MOBILE | Clue.SMALL | Clue.WIDE)
_JPEG, _DRAWN, _LEADS_AWAY, _DESIGN_CLASS = map(int, (Clue.JPEG, Clue.DRAWN, Clue.LEADS_AWAY, Clue.DESIGN_CLASS))
_NEWS, _CONTACT = int(Phrase.DATE | Phrase.NEWS | Phrase.RELATED), int(Phrase.CONTACT | Phrase.ADDRESS)
_NEVER, _BODY, _UPLOAD = int(Name.BOILERPLATE), int(Name.BODY), int(Clue.UPLOAD)
_AROUND_ROWS = row_names(["kept_share", "link_share", "share_of_text", "blocks"], ["box", "group", "group2"])
_NAME_ROWS = row_names(["name"], JUDGED_NAMES)
_CLUE_ROWS = row_names(["clue"], [str(clue.name).lower() for clue in Clue])
_LINK_ROWS = row_names(["link"], LinkKind.NAMES)
_NEARLY_ALL = 0.9
_MARGIN, _MARGIN_AFTER = 25, 9
"""How many text blocks may lie between a picture and the main text. What comes far after it is hardly ever its own."""


@dataclass(slots=True)
class Candidates:
    """The images in and near the main text."""

    images: list[HtmlElement]
    names: Integers
    strange_names: Integers
    """Those that the kept text beside it does not share."""
    clues: Integers
    is_authors: Flags
    """It is uploaded or stands in an article's body, so it is hardly a part of the site's design."""
    is_sure: Flags
    """Nothing speaks against it, and it stands amid kept text, or opens or closes a box whose text nearly all is."""
    is_stray: Flags
    """None of the text of the closest box that has any is kept, and a stock phrase stands beside it."""
    features: Features


def picture_features(outline: Outline, kept: Flags) -> Candidates | None:
    """`kept` has some text. None if no image is near it."""
    places = kept.nonzero()[0]
    first, last = places[[0, -1]].tolist()
    images, sources, rows = [], [], []
    holders: dict[Box, Box] = {}
    for index, block in enumerate(outline.layout.blocks):
        if block.images and first - _MARGIN <= (at := outline.texts_before[index]) <= last + _MARGIN_AFTER:
            if (near := outline.named[block.box].near) & _NEVER:
                continue
            around = (at, block.size, near, *_span(outline, _holder(outline, block.box, holders)))
            for image in block.images:
                images.append(image)
                sources.append(written_source(image)[-LONGEST_NAME:])
                rows.append(around + read_image(image, sources[-1], block.box.tag))
    if not images:
        return None
    at, own_size, names, start, end, group, held, inline, clues, link, alt = np.array(rows).T
    names = names | inline
    uses = Counter(sources)
    repeats = np.array([uses[source] for source in sources])

    count = len(kept)
    before, after = np.maximum(at - (own_size == 0), 0), np.minimum(at, count - 1)
    kept_before, kept_after = kept[before] & ((at > 0) | (own_size > 0)), kept[after] & (at < count)
    totals = running_sums(np.array([outline.size * kept, outline.linked, outline.size]))
    starts = np.array([start, outline.starts[group], outline.starts[outline.parents[group]]])
    ends = np.array([end, outline.ends[group], outline.ends[outline.parents[group]]])
    sums = totals.take(ends, axis=1) - totals.take(starts, axis=1)
    text_places = np.concatenate([[-count], places, [2 * count]])
    following = text_places.searchsorted(at)
    beside = outline.phrases[before] * ~kept[before] | outline.phrases[after] * ~kept[after]
    strange = names & ~(outline.names[before] * kept_before | outline.names[after] * kept_after)

    is_between = kept_before & kept_after
    is_in_body = (sums[0, 0] >= _NEARLY_ALL * sums[2, 0]) | ((names & _BODY > 0) & (sums[0, 0] > 0))
    is_amid = is_between | (is_in_body & (kept_before | kept_after))
    is_stray = (sums[0, 0] == 0) & (beside > 0)
    is_in_text = kept_after & (own_size > 0)
    is_authors, has_design_word = names & _BODY | clues & _UPLOAD > 0, clues & DESIGN > 0
    is_suspect = (clues & _SUSPECT_CLUES > 0) | (has_design_word & ~is_authors)
    is_strange = strange & _SUSPECT_NAMES > 0
    is_drawn, leads_away = clues & _DRAWN > 0, clues & _LEADS_AWAY > 0
    is_plain = ~(is_suspect | is_strange | (leads_away & ~is_in_text))
    is_sure = is_plain & is_amid
    jpeg_share = np.count_nonzero(clues & _JPEG) / len(images)
    features = features_from(
        len(images),
        # Shares are stretched, as the network hardly heeds a feature that varies little.
        numbers={
            _AROUND_ROWS: np.concatenate([*(sums[:2] / sums[2]), sums[0] / totals[0, -1], ends - starts]),
            "from_text": np.minimum(at - 1 - text_places[following - 1], _MARGIN),
            "to_text": np.minimum(text_places[following] - at, _MARGIN),
            "text_before": totals[0, at] / totals[0, -1],
            "own_text": own_size,
            "images_in_box": held,
            "repeats": repeats,
            "alt_length": alt,
            "drawn_among_jpegs": 6 * jpeg_share * is_drawn,
            "page.images": [len(images)],
            "page.jpeg_share": [2 * jpeg_share],
            "page.prose_share": [2 * outline.prose[places].sum() / totals[0, -1]],
            "page.kept_share": [2 * totals[0, -1] / totals[2, -1]],
        },
        flags={
            "kept_before": kept_before,
            "kept_after": kept_after,
            "is_between": is_between,
            "is_amid": is_amid,
            "is_stray": is_stray,
            "is_in_text": is_in_text,
            "is_suspect": is_suspect,
            "is_strange": is_strange,
            "is_plain": is_plain,
            "is_sure": is_sure,
            "design_word": has_design_word,
            "design_word_or_class": clues & (DESIGN | _DESIGN_CLASS) > 0,
            "drawn_link": leads_away & is_drawn,
            "before_text": at <= first,
            "after_text": at > last,
            "is_furniture": names & FURNITURE > 0,
            "named_furniture": inline & FURNITURE > 0,
            "heading_before": outline.rank[before] > 0,
            "heading_after": outline.rank[after] > 0,
            "h1_before": outline.rank[before] == 1,
            "h1_after": outline.rank[after] == 1,
            "beside_news": beside & _NEWS > 0,
            "beside_contact": beside & _CONTACT > 0,
            _NAME_ROWS: bits(names, len(_NAME_ROWS)),
            _CLUE_ROWS: bits(clues, len(_CLUE_ROWS)),
            _LINK_ROWS: bits(1 << link, len(_LINK_ROWS)),
        },
    )
    return Candidates(images, names, strange, clues, is_authors, is_sure, is_stray, features)


def _holder(outline: Outline, box: Box, holders: dict[Box, Box]) -> Box:
    """The closest box around it that has text."""
    passed = []
    while box not in holders and box.parent is not None and not outline.layout.size_of(box):
        passed.append(box)
        box = box.parent
    holder = holders.get(box, box)
    holders.update(dict.fromkeys(passed, holder))
    return holder


def _span(outline: Outline, holder: Box) -> tuple[int, int, int, int]:
    """Its text blocks, its group, and how many of its blocks are only images."""
    span = outline.span(holder)
    return span.start, span.stop, outline.named[holder].group, holder.end - holder.start - (span.stop - span.start)
