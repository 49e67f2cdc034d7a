"""Judging a page or a text without a run folder, by the workflow's own steps."""

import json
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import TypedDict

import pyarrow as pa
from threadpoolctl import ThreadpoolController

from tsuzuri.cleaning.documents import Cleaned, RemovedLines, junk_steps
from tsuzuri.config.recipe import Recipe
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import validate
from tsuzuri.core import urls
from tsuzuri.core.batches import BATCH_CHARACTERS, BATCH_DOCUMENTS, batches, step_by_step
from tsuzuri.core.captures import Page
from tsuzuri.core.documents import Document, Signals, captions, image_urls, plain_text
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.core.signal_names import public_names
from tsuzuri.extraction.documents import DocumentMaker
from tsuzuri.judging.exported_forms import exported_title, with_pictures
from tsuzuri.judging.final_verdicts import FinalJudge, FinalVerdict
from tsuzuri.judging.measured_pages import pages_of
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.judging.run_findings import ALONE
from tsuzuri.judging.unfetched_images import UnfetchedImageJudge
from tsuzuri.planning.config_files import read_over_base
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.models import bundled_path, locate
from tsuzuri.planning.recipes import flat_recipes, for_run, resolved, wants_images
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.signals.cleaned_texts import perplexity_rows, signal_rows
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.signals.perplexity import PerplexityScorer
from tsuzuri.signals.sources import setup_from
from tsuzuri.storage.schemas.columns import FLAG, NAMES, NUMBER, TEXT
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.text.markdown import to_markdown
from tsuzuri.warc.kana import decode_page

UNKNOWN_URL = "https://saved-page.invalid/"
_COLUMNS = [("text", TEXT), ("rejected_by", NAMES), ("in_text", FLAG), ("in_interleaved", FLAG), ("topic", TEXT)]


class Image(TypedDict):
    url: str
    alt: str
    caption: str | None
    rejected_by: list[str]


