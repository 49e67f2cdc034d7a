"""A saved page, taken through the workflow's own extraction, signals and criteria."""

from pathlib import Path
from typing import Any

from tsuzuri.config.settings import Config
from tsuzuri.core.captures import Page
from tsuzuri.core.documents import Signals, paragraphs, plain_text
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.extraction.documents import DocumentMaker
from tsuzuri.judging import destinations
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.selection import Selector
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.models import bundled_path, locate
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals.measuring import DocumentMeasurer
from tsuzuri.text import editing
from tsuzuri.warc.kana import decode_page

UNKNOWN_URL = "https://saved-page.invalid/"


class PageExplainer:
    """Needs no network: the bundled language model stands in, and perplexity needs its model on disk."""

    def __init__(self, config: Config, recipe_name: str | None) -> None:
        recipes = {recipe.name: recipe for recipe in flat_recipes(config)}
        if recipe_name and recipe_name not in recipes:
            recipes = {recipe_name: flat_recipes(config.model_copy(update={"recipes": [recipe_name]}))[0]}
        written = recipes[recipe_name or next(iter(recipes))]
        # A saved page is judged as one from a WARC file, whatever the config's input is.
        with_images = config.images.source != "none" and any(export != "text" for export in config.exports)
        self.recipe = for_run(written, config, with_images)
        self._url_criteria = for_run(written, config, with_images=True)["image_urls"]
        lists = stamp_lists(config, Stamps())
        self._selector = Selector({"recipe": self.recipe, **lists})
        self._measurer = DocumentMeasurer(lists["words"], lists["signals"])
        self._page_bytes = config.limits.page_bytes
        self._maker = DocumentMaker(
            _model_at_hand("language", config) or bundled_path("language"),
            written.extraction.engine,
            written.extraction.tables,
            config.limits.page_seconds,
            language_floor=0,
        )
        self._scorer = None
        if self.recipe["with_perplexity"] and (model := _model_at_hand("perplexity", config)):
            from tsuzuri.signals.perplexity import PerplexityScorer

            self._scorer = PerplexityScorer(model, config.models.perplexity_tokens)

    def explain(self, body: bytes, url: str | None) -> dict[str, Any]:
        document = self._maker.make(self._page(body, url or UNKNOWN_URL))
        segments = document["segments"] or []
        measured: Signals = {}
        if not document["error"]:
            measured |= self._measurer.measure(paragraphs(segments), document["url"])
            measured |= self._scorer.score(plain_text(segments)) if self._scorer else {}
        signals, rejected_by = self._selector.judge(document, measured)
        segments = editing.masked(segments) if self.recipe["mask_contacts"] else segments
        images = [self._image(segment["url"], segment["text"]) for segment in segments if segment["url"]]
        failed_texts = failed_criteria(self.recipe["texts"], signals)
        pictures = sum(not image["rejected_by"] for image in images)
        return {
            "url": url,
            "recipe": self.recipe["name"],
            "title": document["title"],
            "encoding": document["encoding"],
            "text": plain_text(segments),
            "images": images,
            "signals": signals,
            "rejected_by": rejected_by + failed_texts,
            "in_text": not rejected_by and destinations.in_text(self.recipe, failed_texts),
            "in_interleaved": not rejected_by and destinations.in_interleaved(self.recipe, pictures),
        }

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

    def _image(self, url: str, alt: str) -> dict[str, Any]:
        rejected_by = failed_criteria(self._url_criteria, self._selector.url_signals(url))
        return {"url": url, "alt": alt, "rejected_by": rejected_by}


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
