"""A document's text signals: the built-in ones and the user's own."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core.batches import Step, through
from tsuzuri.core.documents import Document, Segment, Signals, text_segment
from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.signals import catalogue, own
from tsuzuri.signals.family import Family, Measure, Reading, Setup
from tsuzuri.signals.learned import LearnedSignal
from tsuzuri.signals.own import OwnMeasurer, OwnSignal
from tsuzuri.signals.page import page_signals


class Measured(NamedTuple):
    signals: Signals
    evidence: dict[str, str]
    topic: str | None


class _Readings(NamedTuple):
    judged: Reading
    captioned: Reading
    """With its captions. The two share their signals."""


class Measurer:
    """Measures on documents the built-in families that the `used` signals need, and the user's own signals."""

    def __init__(self, setup: Setup, used: Collection[str], own_signals: Mapping[str, OwnSignal] = {}) -> None:
        models = own.reading(own_signals, "features")
        self._learned = {name: LearnedSignal(Path(signal["file"])) for name, signal in models.items()}
        families = catalogue.document_families({*used, *(SIGNALS if models else ())})
        self._own_on_text = OwnMeasurer(own.reading(own_signals, "text"))
        self._own_on_document = OwnMeasurer(own.reading(own_signals, "document"))
        self.names = [name for family in families for name in family.signals]
        self.names += own.reading(own_signals, *own.ON_DOCUMENTS)
        built_in = (step for family in families for step in _steps_of(family, setup))
        self.steps: list[Step] = [_read, *built_in, self._finish]
        """From the two arguments of `measure` to its result, for `step_by_step`."""

    def measure(self, document: Document, with_captions: list[Segment] | None = None) -> Measured:
        """`with_captions` are its segments before it lost its captions."""
        return through(self.steps, (document, with_captions))

    def _finish(self, readings: _Readings) -> Measured:
        reading, captioned = readings
        url = reading.document["url"]
        reading.signals |= {name: learned(reading) for name, learned in self._learned.items()}
        reading.signals |= self._own_on_text.measure(lambda: reading.text, url)
        reading.signals |= self._own_on_document.measure(lambda: _for_users(reading, captioned), url)
        signals = {name: reading.signals[name] for name in self.names}
        return Measured(signals, reading.evidence | captioned.evidence, reading.topic or captioned.topic)

    def check(self) -> None:
        """At a job's end: raises if one of the user's functions has failed on every document."""
        self._own_on_text.check()
        self._own_on_document.check()


def _read(given: tuple[Document, list[Segment] | None]) -> _Readings:
    document, with_captions = given
    reading = Reading(document, page_signals(document))
    if with_captions and len(with_captions) > len(document["segments"] or []):
        return _Readings(reading, Reading({**document, "segments": with_captions}, reading.signals))
    return _Readings(reading, reading)


def _steps_of(family: Family, setup: Setup) -> Iterator[Callable[[_Readings], _Readings]]:
    def its(readings: _Readings) -> Reading:
        return readings.captioned if family.reads_captions else readings.judged

    def share(work: Callable[[Reading], object], readings: _Readings) -> _Readings:
        its(readings).shared(work)
        return readings

    def add(measure: Measure, readings: _Readings) -> _Readings:
        readings.judged.signals |= measure(its(readings))
        return readings

    yield from (partial(share, work) for work in family.shares)
    if family.prepare:
        yield partial(add, family.prepare(setup))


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
