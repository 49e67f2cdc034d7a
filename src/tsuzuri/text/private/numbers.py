"""Card numbers and bank accounts, in half-width or full-width digits."""

import re
from collections.abc import Iterator

DASHES = r"\-‐‑‒–—―−－ーｰ─"

_GAP = rf"[{DASHES} 　.．]"
_END = rf"(?![\dA-Za-z_円年件人個万]|[.,，{DASHES}]\d)"
_CARD = re.compile(
    rf"[0-9０-９](?<![\dA-Za-z_].)(?<!\d[.,{DASHES}].)"
    rf"\d{{3}}(?:\d{{10,12}}|({_GAP})\d{{4}}\1\d{{4}}\1\d{{4}}|({_GAP})\d{{6}}\2\d{{4,5}}){_END}"
)
# Visa, Mastercard, JCB, Discover and UnionPay have 16 digits, American Express 15 and Diners Club 14.
_ISSUER = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}")
_CALLED_CARD = re.compile(r"(?:(?:カード|クレカ)の?番号|card[ _-]?(?:number|no\.?))[^\d。]{0,4}\Z", re.IGNORECASE)
_CALLED_OTHERWISE = re.compile(
    r"(?:[/=#%]|(?:注文|製造|追跡|伝票|受付|商品|管理|シリアル|JAN|ISBN)(?:番号|コード)?[^\d。]{0,3})\Z"
)
_REACH = 20

_BETWEEN = r"(?:[ 　\t\n:：.．)）\]】」・/／、#]|は|が|の|(?i:no)|Ｎｏ|№){0,5}"
_ACCOUNT = re.compile(
    rf"""(?=[口普当貯支本記振ゆ])(?:
        口座(?:番号|(?=[ 　]?(?i:no)))(?:{_BETWEEN}[(（]?(?:普通?|当座?)(?:預金)?)?{_BETWEEN}
            (\d{{4,8}}(?:[{DASHES}]\d{{1,8}}){{0,2}})
      | (?:普通?|当座|当(?=[)）])|貯蓄|口座|支店|本店営業部)(?:預金|貯金)?{_BETWEEN}(\d{{7}})
      # Japan Post Bank: a code and a number, or a transfer account.
      | (?:記号(?:・?番号)?|ゆうちょ(?:銀行)?){_BETWEEN}
        ([01０１]\d{{4}}(?:[{DASHES}]\d)?(?:[{DASHES} 　]|{_BETWEEN}番号{_BETWEEN})\d{{2,8}})
      | (?:振替|口座){_BETWEEN}([0０]\d{{4}}[{DASHES}]\d[{DASHES}]\d{{1,7}})
    ){_END}""",
    re.VERBOSE,
)
_IBAN = re.compile(r"IBAN[^A-Za-z\d]{0,6}([A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)")
_ACCOUNT_WORDS = ("口座", "普", "当座", "当)", "当）", "貯蓄", "支店", "本店", "記号", "振替", "ゆうちょ")


def card_spans(text: str) -> Iterator[tuple[int, int]]:
    for number in _CARD.finditer(text):
        digits = "".join(str(int(digit)) for digit in number[0] if digit.isdecimal())
        before = text[max(number.start() - _REACH, 0) : number.start()]
        is_valid = _ISSUER.fullmatch(digits) and _passes_luhn(digits) and not _is_row_of_prices(digits)
        if _CALLED_CARD.search(before) or (is_valid and not _CALLED_OTHERWISE.search(before)):
            yield number.span()


def account_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern, words in ((_ACCOUNT, _ACCOUNT_WORDS), (_IBAN, ("IBAN",))):
        if any(word in text for word in words):
            yield from (account.span(account.lastindex or 0) for account in pattern.finditer(text))


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


def _is_row_of_prices(digits: str) -> bool:
    return digits[3::4] == "0000" and "0" not in digits[::4]
