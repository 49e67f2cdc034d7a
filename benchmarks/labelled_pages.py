"""The pages whose use is labelled, measured as `default-0.2` measures them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from tsuzuri import Pipeline
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.signals.page_kinds import INPUTS

FURTHER_LABELS = Path(__file__).parent / "labels/page_use.jsonl"
# The labelled pages have no addresses, so none is given one that could tell its kind.
URL = "https://example.jp/a/b.html"
NAMED_FAULTS = {"language", "gambling", "legal_text", "error_page", "dummy_text"}


@cache
def learned_criteria():
    return [each for each in Pipeline("default-0.2").recipe["documents"] if each["signal"] in INPUTS]


@cache
def rules_alone():
    left_out = ["perplexity", *(criterion["name"] for criterion in learned_criteria())]
    return Pipeline({"extends": "default-0.2", "remove": left_out})


@dataclass
class Page:
    source: str
    site: str
    good: bool
    listing: bool
    signals: dict
    passes_rules: bool
    rejected_outright: bool
    """For a fault that the models need not learn."""

    def is_kept(self, scores):
        return self.passes_rules and not failed_criteria(learned_criteria(), scores)


def kept_by(recipe, labelled_pages):
    """Each labelled page with the verdict of a recipe that has learned nothing from the labels."""
    pipeline = Pipeline(recipe)
    pages = (measured(pipeline, "labelled-pages", *page) for page in decided(labelled_pages))
    return [(page, page.passes_rules) for page in pages]


def judged_pages(*folders):
    return [measured(rules_alone(), source, *page) for source, *page in bodies_with_labels(*folders)]


def documents_with_labels(*folders):
    pipeline = rules_alone()
    for source, label, body in bodies_with_labels(*folders):
        yield source, label, pipeline.extract(body, URL)


def bodies_with_labels(labelled_pages, web_sample, sites):
    yield from (("labelled-pages", *page) for page in decided(labelled_pages))
    bodies = {checksum(body): body for body in further_bodies(web_sample, sites)}
    yield from (("further pages", label, bodies[label["sha256"]]) for label in read_lines(FURTHER_LABELS))


def decided(folder):
    for label in read_lines(folder / "labels.jsonl"):
        if label["use"] != "unsure":
            yield label | {"listing": label["type"] == "listing"}, (folder / label["file"]).read_bytes()


def measured(pipeline, source, label, body):
    found = pipeline.page(body, URL).as_dict()
    good, passes = label["use"].startswith("good"), found["in_text"] or found["in_interleaved"]
    outright = not NAMED_FAULTS.isdisjoint(found["rejected_by"])
    return Page(source, label["site"], good, label["listing"], found["signals"], passes, outright)


def further_bodies(web_sample, sites):
    yield from (path.read_bytes() for path in (web_sample / "ja").iterdir())
    with (sites / "sites.warc.gz").open("rb") as file:
        yield from (record.content_stream().read() for record in ArchiveIterator(file))


def checksum(body):
    return hashlib.sha256(body).hexdigest()[:12]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
