"""What a page tells about its lines by itself: which are junk, and the hashes to count over its host."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from xxhash import xxh3_64_intdigest

from tsuzuri.cleaning.documents import junk_steps
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core import urls
from tsuzuri.core.batches import beside, row_or_error, step_by_step
from tsuzuri.core.documents import Document, plain_text
from tsuzuri.storage.schemas.lines import PageLines
from tsuzuri.text.editing import line_hash

_NUMBER = re.compile("[0-9]+")
"""Captures that differ only in a date or a counter are one page."""


def page_lines(documents: Sequence[Document], cleaning: Cleaning) -> Iterator[PageLines]:
    """A row for each document."""
    to_clean = [[] if _is_clean(document) else document["segments"] or [] for document in documents]
    names = [document["url"] for document in documents]
    junk = step_by_step(junk_steps(cleaning), to_clean, names)
    rows = step_by_step([lambda pair: _row(pair[0], pair[1], cleaning)], beside(documents, junk), names)
    return map(row_or_error, rows)


def _is_clean(document: Document) -> bool:
    return bool((passed := document.get("passed")) and json.loads(passed)["junk_lines"])


def _row(document: Document, junk: list[int], cleaning: Cleaning) -> PageLines:
    if not document["segments"]:
        return {}
    if not cleaning["recurring_lines"] or not (host := urls.host_of(document["url"])):
        return {"junk": junk}
    text, markup = plain_text(document["segments"]), document["markup"] or {}
    lengths: Counter[int] = Counter()
    for line in filter(str.strip, text.split("\n")):
        lengths[line_hash(line)] += len(line)
    for line_of_junk in junk:
        del lengths[line_of_junk]
        lengths[line_of_junk] = 0
    return {
        "junk": junk,
        "site": xxh3_64_intdigest(host.encode()),
        "address": xxh3_64_intdigest(urls.identity(document["url"]).encode()),
        "text": line_hash(_NUMBER.sub("", text)),
        "declares_listing": bool(markup.get("declares_listing") and not markup.get("declares_article")),
        "line_hashes": list(lengths),
        "line_lengths": list(lengths.values()),
    }
