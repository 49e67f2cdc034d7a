"""Telling that a body was cut short where no `WARC-Truncated` header says so."""

import re

from tsuzuri.warc.kana import encoded_again
from tsuzuri.warc.members import Piece

CRAWLER_LIMITS = (1 << 20, 5 << 20)
"""Where Common Crawl cuts a body: before CC-MAIN-2025-13, and since."""
_CLOSING_TAG = re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE)


def is_cut(body: Piece, content_length: str) -> bool:
    stated = content_length.strip()
    falls_short = stated.isdecimal() and len(stated) < 20 and int(stated) > len(body)
    return (falls_short or len(body) in CRAWLER_LIMITS) and not _is_closed(body)


def was_cut(html: str, encoding: str) -> bool:
    """For a page of which only the decoded text is left. Decoding loses a few bytes, so its size is known roughly."""
    if len(html) < CRAWLER_LIMITS[0] // 4:
        return False
    body = encoded_again(html, encoding)
    return any(0.995 * limit <= len(body) <= limit for limit in CRAWLER_LIMITS) and not _is_closed(body)


def _is_closed(body: Piece) -> bool:
    return bool(_CLOSING_TAG.search(body[-4096:]))
