"""The labelled texts and pages that the content model learns from, cleaned and measured as `default` does it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.labelled_pages import documents_with_labels, read_lines
from tsuzuri.cleaning.junk import junk_lines
from tsuzuri.core.documents import plain_text
from tsuzuri.learning.features import Features
from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.signals.content import read_features
from tsuzuri.signals.family import Reading, Setup
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.text import editing

LABELS = Path(__file__).parent / "labels"
# HPLT 2's excerpts have this between their two pieces, and a model would learn the source from it.
CUT = "\n..........\n"


@dataclass
class Example:
    source: str
    group: str
    """Its host, where that is known."""
    use: str | None
    value: int
    """0 where it has none."""
    topic: str | None
    is_set_aside: bool
    text: str
    signals: dict
    features: Features


def text_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def measurer():
    return Measurer(Setup(), SIGNALS)


def example(document, source, group, label, is_set_aside=False):
    segments = document["segments"] or []
    cleaned = editing.without_lines(segments, set(map(editing.line_hash, junk_lines(segments))))
    # A label describes the whole text, and says little of a remnant.
    segments = cleaned if 2 * len(plain_text(cleaned)) > len(plain_text(segments)) else segments
    document = document | {"segments": segments}
    reading = Reading(document, measurer().measure(document).signals)
    use = None if label["use"] == "unsure" else label["use"]
    features = read_features(reading)
    return Example(
        source, group, use, label["value"], label["topic"], is_set_aside, reading.text, reading.signals, features
    )


def crawl_texts(folder):
    rows = {text_hash(row["text"]): row for file in sorted(folder.glob("*.jsonl")) for row in read_lines(file)}
    for label in read_lines(LABELS / "crawl_texts.jsonl"):
        row = rows[label["sha256"]]
        host = urlsplit(row.get("url") or "").hostname or label["sha256"]
        is_set_aside = "use" in row and int(label["sha256"], 16) % 5 == 0
        yield example(text_document([row["text"].replace(CUT, "\n")]), label["source"], host, label, is_set_aside)


def pages(data):
    """Real sites' pages show the model what our extractor gives. Those that are merely short are left to the rules."""
    for source, label, document in documents_with_labels(data / "labelled-pages", data / "web-sample", data / "sites"):
        use = {"poor": "listing" if label["listing"] else "thin"}.get(label["use"], label["use"])
        page = example(document, source, label["site"], {"use": use, "value": 0, "topic": None})
        prose, is_plain = page.signals["prose_characters"], page.signals["prose_share"] >= 0.7
        if use != "good_with_images" and prose >= (380 if use == "thin" and is_plain else 80):
            yield page
