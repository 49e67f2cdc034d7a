"""The last verdict on a document, once the whole run is known, and its exported form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from tsuzuri.core import urls
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Document, Segment, Signals, image_urls, plain_text
from tsuzuri.core.final_documents import FinalDocument, FinalImage
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging import destinations, examples
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.funnel import corpus_steps, names
from tsuzuri.judging.image_judging import Facts, ImageJudge, ImageVerdict
from tsuzuri.judging.selection import Selector
from tsuzuri.text import editing
from tsuzuri.text.sentences import split_sentences


@dataclass
class Assembled:
    rejected_by: list[str]
    images: list[ImageVerdict] = field(default_factory=list)
    final: FinalDocument | None = None


def drops_repeats(recipe: Mapping[str, Any]) -> bool:
    """Whether a second use of one image URL in a document goes too."""
    return bool(failed_criteria(recipe["images"], {"repeated_picture": 1}))


class Assembler:
    def __init__(self, settings: Mapping[str, Any], ledger: Ledger) -> None:
        self._recipe = recipe = settings["recipe"]
        self._selector = Selector(settings)
        self._images = ImageJudge(recipe, self._selector, ledger)
        self._ledger = ledger
        self._corpus_steps = corpus_steps(recipe)
        self._drops_repeats = drops_repeats(recipe)
        self._length_criteria = [criterion for criterion in recipe["documents"] if criterion["signal"] == "characters"]

    def assemble(
        self, document: Document, signals: Signals, findings: Mapping[str, Any], image_facts: Facts
    ) -> Assembled:
        """For a document that passed its recipe's criteria. `findings` are the index's, if it has any."""
        removed = findings.get("recurring_lines") or []
        segments = document["segments"] or []
        segments = editing.without_lines(segments, set(removed)) if removed else segments
        if failed := self._corpus_verdict(document, segments, findings):
            return Assembled(failed)
        if removed:
            self._ledger.tally("edits", "recurring lines removed", len(removed))
        text_failures = self._text_verdict(document, signals)
        images = self._image_verdicts(document, segments, image_facts)
        accepted = [_final_image(image) for image in images if not image.rejected_by]
        lacks_image = self._recipe["with_images"] and not accepted
        result = Assembled([*text_failures, *(["has_image"] if lacks_image else [])], images)
        in_text = destinations.in_text(self._recipe, text_failures)
        in_interleaved = destinations.in_interleaved(self._recipe, len(accepted))
        if in_text or in_interleaved:
            segments = self._cleaned(segments, accepted)
            result.final = {
                **capture_of(document),
                "segments": segments,
                "sentences": sentences_of(segments) if in_interleaved else [],
                "images": accepted,
                "removed_lines": removed,
                "perplexity": signals.get(f"perplexity_{self._recipe['perplexity_average']}"),
                "in_interleaved": in_interleaved,
                "in_text": in_text,
            }
            self._describe(result.final, document["title"])
        return result

    def _corpus_verdict(self, document: Document, segments: list[Segment], findings: Mapping[str, Any]) -> list[str]:
        values: dict[str, object] = {}
        taken_down = document["url"] in self._selector.takedown
        if findings.get("duplicate"):
            original = findings["duplicate_of_url"]
            values[findings["duplicate"]] = None if original in self._selector.takedown else original
        if taken_down:
            values["takedown"] = None
        if findings.get("recurring_lines"):
            left = len(plain_text(segments).strip())
            if not left or failed_criteria(self._length_criteria, {"characters": left}):
                values["recurring_lines"] = left
        self._ledger.pass_through("documents", self._corpus_steps, list(values))
        for step, value in values.items():
            # No value means a takedown, of this page or of the one that it copies.
            if value is not None and not taken_down:
                self._offer(f"documents/{step}", document, value)
        return list(values)

    def _text_verdict(self, document: Document, signals: Signals) -> list[str]:
        criteria = self._recipe["texts"]
        failed = failed_criteria(criteria, signals)
        self._ledger.pass_through("texts", names(criteria), failed)
        for signal in {criterion["signal"] for criterion in criteria}:
            self._ledger.observe(f"texts/{signal}", signals[signal])
        for criterion in criteria:
            if criterion["name"] in failed:
                self._offer(f"texts/{criterion['name']}", document, signals[criterion["signal"]])
        return failed

    def _image_verdicts(self, document: Document, segments: list[Segment], facts: Facts) -> list[ImageVerdict]:
        if not self._recipe["with_images"]:
            return []
        images = list(self._images.judge(image_urls(segments), document["url"], facts))
        lacks_image = all(image.rejected_by for image in images)
        self._ledger.pass_through("documents", ["has_image"], ["has_image"] if lacks_image else [])
        if lacks_image:
            self._offer("documents/has_image", document, 0)
        return images

    def _cleaned(self, segments: list[Segment], accepted: list[FinalImage]) -> list[Segment]:
        segments = editing.with_images(segments, {image["url"] for image in accepted}, self._drops_repeats)
        if self._recipe["mask_contacts"] and (cleaned := editing.masked(segments)) != segments:
            self._ledger.tally("edits", "documents with contacts masked")
            return cleaned
        return segments

    def _describe(self, final: FinalDocument, title: str) -> None:
        ledger = self._ledger
        characters = len(plain_text(final["segments"]))
        for kind in ("interleaved", "text"):
            if final["in_interleaved" if kind == "interleaved" else "in_text"]:
                ledger.tally("kept", f"{kind}_documents")
                ledger.tally("kept", f"{kind}_characters", characters)
        ledger.observe("kept/characters", characters)
        ledger.tally("hosts", urls.host_of(final["url"]))
        if final["in_interleaved"] and self._recipe["with_images"]:
            ledger.tally("kept", "images", len(final["images"]))
            ledger.tally("kept", "image_bytes", sum(image["length"] for image in final["images"]))
            ledger.observe("kept/images", len(final["images"]))
        if final["in_interleaved"] or not self._recipe["with_interleaved"]:
            ledger.offer_example("kept", final["doc_id"], partial(examples.kept_document, final, title))

    def _offer(self, group: str, document: Document, value: object) -> None:
        self._ledger.offer_example(group, document["doc_id"], partial(examples.rejected_document, document, value))


def sentences_of(segments: list[Segment]) -> list[list[str]]:
    return [split_sentences(segment["text"]) if segment["kind"] == "text" else [] for segment in segments]


def _final_image(verdict: ImageVerdict) -> FinalImage:
    place = {key: verdict.facts[key] for key in ("sha256", "path", "offset", "length", "url")}
    return cast(FinalImage, place | {key: int(verdict.facts[key]) for key in ("width", "height")})
