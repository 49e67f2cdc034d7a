"""What the steps over the whole run found, for each document of one shard in turn. `inputs` are a job's."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from tsuzuri.judging.image_judging import Facts
from tsuzuri.judging.recipe import Population
from tsuzuri.storage.schemas.images import SIMILARITIES
from tsuzuri.storage.schemas.verdicts import DUPLICATES, FINDINGS, IMAGE_FACTS
from tsuzuri.storage.shard_rows import by_document

Inputs = Mapping[str, Sequence[Path]]


class Findings(TypedDict):
    covered_by: str | None
    recurring_lines: list[int] | None


class Duplicate(TypedDict):
    step: str
    duplicate_of: str
    duplicate_of_url: str


class Knowledge(NamedTuple):
    findings: Findings
    duplicates: dict[Population, Duplicate]
    facts: Facts


NO_FINDINGS: Findings = {"covered_by": None, "recurring_lines": None}


def knowledge(inputs: Inputs, shard: str) -> Iterator[Knowledge]:
    findings = by_document(FINDINGS, inputs.get("findings", ()), shard)
    indexed, chosen = (by_document(DUPLICATES, inputs.get(name, ()), shard) for name in ("duplicates", "chosen"))
    for found, one, other, facts in zip(findings, indexed, chosen, image_facts(inputs, shard), strict=True):
        yield Knowledge(found[0] if found else NO_FINDINGS, {row["population"]: row for row in one + other}, facts)


def image_facts(inputs: Inputs, shard: str, rows: Collection[int] | None = None) -> Iterator[Facts]:
    """With `rows`, the other documents have none."""
    own = [path for path in inputs.get("similarities", ()) if path.stem == shard]
    gathered = by_document(IMAGE_FACTS, inputs.get("image_facts", ()), shard, rows)
    for images, similarities in zip(gathered, by_document(SIMILARITIES, own, shard, rows), strict=True):
        facts = {image["url"]: image for image in images}
        for similarity in similarities:
            facts[similarity["url"]] |= similarity
        yield facts
