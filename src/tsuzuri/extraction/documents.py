"""From a page to a document: its language scores and its main content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from tsuzuri.core.batches import all_at_once, batches
from tsuzuri.core.captures import Page, capture_of
from tsuzuri.core.documents import Document, text_segment
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.language import JapaneseScorer, language_sample
from tsuzuri.extraction.meta_tags import meta_tags_in
from tsuzuri.extraction.page import Engine, ParsedPage, Source, main_contents, parse_pages
from tsuzuri.extraction.time_limit import time_limit
from tsuzuri.net.opt_outs import opts_out

LANGUAGE_FLOOR = 0.05
"""A page whose body scores less, as one with a lone Japanese link does, is not extracted."""
SURE_TITLE = 0.9
"""Unless its title scores this much. A Chinese title often scores in between."""
_EXCERPT_CHARACTERS = 600
_BATCH_PAGES = 96
_BATCH_CHARACTERS = 4_000_000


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
        """Whatever goes wrong with the page is the document's `error`."""
        ((_, document),) = self.make_all([page])
        return document

    def make_all(self, pages: Iterable[Page]) -> Iterator[tuple[Page, Document]]:
        """Each page with what `make` gives for it. Many at once are quicker."""
        for batch in batches(pages, _BATCH_PAGES, lambda page: len(page["html"] or ""), _BATCH_CHARACTERS):
            made = all_at_once(self._documents, batch, [page["url"] for page in batch])
            for page, document in zip(batch, made, strict=True):
                yield page, _failed(page, document) if isinstance(document, ItemError) else document

    def _documents(self, pages: Sequence[Page]) -> list[Document]:
        documents = list(map(_empty_document, pages))
        sources, with_html = [], []
        with time_limit(self._seconds):
            for page, document in zip(pages, documents, strict=True):
                if (html := page["html"]) is not None:
                    sources.append(Source(html, page["url"], page["truncated"]))
                    with_html.append(document)
                elif (text := page["text"]) is not None:
                    self._take_text(text, document)
            with self._phase("parse"):
                parsed = parse_pages(sources, self._engine, self._tables)
            with self._phase("language"):
                japanese = [pair for pair in zip(parsed, with_html, strict=True) if self._describe(*pair)]
            with self._phase("main text"):
                contents = main_contents([page for page, _ in japanese], self._engine)
        for (_, document), content in zip(japanese, contents, strict=True):
            document["segments"], document["markup"], document["truncated"] = content
        return documents

    def _describe(self, page: ParsedPage, document: Document) -> bool:
        """Returns whether the page may be Japanese."""
        document["title"] = page.title
        document["title_japanese"] = title = self._japanese.score(page.title)
        document["body_japanese"] = body = self._japanese.score_long(page.visible_text)
        document["opted_out"] |= page.opted_out
        if body >= self._floor or title >= SURE_TITLE:
            return True
        document["excerpt"] = page.visible_text[:_EXCERPT_CHARACTERS]
        return False

    def _take_text(self, text: str, document: Document) -> None:
        """For a record of a WET file, which came extracted and has no title."""
        sample = language_sample(text)
        document["title_japanese"] = document["body_japanese"] = score = self._japanese.score_long(sample)
        if score >= self._floor:
            document["segments"] = [text_segment(text)]
        else:
            document["excerpt"] = sample[:_EXCERPT_CHARACTERS]


def _failed(page: Page, error: ItemError) -> Document:
    opted_out = opts_out(page["headers"], meta_tags_in(page["html"] or ""))
    return {**_empty_document(page), "opted_out": opted_out, "error": error.reason}


def _empty_document(page: Page) -> Document:
    return {
        **capture_of(page),
        "encoding": page["encoding"],
        "title": "",
        "title_japanese": None,
        "body_japanese": None,
        "opted_out": opts_out(page["headers"]),
        "tdm_reserved": False,
        "truncated": page["truncated"],
        "markup": None,
        "excerpt": None,
        "segments": None,
        "error": page["error"],
    }
