"""Finding and decoding the pages that hold kana, without decoding the others.

Declared charsets are not read: they are missing or wrong on too many Japanese pages, and kana are easy to recognise.
"""

import codecs
import itertools
import re
from collections.abc import Iterator

import chardetng_py
import stringzilla

from tsuzuri.warc.members import Piece

KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_UNSETTLING = re.compile("[\ufffd｡-ﾟ]")
_UTF8_KANA = re.compile(rb"\xe3(?:\x81[\x81-\xbf]|\x82[\x80-\x96\xa1-\xbf]|\x83[\x80-\xba])|\xef\xbd[\xa6-\xaf\xb1-\xbf]|\xef\xbe[\x80-\x9d]")  # fmt: skip # noqa: E501
_UTF8_PREFIXES = {0xE3: (b"\xe3\x81", b"\xe3\x82", b"\xe3\x83"), 0xEF: (b"\xef\xbd", b"\xef\xbe")}
_KANA_ENTITY = re.compile(rb"&#(?:12(?:3[5-9]|4\d|5[0-3])\d|x30[4-9a-fA-F][0-9a-fA-F]);")
# Two kana in a row in Shift_JIS or EUC-JP. Patterns that begin with one fixed byte are searched many times faster.
_LEGACY_KANA = [
    re.compile(pattern)
    for pattern in (
        rb"\x82[\x9f-\xf1][\x81-\x9f\xe0-\xea]",
        rb"\x83[\x40-\x96]\x83",
        rb"\xa4[\xa1-\xf3][\xa4\xa1]",
        rb"\xa5[\xa1-\xf6]\xa5",
    )
]
_HIGH_BYTES = bytes(range(0x80, 0x100))
_HIGH_RUN = re.compile(rb"[\x80-\xff][^<>\"\n]{0,400}")
_NAMES = {"utf-8": "UTF-8", "cp932": "Shift_JIS", "euc_jp": "EUC-JP", "iso2022_jp_ext": "ISO-2022-JP"}


def page_with_kana(body: Piece) -> tuple[str, str] | None:
    """The page's text and the name of its encoding, or None if it holds no kana."""
    if has_kana_entity(body):
        return decode_page(body)
    if body.isascii():
        in_utf8, in_another = False, _is_iso2022(body)
    else:
        in_utf8 = any(next_utf8_kana(body, prefix, 0, len(body)) >= 0 for prefix in utf8_prefixes(body))
        in_another = not in_utf8 and (_is_utf16(body) or _may_hold_legacy_kana(body))
    if in_utf8 or in_another:
        html, encoding = decode_page(body)
        if (in_utf8 and encoding == "UTF-8") or KANA.search(html):
            return html, encoding
    return None


def decode_page(body: Piece) -> tuple[str, str]:
    """Any page's text and the name of its encoding."""
    codec = _codec(body)
    errors = "tsuzuri-vendor" if codec in ("euc_jp", "iso2022_jp_ext") else "replace"
    # Not final, so that a page cut in the middle of a character just ends before it.
    html = codecs.getincrementaldecoder(codec)(errors).decode(body, final=False)
    return html.removeprefix("\ufeff"), _NAMES.get(codec, codec)


def encoded_again(html: str, encoding: str) -> bytes:
    """About the bytes that `decode_page` was given. What it could not read comes back as "?"."""
    codec = next((codec for codec, name in _NAMES.items() if name == encoding), encoding)
    return html.replace("\ufffd", "?").encode(codec, "replace")


def has_kana_entity(body: Piece) -> bool:
    first = stringzilla.find(body, b"&#")
    if first < 0:
        return False
    end = stringzilla.rfind(body, b"&#") + len(b"&#x30")
    return any(_find(body, prefix, _KANA_ENTITY, first, end) >= 0 for prefix in (b"&#12", b"&#x30"))


def utf8_prefixes(body: Piece) -> Iterator[bytes]:
    """The first two bytes of the kana that the page may hold. Looking for one byte settles most pages quickest."""
    return (prefix for lead, prefixes in _UTF8_PREFIXES.items() if lead in body for prefix in prefixes)


def next_utf8_kana(body: Piece, prefix: bytes, start: int, end: int) -> int:
    return _find(body, prefix, _UTF8_KANA, start, end)


def _find(body: Piece, prefix: bytes, pattern: re.Pattern[bytes], start: int, end: int) -> int:
    """Where the pattern first matches, or -1. It skips from one `prefix` to the next with SIMD."""
    at = stringzilla.find(body, prefix, start, end)
    while at >= 0 and not pattern.match(body, at):
        at = stringzilla.find(body, prefix, at + 1, end)
    return at


def _may_hold_legacy_kana(body: Piece) -> bool:
    return not _looks_like_utf8(body) and any(pattern.search(body) for pattern in _LEGACY_KANA)


def _is_utf16(body: Piece) -> bool:
    return body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _is_iso2022(body: Piece) -> bool:
    return body.isascii() and b"\x1b" in body and (b"\x1b$B" in body or b"\x1b$@" in body)


def _looks_like_utf8(body: Piece) -> bool:
    """Judged by the first non-ASCII text in each third of the page. An ASCII page counts."""
    third = len(body) // 3 + 1
    for start in range(0, len(body), third):
        at = stringzilla.find_first_of(body, _HIGH_BYTES, start, start + third)
        if at >= 0:
            window = body[max(0, at - 4) : at + 40].decode("utf-8", "replace")
            if "\ufffd" in window[min(at, 3) : -1]:
                return False
    return True


def _codec(body: Piece) -> str:
    if _is_utf16(body):
        return "utf-16"
    if _is_iso2022(body):
        return "iso2022_jp_ext"
    if _looks_like_utf8(body):
        return "utf-8"
    sample = b" ".join(run[0] for run in itertools.islice(_HIGH_RUN.finditer(body), 200))
    # chardetng rules an encoding out for one bad byte or a half-width first letter, and blogs cut their summaries in
    # the middle of characters. So it is shown the sample without those, as the likeliest Japanese encoding reads it.
    readings = {codec: sample.decode(codec, "replace") for codec in ("utf-8", "cp932", "euc_jp")}
    likeliest = max(readings, key=lambda codec: len(_HIRAGANA.findall(readings[codec])))
    if len(_HIRAGANA.findall(readings[likeliest])) > readings[likeliest].count("\ufffd"):
        sample = _UNSETTLING.sub("", readings[likeliest]).encode(likeliest)
    name = chardetng_py.detect(sample + b" ", allow_utf8=True).replace("windows-874", "cp874")
    codec = codecs.lookup(name).name
    # On the web these names mean their Windows supersets: plain Shift_JIS has no ① or 髙.
    return {"shift_jis": "cp932", "gbk": "gb18030", "euc_kr": "cp949"}.get(codec, codec)


def _vendor_character(error: UnicodeError) -> tuple[str, int]:
    """Read ①, 髙 and their kin in EUC-JP and ISO-2022-JP. Python knows these rows of JIS only through CP932."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    if len(pair) == 2 and pair[0] >> 7 == pair[1] >> 7:
        row, cell = (pair[0] & 0x7F) - 0x20, (pair[1] & 0x7F) - 0x20
        if (row == 13 or 89 <= row <= 92) and 1 <= cell <= 94:
            lead = (row + 1) // 2 + (0x80 if row < 63 else 0xC0)
            trail = cell + (0x9E if row % 2 == 0 else 0x3F + (cell > 63))
            return bytes([lead, trail]).decode("cp932", "replace")[0], error.start + 2
    return "\ufffd", error.end


codecs.register_error("tsuzuri-vendor", _vendor_character)
