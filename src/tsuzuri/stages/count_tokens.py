"""Count tokens: those of each final document's text, as it is exported. The `tokens` export takes their ids."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.exports.export import TextFormat
from tsuzuri.planning.stage import Needs, Stage, each_shard

if TYPE_CHECKING:
    from tsuzuri.judging.recipe import RunRecipe
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    tokenizer: str
    tokenizer_file: str
    text_format: TextFormat
    with_ids: bool


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    tokenizer, release = plan.tokenizer(wildcards["recipe"]), plan.release(wildcards["recipe"])
    assert tokenizer, "there is no job without one"
    return {
        "tokenizer": tokenizer.checksum,
        "tokenizer_file": tokenizer.path,
        "text_format": release.options.text_format,
        "with_ids": wildcards["population"] == "text" and "tokens" in release.exports,
    }


def run(job: Job[Settings]) -> None:
    import numpy as np

    from tsuzuri.exports.interleaving import text_of
    from tsuzuri.exports.tokenizer import encoded, load_tokenizer
    from tsuzuri.storage.schemas.exports import TOKEN_IDS, TOKENS
    from tsuzuri.storage.schemas.verdicts import FINAL

    tokenizer, population = load_tokenizer(Path(job.settings["tokenizer_file"])), job.wildcards["population"]
    texts = (
        text_of(document["segments"], job.settings["text_format"]) if document.get(f"in_{population}") else ""
        for document in job.progress(FINAL.read(job.input("final"), ["segments", f"in_{population}"]), "documents")
    )
    with_ids = job.settings["with_ids"]
    with TOKENS.write(job.outputs["tokens"], [TOKEN_IDS] if with_ids else []) as table:
        for encoding in encoded(tokenizer, texts):
            ids = np.array(encoding.ids, "<u4").tobytes() if with_ids else b""
            table.add({"tokens": len(encoding), "token_ids": ids}, len(ids))
            job.ledger.tally("kept", f"{population}_tokens", len(encoding))


def _jobs(plan: Plan, recipe: RunRecipe) -> list[Wildcards]:
    counted = set(plan.release(recipe["name"]).populations()) - {"pairs"} if plan.tokenizer(recipe["name"]) else set()
    return [{**job, "population": population} for population in sorted(counted) for job in each_shard(plan, recipe)]


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["tokenizer_file"],
    revision=1,
    libraries=["tokenizers"],
    tools=["pyarrow", "numpy"],
    environment="export",
    needs=Needs(2000, 0.3, "shard"),
    ledger="count_tokens/{recipe}/{population}/{shard}",
    jobs=_jobs,
)
