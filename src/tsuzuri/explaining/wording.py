"""Verdicts as lines for a person to read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tsuzuri.core.documents import Signals
from tsuzuri.core.signal_names import BUILT_IN_PREFIX, OWN_SUFFIX
from tsuzuri.dedup.likeness import DUPLICATE_STEPS
from tsuzuri.judging.criteria import ERROR_PREFIX, Criterion
from tsuzuri.judging.funnel import CORPUS_PREFIX, criteria_by_unit
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.net import outcomes
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.explaining.finished_runs import StoredVerdict
    from tsuzuri.pipeline import Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STEPS = {
    "language": "it holds only a few stray kana, and was not parsed",
    "has_image": "no image passed, so it is in no interleaved export",
    "has_text": "no main text was found, or the page has too little Japanese to be extracted",
    "takedown": "it is on the takedown list, or copies a page that is",
    "opted_out_copy": "another capture or a copy of it opts out of AI training",
    "blocked_host": "its host is in words.block_hosts",
    "validation_picture": "a document of the validation split has the same picture",
    "unexpected": "it brought out a bug; the logs have the traceback",
    "too_large": "it is larger than limits.page_bytes",
    "too_slow": "its extraction took longer than limits.page_seconds",
    "too_many_tags": "it has too many elements",
    "too_many_attributes": "its elements have too many attributes",
    "too_deep": "its elements are nested too deeply",
}
NOT_FOUND = (
    "not in this run. Verdicts cover HTML responses with status 200 that hold kana and were not skipped on the "
    "crawler's language guess, and the images of documents that passed the text filters."
)


def printable(line: str) -> str:
    """Text from the web must not drive the terminal."""
    return _CONTROL.sub("\ufffd", line)


def saved_page(name: str, result: Result, recipe: RunRecipe) -> Iterator[str]:
    verdict: StoredVerdict = {
        "rejected_by": result.rejected_by,
        "in_text": result.in_text,
        "in_interleaved": result.in_interleaved,
        "signals": result.signals,
        "evidence": result.evidence,
    }
    exports = _exports(verdict)
    ending = f"passes the filters for a single page, for {exports}" if exports else "rejected"
    yield f"{name} [{recipe['name']}]: {ending}"
    yield from _reasons(verdict, _page_criteria(recipe), "  ")
    if not exports and recipe["with_images"] and result.signals.get("pictures") == 0:
        yield f"  has_image: {_STEPS['has_image']}"
    yield f"  title: {result.title}"
    yield from [f"  topic: {result.topic}"] if result.topic else []
    yield f"  {len(result.text)} characters, {len(result.images)} images, {result.encoding}"
    for image in result.images:
        ending = f": rejected by {', '.join(image['rejected_by'])}" if image["rejected_by"] else ""
        yield f"  image {image['url']}{ending}"
    yield from (f"  junk line removed: {line}" for line in result.removed_lines)
    yield ""
    yield from result.text.split("\n")


def run_verdict(verdict: StoredVerdict, recipe: RunRecipe) -> Iterator[str]:
    image_criteria = criteria_by_unit(recipe)["images"]
    head = f"{verdict['url']} [{recipe['name']}]"
    if verdict["kind"] == "image":
        yield f"{head}: image on {verdict['page_url']}, {_ending(verdict)}"
        yield from _reasons(verdict, image_criteria, "  ")
        return
    exports = _exports(verdict)
    yield f"{head}: {'kept in ' + exports if exports else _ending(verdict)}"
    yield from _reasons(verdict, _page_criteria(recipe), "  ")
    if verdict["warc_filename"]:
        offset = "" if verdict["warc_offset"] is None else f" at offset {verdict['warc_offset']}"
        yield f"  document {verdict['doc_id']}, captured {verdict['date']}, in {verdict['warc_filename']}{offset}"
    for image in verdict["images"]:
        yield f"  image {image['url']}: {_ending(image)}"
        yield from _reasons(image, image_criteria, "    ")


def _exports(verdict: StoredVerdict) -> str:
    taken = {"the interleaved exports": verdict["in_interleaved"], "the text export": verdict["in_text"]}
    return " and ".join(name for name, is_in in taken.items() if is_in)


def _page_criteria(recipe: RunRecipe) -> list[Criterion]:
    return [*criteria_by_unit(recipe)["documents"], *recipe["texts"]]


def _ending(verdict: StoredVerdict) -> str:
    return f"stopped at {verdict['rejected_by'][0]}" if verdict["rejected_by"] else "kept"


def _public_name(signal: str, shown: Signals) -> str:
    return BUILT_IN_PREFIX + signal if BUILT_IN_PREFIX + signal in shown else signal.removesuffix(OWN_SUFFIX)


def _reasons(verdict: StoredVerdict, criteria: list[Criterion], indent: str) -> Iterator[str]:
    by_name = {criterion["name"]: criterion for criterion in criteria}
    is_page = "in_text" in verdict
    for name in verdict["rejected_by"]:
        criterion, reason = by_name.get(name), name.removeprefix(ERROR_PREFIX)
        signal = _public_name(criterion["signal"], verdict["signals"]) if criterion else ""
        if name in DUPLICATE_STEPS.values():
            words = f"it duplicates {verdict.get('duplicate_of_url')} (document {verdict.get('duplicate_of')})"
        elif name.startswith(CORPUS_PREFIX):
            words = f"it copies a text of {name.removeprefix(CORPUS_PREFIX)}"
        elif reason.startswith("signals."):
            words = f"your function in `{reason}` failed on it; the logs have the cause"
        elif criterion and verdict["signals"].get(signal) is not None and criterion["signal"] not in catalogue.FLAGS:
            rule = f"{criterion['reject_if']} {criterion['threshold']:g}"
            words = f"{signal} is {verdict['signals'][signal]:.6g}; rejected if {rule}"
        else:
            words = (None if is_page else outcomes.DESCRIPTIONS.get(reason)) or _STEPS.get(
                reason, "it could not be read"
            )
        cause = verdict["evidence"].get(criterion["signal"]) if criterion else None
        yield f"{indent}{name}: {words}" + (f" ({cause})" if cause else "")
