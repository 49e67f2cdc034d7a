"""Deciding from the crawler's language guess that a response need not be inflated, and checking those guesses.

Since 2018 Common Crawl follows each response with a metadata record that holds CLD2's guess. A sample of the pages
that it calls foreign is read all the same, and a file whose sample holds too many Japanese ones is read on in full.
"""

import math
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

import stringzilla
import xxhash

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import Page
from tsuzuri.core.ledger import Ledger
from tsuzuri.warc.kana import KANA
from tsuzuri.warc.members import Inflater, Packed, Piece, inflated, stated_size

SAMPLE_ONE_IN = 32
_LARGEST_NOTE = 4096
"""Of a request or a metadata record."""
_HEAD_BYTES = (1024, 4096, 1 << 16)
"""How much more of a response is inflated each time, until its headers end."""
_CAPTURES_WITHOUT_GUESS = 1000
"""A file that begins with so many is not searched for guesses any further."""
_BLANK_LINE = b"\r\n\r\n"

_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|template)\b.*?(?:</\1|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_GUESS = re.compile(rb"\nlanguages-cld2: *(\{.*\})")
_RELIABLE = re.compile(rb'"reliable": *true')
_LENGTH = re.compile(rb"\nContent-Length: *(\d{1,12})\r\n")
_RESPONSE_ID = re.compile(rb"\nWARC-Concurrent-To: *(\S+)\r\n")
_JAPANESE_CHARSET = re.compile(
    rb"harset(?:-detected:|=)[ \"']*"
    rb"(?i:(?:x-|cs)?(?:s(?:hift)?[-_]?jis|euc[-_]?jp|iso-?2022-?jp|windows-31j|ms_kanji|(?:cp|ms)932))"
)
_JAPANESE_HOST = re.compile(
    rb"\nWARC-Target-URI: *<?\w+://(?i:(?:ja|jp|ja-jp)\."
    rb"|[^/?#\s]*\.(?:jp|tokyo|osaka|kyoto|nagoya|yokohama|okinawa|ryukyu)\.?[:/?#>\r])"
)


class LanguageHints:
    """For one file."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.trusted = True
        self._sampled = self._missed = 0
        self._records = ledger.step("records", "response")
        self._sampled_offset = -1
        self._declined_until = 0
        self._patience: float = _CAPTURES_WITHOUT_GUESS

    def skim(self, inflater: Inflater) -> Iterator[Packed]:
        """Pass over captures for as long as they are foreign, and yield their responses. Counts their other records."""
        offset = inflater.offset
        while self.trusted and self._patience and offset >= self._declined_until and (ahead := inflater.peek_packed()):
            first = inflated(ahead[0], _LARGEST_NOTE)
            has_request = first is not None and _is_one_record(first, b"\nWARC-Type: request\r", len(first))
            response, last = ahead[1:] if has_request else ahead[:2]
            note = inflated(last, _LARGEST_NOTE)
            if not (note and _is_one_record(note, b"\nWARC-Type: metadata\r", len(note))):
                self._patience -= has_request
                return
            start = offset + len(ahead[0]) * has_request
            offset = start + len(response) + len(last)
            if not self._skips(start, response, note):
                self._declined_until = offset
                return
            self._records.rejected += 1 + has_request
            inflater.skip_to(offset)
            yield Packed(start, response)

    def _skips(self, offset: int, response: memoryview, note: Piece) -> bool:
        guess = _GUESS.search(note)
        self._patience = math.inf if guess else self._patience - 1
        if not (guess and _is_another_language(guess[1]) and (named := _RESPONSE_ID.search(note))):
            return False
        head = _headers(response)
        if (
            not _is_one_record(head, b"\nWARC-Type: response\r", stated_size(response))
            or head.find(b"\nWARC-Record-ID: %b\r" % named[1]) < 0
            or _JAPANESE_HOST.search(head)
            or _JAPANESE_CHARSET.search(head)
            or _JAPANESE_CHARSET.search(note)
        ):
            return False
        if xxhash.xxh3_64_intdigest(named[1]) % SAMPLE_ONE_IN:
            return True
        self._sampled_offset = offset
        self._sampled += 1
        self._ledger.tally(hint_counts.TALLY, hint_counts.SAMPLED)
        return False

    def check_against(self, page: Page) -> None:
        """To be called with each page as it is read."""
        if page["warc_offset"] == self._sampled_offset and _is_japanese(page["html"] or ""):
            self._count_miss()

    def _count_miss(self) -> None:
        self._missed += 1
        self._ledger.tally(hint_counts.TALLY, hint_counts.MISSED)
        if hint_counts.guesses_are_wrong(self._sampled, self._missed):
            self.trusted = False
            self._ledger.tally(hint_counts.TALLY, hint_counts.DISTRUSTED)


def _is_japanese(html: str) -> bool:
    """Lenient: kana are about half the letters of Japanese prose, and a Chinese page that quotes a title has few."""
    text = _MARKUP.sub("", html)
    with suppress(ValueError):  # A character's number can be too long for int().
        text = unescape(text)
    return len(KANA.findall(text)) >= 0.05 * sum(map(str.isalpha, text)) > 0


def _is_another_language(guess: bytes) -> bool:
    return b'"code"' in guess and b'"ja"' not in guess and b'"jpn"' not in guess and bool(_RELIABLE.search(guess))


def _headers(response: memoryview) -> bytes:
    """The WARC and HTTP headers, and whatever of the page was inflated with them. Empty if they cannot be had."""
    inflater, head, used = zlib.decompressobj(zlib.MAX_WBITS | 16), b"", 0
    for size in _HEAD_BYTES:
        try:
            head += inflater.decompress(inflater.unconsumed_tail + response[used : used + size], size)
        except zlib.error:
            break
        if stringzilla.find(head, _BLANK_LINE, stringzilla.find(head, _BLANK_LINE) + 1) > 0:
            return head
        used += size
    return b""


def _is_one_record(head: Piece, type_line: bytes, size: int) -> bool:
    """A length that agrees with the gzip trailer's shows that the member ends there, and not at bytes in a payload."""
    block = stringzilla.find(head, _BLANK_LINE) + len(_BLANK_LINE)
    length = _LENGTH.search(head, 0, block)
    return bool(length and block + int(length[1]) + len(_BLANK_LINE) == size and head.find(type_line, 0, block) > 0)
