"""Images amid an article's text that only look like its pictures: ornaments, adverts, speakers' faces and twins."""

import re
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from tsuzuri.extraction.image_sources import declared_size, is_lazy
from tsuzuri.extraction.visibility import LONGEST_NAME

_LARGEST_ORNAMENT = 32
# The advertising industry's standard units, and the blog button.
_ADVERT_SIZES = frozenset(
    {(300, 250), (336, 280), (728, 90), (468, 60), (234, 60), (320, 50), (320, 100), (120, 60), (88, 31)}
    | {(120, 600), (160, 600), (300, 600)}
)
_BALLOON = re.compile("balloon|speech|[fh]ukidashi|kaiwa")
_TALK = re.compile("(?<![a-z])(?:say|voice|talk|chat)(?![a-z])")
_TALKING = re.compile("balloon|speech|ukidashi|kaiwa|say|voice|talk|chat")
_FACE = re.compile("icon|avatar|(?<![a-z])face")
_PERSON = re.compile("person|user|speaker")
_BALLOON_REACH = 3
_FOR_PHONES = re.compile(r"(?<!\S)(?:(?:u|is|only|for|show|view|visible)[-_]?)?(?:sp|Sp|SP)(?:[-_]?[oO]nly)?(?!\S)")


def is_false_picture(image: HtmlElement) -> bool:
    size = declared_size(image)
    is_ornament = min(size) > 0 and max(size) <= _LARGEST_ORNAMENT and not is_lazy(image)
    return is_ornament or _is_advert(image, size) or _is_speaker(image) or _is_twin_for_phones(image)


def _is_twin_for_phones(image: HtmlElement) -> bool:
    if not _is_for_phones(image):
        return False
    neighbours = (other for other in (image.getprevious(), image.getnext()) if other is not None and other.tag == "img")
    return not all(map(_is_for_phones, neighbours))


def _is_for_phones(image: HtmlElement) -> bool:
    return _FOR_PHONES.search(image.get("class", "")[:LONGEST_NAME]) is not None


def _is_advert(image: HtmlElement, size: tuple[int, int]) -> bool:
    link = image.getparent()
    if link is None or link.tag != "a":
        return False
    relation, counter = link.get("rel", ""), link.getnext()
    is_counted = counter is not None and counter.tag == "img" and declared_size(counter) == (1, 1)
    return is_counted or "sponsored" in relation or (size in _ADVERT_SIZES and "nofollow" in relation)


def _is_speaker(image: HtmlElement) -> bool:
    """The face beside a speech balloon. A picture within the balloon is one that the speaker shows."""
    wrappers = list(islice(image.iterancestors(), _BALLOON_REACH))
    classes = [element.get("class", "")[:LONGEST_NAME] for element in (image, *wrappers)]
    if not any(map(_is_talking, classes)):
        return False
    names = tuple(map(str.lower, classes))
    if _names_a_speaker(names):
        return True
    opens_its_box = bool(wrappers) and image.getprevious() is None and not (wrappers[0].text or "").strip()
    words = image.getnext()
    return opens_its_box and bool(_BALLOON.search(names[1])) and words is not None and words.tag in ("p", "div")


@lru_cache(4096)
def _is_talking(classes: str) -> bool:
    return _TALKING.search(classes.lower()) is not None


def _names_a_speaker(names: tuple[str, ...]) -> bool:
    """`names` are the classes from the image outwards."""
    for level, name in enumerate(names):
        inner = " ".join(names[: level + 1])
        if _BALLOON.search(name) and _PERSON.search(inner):
            return True
        if (_BALLOON.search(name) or _TALK.search(name)) and _FACE.search(inner):
            return True
    return False
