"""The numbers by which the network judges an image, once the text is chosen. Train it again after any change here."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import lru_cache

import numpy as np
from lxml.html import HtmlElement

from tsuzuri.extraction.fast.network import Features, features_from
from tsuzuri.extraction.fast.outline import Flags, Integers, LinkKind, Outline, bits, link_kind, row_names, running_sums
from tsuzuri.extraction.fast.phrases import JUDGED_PHRASES, phrases_in
from tsuzuri.extraction.image_sources import declared_size, written_source
from tsuzuri.extraction.layout import Box
from tsuzuri.extraction.names import FURNITURE, JUDGED_NAMES, Name, names_of
from tsuzuri.extraction.visibility import LONGEST_NAME


class Clue(IntFlag):
    """From the words of an image's address, and from its element."""

    LOGO = auto()
    ICON = auto()
    BUTTON = auto()
    BANNER = auto()
    BADGE = auto()
    LETTERING = auto()
    ORNAMENT = auto()
    PORTRAIT = auto()
    THUMBNAIL = auto()
    MOBILE = auto()
    THEME = auto()
    UPLOAD = auto()
    PHOTO = auto()
    LEAD = auto()
    JPEG = auto()
    PNG = auto()
    DRAWN = auto()
    LINKS_TO_IMAGE = auto()
    LINKS_HOME = auto()
    IN_CARD = auto()
    HAS_SRCSET = auto()
    SMALL = auto()
    LARGE = auto()
    WIDE = auto()
    SQUARE = auto()


_CLUES = {
    word: int(clue)
    for clue, words in {
        Clue.LOGO: "logo logos symbol",
        Clue.ICON: "icon icons ico arrow arw mark check favicon emoji badge new star num bullet",
        Clue.BUTTON: "btn button bt buttons more pagetop tel mail nav navi menu close",
        Clue.BANNER: "bnr banner banners bn ad ads campaign cta contact line sns ranking",
        Clue.BADGE: "qr qrcode facebook fb twitter instagram blogmura amazon rakuten creativecommons shields",
        Clue.LETTERING: "ttl title tit h heading head txt text copy catch",
        Clue.ORNAMENT: "bg back deco border frame dummy noimage noimg default spacer shadow maps mapfiles",
        Clue.PORTRAIT: "avatar avatars gravatar profile prof author user users face",
        Clue.THUMBNAIL: "thumb thumbs thumbnail thum",
        Clue.MOBILE: "sp mobile",
        Clue.THEME: "common themes theme plugins shared template parts footer header side",
        Clue.UPLOAD: "uploads upload fotolife media files",
        Clue.PHOTO: "photo photos pic ph dsc dscn image fig figure screenshot",
        Clue.LEAD: "main mv kv fv hero visual eyecatch slide slider",
        Clue.JPEG: "jpg jpeg webp",
        Clue.PNG: "png",
        Clue.DRAWN: "gif svg",
    }.items()
    for word in words.split()
}
_TO_WORDS = {code: " " for code in range(128) if not chr(code).isalpha()}
_HOST = re.compile(r"^(?:https?:)?//(?![^/]*(?:avatar|amazon|rakuten|blogmura|creativecommons|shields))[^/]*")
_RENDITION = re.compile(r"-(\d{2,4})x(\d{2,4})\.\w+$")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp)(?:$|\?)", re.IGNORECASE)
_HOME = re.compile(r"(?:https?://[^/]*|[./]*)/?(?:index\.\w+)?")
_SMALL, _LARGE, _WIDE = 130, 400, 3
_LINKS_TO_IMAGE, _LINKS_HOME, _IN_CARD, _HAS_SRCSET = map(
    int, (Clue.LINKS_TO_IMAGE, Clue.LINKS_HOME, Clue.IN_CARD, Clue.HAS_SRCSET)
)
_HIDDEN, _NEVER = int(Name.HIDDEN), int(Name.BOILERPLATE)
_AROUND_ROWS = row_names(["kept_share", "link_share", "share_of_text", "blocks"], ["box", "group", "group2"])
_NAME_ROWS = row_names(["name"], JUDGED_NAMES)
_CLUE_ROWS = row_names(["clue"], [str(clue.name).lower() for clue in Clue])
_LINK_ROWS = row_names(["link"], LinkKind.NAMES)
_ALT_ROWS, _SIDE_ROWS = row_names(["alt"], JUDGED_PHRASES), row_names(["beside"], JUDGED_PHRASES)
_NEARLY_ALL = 0.9
_LINK_REACH = 6
_MARGIN = 25
"""How many text blocks may lie between the main text and one of its pictures."""


@dataclass(slots=True)
class Candidates:
    """The images in and near the main text."""

    images: list[HtmlElement]
    names: Integers
    strange_names: Integers
    """Those that the kept text beside it does not share."""
    clues: Integers
    is_linked: Flags
    is_amid: Flags
    """The text on both sides of it is kept, or it opens or closes a box whose text nearly all is."""
    is_stray: Flags
    """None of the text of the closest box that has any is kept, and a stock phrase stands beside it."""
    is_in_text: Flags
    """Its own block's text is kept."""
    features: Features


