"""Deals with the images that are no pictures: text drawn as an image, and placeholders for another image."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from tsuzuri.extraction.image_sources import MAX_URL_LENGTH, declared_size, is_lazy, is_preview, largest_in_srcset
from tsuzuri.extraction.layout import IMAGE_TAGS
from tsuzuri.extraction.preprocessing.elements import each, replace_by_text
from tsuzuri.extraction.preprocessing.formulas import drawn_formula
from tsuzuri.extraction.visibility import LONGEST_NAME, is_hidden

_GLYPH_NAME = re.compile(r"gaiji|emoji|smil(?:ey|ies)|emoticon|glyph|/char/|Emoji")
_LARGEST_GLYPH = 32
_LINE_HIGH = re.compile(r"(?<![\w-])(?:height|width)\s*+:\s*+(?:[01](?:\.\d+)?em|[12]\dpx)")
_EMOJI = re.compile(
    "(?:[\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff\U000e0020-\U000e007f]|[0-9#*]?[\u200d\ufe0f\u20e3]){1,12}"
)
_SMILEY = re.compile(r"[:;8]-?[()DPopx|?]")
_ONE_CHARACTER = re.compile("[^\x00-\xbf\u3000][\ufe00-\ufe0f\U000e0100-\U000e01ef]?")
# How typesetters name a character that their encoding lacks: by Unicode, or by plane, row and cell of JIS X 0213.
_CODE_POINT = re.compile(r"U\+([0-9A-Fa-f]{4,5})\b")
_JIS_PLACE = re.compile(r"(?<![\d-])([12])-(\d\d?)-(\d\d?)(?![\d-])")
_VARIANT = re.compile("([一-鿿])(?:[(（]|の(?:異体|旧|正|俗)字)")
_EMOJI_FILE = re.compile(r"/((?:[0-9a-f]{4,5}-){0,7}[0-9a-f]{4,5})\.(?:png|svg|gif)")

_PREVIEW_NAME = re.compile(r"lqip|placeholder|blur|low-?res|preview|tiny|progressive")
_SMALL_RENDITION = re.compile(
    rf"{_PREVIEW_NAME.pattern}|lazy|thumb|small|(?<![a-z])(?:mini|low)(?![a-z])|loading|dummy|^data:|no-?image|printing|[-_/](?:x?s|t|th|sm|\d\d(?:px|w)?)[./]"
)
_OWN_ATTRIBUTE = re.compile("^data-|[-_]src$|^original$")
_NAMES_REAL_FILE = re.compile("src|source|main|full|large|big|orig|hi-?(?:gh|res)|real|actual|zoom|lazy|defer")
_OTHER_RENDITION = re.compile(
    r"hover|-(?:over|on|off|sp|alt|pin|bg|link|href)\b|rollover|mobile|thumb|small|medium|low|fallback|error|default"
    rf"|share|dark|before|after|mask|swap|change|video|{_PREVIEW_NAME.pattern}"
)
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?:$|\?)", re.IGNORECASE)
_NO_REFERENCE = re.compile(r'^data:|[\[{"<]|\.html?$')
_DEFAULT_PICTURE = re.compile(
    r"/themes/[^/]+/screenshot\.|no(?<![a-z_-]no)(?:[-_]?(?:image|img|photo)|w[-_]?printing)[-_\d]*\."
)
_NO_SIZE = re.compile(r"(?<![\w-])width\s*+:\s*+[01](?:px)?\s*+(?:[;!]|$)")
_TWIN_REACH = 3
_LARGEST_WRAPPER = 12


def settle_images(body: HtmlElement) -> None:
    for image in each(body, *IMAGE_TAGS):
        if len(image):  # <amp-img> holds its own copy, for a browser without scripts.
            del image[:]
        if (text := _drawn_text(image)) is not None:
            replace_by_text(image, text)
        elif is_lazy(image):
            continue
        elif real := _real_file(image):
            image.set("data-src", real)
        elif _is_placeholder(image):
            replace_by_text(image)


def _drawn_text(image: HtmlElement) -> str | None:
    """The formula, emoji or rare kanji that the image stands for. Empty if it is a glyph that does not say which."""
    alt, names, source = image.get("alt", "").strip(), image.get("class", ""), image.get("src", "")
    if alt and (formula := drawn_formula(image, alt)):
        return formula
    character = _character(alt) if 0 < len(alt) < 80 else ""
    is_gaiji = "gaiji" in names or "/gaiji/" in source
    if is_gaiji or (names and _GLYPH_NAME.search(names)):
        # The geta mark is how print shows a kanji that it cannot set.
        return character or _described_character(alt, source[-LONGEST_NAME:]) or "〓" * is_gaiji
    if character and (
        _GLYPH_NAME.search(source[:LONGEST_NAME])
        or 0 < max(declared_size(image)) <= _LARGEST_GLYPH
        or _LINE_HIGH.search(image.get("style", ""))
        or (not any(declared_size(image)) and _is_rare(character) and _is_in_text(image))
    ):
        return character
    return None


def _character(alt: str) -> str:
    if _EMOJI.fullmatch(alt) or _ONE_CHARACTER.fullmatch(alt) or _SMILEY.fullmatch(alt):
        return alt
    character = ""
    if point := _CODE_POINT.search(alt):
        character = chr(int(point[1], 16))
    elif (place := _JIS_PLACE.search(alt)) and alt.startswith("※") and max(int(place[2]), int(place[3])) < 95:
        code = b"\x8f" * (place[1] == "2") + bytes([0xA0 + int(place[2]), 0xA0 + int(place[3])])
        character = code.decode("euc_jis_2004", errors="ignore")
    return character if character.isprintable() else ""


def _described_character(alt: str, source: str) -> str:
    """For an image that is known to be a glyph: a kanji with a note on its form, or an emoji's file."""
    if variant := _VARIANT.match(alt):
        return variant[1]
    points = _EMOJI_FILE.search(source)
    emoji = "".join(chr(int(point, 16)) for point in points[1].split("-")) if points else ""
    return emoji if _EMOJI.fullmatch(emoji) else ""