@dataclass(frozen=True)
class Result:
    """What a recipe makes of one page or text. The attributes are the keys of `tsuzuri explain --json`."""

    file: str | None
    url: str | None
    recipe: str
    title: str
    encoding: str | None
    text: str
    """As the `text` export would hold it."""
    markdown: str
    images: list[Image]
    removed_lines: list[str]
    topic: str | None
    signals: Signals
    evidence: dict[str, str]
    rejected_by: list[str]
    in_text: bool
    in_interleaved: bool

    def as_dict(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


class Pipeline:
    """A recipe's cleaning, signals and criteria for one document at a time. It needs no network and writes nothing.

    What takes a whole run is left out: recurring lines, duplicates, and the images' pixels. Perplexity is judged only
    if its model is on disk.

    `recipe` is a built-in name, a YAML file, one of `config`'s recipes, or a recipe as a dictionary; None stands for
    the config's first. `config` is a run's settings, as a dictionary or a YAML file.

    >>> Pipeline().text("こんにちは。").in_text
    False
    """

    def __init__(
        self,
        recipe: str | PathLike[str] | Mapping[str, object] | None = "default",
        config: Config | Mapping[str, object] | str | PathLike[str] | None = None,
    ) -> None:
        self._config, written = _with_recipe(_config_from(config), recipe)
        self._lists = lists = stamp_lists(self._config, Stamps())
        own_config = self._config.for_recipe(written)
        self.recipe = for_run(written, self._config, wants_images(own_config))
        """As a run applies it to the pages of a WARC file."""
        as_corpus = written.model_copy(update={"exports": ["text"]})
        self._for_texts = for_run(as_corpus, self._config, with_images=False)
        self._pages = PageJudge(self.recipe, lists, store=False)
        self._images = UnfetchedImageJudge(for_run(written, self._config, with_images=True), self._pages.url_signals)
        self._texts = PageJudge(self._for_texts, lists, store=False)

        criteria = [each for rules in (self.recipe, self._for_texts) for each in rules["documents"] + rules["texts"]]
        judged = {criterion["signal"] for criterion in criteria}
        used = (judged - lists["signals"].keys()) | catalogue.CHEAP | ({"quality"} if lists["quality"] else set())
        self._measurer = Measurer(setup_from(lists), used, lists["signals"])
        self._scorer, self._unscored = None, dict.fromkeys(judged & catalogue.PERPLEXITY.keys())
        if model := _model_at_hand("perplexity", self._config):
            self._scorer = PerplexityScorer(model, self._config.models.perplexity_tokens, catalogue.PERPLEXITY)

    def page(self, html: str | bytes, url: str | None = None) -> Result:
        """Bytes may be in any encoding. The images' URLs are resolved against `url`."""
        judge = FinalJudge(self.recipe, self._pages, self._images)
        (verdict,) = self._verdicts([self.extract(html, url)], judge)
        return self._result(verdict, self.recipe, url)

    def text(self, text: str) -> Result:
        """Judged as a row of a Parquet file is."""
        (result,) = self._text_results([text])
        return result

    def texts(self, strings: Iterable[str | None]) -> pa.Table:
        """A row for each: `text`, `rejected_by`, `in_text`, `in_interleaved`, `topic`, and a column for each signal."""
        if isinstance(strings, str | bytes):
            raise TypeError("`texts` takes many texts. For one, call `text`.")
        signals = [*catalogue.PAGE, *self._measurer.names, *(self._scorer.names if self._scorer else ())]
        public = public_names([*dict(_COLUMNS), *signals])
        schema = pa.schema((public[name], kind) for name, kind in [*_COLUMNS, *((each, NUMBER) for each in signals)])
        parts = []
        for some in batches(map(_as_string, strings), BATCH_DOCUMENTS, len, BATCH_CHARACTERS):
            rows = [
                {public[name]: getattr(result, name) for name, _ in _COLUMNS} | result.signals
                for result in self._text_results(some, with_markdown=False)
            ]
            parts.append(pa.RecordBatch.from_pylist(rows, schema))
        return pa.Table.from_batches(parts, schema)

    def extract(self, html: str | bytes, url: str | None = None) -> Document:
        """The page as it is before it is cleaned."""
        if url and not urls.normalise(url):
            raise TsuzuriError(f"{url} is not an http(s) URL.")
        with _one_blas_thread():
            return self._maker.make(_as_page(html, url or UNKNOWN_URL, self._config.limits.page_bytes))

    @cached_property
    def _maker(self) -> DocumentMaker:
        model, extraction = _model_at_hand("language", self._config), self.recipe["extraction"]
        seconds = self._config.limits.page_seconds
        return DocumentMaker(model or bundled_path("language"), **extraction, seconds=seconds, language_floor=0)

    def _text_results(self, texts: list[str], with_markdown: bool = True) -> Iterator[Result]:
        documents = [text_document([text] if text else []) for text in map(_as_string, texts)]
        for verdict in self._verdicts(documents, FinalJudge(self._for_texts, self._texts)):
            yield self._result(verdict, self._for_texts, None, with_markdown)

    def _verdicts(self, documents: list[Document], judge: FinalJudge) -> Iterator[FinalVerdict]:
        with _one_blas_thread():
            cleaned = list(self._with_removed_lines(documents))
            signals = iter(signal_rows(self._measurer, cleaned, self.recipe, fingerprints=False))
        if self._scorer:
            perplexities = iter(perplexity_rows(self._scorer, cleaned, self.recipe))
        else:
            perplexities = (dict(self._unscored) for _ in documents)
        for page in pages_of(pa.Table.from_pylist(documents, pa.schema(DOCUMENTS.fields)), signals, perplexities):
            yield judge.judge(page, ALONE)

    def _with_removed_lines(self, documents: list[Document]) -> Iterator[Cleaned]:
        segments, names = [each["segments"] or [] for each in documents], [each["url"] for each in documents]
        for document, junk in zip(documents, step_by_step(junk_steps(self.recipe), segments, names), strict=True):
            if isinstance(junk, ItemError):
                yield {**document, "segments": None, "error": junk.reason}, RemovedLines([], [])
            else:
                yield document, RemovedLines(junk, [])

    def _result(self, verdict: FinalVerdict, recipe: RunRecipe, url: str | None, with_markdown: bool = True) -> Result:
        page, segments = verdict.page, with_pictures(verdict, [], recipe)
        signals = page.signals | verdict.picture_signals
        shown = {name: value for name, value in signals.items() if self._scorer or name not in self._unscored}
        steps = [*verdict.rejected_by, *verdict.first.failed_texts]
        return Result(
            file=None,
            url=url,
            recipe=recipe["name"],
            title=exported_title(verdict, recipe),
            encoding=page.head["encoding"],
            text=plain_text(segments),
            markdown=to_markdown(segments) if with_markdown else "",
            images=self._listed_images(verdict, recipe),
            removed_lines=page.removed.among(page.extracted_segments())["junk_lines"] if page.removed.junk else [],
            topic=page.topic,
            signals={public: shown[name] for name, public in public_names(shown).items()},
            evidence=json.loads(page.evidence or "{}"),
            # A page without a picture is not at fault: `in_interleaved` tells.
            rejected_by=[step for step in dict.fromkeys(steps) if step != "has_image"],
            in_text=verdict.goes_to("text"),
            in_interleaved=recipe["with_interleaved"] and verdict.goes_to("interleaved"),
        )

    def _listed_images(self, verdict: FinalVerdict, recipe: RunRecipe) -> list[Image]:
        """Each use of each image, whatever became of the page."""
        if not (images := self._images.verdicts(image_urls(verdict.page.segments), {})):
            return []
        segments = with_pictures(verdict, images, {**recipe, "first_use_only": False})
        described, failed = captions(segments), {image.url: image.failed for image in images}
        return [
            {"url": url, "alt": segment["text"], "caption": described.get(url), "rejected_by": failed[url]}
            for segment in segments
            if (url := segment["url"])
        ]


def _one_blas_thread() -> AbstractContextManager[object]:
    """The models multiply tiny matrices, between which further threads only spin. That can triple the CPU time."""
    if threading.current_thread() is not threading.main_thread():
        return nullcontext()  # The limit is the process's, and two threads would restore each other's.
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    """Those of the libraries that are loaded. A `Pipeline` has loaded NumPy."""
    return ThreadpoolController()


def _config_from(config: Config | Mapping[str, object] | str | PathLike[str] | None) -> Config:
    if isinstance(config, Config):
        return config
    written = read_over_base([Path(config)]) if isinstance(config, str | PathLike) else dict(config or {})
    return validate(Config, written, "config")


def _with_recipe(config: Config, recipe: str | PathLike[str] | Mapping[str, object] | None) -> tuple[Config, Recipe]:
    """The config with its recipes written out, and the one that is asked for."""
    if isinstance(recipe, Mapping):
        entry: str | Recipe | None = validate(Recipe, {"name": "recipe", **recipe}, "recipe")
    else:
        entry = None if recipe is None else str(recipe)
    if entry is not None and entry not in [each.name for each in flat_recipes(config)]:
        config, entry = config.model_copy(update={"recipes": [entry]}), None
    config = resolved(config)
    return config, next(each for each in flat_recipes(config) if entry in (None, each.name))


def _model_at_hand(name: str, config: Config) -> Path | None:
    path = Path(locate(name, config.models, None).path)
    return path if getattr(config.models, name) != "publisher" or path.exists() else None


def _as_string(value: object) -> str:
    """Arrow gives scalars, and pandas NaN for a missing text."""
    value = value.as_py() if isinstance(value, pa.Scalar) else value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if not isinstance(value, str):
        raise TypeError(f"A text must be a string, not {type(value).__name__}.")
    return value.encode(errors="replace").decode()


def _as_page(html: str | bytes, url: str, most_bytes: int) -> Page:
    body = html if isinstance(html, bytes) else _as_string(html).encode()
    is_too_large = len(body) > most_bytes
    text, encoding = decode_page(body) if isinstance(html, bytes) and not is_too_large else (None, None)
    if isinstance(html, str):
        text, encoding = body.decode(), "utf-8"
    return {
        "doc_id": "",
        "url": url,
        "date": None,
        "warc_filename": None,
        "warc_offset": None,
        "warc_length": None,
        "encoding": encoding,
        "headers": {},
        "truncated": False,
        "html": None if is_too_large else text,
        "text": None,
        "error": "too_large" if is_too_large else None,
    }
