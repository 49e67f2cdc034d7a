"""A recipe's verdict on one document or one image URL, before anything is known of the rest of the run."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tsuzuri.core.documents import Document, Signals
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.judging.criteria import ERROR_PREFIX, Criterion, failed_criteria
from tsuzuri.judging.funnel import names
from tsuzuri.signals import catalogue
from tsuzuri.storage.user_files import read_entries, read_terms

if TYPE_CHECKING:
    from tsuzuri.signals.image_urls import UrlMeasurer



class Selector:
    """`settings` holds `recipe`, `words`, `block_hosts` and `takedown`."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._documents: list[Criterion] = settings["recipe"]["documents"]
        self._blocked = Blocklist(read_entries(settings["block_hosts"]), "words.block_hosts")
        self.takedown = Blocklist(read_entries(settings["takedown"]), "takedown")

    def judge(self, document: Document, measured: Signals) -> tuple[Signals, list[str]]:
        """All the document's signals, and every criterion that it fails."""
        signals: Signals = {
            "title_japanese": document["title_japanese"],
            "body_japanese": document["body_japanese"],
            "opted_out": float(document["opted_out"]),
            **measured,
        }
        if document["error"]:
            return signals, [ERROR_PREFIX + document["error"]]
        segments = document["segments"]
        if segments is None:
            # Too little Japanese to extract. A recipe with no language criterion rejects it for having no text.
            return signals, ["language" if "language" in names(self._documents) else "has_text"]
        flags = {
            "has_text": any(segment["kind"] == "text" and not segment["text"].isspace() for segment in segments),
            "blocked_host": document["url"] in self._blocked,
        }
        return signals, failed_criteria(self._documents, signals | flags)

    def url_signals(self, url: str) -> Signals:
        """All but the counts over the run."""
        flags = {"takedown": float(url in self.takedown), "blocked_host": float(url in self._blocked)}
        return {**self._urls.measure(url), **flags}

    @cached_property
    def _urls(self) -> "UrlMeasurer":
        from tsuzuri.signals.image_urls import UrlMeasurer

        return UrlMeasurer(*read_terms(self._settings["words"]))


def count_criteria(recipe: Mapping[str, Any]) -> list[Criterion]:
    return [criterion for criterion in recipe["image_urls"] if criterion["signal"] in catalogue.URL_COUNTS]
