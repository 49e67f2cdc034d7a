"""The verdict on each image of a document, from its URL to its pixels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from tsuzuri.core.documents import Signals
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.final_documents import FinalImage, ImageRef
from tsuzuri.core.ledger import Ledger
from tsuzuri.images.repeats import ShownPictures, repeats_any
from tsuzuri.images.similarities import SentenceCosines, cosines_with
from tsuzuri.judging import examples
from tsuzuri.judging.criteria import ERROR_PREFIX, failed_criteria
from tsuzuri.judging.funnel import image_steps
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net import outcomes
from tsuzuri.signals import catalogue, pictures
from tsuzuri.storage.schemas.images import signal_columns
from tsuzuri.storage.schemas.verdicts import IMAGE_FACTS

REPEAT_SIGNALS = ("repeated_picture", "confirmed_repeat")


class ImageFacts(ImageRef, SentenceCosines):
    """What the run has found out about one image. Every other number in it is a signal."""

    url: str
    outcome: str
    error: str | None
    picture: str | None
    face_boxes: bytes | None


_NOT_SIGNALS = {*ImageFacts.__annotations__, *dict(IMAGE_FACTS.fields)}
Facts = Mapping[str, ImageFacts]
"""For a document's images, by URL."""


@dataclass
class ImageVerdict:
    url: str
    facts: ImageFacts
    signals: Signals
    failed: list[str] = field(default_factory=list)
    error: tuple[str, str] | None = None
    """The step and the reason."""
    failed_signals: list[str] = field(default_factory=list)
    """Those of the criteria in `failed`."""

    @property
    def rejected_by(self) -> list[str]:
        if self.error:
            return [ERROR_PREFIX + self.error[1]]
        return [self.facts["outcome"]] if self.failed == ["fetch"] else self.failed


def signal_names(fact_tables: Sequence[Path]) -> list[str]:
    """All that a verdict can hold: the built-in signals, and the user's own from the run's facts."""
    stored = (name for path in fact_tables for name in signal_columns(IMAGE_FACTS, path))
    return list(dict.fromkeys([*catalogue.IMAGE_URL, *catalogue.IMAGE, *stored]))


def final_image(verdict: ImageVerdict, sentences: list[list[str]]) -> FinalImage:
    facts = verdict.facts
    signals = {name: value for name, value in verdict.signals.items() if value is not None}
    image = {
        **{key: facts[key] for key in ("sha256", "path", "offset", "length")},
        "url": verdict.url,
        "width": int(signals["width"]),
        "height": int(signals["height"]),
        "signals": signals,
        "similarities": cosines_with(sentences, facts),
        "face_boxes": facts.get("face_boxes"),
    }
    return cast(FinalImage, image)


class ImageJudge:
    """Judges in rounds, and looks no further than the round that rejects.

    Later signals exist only if some recipe needed them, and one recipe's verdicts must not depend on another's.
    """

    def __init__(self, recipe: RunRecipe, url_signals: Callable[[str], Signals]) -> None:
        self._recipe, self._url_signals = recipe, url_signals
        self._steps = image_steps(recipe)
        criteria = [*recipe["image_urls"], *recipe["image_sizes"], *recipe["images"]]
        self._signal_of = {criterion["name"]: criterion["signal"] for criterion in criteria}
        self._compares_pixels = "confirmed_repeat" in self._signal_of.values()

    def verdicts(self, urls: Iterable[str], facts: Facts) -> list[ImageVerdict]:
        """Each distinct URL once, in order."""
        shown, verdicts = ShownPictures(), []
        for url in dict.fromkeys(urls):
            verdict = self._verdict(url, facts[url], shown)
            verdict.failed_signals = [self._signal_of.get(name, name) for name in verdict.failed]
            # A picture that only similarity rejects still makes its repeats such, as those were never embedded.
            passes = not verdict.error and all(name in pictures.SIMILARITY.signals for name in verdict.failed_signals)
            if passes and (picture := verdict.facts["picture"]):
                shown.add(picture, verdict.facts)
            verdicts.append(verdict)
        return verdicts

    def count(self, verdicts: Iterable[ImageVerdict], page_url: str, ledger: Ledger) -> None:
        for verdict in verdicts:
            self._count(verdict, page_url, ledger)

    def _verdict(self, url: str, facts: ImageFacts, shown: ShownPictures) -> ImageVerdict:
        measured = cast(Signals, {name: value for name, value in facts.items() if name not in _NOT_SIGNALS})
        signals = self._url_signals(url) | {name: measured[name] for name in catalogue.URL_COUNTS}
        verdict = ImageVerdict(url, facts, signals, failed_criteria(self._recipe["image_urls"], signals))
        if verdict.failed:
            return verdict
        if facts["outcome"] in outcomes.REFUSED:
            verdict.failed = ["fetch"]
            return verdict
        if facts["outcome"] != outcomes.OK:
            verdict.error = "fetch", facts["outcome"]
            return verdict
        signals |= {name: measured[name] for name in pictures.HEADER.signals}
        verdict.failed = failed_criteria(self._recipe["image_sizes"], signals)
        if verdict.failed:
            return verdict
        if facts["error"]:
            verdict.error = "decode", facts["error"]
            return verdict
        signals |= dict.fromkeys([*REPEAT_SIGNALS, *pictures.SIMILARITY.signals]) | measured
        signals["scored"] = measured["scored"] or 0.0
        if facts["picture"]:
            similar = shown.similar_to(facts["picture"])
            signals["repeated_picture"] = float(bool(similar))
            if self._compares_pixels:
                try:
                    with blamed_on(url):
                        signals["confirmed_repeat"] = float(repeats_any(facts, similar))
                except ItemError as error:
                    verdict.error = "decode", error.reason
                    return verdict
        verdict.failed = failed_criteria(self._recipe["images"], signals)
        return verdict

    def _count(self, verdict: ImageVerdict, page_url: str, ledger: Ledger) -> None:
        values: dict[str, float | str | None]
        if not verdict.failed or self._steps.index(verdict.failed[0]) >= self._steps.index("fetch"):
            ledger.tally("image_fetches", verdict.facts["outcome"])
        if verdict.error:
            step, reason = verdict.error
            ledger.pass_through("images", self._steps[: self._steps.index(step)], [])
            ledger.step("images", step).error_reasons[reason] += 1
            values = {step: reason}
        else:
            ledger.pass_through("images", self._steps, verdict.failed)
            values = {
                name: verdict.signals.get(signal, verdict.facts["outcome"])
                for name, signal in zip(verdict.failed, verdict.failed_signals, strict=True)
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
