"""The pages whose use is labelled, measured as `default` measures them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from tsuzuri.config.settings import Config
from tsuzuri.explaining.saved_pages import PageExplainer
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.signals.page_kinds import INPUTS

FURTHER_LABELS = Path(__file__).parent / "labels/page_use.jsonl"
# The labelled pages have no addresses, so none is given one that could tell its kind.
URL = "https://example.jp/a/b.html"
NAMED_FAULTS = {"language", "gambling", "legal_text", "error_page", "dummy_text"}


@cache
def explainer():
    return PageExplainer(Config(), "default")


@dataclass
class Page:
    source: str
    site: str
    sha256: str
    good: bool
    listing: bool
    signals: dict
    has_picture: bool

    def failed(self, scores):
        criteria = explainer().recipe["documents"] + ([] if self.has_picture else explainer().recipe["texts"])
        return failed_criteria([each for each in criteria if each["name"] != "perplexity"], self.signals | scores)

    def is_kept(self, scores):
        return not self.failed(scores)

    @property
    def rejected_outright(self):
        """For a fault that the models need not learn."""
        return not NAMED_FAULTS.isdisjoint(self.failed(dict.fromkeys(INPUTS)))


def judged_pages(labelled_pages, web_sample, sites):
    """Those that are not labelled unsure."""
    pages = [
        measured("labelled-pages", label, (labelled_pages / label["file"]).read_bytes(), label["type"] == "listing")
        for label in read_lines(labelled_pages / "labels.jsonl")
        if label["use"] != "unsure"
    ]
    bodies = {checksum(body): body for body in further_bodies(web_sample, sites)}
    further = [label for label in read_lines(FURTHER_LABELS) if label["use"] != "unsure"]
    return pages + [measured("further pages", label, bodies[label["sha256"]], label["listing"]) for label in further]


def measured(source, label, body, listing):
    found = explainer().explain(body, URL)
    has_picture = any(not image["rejected_by"] for image in found["images"])
    good = label["use"].startswith("good")
    return Page(source, label["site"], checksum(body), good, listing, found["signals"], has_picture)


def further_bodies(web_sample, sites):
    yield from (path.read_bytes() for path in (web_sample / "ja").iterdir())
    with (sites / "sites.warc.gz").open("rb") as file:
        yield from (record.content_stream().read() for record in ArchiveIterator(file))


def checksum(body):
    return hashlib.sha256(body).hexdigest()[:12]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
