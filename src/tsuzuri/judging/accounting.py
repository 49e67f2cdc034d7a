"""Entering each page's verdict in the ledger: the funnel, histograms, tallies and examples.

A signal is observed exactly when the criteria on it were applied, so a histogram tells what another threshold does.
"""

import json
import re
from collections import Counter
from functools import lru_cache, partial

import numpy as np

from tsuzuri.core import urls
from tsuzuri.core.documents import Signals, plain_text
from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.core.ledger import EDGES, Example, Ledger
from tsuzuri.dedup.likeness import DUPLICATE_STEPS
from tsuzuri.judging import examples
from tsuzuri.judging.final_verdicts import FinalVerdict
from tsuzuri.judging.funnel import (
    corpus_steps,
    criteria_by_unit,
    names,
    picture_steps,
    steps_with_document,
)
from tsuzuri.judging.image_judging import ImageJudge
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.judging.threshold_effects import ThresholdEffects

LISTED_HOSTS = 500
"""A ledger names this many of its shard's hosts, so that the report's cost does not grow with the corpus."""
PAGES_AT_ONCE = 2000
_host_of = lru_cache(10_000)(urls.host_of)
_MASK = re.compile(r"\[[A-Z_]{3,}]")
_LIST_OF_STEP = {"takedown": "takedown", "blocked_host": "block_hosts"}


