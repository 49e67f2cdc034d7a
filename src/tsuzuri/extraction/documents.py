"""From a page to a document: its language scores and its main content."""

import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from tsuzuri.core.captures import Page, capture_of
from tsuzuri.core.documents import Document
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.language import JapaneseScorer
from tsuzuri.extraction.page import OPT_OUT, Engine, parse_page

LANGUAGE_FLOOR = 0.05
"""A page whose body scores less, as one with a lone Japanese link does, is not extracted."""
SURE_TITLE = 0.9
"""Unless its title scores this much. A Chinese title often scores in between."""
_EXCERPT_CHARACTERS = 600


class _OutOfTime(BaseException):
    """Not an Exception, which libraries would catch and carry on."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In CPU time, so that a busy machine gives the same result. For the main thread only."""

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGVTALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _OutOfTime:
        raise ItemError("too_slow") from None


class DocumentMaker:
    def __init__(
        self,
        language_model: Path,
        engine: Engine,
        tables: bool,
        seconds: float,
        *,
        language_floor: float = LANGUAGE_FLOOR,
        phase: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._japanese = JapaneseScorer(language_model)
        self._engine, self._tables, self._seconds = engine, tables, seconds
        self._floor, self._phase = language_floor, phase

    def make(self, page: Page) -> Document:
        document: Document = {
            **capture_of(page),
            "encoding": page["encoding"],
            "title": "",
            "title_japanese": None,
            "body_japanese": None,
            "opted_out": bool(OPT_OUT.search(page["x_robots_tag"] or "")),
            "tdm_reserved": page["tdm_reserved"],
            "truncated": page["truncated"],
            "markup": None,
            "excerpt": None,
            "segments": None,
            "error": page["error"],
        }
        if page["html"] is not None:
            try:
                with time_limit(self._seconds):
                    self._fill(document, page["html"])
            except ItemError as error:
                document["segments"], document["error"] = None, error.reason
        return document

    def _fill(self, document: Document, html: str) -> None:
        with self._phase("parse"):
            parsed = parse_page(
                html, document["url"], engine=self._engine, tables=self._tables, truncated=document["truncated"]
            )
        with self._phase("language"):
            document["title"] = parsed.title
            document["title_japanese"] = title = self._japanese.score(document["title"])
            document["body_japanese"] = body = self._japanese.score(parsed.visible_text)
        document["opted_out"] |= parsed.opted_out
        document["tdm_reserved"] |= parsed.tdm_reserved
        if body >= self._floor or title >= SURE_TITLE:
            with self._phase("main text"):
                document["segments"], document["markup"] = parsed.segments(), parsed.markup()
        else:
            document["excerpt"] = parsed.visible_text[:_EXCERPT_CHARACTERS]
