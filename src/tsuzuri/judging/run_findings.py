"""What the steps over the whole run found, for each document of one shard in turn. `inputs` are a job's."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from tsuzuri.judging.image_judging import Facts
from tsuzuri.judging.measured_pages import Inputs
from tsuzuri.storage.schemas.images import SIMILARITIES
from tsuzuri.storage.schemas.verdicts import CHOSEN, FINDINGS, IMAGE_FACTS, Copies, Findings
from tsuzuri.storage.shard_rows import by_document

NO_COPIES: Copies = {"step": None, "duplicate_of": None, "duplicate_of_url": None, "copies": None}
NO_FINDINGS: Findings = {**NO_COPIES, "unique_id": None, "withdrawn_by": None, "corpora": None, "split_key": None}


class RunFindings(NamedTuple):
    indexed: Findings
    chosen: Copies
    """Its copies in the interleaved exports."""
    images: Facts


ALONE = RunFindings(NO_FINDINGS, NO_COPIES, {})
"""For a page that is judged outside any run."""


def run_findings(inputs: Inputs, shard: str) -> Iterator[RunFindings]:
    findings = by_document(FINDINGS, inputs.get("findings", ()), shard)
    choices = by_document(CHOSEN, inputs.get("chosen", ()), shard)
    for found, chosen, facts in zip(findings, choices, image_facts(inputs, shard), strict=True):
        yield RunFindings(found[0] if found else NO_FINDINGS, chosen[0] if chosen else NO_COPIES, facts)


def image_facts(inputs: Inputs, shard: str, rows: Collection[int] | None = None) -> Iterator[Facts]:
    """With `rows`, the other documents have none."""
    own = [path for path in inputs.get("similarities", ()) if path.stem == shard]
    gathered = by_document(IMAGE_FACTS, inputs.get("image_facts", ()), shard, rows)
    for images, similarities in zip(gathered, by_document(SIMILARITIES, own, shard, rows), strict=True):
        facts = {image["url"]: image for image in images}
        for similarity in similarities:
            facts[similarity["url"]] |= similarity
        yield facts