def picture_features(outline: Outline, kept: Flags) -> Candidates | None:
    """`kept` has some text. None if no image is near it."""
    first, last = kept.nonzero()[0][[0, -1]].tolist()
    images, sources, rows = [], [], []
    holders: dict[Box, Box] = {}
    for index, block in enumerate(outline.layout.blocks):
        if block.images and first - _MARGIN <= (at := outline.texts_before[index]) <= last + _MARGIN:
            if outline.named[block.box].near & _NEVER:
                continue
            holder = _holder(outline, block.box, holders)
            around = (at, block.size, outline.named[block.box].near, *_span(outline, holder))
            for image in block.images:
                images.append(image)
                sources.append(written_source(image)[-LONGEST_NAME:])
                rows.append(around + _read(image, sources[-1]))
    if not images:
        return None
    at, own_size, names, start, end, group, held, inline, clues, link, width, height, alt = np.array(rows).T
    names = names | inline
    alt_phrases = phrases_in([image.get("alt", "").replace("\n", " ") for image in images])
    uses = Counter(sources)
    repeats = np.array([uses[source] for source in sources])

    count = len(kept)
    before, after = np.maximum(at - (own_size == 0), 0), np.minimum(at, count - 1)
    kept_before, kept_after = kept[before] & ((at > 0) | (own_size > 0)), kept[after] & (at < count)
    totals = running_sums(np.array([outline.size * kept, outline.linked, outline.size]))
    starts = np.array([start, outline.starts[group], outline.starts[outline.parents[group]]])
    ends = np.array([end, outline.ends[group], outline.ends[outline.parents[group]]])
    sums = totals.take(ends, axis=1) - totals.take(starts, axis=1)
    text_places = np.concatenate([[-count], kept.nonzero()[0], [2 * count]])
    following = text_places.searchsorted(at)
    sides = [outline.phrases[near] * ~kept[near] for near in (before, after)]
    is_amid = kept_before & kept_after
    features = features_from(
        len(images),
        numbers={
            _AROUND_ROWS: np.concatenate([*(sums[:2] / sums[2]), sums[0] / totals[0, -1], ends - starts]),
            "from_text": np.minimum(at - 1 - text_places[following - 1], _MARGIN),
            "to_text": np.minimum(text_places[following] - at, _MARGIN),
            "text_before": totals[0, at] / totals[0, -1],
            "own_text": own_size,
            "images_in_box": held,
            "repeats": repeats,
            "width": width,
            "height": height,
            "alt_length": alt,
            "link_share.before": outline.linked[before] / outline.size[before],
            "link_share.after": outline.linked[after] / outline.size[after],
        },
        flags={
            "kept_before": kept_before,
            "kept_after": kept_after,
            "is_amid": is_amid,
            "before_text": at <= first,
            "after_text": at > last,
            "is_furniture": names & FURNITURE > 0,
            "named_furniture": inline & FURNITURE > 0,
            "is_repeat": repeats > 1,
            "heading_before": outline.rank[before] > 0,
            "heading_after": outline.rank[after] > 0,
            "h1_before": outline.rank[before] == 1,
            "h1_after": outline.rank[after] == 1,
            _NAME_ROWS: bits(names, len(_NAME_ROWS)),
            _CLUE_ROWS: bits(clues, len(_CLUE_ROWS)),
            _LINK_ROWS: bits(1 << link, len(_LINK_ROWS)),
            _ALT_ROWS: bits(alt_phrases, len(_ALT_ROWS)),
            _SIDE_ROWS: bits(sides[0] | sides[1], len(_SIDE_ROWS)),
        },
    )
    strange = names & ~(outline.names[before] * kept_before | outline.names[after] * kept_after)
    is_in_text = kept_after & (own_size > 0)
    is_in_body = (sums[0, 0] >= _NEARLY_ALL * sums[2, 0]) | ((names & Name.BODY.value > 0) & (sums[0, 0] > 0))
    is_amid = is_amid | (is_in_body & (kept_before | kept_after))
    is_stray = (sums[0, 0] == 0) & (sides[0] | sides[1] > 0)
    return Candidates(images, names, strange, clues, link > 0, is_amid, is_stray, is_in_text, features)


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


def _read(image: HtmlElement, source: str) -> tuple[int, ...]:
    """The names of the image and its inline wrappers, its clues, its kind of link, its size, and its alt text's."""
    names, clues = names_of(image, "img") & ~_HIDDEN, _clues_in(source)
    link, wrapper = None, image
    for _ in range(_LINK_REACH):
        if (wrapper := wrapper.getparent()) is None:
            break
        if wrapper.tag == "a" and wrapper.get("href") is not None:
            link = wrapper
            names |= names_of(link, "a")
            break
    if link is not None:
        target = link.get("href")[-LONGEST_NAME:]
        clues |= _LINKS_TO_IMAGE if _IMAGE_FILE.search(target) else _LINKS_HOME if _HOME.fullmatch(target) else 0
        clues |= _IN_CARD * bool(len(link[:2]) > 1 or (image.tail or "").strip())
    width, height = declared_size(image)
    if not width and (rendition := _RENDITION.search(source)):
        width, height = int(rendition[1]), int(rendition[2])
    clues |= _shape(width, height)
    clues |= _HAS_SRCSET * ("srcset" in image.attrib)
    return names, clues, link_kind(link), width, height, len(image.get("alt", ""))


@lru_cache(4096)
def _shape(width: int, height: int) -> int:
    longest = max(width, height)
    size = Clue.SMALL if 0 < longest < _SMALL else Clue.LARGE if longest >= _LARGE else 0
    return int(size | (Clue.WIDE if 0 < _WIDE * height < width else Clue.SQUARE if 0 < width == height else 0))


@lru_cache(4096)
def _clues_in(source: str) -> int:
    clues = 0
    for word in _CLUES.keys() & _HOST.sub("", source).lower().translate(_TO_WORDS).split():
        clues |= _CLUES[word]
    return clues
