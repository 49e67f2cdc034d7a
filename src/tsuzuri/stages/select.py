"""Select: one recipe's verdict on each document of one shard, from the stored signals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.captures import capture_of
from tsuzuri.core.documents import Document, Signals, image_urls
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.planning.stage import Needs, Stage, each_shard
from tsuzuri.signals import catalogue

if TYPE_CHECKING:
    from tsuzuri.judging.selection import Selector
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    recipe: dict[str, Any]
    words: dict[str, Any]
    block_hosts: list[str] | dict[str, str]
    takedown: list[str] | dict[str, str]
    own_signals: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    keys = ("documents", "image_urls", "with_signals", "with_perplexity", "with_images", "with_index")
    recipe = {key: value for key, value in plan.recipes[wildcards["recipe"]].items() if key in keys}
    return {
        "recipe": recipe,
        "words": plan.lists["words"],
        "block_hosts": plan.lists["block_hosts"],
        "takedown": plan.lists["takedown"],
        "own_signals": sorted(plan.lists["signals"]),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.judging.selection import Selector
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.signals import SIGNALS
    from tsuzuri.storage.schemas.verdicts import CANDIDATES, SELECTED

    recipe, selector = job.settings["recipe"], Selector(job.settings)
    hash_columns = [name for name, _ in SIGNALS.fields]
    measured_names = [
        *([*catalogue.TEXT, *job.settings["own_signals"]] if recipe["with_signals"] else []),
        *(catalogue.PERPLEXITY if recipe["with_perplexity"] else []),
    ]
    with (
        SELECTED.write(job.outputs["selected"], number_columns([*catalogue.PAGE, *measured_names])) as selected,
        CANDIDATES.write(job.outputs["candidates"]) as candidates,
    ):
        for row, (document, measured) in enumerate(job.progress(_measured_documents(job), "documents")):
            hashes = {name: measured.pop(name, None) for name in hash_columns}
            signals, rejected_by = selector.judge(document, measured)
            selected.add({"rejected_by": rejected_by, **signals})
            if not document["error"]:
                _count(job.ledger, recipe, document, signals, rejected_by, document["url"] in selector.takedown)
            if recipe["with_index"] and not rejected_by:
                place = {"shard": job.wildcards["shard"], "row": row, "characters": int(signals.get("characters") or 0)}
                candidates.add(place | hashes | _candidate(document, recipe, selector))


def _measured_documents(job: Job[Settings]) -> Iterator[tuple[Document, dict[str, Any]]]:
    from tsuzuri.storage.schemas.documents import DOCUMENTS
    from tsuzuri.storage.schemas.signals import PERPLEXITIES, SIGNALS

    signals = SIGNALS.read(job.input("signals")) if job.inputs.get("signals") else repeat({})
    perplexities = PERPLEXITIES.read(job.input("perplexities")) if job.inputs.get("perplexities") else repeat({})
    for document in DOCUMENTS.read(job.input("documents")):
        yield document, next(signals) | next(perplexities)


def _candidate(document: Document, recipe: Mapping[str, Any], selector: Selector) -> dict[str, Any]:
    # A page that is taken down still absorbs its duplicates, or a copy would take its place. Its images go now.
    from tsuzuri.core import urls

    wants_images = recipe["with_images"] and document["url"] not in selector.takedown
    images = []
    for url, occurrences in Counter(image_urls(document["segments"] or []) if wants_images else []).items():
        rejected = failed_criteria(recipe["image_urls"], selector.url_signals(url))
        partition = None if rejected else partitions.of_host(urls.host_of(url))
        images.append({"url": url, "occurrences": occurrences, "partition": partition})
    address = {"url_key": urls.identity(document["url"]) or None, "host": urls.host_of(document["url"])}
    return {**capture_of(document), **address, "images": images}


def _count(
    ledger: Ledger, recipe: Mapping[str, Any], document: Document, signals: Signals, failed: list[str], taken_down: bool
) -> None:
    from tsuzuri.judging import examples
    from tsuzuri.judging.funnel import names

    ledger.pass_through("documents", names(recipe["documents"]), failed)
    for name, value in signals.items():
        ledger.observe(f"documents/{name}", value)
    if failed and not taken_down:
        for criterion in recipe["documents"]:
            if criterion["name"] in failed:
                # Pages that one filter alone rejects say most about it, so they are chosen first.
                ledger.offer_example(
                    f"documents/{criterion['name']}",
                    document["doc_id"],
                    partial(examples.rejected_document, document, signals.get(criterion["signal"])),
                    rank=min(len(failed), 9),
                )


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=[*catalogue.libraries_on("url"), "ada-url"],
    tools=["pyarrow", "numpy", "xxhash", "pillow", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="judge",
    needs=Needs(1000, 0.1, "shard"),
    after=["measure", "score"],
    ledger="select/{recipe}/{shard}",
    jobs=each_shard,
)
