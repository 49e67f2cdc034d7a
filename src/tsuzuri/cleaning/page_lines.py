"""What a page tells about its lines by itself: which are junk, and which are left to be counted over its host."""

import json
import re
from collections import Counter

from xxhash import xxh3_64_intdigest

from tsuzuri.cleaning.documents import junk_hashes
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core import urls
from tsuzuri.core.documents import Document, plain_text
from tsuzuri.storage.schemas.lines import PageLines
from tsuzuri.text.editing import line_hash

_NUMBER = re.compile("[0-9]+")
"""Captures that differ only in a date or a counter are one page."""


def page_lines(document: Document, cleaning: Cleaning) -> PageLines:
    segments = document["segments"] or []
    is_clean = (passed := document.get("passed")) and json.loads(passed)["junk_lines"]
    junk = [] if is_clean else junk_hashes(segments, cleaning)
    if not cleaning["recurring_lines"] or not (host := urls.host_of(document["url"])):
        return {"junk": junk}
    text, markup = plain_text(segments), document["markup"] or {}
    lengths: Counter[int] = Counter()
    for line in filter(str.strip, text.split("\n")):
        lengths[line_hash(line)] += len(line)
    for line_of_junk in junk:
        del lengths[line_of_junk]
    return {
        "junk": junk,
        "site": xxh3_64_intdigest(host.encode()),
        "address": xxh3_64_intdigest(urls.identity(document["url"]).encode()),
        "text": line_hash(_NUMBER.sub("", text)),
        "declares_listing": bool(markup.get("declares_listing") and not markup.get("declares_article")),
        "line_hashes": list(lengths),
        "line_lengths": list(lengths.values()),
    }
