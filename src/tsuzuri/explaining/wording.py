"""Verdicts as lines for a person to read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tsuzuri.judging.funnel import DUPLICATE_STEPS
from tsuzuri.judging.selection import ERROR_PREFIX
from tsuzuri.net import outcomes
from tsuzuri.signals import catalogue

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STEPS = {
    "language": "it holds only a few stray kana, and was not parsed",
    "has_image": "no image passed, so it is in no interleaved export",
    "has_text": "no main text was found, or the page has too little Japanese to be extracted",
    "recurring_lines": "too little text was left once the lines that recur on its host were removed",
    "takedown": "it is on the takedown list",
    "blocked_host": "its host is in words.block_hosts",
    "too_large": "it is larger than limits.page_bytes",
    "too_slow": "its extraction took longer than limits.page_seconds",
    "too_many_tags": "it has too many elements",
    "too_many_attributes": "its elements have too many attributes",
    "too_deep": "its elements are nested too deeply",
}
NOT_FOUND = (
    "not in this run. Verdicts cover HTML responses with status 200 that hold kana, "
    "and the images of documents that passed the text filters."
)


def printable(line: str) -> str:
    """Text from the web must not drive the terminal."""
    return _CONTROL.sub("\ufffd", line)


def saved_page(name: str, verdict: Mapping[str, Any], recipe: Mapping[str, Any]) -> Iterator[str]:
    ending = "rejected" if verdict["rejected_by"] else "passes the filters for a single page"
    yield f"{name} [{recipe['name']}]: {ending}"
    yield from _reasons(verdict, recipe["documents"] + recipe["texts"], "  ")
    yield f"  title: {verdict['title']}"
    yield f"  {len(verdict['text'])} characters, {len(verdict['images'])} images, {verdict['encoding']}"
    for image in verdict["images"]:
        yield f"  image {image['url']}" + (
            f": rejected by {', '.join(image['rejected_by'])}" if image["rejected_by"] else ""
        )
    yield ""
    yield from verdict["text"].split("\n")


def run_verdict(verdict: Mapping[str, Any], recipe: Mapping[str, Any]) -> Iterator[str]:
    image_criteria = recipe["image_urls"] + recipe["image_sizes"] + recipe["images"]
    head = f"{verdict['url']} [{recipe['name']}]"
    if verdict["kind"] == "image":
        yield f"{head}: image on {verdict['page_url']}, {_ending(verdict)}"
        yield from _reasons(verdict, image_criteria, "  ")
        return
    kept = [
        name
        for name, key in (("the interleaved exports", "in_interleaved"), ("the text export", "in_text"))
        if verdict[key]
    ]
    yield f"{head}: {'kept in ' + ' and '.join(kept) if kept else _ending(verdict)}"
    yield from _reasons(verdict, recipe["documents"] + recipe["texts"], "  ")
    if verdict["warc_filename"]:
        offset = "" if verdict["warc_offset"] is None else f" at offset {verdict['warc_offset']}"
        yield f"  document {verdict['doc_id']}, captured {verdict['date']}, in {verdict['warc_filename']}{offset}"
    for image in verdict["images"]:
        yield f"  image {image['url']}: {_ending(image)}"
        yield from _reasons(image, image_criteria, "    ")


def _ending(verdict: Mapping[str, Any]) -> str:
    return f"stopped at {verdict['rejected_by'][0]}" if verdict["rejected_by"] else "kept"


def _reasons(verdict: Mapping[str, Any], criteria: list[Mapping[str, Any]], indent: str) -> Iterator[str]:
    by_name = {criterion["name"]: criterion for criterion in criteria}
    is_page = "title" in verdict or "in_text" in verdict
    for name in verdict["rejected_by"]:
        criterion, reason = by_name.get(name), name.removeprefix(ERROR_PREFIX)
        if name in DUPLICATE_STEPS.values():
            words = f"it duplicates {verdict['duplicate_of_url']} (document {verdict['duplicate_of']})"
        elif (
            criterion
            and verdict["signals"].get(criterion["signal"]) is not None
            and criterion["signal"] not in catalogue.FLAGS
        ):
            signal, rule = criterion["signal"], f"{criterion['reject_if']} {criterion['threshold']:g}"
            words = f"{signal} is {verdict['signals'][signal]:.6g}; rejected if {rule}"
        else:
            words = (None if is_page else outcomes.DESCRIPTIONS.get(reason)) or _STEPS.get(
                reason, "it could not be read"
            )
        yield f"{indent}{name}: {words}"
