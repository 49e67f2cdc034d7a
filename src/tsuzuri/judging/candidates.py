"""What the steps over the whole run need to know of a page."""

import json
from collections import Counter
from collections.abc import Iterator

from tsuzuri.core import partitions, urls
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Segment, captions
from tsuzuri.core.job import Job
from tsuzuri.judging.accounting import note_matches
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.page_verdicts import PageJudge, PageVerdict
from tsuzuri.judging.picture_loss import layout
from tsuzuri.judging.recipe import PageRules, PageSettings
from tsuzuri.judging.stored_pages import StoredPage, read_pages
from tsuzuri.storage.schemas.verdicts import CANDIDATES


def write_candidates(job: Job[PageSettings]) -> None:
    recipe = job.settings["recipe"]
    judge, shard = PageJudge(recipe, job.settings), job.wildcards["shard"]
    with CANDIDATES.write(job.outputs["candidates"]) as candidates:
        for row, page in enumerate(job.progress(read_pages(job.inputs, with_hashes=True), "documents")):
            verdict = judge.judge(page)
            job.ledger.tally("selected", "rejected" if verdict.failed else "passed")
            if page.extracted or verdict.withdrawn:
                candidates.add({"shard": shard, "row": row, **_candidate(page, verdict, recipe, judge)})
            # Only here are the images of rejected pages seen, and an entry that names one is no mistake.
            for url in set(page.image_urls()) if judge.lists else ():
                note_matches(judge, url, job.ledger)


def _candidate(page: StoredPage, verdict: PageVerdict, recipe: PageRules, judge: PageJudge) -> dict[str, object]:
    url, passed = page.head["url"], not verdict.failed
    contends = passed and recipe["with_choice"]
    return {
        **capture_of(page.head),
        **page.hashes,
        "url_key": urls.identity(url) or None,
        "host": urls.host_of(url),
        "truncated": bool(page.head["truncated"]),
        "characters": int(page.signals.get("characters") or 0),
        "passed": passed,
        "passes_texts": not verdict.failed_texts,
        "covers": verdict.withdrawn,
        "images": list(_images(page, verdict, recipe, judge)) if recipe["with_images"] else [],
        "layout": json.dumps(layout(page.segments)) if contends else None,
    }


def _images(page: StoredPage, verdict: PageVerdict, recipe: PageRules, judge: PageJudge) -> Iterator[dict[str, object]]:
    uses = Counter(page.image_urls())
    described = _described(page.segments) if verdict.failed and verdict.gives_pairs else set()
    for url, occurrences in uses.items():
        is_judged = not verdict.failed or url in described
        passes = is_judged and not failed_criteria(recipe["image_urls"], judge.url_signals(url))
        partition = partitions.of_host(urls.host_of(url)) if passes else None
        yield {"url": url, "occurrences": occurrences, "judged": is_judged, "partition": partition}


def _described(segments: list[Segment]) -> set[str]:
    """No other picture can make a pair."""
    return {*captions(segments), *(segment["url"] for segment in segments if segment["url"] and segment["text"])}
