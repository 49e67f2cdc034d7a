"""From a page to a document: its language scores and its main content."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from tsuzuri.core.captures import Page, capture_of
from tsuzuri.core.documents import Document
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.language import JapaneseScorer
from tsuzuri.extraction.page import Engine, ParsedPage, parsing
from tsuzuri.extraction.steps import together
from tsuzuri.net.opt_outs import opts_out

LANGUAGE_FLOOR = 0.05
"""A page whose body scores less, as one with a lone Japanese link does, is not extracted."""
SURE_TITLE = 0.9
"""Unless its title scores this much. A Chinese title often scores in between."""
_EXCERPT_CHARACTERS = 600
_BATCH_PAGES = 96
_BATCH_CHARACTERS = 8_000_000
_BATCH_TAGS = 150_000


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
        document = _unread(page)
        try:
            self._fill([(page, document)])
        except ItemError as error:
            document["segments"], document["markup"], document["error"] = None, None, error.reason
        return document

    def make_all(self, pages: Iterable[Page]) -> Iterator[tuple[Page, Document]]:
        """Each page with what `make` gives for it, but faster."""
        for batch in _batches(pages):
            documents = list(map(_unread, batch))
            try:
                self._fill(list(zip(batch, documents, strict=True)))
            except ItemError:
                # The time limit, like any error, is each page's own.
                documents = list(map(self.make, batch))
            yield from zip(batch, documents, strict=True)

    def _fill(self, pairs: list[tuple[Page, Document]]) -> None:
        readable = [(page["html"], document) for page, document in pairs if page["html"] is not None]
        with time_limit(self._seconds):
            with self._phase("parse"):
                parsed = together(
                    parsing(html, document["url"], self._engine, self._tables, document["truncated"])
                    for html, document in readable
                )
            with self._phase("language"):
                described = zip(parsed, (document for _, document in readable), strict=True)
                japanese = [(page, document) for page, document in described if self._describe(page, document)]
            with self._phase("main text"):
                together(page.extracting() for page, _ in japanese)
                for page, document in japanese:
                    document["segments"], document["markup"] = page.segments(), page.markup()

    def _describe(self, page: ParsedPage, document: Document) -> bool:
        """Returns whether the page may be Japanese."""
        document["title"] = page.title
        document["title_japanese"] = title = self._japanese.score(page.title)
        document["body_japanese"] = body = self._japanese.score_long(page.visible_text)
        document["opted_out"] |= page.opted_out
        document["tdm_reserved"] |= page.tdm_reserved
        if body >= self._floor or title >= SURE_TITLE:
            return True
        document["excerpt"] = page.visible_text[:_EXCERPT_CHARACTERS]
        return False


def _unread(page: Page) -> Document:
    return {
        **capture_of(page),
        "encoding": page["encoding"],
        "title": "",
        "title_japanese": None,
        "body_japanese": None,
        "opted_out": opts_out(page.get("headers", {})),
        "tdm_reserved": False,
        "truncated": page["truncated"],
        "markup": None,
        "excerpt": None,
        "segments": None,
        "error": page["error"],
    }


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch: list[Page] = []
    characters = tags = 0
    for page in pages:
        batch.append(page)
        html = page["html"] or ""
        characters += len(html)
        tags += html.count("<")
        if len(batch) == _BATCH_PAGES or characters > _BATCH_CHARACTERS or tags > _BATCH_TAGS:
            yield batch
            batch, characters, tags = [], 0, 0
    if batch:
        yield batch
