"""What an image's own markup says of it. Train the picture network again after any change here."""

import re
from enum import IntFlag, auto
from functools import lru_cache, reduce
from operator import or_
from urllib.parse import unquote

from lxml.html import HtmlElement

from tsuzuri.extraction.fast.outline import link_kind
from tsuzuri.extraction.image_sources import declared_size
from tsuzuri.extraction.layout import HEADING_TAGS
from tsuzuri.extraction.names import WORD, Name, by_word, names_of
from tsuzuri.extraction.visibility import LONGEST_NAME


class Clue(IntFlag):
    # From the words of its address and its alt text:
    LOGO = auto()
    BUTTON = auto()
    BANNER = auto()
    HEADING = auto()
    ORNAMENT = auto()
    LETTERING = auto()
    DETAIL = auto()
    """Some other part of a design."""
    ICON = auto()
    APPEAL = auto()
    """To call, to follow or to buy."""
    PORTRAIT = auto()
    MOBILE = auto()
    THUMBNAIL = auto()
    IMAGE = auto()
    PHOTO = auto()
    LEAD = auto()
    THEME = auto()
    UPLOAD = auto()
    JPEG = auto()
    DRAWN = auto()
    """A PNG, GIF or SVG file."""
    NUMBERED = auto()
    SERIAL = auto()
    """A long number or a hash, such as cameras and blogs give."""
    SENTENCE = auto()
    # From its element and those around it:
    DESIGN_CLASS = auto()
    IN_HEADING = auto()
    LEADS_AWAY = auto()
    LINKS_TO_IMAGE = auto()
    LINKS_HOME = auto()
    IN_CARD = auto()
    HAS_SRCSET = auto()
    SMALL = auto()
    LARGE = auto()
    WIDE = auto()
    SQUARE = auto()


CONTROL = int(Clue.LOGO | Clue.BUTTON | Clue.BANNER)
DESIGN = CONTROL | int(Clue.HEADING | Clue.ORNAMENT | Clue.LETTERING | Clue.DETAIL)
# In a class, words such as `text` and `shadow` only tell a style.
_DESIGN_IN_A_CLASS = CONTROL | int(Clue.HEADING | Clue.ORNAMENT)

_WORDS = by_word(
    {
        Clue.LOGO: "rogo",
        Clue.BUTTON: "bt botan pagetop totop gotop gnav gnavi tel fax",
        Clue.BANNER: "bn banar baner bana qr",
        Clue.HEADING: "ttl tit titl title subtitle subttl heading headline midashi midasi",
        Clue.ORNAMENT: """deco decor decoration decorative ornament kazari arrow arrows arw yajirushi yajirusi chevron
            divider separator""",
        Clue.LETTERING: "h hd txt text copy catchcopy moji",
        Clue.DETAIL: """bg background haikei frame border line shadow grad texture overlay scroll link hover
            rollover off ov shape wave dot dots circle triangle ribbon blob kira obj fukidashi noimage noimg
            mapfiles""",
        Clue.ICON: """ico icn ic mark symbol check emoji badge new star num number bullet plus cross quote label nav
            navi menu more close back prev next""",
        Clue.APPEAL: """ad ads campaign cta contact mail sns ranking facebook fb twitter instagram insta blogmura
            amazon rakuten creativecommons shields""",
        Clue.PORTRAIT: "avatar avatars gravatar profile prof author user users face",
        Clue.MOBILE: "sp mobile",
        Clue.THUMBNAIL: "thumb thumbs thumbnail thum",
        Clue.IMAGE: "img image",
        Clue.PHOTO: "photo photos pic pict ph dsc dscn fig figure screenshot illust illustration",
        Clue.LEAD: "main mv kv fv hero visual mainvisual mainimg eyecatch slide slider",
        Clue.THEME: "common cmn themes theme plugins shared template parts footer header side",
        Clue.UPLOAD: "uploads upload fotolife media files",
        Clue.JPEG: "jpg jpeg",
        Clue.DRAWN: "png gif svg",
    }
)
# These count inside a word too.
_STEMS = {"logo": Clue.LOGO, "icon": Clue.ICON, "btn": Clue.BUTTON, "button": Clue.BUTTON}
_STEMS |= {"bnr": Clue.BANNER, "banner": Clue.BANNER, "qrcode": Clue.BANNER}
# At its end, an alt text names the image's kind. Before that, the same word tells what a picture shows.
_ALT_ENDINGS = {
    Clue.LOGO: "ロゴ ロゴマーク logo",
    Clue.BUTTON: "ボタン こちら こちらから こちらへ 閉じる トップへ 戻る 詳細を見る 一覧を見る 詳しく見る もっと見る",
    Clue.BANNER: "バナー qrコード",
    Clue.ORNAMENT: "矢印 飾り線 区切り線 見出し 背景 装飾 arrow decoration background",
    Clue.ICON: "アイコン icon",
    Clue.APPEAL: "問い合わせ 問合せ 予約 資料請求",
    Clue.PHOTO: "写真 イメージ 様子 風景 外観 内観 イラスト 図",
}
_ALT_CLUES = by_word(_ALT_ENDINGS)
_ENDINGS = tuple(_ALT_CLUES)
_PHONE = re.compile(r"0\d{1,4}-\d{1,4}-\d{3}")
_PUNCTUATION = re.compile("[。、！!？?]")
_HOST = re.compile(r"^(?:https?:)?//(?![^/]*(?:avatar|amazon|rakuten|blogmura|creativecommons|shields))[^/]*")
_LONG_NUMBER = re.compile(r"[0-9a-fA-F]{8,}|\d{4,}")
_NUMBER = re.compile(r"\d+")
_RENDITION = re.compile(r"-(\d{2,4})x(\d{2,4})\.\w+$")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp)(?:$|\?)", re.IGNORECASE)
_HOME = re.compile(r"(?:https?://[^/]*|[./]*)/?(?:index\.\w+)?")
_ONLY_OF_FILES = DESIGN | int(Clue.IMAGE | Clue.JPEG | Clue.DRAWN)
_UPLOAD, _NUMBERED, _SERIAL, _SENTENCE, _BUTTON = map(
    int, (Clue.UPLOAD, Clue.NUMBERED, Clue.SERIAL, Clue.SENTENCE, Clue.BUTTON)
)
_DESIGN_CLASS, _IN_HEADING, _LEADS_AWAY, _LINKS_TO_IMAGE, _LINKS_HOME = map(
    int, (Clue.DESIGN_CLASS, Clue.IN_HEADING, Clue.LEADS_AWAY, Clue.LINKS_TO_IMAGE, Clue.LINKS_HOME)
)
_IN_CARD, _HAS_SRCSET, _DETAIL, _HIDDEN = map(int, (Clue.IN_CARD, Clue.HAS_SRCSET, Clue.DETAIL, Name.HIDDEN))
_SMALL, _LARGE, _WIDE = 130, 400, 3
_CLASS_REACH, _LINK_REACH = 2, 6


