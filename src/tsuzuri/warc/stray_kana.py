"""Telling, without parsing it, that a page with kana is not Japanese."""

import itertools
import re
from collections.abc import Iterator

import stringzilla

from tsuzuri.warc.kana import KANA, has_kana_entity, next_utf8_kana, utf8_prefixes
from tsuzuri.warc.members import Piece

_TITLE = re.compile(rb"<[Tt][Ii][Tt][Ll][Ee]([^<]{0,2000})")
_TITLE_CHARACTERS = 500
_MAY_OPT_OUT = re.compile(rb"<meta[^<>]{0,500}?(?:noai|noimageai|tdm-res|content-(?:signal|usage))", re.IGNORECASE)
_KANA_IN_SHORTEST_DOCUMENT = 80
"""The filters ask for 400 characters, a fifth of them hiragana."""


def has_only_stray_kana(utf8: Piece, characters: int) -> bool:
    """True of a long page with a link or an emoticon in Japanese, which is then not worth parsing.

    One that may opt out is parsed all the same, as it speaks for the other captures of its URL.
    """
    title = _TITLE.search(utf8)
    if title and KANA.search(title[1].decode(errors="replace"), 0, _TITLE_CHARACTERS):
        return False
    enough = min(_KANA_IN_SHORTEST_DOCUMENT, characters // 1000)
    return not (_has_kana_in_text(utf8, enough) or has_kana_entity(utf8) or _MAY_OPT_OUT.search(utf8))


def _has_kana_in_text(utf8: Piece, count: int) -> bool:
    """Whether so many stand outside the page's scripts and tags."""
    spans = list(_outside_scripts(utf8))
    in_text = (at for prefix in utf8_prefixes(utf8) for span in spans for at in _outside_tags(utf8, prefix, *span))
    return len(list(itertools.islice(in_text, count))) == count


def _outside_scripts(utf8: Piece) -> Iterator[tuple[int, int]]:
    """Errs towards too much: a script that is in capitals or never closed counts as text."""
    start, find = 0, stringzilla.find
    while (opening := find(utf8, b"<script", start)) >= 0 and (closing := find(utf8, b"</script", opening)) >= 0:
        yield start, opening
        start = closing
    yield start, len(utf8)


def _outside_tags(utf8: Piece, prefix: bytes, start: int, end: int) -> Iterator[int]:
    while start < end and (kana := next_utf8_kana(utf8, prefix, start, end)) >= 0:
        opening = utf8.rfind(b"<", start, kana)
        if opening > utf8.rfind(b">", start, kana) and utf8[opening + 1 : opening + 2].isalpha():
            start = utf8.find(b">", kana) + 1 or end
        else:
            start = kana + len(prefix)
            yield kana
