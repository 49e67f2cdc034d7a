"""A document's text signals: the built-in ones and the user's own."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core.documents import Document, Segment, Signals, text_segment
from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.signals import catalogue, own
from tsuzuri.signals.family import Reading, Setup
from tsuzuri.signals.learned import LearnedSignal
from tsuzuri.signals.own import OwnMeasurer, OwnSignal
from tsuzuri.signals.page import page_signals


class Measured(NamedTuple):
    signals: Signals
    evidence: dict[str, str]
    topic: str | None


class Measurer:
    """Measures on documents the built-in families that the `used` signals need, and the user's own signals."""

    def __init__(self, setup: Setup, used: Collection[str], own_signals: Mapping[str, OwnSignal] = {}) -> None:
        models = own.reading(own_signals, "features")
        self._learned = {name: LearnedSignal(Path(signal["file"])) for name, signal in models.items()}
        families = catalogue.document_families({*used, *(SIGNALS if models else ())})
        self._measures = [(family.prepare(setup), family.reads_captions) for family in families if family.prepare]
        self._own_on_text = OwnMeasurer(own.reading(own_signals, "text"))
        self._own_on_document = OwnMeasurer(own.reading(own_signals, "document"))
        self.names = [name for family in families for name in family.signals]
        self.names += own.reading(own_signals, *own.ON_DOCUMENTS)

    def measure(self, document: Document, with_captions: list[Segment] | None = None) -> Measured:
        """`with_captions` are its segments before it lost its captions."""
        reading = captioned = Reading(document, page_signals(document))
        if with_captions and len(with_captions) > len(document["segments"] or []):
            captioned = Reading({**document, "segments": with_captions}, reading.signals)
        for measure, reads_captions in self._measures:
            reading.signals |= measure(captioned if reads_captions else reading)
        reading.signals |= {name: learned(reading) for name, learned in self._learned.items()}
        reading.signals |= self._own_on_text.measure(lambda: reading.text, document["url"])
        reading.signals |= self._own_on_document.measure(lambda: _for_users(reading, captioned), document["url"])
        signals = {name: reading.signals[name] for name in self.names}
        return Measured(signals, reading.evidence | captioned.evidence, reading.topic or captioned.topic)

    def check(self) -> None:
        """At a job's end: raises if one of the user's functions has failed on every document."""
        self._own_on_text.check()
        self._own_on_document.check()


def _for_users(reading: Reading, captioned: Reading) -> dict[str, object]:
    document = captioned.document
    segments = [dict(segment) for segment in document["segments"] or []]
    return {"url": document["url"], "title": document["title"], "text": reading.text, "segments": segments}


def text_document(paragraphs: list[str], url: str = "") -> Document:
    """The document of a text that came without a page."""
    return {
        "doc_id": "",
        "url": url,
        "date": None,
        "warc_filename": None,
        "warc_offset": None,
        "warc_length": None,
        "encoding": None,
        "title": "",
        "title_japanese": None,
        "body_japanese": None,
        "opted_out": False,
        "tdm_reserved": False,
        "truncated": False,
        "markup": None,
        "segments": list(map(text_segment, paragraphs)),
        "excerpt": None,
        "error": None,
    }
