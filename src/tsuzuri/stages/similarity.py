"""Similarity: how well each picture that a recipe accepts in one shard fits the text around it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.images.error_budget import ErrorBudget
from tsuzuri.judging.recipe import RecipeSettings, recipe_settings
from tsuzuri.planning.stage import Needs, Stage, each_shard
from tsuzuri.signals import catalogue, pictures

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tsuzuri.images.text_matching import Illustrated
    from tsuzuri.planning.plan import Plan


class Settings(RecipeSettings):
    model: str
    all_sentences: bool
    """For VILA's matrix. The signals need only those near a picture."""


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    """Without the criteria that come after it, so that a new threshold on one of them needs no GPU."""
    recipe = plan.recipes[wildcards["recipe"]]
    earlier = [criterion for criterion in recipe["images"] if criterion["signal"] not in pictures.SIMILARITY.signals]
    return {
        **recipe_settings({**recipe, "images": earlier, "interleaved": []}, plan.lists),
        "model": plan.models["similarity"].checksum,
        "all_sentences": any(name.startswith("vila") for name in plan.config_of(wildcards["recipe"]).exports),
    }


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.embedder import Embedder
    from tsuzuri.images.encoder import Encoder
    from tsuzuri.images.text_matching import matches
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.images import SIMILARITIES

    checksum = job.input("model").read_text() if job.inputs["model"] else job.settings["model"]
    embedder = Embedder(Encoder(Path(job.runtime["models"]["similarity"]), checksum, job.threads), job.threads)
    budget = ErrorBudget("similarity")
    with SIMILARITIES.write(job.outputs["similarities"], number_columns(pictures.SIMILARITY.signals)) as table:
        for row, url, signals, cosines, error in matches(_illustrated_documents(job), embedder):
            place = {"shard": job.wildcards["shard"], "row": row, "url": url}
            table.add({**place, **signals, **cosines, "error": error}, 16 * len(cosines["sentence_cosines"]))
            budget.count(error)
        budget.check(job.runtime["error_share"])
    for kind, count in embedder.embedded.items():
        job.ledger.tally("embedded", kind, count)


def _illustrated_documents(job: Job[Settings]) -> Iterator[Illustrated]:
    """As they would be exported if similarity rejected nothing."""
    from tsuzuri.images.text_matching import illustrated
    from tsuzuri.judging.exported_forms import accepted_pictures, sentences_of, with_pictures
    from tsuzuri.judging.final_verdicts import FinalJudge
    from tsuzuri.judging.page_verdicts import PageJudge
    from tsuzuri.storage.schemas.documents import DOCUMENTS

    with DOCUMENTS.open(job.input("documents")) as table:
        total = table.metadata.num_rows
    recipe = job.settings["recipe"]
    verdicts = FinalJudge(recipe, PageJudge(recipe, job.settings)).each(job.inputs, job.wildcards["shard"])
    for row, verdict in enumerate(job.progress(verdicts, "documents", total)):
        if pictures := accepted_pictures(verdict):
            segments, accepted = with_pictures(verdict, pictures, recipe), {each.url: each.facts for each in pictures}
            all_sentences = job.settings["all_sentences"] and verdict.goes_to("interleaved")
            place = verdict.page.head["warc_filename"] or "", row
            yield illustrated(*place, segments, sentences_of(segments), accepted, all_sentences)


STAGE = Stage(
    run=run,
    settings=settings,
    revision=2,
    measures=["page", "flag", "url", "url_counts", "placed_image", "document_pictures"],
    libraries=[
        *catalogue.libraries_on("url"),
        *("ada-url", "fugashi", "unidic-lite", "emoji", "pillow", "torch", "transformers"),
    ],
    tools=["pyarrow", "numpy", "xxhash", "ahocorasick-rs", "stringzilla", "charset-normalizer"],
    environment="similarity",
    needs=Needs(8000, 20, "shard", threads=8, gpu=True),
    ledger="similarity/{recipe}/{shard}",
    jobs=lambda plan, recipe: each_shard(plan, recipe) if "similarity" in plan.models else [],
)
