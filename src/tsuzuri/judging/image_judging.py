"""The verdict on each image of a document, from its URL to its pixels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from tsuzuri.core.documents import Signals
from tsuzuri.core.ledger import Ledger
from tsuzuri.images import names as image_names
from tsuzuri.images.picture_hash import same_picture
from tsuzuri.judging import examples
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.funnel import image_steps
from tsuzuri.judging.selection import ERROR_PREFIX, Selector
from tsuzuri.net import outcomes
from tsuzuri.signals import catalogue

Facts = Mapping[str, Mapping[str, Any]]
"""What the run has found out about a document's images, by URL."""
SIGNALS = [*catalogue.IMAGE_URL, *catalogue.IMAGE]
COMPARED_PICTURES = 500
"""An image is compared with this many before it, which bounds the work on a huge gallery."""


@dataclass
class ImageVerdict:
    url: str
    facts: Mapping[str, Any]
    signals: Signals
    failed: list[str]
    error: tuple[str, str] | None = None
    """The step and the reason."""

    @property
    def rejected_by(self) -> list[str]:
        if self.error:
            return [ERROR_PREFIX + self.error[1]]
        return [self.facts["outcome"]] if self.failed == ["fetch"] else self.failed


class ImageJudge:
    """Judges in rounds, and looks no further than the round that rejects.

    Later signals exist only if some recipe needed them, and one recipe's verdicts must not depend on another's.
    """

    def __init__(self, recipe: Mapping[str, Any], selector: Selector, ledger: Ledger) -> None:
        self._recipe, self._selector, self._ledger = recipe, selector, ledger
        self._steps = image_steps(recipe)
        criteria = [*recipe["image_urls"], *recipe["image_sizes"], *recipe["images"]]
        self._signal_of = {criterion["name"]: criterion["signal"] for criterion in criteria}

    def judge(self, urls: list[str], page_url: str, facts: Facts) -> Iterator[ImageVerdict]:
        """Each distinct URL once, in order."""
        pictures: list[str] = []
        for url in dict.fromkeys(urls):
            verdict = self._verdict(url, facts[url], pictures[-COMPARED_PICTURES:])
            if not verdict.rejected_by:
                pictures.append(facts[url]["picture"])
            self._count(verdict, page_url)
            yield verdict

    def _verdict(self, url: str, facts: Mapping[str, Any], pictures: list[str]) -> ImageVerdict:
        signals = self._selector.url_signals(url) | {name: facts[name] for name in catalogue.URL_COUNTS}
        verdict = ImageVerdict(url, facts, signals, failed_criteria(self._recipe["image_urls"], signals))
        if verdict.failed:
            return verdict
        self._ledger.tally("image_fetches", facts["outcome"])
        if facts["outcome"] in outcomes.REFUSED:
            verdict.failed = ["fetch"]
            return verdict
        if facts["outcome"] != outcomes.OK:
            verdict.error = "fetch", facts["outcome"]
            return verdict
        signals |= {name: facts[name] for name in image_names.HEADER}
        verdict.failed = failed_criteria(self._recipe["image_sizes"], signals)
        if verdict.failed:
            return verdict
        if facts["error"]:
            verdict.error = "decode", facts["error"]
            return verdict
        signals |= {name: facts[name] for name in (*image_names.PIXELS, "picture_documents")}
        signals["scored"] = facts["scored"] or 0.0
        if facts["picture"]:
            signals["repeated_picture"] = float(any(same_picture(facts["picture"], other) for other in pictures))
        verdict.failed = failed_criteria(self._recipe["images"], signals)
        return verdict

    def _count(self, verdict: ImageVerdict, page_url: str) -> None:
        ledger = self._ledger
        values: dict[str, object]
        if verdict.error:
            step, reason = verdict.error
            ledger.pass_through("images", self._steps[: self._steps.index(step)], [])
            ledger.step("images", step).error_reasons[reason] += 1
            values = {step: reason}
        else:
            ledger.pass_through("images", self._steps, verdict.failed)
            values = {
                name: verdict.signals.get(self._signal_of.get(name, ""), verdict.facts["outcome"])
                for name in verdict.failed
            }
        for name, measured in verdict.signals.items():
            ledger.observe(f"images/{name}", measured)
        if "takedown" not in values:
            for name, value in values.items():
                ledger.offer_example(
                    f"images/{name}",
                    f"{verdict.url} {page_url}",
                    partial(examples.rejected_image, verdict.url, page_url, value),
                )
