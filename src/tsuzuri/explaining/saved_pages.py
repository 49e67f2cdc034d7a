"""A saved page, taken through the workflow's own extraction, signals and criteria."""

import json
from pathlib import Path
from typing import TypedDict, cast

import pyarrow as pa

from tsuzuri.config.settings import Config
from tsuzuri.core.captures import Page
from tsuzuri.core.documents import Document, Segment, Signals, captions, image_urls, plain_text
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.signal_names import public_names
from tsuzuri.extraction.documents import DocumentMaker
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.final_verdicts import failed_for_pictures
from tsuzuri.judging.image_judging import ImageFacts, ImageVerdict
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.picture_loss import layout, picture_signals
from tsuzuri.judging.stored_pages import StoredPage, pages_of
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.models import bundled_path, locate
from tsuzuri.planning.recipes import flat_recipes, for_run, resolved, wants_images
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.signals.measuring import Measurer
from tsuzuri.signals.sources import setup_from
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.text import editing
from tsuzuri.text.markdown import to_markdown
from tsuzuri.warc.kana import decode_page

UNKNOWN_URL = "https://saved-page.invalid/"


class ExplainedImage(TypedDict):
    url: str
    alt: str
    caption: str | None
    rejected_by: list[str]


class ExplainedPage(TypedDict):
    url: str | None
    recipe: str
    title: str
    encoding: str | None
    text: str
    markdown: str
    images: list[ExplainedImage]
    signals: Signals
    evidence: dict[str, str]
    rejected_by: list[str]
    in_text: bool
    in_interleaved: bool


class PageExplainer:
    """Needs no network: the bundled language model stands in, and perplexity needs its model on disk."""

    def __init__(self, config: Config, recipe_name: str | None) -> None:
        if recipe_name and recipe_name not in (recipe.name for recipe in flat_recipes(config)):
            config, recipe_name = config.model_copy(update={"recipes": [recipe_name]}), None
        config = resolved(config)
        written = next(recipe for recipe in flat_recipes(config) if recipe_name in (None, recipe.name))
        # A saved page is judged as one from a WARC file, whatever the config's input is.
        self.recipe = for_run(written, config, wants_images(config))
        self._url_criteria = for_run(written, config, with_images=True)["image_urls"]
        lists = stamp_lists(config, Stamps())
        self._judge = PageJudge(self.recipe, lists, store=False)
        judged = {criterion["signal"] for criterion in (*self.recipe["documents"], *self.recipe["texts"])}
        used = (judged - lists["signals"].keys()) | catalogue.CHEAP | ({"quality"} if lists["quality"] else set())
        self._measurer = Measurer(setup_from(lists), used, lists["signals"])
        self._page_bytes = config.limits.page_bytes
        self._maker = DocumentMaker(
            _model_at_hand("language", config) or bundled_path("language"),
            written.extraction.engine,
            written.extraction.tables,
            config.limits.page_seconds,
            language_floor=0,
        )
        self._scorer, self._unscored = None, dict.fromkeys(judged & catalogue.PERPLEXITY.keys())
        if self.recipe["with_perplexity"] and (model := _model_at_hand("perplexity", config)):
            from tsuzuri.signals.perplexity import PerplexityScorer

            self._scorer = PerplexityScorer(model, config.models.perplexity_tokens, catalogue.PERPLEXITY)

    def explain(self, body: bytes, url: str | None) -> ExplainedPage:
        recipe, document = self.recipe, self._maker.make(self._page(body, url or UNKNOWN_URL))
        page, segments = self._measured(document), document["segments"] or []
        verdict = self._judge.judge(page)
        failed = [*verdict.failed, *(["takedown"] if verdict.withdrawn == "takedown" else [])]
        images = {image: self._judged_by_url(image) for image in image_urls(segments)}
        signals, failed_pictures = dict(page.signals), []
        if recipe["with_images"] and not failed:
            signals |= picture_signals(layout(segments), list(images.values()))
            failed_pictures = failed_for_pictures(recipe, signals)
        segments = editing.masked(segments) if recipe["mask_contacts"] else segments
        return {
            "url": url,
            "recipe": recipe["name"],
            "title": document["title"],
            "encoding": document["encoding"],
            "text": plain_text(segments),
            "markdown": to_markdown(segments),
            "images": _explained_images(segments, images),
            "signals": {
                public: signals[name]
                for name, public in public_names(signals).items()
                if self._scorer or name not in self._unscored
            },
            "evidence": json.loads(page.evidence or "{}"),
            # A saved page without a picture is not at fault: `in_interleaved` tells.
            "rejected_by": [*failed, *verdict.failed_texts, *(step for step in failed_pictures if step != "has_image")],
            "in_text": recipe["with_text"] and not failed and not verdict.failed_texts,
            "in_interleaved": recipe["with_interleaved"] and not failed and not failed_pictures,
        }

    def _measured(self, document: Document) -> StoredPage:
        measured: dict[str, object] = {}
        if document["segments"] is not None:
            signals, evidence = self._measurer.measure(document)
            perplexities = self._scorer.score(document["segments"]) if self._scorer else self._unscored
            measured = {**signals, **perplexities, "evidence": json.dumps(evidence)}
        return next(pages_of(pa.Table.from_pylist([document], pa.schema(DOCUMENTS.fields)), iter([measured])))

    def _judged_by_url(self, url: str) -> ImageVerdict:
        signals = self._judge.url_signals(url)
        failed = failed_criteria(self._url_criteria, signals)
        failed_signals = [criterion["signal"] for criterion in self._url_criteria if criterion["name"] in failed]
        return ImageVerdict(url, cast(ImageFacts, {}), signals, failed, failed_signals=failed_signals)

    def _page(self, body: bytes, url: str) -> Page:
        too_large = len(body) > self._page_bytes
        html, encoding = (None, None) if too_large else decode_page(body)
        return {
            "doc_id": "",
            "url": url,
            "date": None,
            "warc_filename": None,
            "warc_offset": None,
            "warc_length": None,
            "encoding": encoding,
            "x_robots_tag": None,
            "tdm_reserved": False,
            "truncated": False,
            "html": html,
            "error": "too_large" if too_large else None,
        }


def _explained_images(segments: list[Segment], verdicts: dict[str, ImageVerdict]) -> list[ExplainedImage]:
    described = captions(segments)
    return [
        {"url": url, "alt": segment["text"], "caption": described.get(url), "rejected_by": verdicts[url].failed}
        for segment in segments
        if (url := segment["url"])
    ]


def read_page(path: Path) -> bytes:
    try:
        body = path.read_bytes()
    except OSError as error:
        raise TsuzuriError(f"{path}: {error.strerror}. Give a saved HTML page, or a URL with its http(s)://.") from None
    if body.startswith((b"WARC/", b"\x1f\x8b")):
        raise TsuzuriError(f"{path} is an archive, not a saved page. Run the workflow on it, then explain a URL.")
    return body


def _model_at_hand(name: str, config: Config) -> Path | None:
    choice = getattr(config.models, name)
    path = Path(locate(name, config.models, None).path)
    return path if choice != "publisher" or path.exists() else None
