"""The labelled texts and pages that the content model learns from, cleaned and measured as `default` does it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.labelled_pages import documents_with_labels, read_lines
from tsuzuri import Pipeline
from tsuzuri.cleaning.documents import RemovedLines, junk_hashes
from tsuzuri.core.documents import plain_text
from tsuzuri.labels.learning import reading_of
from tsuzuri.learning.features import Features
from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.signals.content import read_features
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document

LABELS = Path(__file__).parent / "labels"
# HPLT 2's excerpts have this between their two pieces, and a model would learn the source from it.
CUT = "\n..........\n"


@dataclass
class Example:
    source: str
    group: str
    """Its host, where that is known."""
    use: str | None
    value: int | None
    topic: str | None
    is_set_aside: bool
    signals: dict
    features: Features


def text_hash(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def default_steps():
    return Pipeline().recipe, Measurer(Setup(), SIGNALS)


def example(document, source, group, label, is_set_aside=False):
    recipe, measurer = default_steps()
    segments = document["segments"] or []
    reading = reading_of(document, RemovedLines(junk_hashes(segments, recipe), []), recipe, measurer)
    if 2 * len(reading.text) < len(plain_text(segments)):
        # A label describes the whole text, and says little of a remnant.
        reading = reading_of(document, RemovedLines([], []), recipe, measurer)
    use, value = None if label.get("use") == "unsure" else label.get("use"), label.get("value") or None
    return Example(source, group, use, value, label.get("topic"), is_set_aside, reading.signals, read_features(reading))


def crawl_texts(folder):
    rows = {text_hash(row["text"]): row for file in sorted(folder.glob("*.jsonl")) for row in read_lines(file)}
    for label in read_lines(LABELS / "crawl_texts.jsonl"):
        row = rows[label["sha256"]]
        host = urlsplit(row.get("url") or "").hostname or label["sha256"]
        is_set_aside = "use" in row and int(label["sha256"], 16) % 5 == 0
        yield example(text_document([row["text"].replace(CUT, "\n")]), label["source"], host, label, is_set_aside)


def written_texts():
    """The crawl has few scams, and few texts that report on them."""
    for row in read_lines(LABELS / "written_texts.jsonl"):
        yield example(text_document([row["text"]]), "written", text_hash(row["text"]), row)


def pages(data):
    """Real sites' pages show the model what our extractor gives. Those that are merely short are left to the rules."""
    for source, label, document in documents_with_labels(data / "labelled-pages", data / "web-sample", data / "sites"):
        poor = "listing" if label["listing"] else "thin"
        use = {"poor": poor, "good_with_images": "good"}.get(label["use"], label["use"])
        page = example(document, source, label["site"], {"use": use})
        is_plain = page.signals["prose_share"] >= 0.7
        if page.signals["prose_characters"] >= (380 if use == "thin" and is_plain else 80):
            yield page