def _is_rare(character: str) -> bool:
    """A photograph's alt text may be 猫, but hardly a symbol, or a kanji that Shift_JIS lacks."""
    return unicodedata.category(character[0])[0] == "S" or not character.encode("shift_jis", errors="ignore")


def _is_in_text(image: HtmlElement) -> bool:
    parent, before = image.getparent(), image.getprevious()
    leading = parent.text if before is None else before.tail
    return parent.tag in ("rb", "ruby", "td") or bool(f"{leading or ''}{image.tail or ''}".strip())


def _real_file(image: HtmlElement) -> str | None:
    """From a loader's own attribute that we do not know. Its name, the class or `src` must show that it is one."""
    for name, value in image.items():
        if not _OWN_ATTRIBUTE.search(name) or _OTHER_RENDITION.search(name) or len(value) > MAX_URL_LENGTH:
            continue
        reference, names_a_file = largest_in_srcset(value), _NAMES_REAL_FILE.search(name) is not None
        if reference == image.get("src") or not (_IMAGE_FILE.search(reference) or (names_a_file and "/" in reference)):
            continue
        looks = f"{image.get('src')} {image.get('class')} {image.get('style')}"
        is_small = is_preview(image) or _SMALL_RENDITION.search(looks[: 3 * LONGEST_NAME].lower())
        if not image.get("srcset") and not _NO_REFERENCE.search(reference) and (is_small or names_a_file):
            return reference
    return None


def _is_placeholder(image: HtmlElement) -> bool:
    """A hidden image, a theme's default picture, or a preview that stands beside the real image until it loads."""
    parent, source = image.getparent(), image.get("src", "")[-LONGEST_NAME:]
    return bool(
        (is_hidden(image) and "onload" not in image.attrib)
        or (parent.tag in ("span", "a", "picture") and is_hidden(parent))
        or _NO_SIZE.search(image.get("style", "")[:LONGEST_NAME])
        or _DEFAULT_PICTURE.search(source.lower())
        or _gives_way(image, source)
    )


def _gives_way(image: HtmlElement, source: str) -> bool:
    after = image.getnext()
    is_faint = is_preview(image) or _is_preview_name(f"{image.get('class')} {image.get('style')}"[:LONGEST_NAME])
    if after is not None and after.tag == "noscript" and len(after) and after[0].tag == "img":
        real = after[0].get("src", "")[-LONGEST_NAME:]
        return real != source and not image.get("srcset") and (is_faint or _file(real) == _file(source))
    for wrapper in islice(image.iterancestors(), _TWIN_REACH) if is_faint else ():
        inside = list(islice(wrapper.iter(), _LARGEST_WRAPPER + 1))
        if len(inside) > _LARGEST_WRAPPER or "".join(wrapper.itertext()).strip():
            break
        others = (other for other in inside if other.tag in IMAGE_TAGS and not is_preview(other))
        if any(_looks(other) != _looks(image) for other in others):
            return True
    return False


@lru_cache(1024)
def _is_preview_name(names: str) -> bool:
    return _PREVIEW_NAME.search(names.lower()) is not None


def _looks(image: HtmlElement) -> tuple[str | None, str | None, bool]:
    """Equal for the thumbnails of one gallery."""
    return image.get("class"), image.get("style"), is_preview(image)


def _file(source: str) -> str:
    return source.partition("?")[0].rpartition("/")[2]
