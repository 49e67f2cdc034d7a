"""Hiding e-mail addresses and Japanese phone numbers, in half-width or full-width characters."""

import re
import string

EMAIL_MASK = "[EMAIL]"
PHONE_MASK = "[PHONE]"

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def _both_widths(characters: str) -> str:
    return characters + characters.translate(_FULL_WIDTH)


_LETTERS = _both_widths(string.ascii_letters)
_MAILBOX = _LETTERS + _both_widths(string.digits + "._%+-")
_AT_DOMAIN = re.compile(
    r"(?:[@＠]|[\[(（［](?:at|AT|アット|アットマーク)[\])）］]) ?"
    rf"(?:[{_LETTERS}\d\-－]{{1,63}}+[.．]){{1,8}}(?!(?:png|jpe?g|gif|webp|svg)\b)[{_LETTERS}]{{2,63}}"
)

_DASH = r"\-‐‑‒–—―−－ーｰ─"
_GAP = rf"(?:[ 　]?[{_DASH}()（）][ 　]?|[ 　.．・])"
# Not the middle of a longer number, a code or a URL.
_START = rf"(?<![\d=_%#〒])(?<!\d[{_DASH}.．])(?!(?<=[A-Za-z])\d{{10}})(?!(?<=[A-Za-z]/)\d{{10}})"
_END = rf"(?!\d|[{_DASH}.．]\d|[円_])"
_TOLL_FREE = rf"(?:120|570|800|１２０|５７０|８００){_GAP}\d{{3,4}}{_GAP}\d{{2,3}}"
_PHONE = re.compile(
    rf"(?=[0０+＋(（]){_START}"
    rf"(?:[+＋][8８][1１]{_GAP}?(?:[(（][0０][)）] ?|[(（]|[0０])?|[(（](?=\d{{2,5}}[)）])[0０]|[0０])"
    rf"(?P<number>[1-9１-９]\d{{0,3}}{_GAP}?\d{{1,4}}{_GAP}?\d{{4}}|{_TOLL_FREE}){_END}"
)
# What follows the leading zero: a mobile, IP or 0800 number, or else a landline or another toll-free number.
_NATIONAL_NUMBER = re.compile(r"[256789]0\d{8}|\d{9}")
# After a label, a number may lack its area code or have the length of an earlier numbering plan.
_LABELLED_PHONE = re.compile(
    rf"((?:電話(?:番号)?|TEL|Tel|tel|ＴＥＬ|℡|☎|FAX|Fax|fax|ＦＡＸ|ファッ?クス)[ 　:：.．)）】]{{0,3}})"
    rf"(?:(?:\d{{1,4}}[{_DASH}]){{1,2}}\d{{4}}|\d{{10,11}}){_END}"
)


def mask_contacts(text: str) -> str:
    """
    >>> mask_contacts("2024-03-01から０３（１２３４）５６７８かinfo@a.example.jpへ。1,200円")
    '2024-03-01から[PHONE]か[EMAIL]へ。1,200円'
    """
    text = _PHONE.sub(_masked_phone, _mask_addresses(text))
    return _LABELLED_PHONE.sub(rf"\1{PHONE_MASK}", text)


def _mask_addresses(text: str) -> str:
    # Looking back from each @ keeps the time linear in a long run of letters.
    parts = []
    position = 0
    for domain in _AT_DOMAIN.finditer(text):
        before = text[position : domain.start()]
        if domain[0][0] not in "@＠":
            before = before.removesuffix(" ")
        kept = before.rstrip(_MAILBOX)
        parts.append(kept + EMAIL_MASK if kept != before else text[position : domain.end()])
        position = domain.end()
    return "".join(parts) + text[position:]


def _masked_phone(match: re.Match[str]) -> str:
    digits = "".join(str(int(character)) for character in match["number"] if character.isdecimal())
    is_book = "ISBN" in match.string[max(match.start() - 10, 0) : match.start()].upper()
    return PHONE_MASK if _NATIONAL_NUMBER.fullmatch(digits) and not is_book else match[0]
