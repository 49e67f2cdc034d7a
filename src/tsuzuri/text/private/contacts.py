"""Hiding e-mail addresses and Japanese phone numbers, in half-width or full-width characters."""

import re
import string
from collections.abc import Iterator

from tsuzuri.text.private.numbers import DASHES

EMAIL_MASK = "[EMAIL]"
PHONE_MASK = "[PHONE]"

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def _both_widths(characters: str) -> str:
    return characters + characters.translate(_FULL_WIDTH)


_LETTERS = _both_widths(string.ascii_letters)
_MAILBOX = _LETTERS + _both_widths(string.digits + "._%+-")
_AT_DOMAIN = re.compile(
    r"(?P<at>[@＠★☆]|%40|[\[(（［](?:at|AT|アット|アットマーク)[\])）］]) ?"
    rf"(?:[{_LETTERS}\d\-－]{{1,63}}+[.．]){{1,8}}(?!(?:png|jpe?g|gif|webp|avif|svg|js|css|service)(?![a-z]))"
    rf"(?P<top>[{_LETTERS}]{{2,63}})"
)
# user@host also names an account on a machine: in a URL, after ssh, or before a path as scp and git write it.
_BEFORE_LOGIN = re.compile(
    r"(?:(?<!mailto)://(?:[\w.%+-]+:)?|\b(?:ssh|sftp|mosh|ssh-copy-id)(?: -\w+(?: [^\s-]\S*)?)* )\Z", re.ASCII
)
_AFTER_LOGIN = re.compile(r":(?::[A-Za-z]|~[/#$]|~(?!\S)|/\w|[A-Za-z][\w.-]{0,99}(?:/\w|\.git\b))", re.ASCII)
_LOOK_BACK = 100

_THREE_DIGITS = re.compile(r"\d\d\d")
_GAP = rf"(?:[ 　]?[{DASHES}()（）][ 　]?|[ 　.．・])"
# Not the middle of a longer number.
_START = rf"(?<![\d〒])(?<!\d[{DASHES}.．])"
_END = rf"(?!\d|[{DASHES}.．]\d|[円_])"
_TOLL_FREE = rf"(?:120|570|800|１２０|５７０|８００){_GAP}\d{{3,4}}{_GAP}\d{{2,3}}"
_PHONE = re.compile(
    rf"(?=[0０+＋(（]){_START}"
    rf"(?:[+＋][8８][1１]{_GAP}?(?:[(（][0０][)）] ?|[(（]|[0０])?|[(（](?=\d{{2,5}}[)）])[0０]|[0０])"
    rf"(?P<number>[1-9１-９]\d{{0,3}}{_GAP}?\d{{1,4}}{_GAP}?\d{{4}}|{_TOLL_FREE}){_END}"
)
# What follows the leading zero: a mobile, IP or 0800 number, or else a landline or another toll-free number.
_NATIONAL_NUMBER = re.compile(r"[256789]0\d{8}|\d{9}")
# Bare digits after these are part of a code or a URL, unless they are a mobile number or have a label.
_IN_CODE = re.compile(r"(?:[A-Za-z=_#%]|[A-Za-z]/)\Z")
_MOBILE = re.compile(r"0[5789]0\d{8}(?![A-Za-z]\d)")
_LABELS = [
    *("電話番号", "電話", "携帯", "連絡先", "℡", "☎", "ファックス", "ファクス"),
    *(
        spelling
        for word in ("tel", "fax", "phone", "mobile", "sms")
        for cased in (word, word.title(), word.upper())
        for spelling in (cased, cased.translate(_FULL_WIDTH))
    ),
]
# After a label, a number may lack its area code or have the length of an earlier numbering plan.
_LABELLED_PHONE = re.compile(
    rf"((?:{'|'.join(_LABELS)})(?<![Hh]otel)(?:[ _-]?(?:[Nn]o|[Nn]umber))?[ 　:：.．)）】=＝_/#-]{{0,3}})"
    rf"(?:(?:\d{{1,4}}[{DASHES}]){{1,2}}\d{{4}}|\d{{10,11}}){_END}"
)
_RUNS_INTO_TIME = re.compile(
    rf"[0０](?<!\d.)\d{{1,4}}[{DASHES}]\d{{1,4}}[{DASHES}](\d{{4,8}})(?=[:：]\d\d|[時年月]|[/／]\d)"
)


def mask_emails_and_phones(text: str) -> str:
    """
    >>> mask_emails_and_phones("2024-03-01から０３（１２３４）５６７８かinfo@a.example.jpへ。1,200円")
    '2024-03-01から[PHONE]か[EMAIL]へ。1,200円'
    """
    # Every address has a dot and every number three digits in a row. Most paragraphs have neither.
    if "." in text or "．" in text:
        text = _mask_addresses(text)
    if _THREE_DIGITS.search(text):
        text = _LABELLED_PHONE.sub(rf"\1{PHONE_MASK}", _PHONE.sub(_masked_phone, text))
    return text


def run_on_phone_spans(text: str) -> Iterator[tuple[int, int]]:
    """Numbers that a time or a date follows with nothing between, as in 03-1111-00209:00."""
    for run in _RUNS_INTO_TIME.finditer(text):
        for end in (run.start(1) + 4, run.start(1) + 3):
            if end < run.end() and mask_emails_and_phones(text[run.start() : end]) == PHONE_MASK:
                yield run.start(), end
                break


def _mask_addresses(text: str) -> str:
    # Looking back from each @ keeps the time linear in a long run of letters.
    parts = []
    position = 0
    for domain in _AT_DOMAIN.finditer(text):
        before = text[position : domain.start()]
        if domain["at"][0] in "[(（［":
            before = before.removesuffix(" ")
        kept = before.rstrip(_MAILBOX)
        parts.append(
            kept + EMAIL_MASK if _is_address(kept, before[len(kept) :], domain) else text[position : domain.end()]
        )
        position = domain.end()
    return "".join(parts) + text[position:]


def _is_address(before: str, mailbox: str, domain: re.Match[str]) -> bool:
    if domain["at"] in "★☆" and domain["top"] not in ("jp", "com", "net", "org"):
        return False
    is_login = _BEFORE_LOGIN.search(before[-_LOOK_BACK:]) or _AFTER_LOGIN.match(domain.string, domain.end())
    return mailbox not in ("", "git") and not is_login


def _masked_phone(match: re.Match[str]) -> str:
    digits = "".join(str(int(character)) for character in match["number"] if character.isdecimal())
    before = match.string[max(match.start() - 10, 0) : match.start()]
    is_code = match[0].isdecimal() and _IN_CODE.search(before) and not _MOBILE.match(match.string, match.start())
    is_phone = _NATIONAL_NUMBER.fullmatch(digits) and not is_code and "ISBN" not in before.upper()
    return PHONE_MASK if is_phone else match[0]
