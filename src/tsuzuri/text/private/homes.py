"""Home addresses, from the block number on. An address is a home if it has a flat's number or is called one."""

import re
from collections.abc import Iterator

from tsuzuri.text.private.numbers import DASHES

_NUMERALS = "0-9０-９一二三四五六七八九十"
_NUMBER = rf"[{_NUMERALS}〇百千]{{1,5}}+"
_AND = rf"[{DASHES}の]"
_BLOCK = re.compile(
    rf"""[{_NUMERALS}](?<![{_NUMERALS}〇百千〒{DASHES.replace("ー", "")}].)[{_NUMERALS}〇百千]{{0,4}}+
    (?: 丁目(?:[ 　]?(?:\d{{1,4}}+|{_NUMBER}(?=番|{_AND}))(?:番地?)?(?:{_AND}?{_NUMBER}){{0,3}}号?)
      | 番地(?:{_AND}?{_NUMBER}){{0,3}}号?
      | 番{_NUMBER}(?:{_AND}{_NUMBER})?号
      | (?<=\d)(?:{_AND}\d{{1,4}}+){{1,3}}+(?![年月日時分人件円歳名階]|[:：/])号?
      | (?P<lone>(?<=\d)(?=[ 　][一-鿿ァ-ヺ]))  # only before a block of flats
      | (?<=[一-鿿]\d\d\d)(?=です|に住|[)）。\n]|\Z) | (?<=[一-鿿]\d\d\d\d)(?=です|に住|[)）。\n]|\Z)
    )(?:室)?""",
    re.VERBOSE,
)
_PLACE = re.compile(r"\w[市区町村郡](?:[ 　]?[\w々ヶ]{1,16}(?<![でにはをがともへ]))?[ 　]?\Z")
_PLACE_BEFORE_CHOME = re.compile(r"[一-鿿ァ-ヶ][ 　]?\Z")
_NAME = r"[一-鿿々ァ-ヺー・ｦ-ﾟA-Za-zＡ-Ｚａ-ｚⅠ-Ⅻ○〇●△'&.\-－]"
_BUILDING = rf"(?:{_NAME}|[ぁ-ゖ]|第\d|\d(?=[号番]?[棟館])|\d{{1,3}}街区\d?|\d\d?[階FＦ]|[ 　]){{0,24}}?"
_DWELLING = (
    "マンション|ハイツ|コーポ|アパート|メゾン|レジデンス|ハイム|パレス|ヒルズ|コート|ハウス|テラス|タワー"
    "|荘|団地|住宅|寮|棟"
)
_ROOM = rf"(?:[A-ZＡ-Ｚ][{DASHES}]?)?\d{{3,4}}+"
_FLAT = re.compile(
    rf"""[ 　,、\n]?(?![はがをでにとへもの][^ぁ-ゖ]|です|まで|から)(?:
        {_BUILDING}(?:\d{{1,2}}[{DASHES}])?(?:{_ROOM}|{_NUMBER}|[A-ZＡ-Ｚ])号室
      | (?:(?={_BUILDING}(?:{_DWELLING})){_BUILDING}(?<!ビル)|[ァ-ヺ]{_NAME}{{2,20}}?(?<!ビル)[ 　]?|[#＃])
        {_ROOM}(?:号|(?![{DASHES}:：.,/年円人件名戸台分階mｍ㎡]))
    )""",
    re.VERBOSE,
)
_FLAT_IN_BLOCK = re.compile(
    rf"(?:\d{_AND}|丁目)\d+(?:番地?|{_AND})\d+[{DASHES}]\d{{3,4}}号?\Z|番\d+[{DASHES}]\d{{3,4}}号|室\Z"
)
_REST_OF_HOME = re.compile(rf"[ 　]?(?={_NAME}{{0,16}}?(?:{_DWELLING})){_NAME}{{1,24}}(?:[ 　]?\d{{1,2}}[階FＦ])?")
_HOME = (
    r"自宅|実家|新居|自邸|住まい|住居|居住地|現住所|[我わ]が家|[Hh]ome [Aa]ddress|(?:さん|氏|様|者)宅"
    r"|(?:私|わたし|僕|俺|母|父|さん|うち|彼女?)の(?:家|住所)"
)
_BUSINESS = (
    "店|本社|支社|弊社|当社|会社|営業所|事務[所局]|会場|役[所場]|庁舎|[当医病]院|クリニック|教室|図書館|学校"
    "|歯科|薬局|整[骨体]院|サロン|カフェ|工房|スタジオ|ホテル|旅館"
)
_LABEL = re.compile(
    rf"(?P<home>(?:{_HOME}|引っ?越し?先|転居先)(?:の?(?:住所|所在地|場所))?(?=[はが:：、,(（)）】\s]|である|のある)"
    rf"|住んでいるのは)|{_BUSINESS}"
)
_CALLED_HOME_AFTER = re.compile(
    rf"[)）]?(?:[にでへ](?:は|一人で|家族と|ひとりで)?(?:住[んみむま]|暮ら|在住|居住|引っ?越|転居)|在住"
    rf"|(?:にある|の|が|は|[ 　]?[(（])(?:私の)?(?:{_HOME}))"
)
_REACH = 60
_NEEDED = re.compile("[市区町村郡]|丁目")


def home_spans(text: str) -> Iterator[tuple[int, int]]:
    if not _NEEDED.search(text):
        return
    for block in _BLOCK.finditer(text):
        start, end = block.span()
        before = text[max(start - _REACH, 0) : start]
        if not (_PLACE.search(before[-20:]) or ("丁目" in block[0] and _PLACE_BEFORE_CHOME.search(before[-2:]))):
            continue
        flat = _FLAT.match(text, end)
        if block["lone"] is not None and not (flat and re.search(_DWELLING, flat[0])):
            continue
        if rest := flat or _REST_OF_HOME.match(text, end):
            end = rest.end()
        called = "home" if _CALLED_HOME_AFTER.match(text, end) else _called(before)
        if called == "home" or (called is None and (flat or _FLAT_IN_BLOCK.search(block[0]))):
            yield start, end


def _called(before: str) -> str | None:
    """What the nearest label in the sentence, or on a short line above it, calls the address."""
    *above, line = re.split("[。！？]", before)[-1].split("\n")
    labels = list(_LABEL.finditer("\n".join([*(each for each in above[-2:] if len(each) <= 16), line])))
    return (labels[-1].lastgroup or "business") if labels else None