class Accountant:
    def __init__(self, recipe: RunRecipe, pages: PageJudge, images: ImageJudge, ledger: Ledger) -> None:
        self._recipe, self._pages, self._images, self._ledger = recipe, pages, images, ledger
        self._effects = ThresholdEffects(recipe, ledger)
        self._signal_of = {each["name"]: each["signal"] for some in criteria_by_unit(recipe).values() for each in some}
        self._text_signals = {each["signal"] for each in recipe["texts"]}
        self._steps = {
            "criteria": ("documents", names(recipe["documents"])),
            "corpus": ("documents", corpus_steps(recipe)),
            "pictures": ("documents", picture_steps(recipe)),
            "in_document": ("images", steps_with_document(recipe)),
            "texts": ("texts", names(recipe["texts"])),
        }
        self._passages: Counter[tuple[str, tuple[str, ...], bool]] = Counter()
        """By the key of `_steps`, the steps failed, and whether outright. Most pages share a few of these."""
        self._unobserved: dict[str, list[Signals]] = {"documents": [], "texts": []}

    def enter(self, verdict: FinalVerdict, finals: list[FinalDocument]) -> None:
        if self._pages.lists:
            self._enter_lists(verdict)
        if verdict.page.head["error"]:
            return
        if error := verdict.page.error:
            self._ledger.step("documents", "measure").error_reasons[error] += 1
            return
        self._ledger.step("documents", "measure").kept += 1
        self._enter_criteria(verdict)
        self._effects.enter(verdict)
        if verdict.routes:
            self._enter_routes(verdict)
        self._images.count(verdict.images, verdict.page.head["url"], self._ledger)
        if accepted := sum(not image.rejected_by for image in verdict.images):
            self._passages["in_document", () if verdict.goes_to("interleaved") else ("in_document",), False] += accepted
        if finals:
            self._enter_kept(verdict, finals)

    def close(self) -> None:
        self._observe_pages()
        for (part, failed, outright), times in self._passages.items():
            self._ledger.pass_through(*self._steps[part], failed, outright, times)
        self._ledger.keep_most_common("hosts", LISTED_HOSTS)

    def _enter_lists(self, verdict: FinalVerdict) -> None:
        for name in note_matches(self._pages, verdict.page.head["url"], self._ledger):
            self._ledger.tally(f"listed/{name}", "pages")
        if verdict.withdrawn == "takedown" != verdict.first.withdrawn:
            self._ledger.tally("listed/takedown", "copies")
        for step in (step for image in verdict.images for step in image.failed if step in _LIST_OF_STEP):
            self._ledger.tally(f"listed/{_LIST_OF_STEP[step]}", "images")

    def _enter_criteria(self, verdict: FinalVerdict) -> None:
        self._pass("criteria", verdict, verdict.first.failed)
        if verdict.page.extracted:
            if len(self._unobserved["documents"]) == PAGES_AT_ONCE:
                self._observe_pages()
            self._unobserved["documents"].append(verdict.page.signals)

    def _enter_routes(self, verdict: FinalVerdict) -> None:
        route = next(iter(verdict.routes.values()))
        self._pass("corpus", verdict, route.failed_corpus)
        if verdict.picture_signals:
            self._pass("pictures", verdict, route.failed_later)
            for name, value in verdict.picture_signals.items() if verdict.picture_signals["pictures"] else ():
                self._ledger.observe(f"documents/{name}", value)
        if (text := verdict.routes.get("text")) and not text.failed_corpus:
            self._pass("texts", verdict, text.failed_later)
            self._unobserved["texts"].append(verdict.page.signals)

    def _enter_kept(self, verdict: FinalVerdict, finals: list[FinalDocument]) -> None:
        ledger, first = self._ledger, finals[0]
        lengths = [len(plain_text(final["segments"])) for final in finals]
        for final, characters in zip(finals, lengths, strict=True):
            for population, is_in in (("interleaved", final["in_interleaved"]), ("text", final["in_text"])):
                if is_in:
                    ledger.tally("kept", f"{population}_documents")
                    ledger.tally("kept", f"{population}_characters", characters)
                    if final["topic"]:
                        ledger.tally(f"topics/{population}", final["topic"])
        for kind, lines in verdict.page.removed._asdict().items():
            if lines:
                ledger.tally("edits", f"{kind} lines removed", len(lines))
        if self._recipe["mask_contacts"] and any(_MASK.search(segment["text"]) for segment in first["segments"]):
            ledger.tally("edits", "documents with contacts masked")
        ledger.observe("kept/characters", lengths[0])
        ledger.tally("hosts", _host_of("/".join(first["url"].split("/", 3)[:3])))
        if first["images"]:
            ledger.tally("kept", "images", len(first["images"]))
            ledger.tally("kept", "image_bytes", sum(image["length"] for image in first["images"]))
            ledger.observe("kept/images", len(first["images"]))
        if first["in_interleaved"] or not self._recipe["with_interleaved"]:
            ledger.offer_example("kept", first["doc_id"], partial(examples.kept_document, first, first["title"]))

    def _pass(self, part: str, verdict: FinalVerdict, failed: list[str]) -> None:
        page = verdict.page
        self._passages[part, tuple(failed), not page.extracted] += 1
        if failed:
            self._ledger.step(self._steps[part][0], failed[0]).characters += int(page.signals.get("characters") or 0)
        for step in failed if not verdict.withdrawn else ():
            group, rank = f"{self._steps[part][0]}/{step}", examples.rank(page.head, failed, page.has_text)
            self._ledger.offer_example(group, page.head["doc_id"], partial(self._example, verdict, step), rank)

    def _example(self, verdict: FinalVerdict, step: str) -> Example:
        page, signal = verdict.page, self._signal_of.get(step, "")
        value: float | str | None = (page.signals | verdict.picture_signals).get(signal)
        if step in DUPLICATE_STEPS.values():
            value = verdict.duplicate["duplicate_of_url"]
        return examples.rejected_document(page.document, value, json.loads(page.evidence or "{}").get(signal, ""))

    def _observe_pages(self) -> None:
        """As `Ledger.observe` does, a column at a time."""
        for unit, pages in self._unobserved.items():
            columns = np.array([list(signals.values()) for signals in pages], float).T
            for name, column in zip(pages[0] if pages else (), columns, strict=True):
                values = column[~np.isnan(column)]
                if len(values) and (unit == "documents" or name in self._text_signals):
                    bins = np.searchsorted(EDGES, values, "left") + np.searchsorted(EDGES, values, "right")
                    self._ledger.histograms.setdefault(f"{unit}/{name}", Counter()).update(bins.tolist())
            pages.clear()


def note_matches(pages: PageJudge, url: str, ledger: Ledger) -> list[str]:
    """Count the entries that cover a URL, so that the report can name the others. Gives the lists that hold it."""
    holding = []
    for name, listed in pages.lists.items():
        for entry in (entries := list(listed.matches(url))):
            ledger.tally(f"matched/{name}", entry)
        holding += [name] if entries else []
    return holding
