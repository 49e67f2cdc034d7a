"""Count tokens: those of each final document's text, as it is exported."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.export import TextFormat, populations
from tsuzuri.planning.stage import Needs, Stage, each_shard

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    tokenizer: str
    text_format: TextFormat


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"tokenizer": plan.models["tokenizer"].checksum, "text_format": plan.config.export_options.text_format}


def run(job: Job[Settings]) -> None:
    from tsuzuri.exports.interleaving import text_of
    from tsuzuri.exports.tokenizer import load_tokenizer, token_counts
    from tsuzuri.storage.schemas.exports import TOKENS
    from tsuzuri.storage.schemas.verdicts import FINAL

    tokenizer, population = load_tokenizer(Path(job.runtime["models"]["tokenizer"])), job.wildcards["population"]
    texts = (
        text_of(document["segments"], job.settings["text_format"]) if document[f"in_{population}"] else ""
        for document in job.progress(FINAL.read(job.input("final"), ["segments", f"in_{population}"]), "documents")
    )
    with TOKENS.write(job.outputs["tokens"]) as table:
        for count in token_counts(tokenizer, texts):
            table.add({"tokens": count})
            job.ledger.tally("kept", f"{population}_tokens", count)


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    counted = populations(plan.config.exports) if "tokenizer" in plan.models else []
    return [{**job, "population": population} for population in counted for job in each_shard(plan, recipe)]


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    libraries=["tokenizers"],
    tools=["pyarrow", "numpy"],
    environment="export",
    needs=Needs(2000, 0.3, "shard"),
    ledger="count_tokens/{recipe}/{population}/{shard}",
    jobs=_jobs,
)
