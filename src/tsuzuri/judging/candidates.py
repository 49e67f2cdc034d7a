"""What the steps over the whole run need to know of a page."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from xxhash import xxh3_64_intdigest

from tsuzuri.core import partitions, urls
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Segment, captions
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.job import Job
from tsuzuri.judging.accounting import note_matches
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.measured_pages import MeasuredPage, read_pages
from tsuzuri.judging.page_verdicts import PageJudge, PageVerdict
from tsuzuri.judging.picture_loss import layout
from tsuzuri.judging.recipe import PageRules, PageSettings
from tsuzuri.storage.schemas.verdicts import CANDIDATES
from tsuzuri.text.descriptions import description_in


def write_candidates(job: Job[PageSettings]) -> None:
    recipe = job.settings["recipe"]
    judge = PageJudge(recipe, job.settings)
    with CANDIDATES.write(job.outputs["candidates"]) as candidates:
        for page in job.progress(read_pages(job.inputs), "documents"):
            verdict = judge.judge(page)
            job.ledger.tally("selected", "rejected" if verdict.failed else "passed")
            candidate = _candidate(page, verdict)
            # `assemble` meets the same error with the page's pictures, and counts it.
            with suppress(ItemError), blamed_on(page.head["url"]):
                candidate |= _pictures(page, verdict, recipe, judge) if recipe["with_images"] else {}
            candidates.add(candidate)
            # Only here are the images of rejected pages seen, and an entry that names one is no mistake.
            for url in set(page.image_urls()) if judge.lists else ():
                note_matches(judge, url, job.ledger)


def _candidate(page: MeasuredPage, verdict: PageVerdict) -> dict[str, object]:
    address = urls.identity(page.head["url"])
    return {
        **capture_of(page.head),
        **page.fingerprint,
        "address": xxh3_64_intdigest(address.encode()) if address else None,
        "truncated": bool(page.head["truncated"]),
        "characters": int(page.signals.get("characters") or 0),
        "split_key": page.split_key,
        "passed": not verdict.failed,
        "passes_texts": not verdict.failed_texts,
        "withdrawal": verdict.withdrawn,
    }


def _pictures(page: MeasuredPage, verdict: PageVerdict, recipe: PageRules, judge: PageJudge) -> dict[str, object]:
    may_be_chosen = recipe["with_choice"] and not verdict.failed
    return {
        "images": list(_images(page, verdict, recipe, judge)),
        "layout": json.dumps(layout(page.segments)) if may_be_chosen else None,
    }


def _images(
    page: MeasuredPage, verdict: PageVerdict, recipe: PageRules, judge: PageJudge
) -> Iterator[dict[str, object]]:
    uses = Counter(page.image_urls())
    described = _described(page.segments) if uses and verdict.failed and verdict.gives_pairs else set()
    for url, occurrences in uses.items():
        is_judged = not verdict.failed or url in described
        passes = is_judged and not failed_criteria(recipe["image_urls"], judge.url_signals(url))
        partition = partitions.of_host(urls.host_of(url)) if passes else None
        yield {"url": url, "occurrences": occurrences, "judged": is_judged, "partition": partition}


def _described(segments: list[Segment]) -> set[str]:
    """No other picture can make a pair."""
    by_caption = (url for url, caption in captions(segments).items() if description_in(caption))
    by_alt = (url for each in segments if (url := each["url"]) and description_in(each["text"], is_alt=True))
    return {*by_caption, *by_alt}