def read_image(image: HtmlElement, source: str, box_tag: str) -> tuple[int, int, int, int]:
    """The names of the image and its link, its clues, its kind of link, and the length of its alt text."""
    alt = image.get("alt", "")[-LONGEST_NAME:]
    names, clues = names_of(image, "img") & ~_HIDDEN, _address_clues(source) | _alt_clues(alt)
    link, wrapper = None, image
    for level in range(_LINK_REACH + 1):
        if level <= _CLASS_REACH:
            if (classes := wrapper.get("class")) and _word_clues(classes[:LONGEST_NAME]) & _DESIGN_IN_A_CLASS:
                clues |= _DESIGN_CLASS
        elif link is not None:
            break
        if link is None and wrapper.tag == "a" and wrapper.get("href") is not None:
            link = wrapper
        if (wrapper := wrapper.getparent()) is None:
            break
    if link is not None:
        names |= names_of(link, "a")
        target = link.get("href")[-LONGEST_NAME:]
        clues |= _LINKS_TO_IMAGE if _IMAGE_FILE.search(target) else _LEADS_AWAY
        clues |= _LINKS_HOME * bool(_HOME.fullmatch(target))
        clues |= _IN_CARD * bool(len(link[:2]) > 1 or (image.tail or "").strip())
    if alt and not clues & _LEADS_AWAY:  # An ornament has no alt text, but `line_chart.png` may.
        clues &= ~_DETAIL
    width, height = declared_size(image)
    if not width and (rendition := _RENDITION.search(source)):
        width, height = int(rendition[1]), int(rendition[2])
    clues |= _shape(width, height) | _IN_HEADING * (box_tag in HEADING_TAGS)
    clues |= _HAS_SRCSET * (image.get("srcset") is not None)
    return names, clues, link_kind(link), len(alt)


@lru_cache(4096)
def _address_clues(source: str) -> int:
    if "%2F" in source:  # An image server takes the file as a parameter.
        source = unquote(source).rpartition("url=")[2].partition("&")[0]
    folder, _, file = source.partition("?")[0].rstrip("/").rpartition("/")
    file, serials = _LONG_NUMBER.subn("0", file)
    file, numbers = _NUMBER.subn("0", file)  # The files of a series then read alike.
    return _folder_clues(folder) | _word_clues(file) & ~_UPLOAD | _SERIAL * bool(serials) | _NUMBERED * bool(numbers)


@lru_cache(4096)
def _folder_clues(folder: str) -> int:
    return _word_clues(_LONG_NUMBER.sub("", _HOST.sub("", folder))) & ~_ONLY_OF_FILES


@lru_cache(8192)
def _word_clues(name: str) -> int:
    return reduce(or_, map(_one_word, WORD.findall(name)), 0)


@lru_cache(8192)
def _one_word(word: str) -> int:
    word = word.lower() if len(word) > 1 else word  # Random names are full of single capitals.
    return _WORDS.get(word) or next((int(clue) for stem, clue in _STEMS.items() if stem in word), 0)


@lru_cache(4096)
def _alt_clues(alt: str) -> int:
    clues = _BUTTON * bool(_PHONE.search(alt)) | _SENTENCE * bool(_PUNCTUATION.search(alt))
    words = alt.lower().rstrip(" \u30000123456789！!。>＞").removesuffix("画像").removesuffix("の")
    return clues | _ALT_CLUES[next(filter(words.endswith, _ENDINGS))] if words.endswith(_ENDINGS) else clues


@lru_cache(4096)
def _shape(width: int, height: int) -> int:
    longest = max(width, height)
    size = Clue.SMALL if 0 < longest < _SMALL else Clue.LARGE if longest >= _LARGE else 0
    return int(size | (Clue.WIDE if 0 < _WIDE * height < width else Clue.SQUARE if 0 < width == height else 0))
