"""Writing one shard's final documents and verdicts."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from tsuzuri.core.captures import capture_of
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.final_documents import FinalDocument, PictureUse
from tsuzuri.core.job import Job
from tsuzuri.judging import image_judging, measured_pages
from tsuzuri.judging.accounting import Accountant
from tsuzuri.judging.exported_forms import final_documents, picture_uses, size_of
from tsuzuri.judging.final_verdicts import FinalJudge, FinalVerdict
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.recipe import RecipeSettings, RunRecipe
from tsuzuri.signals import catalogue
from tsuzuri.storage.checksums import canonical_json
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.signals import FINGERPRINTS
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_VERDICTS, PICTURE_USES, RECIPE_KEY, VERDICTS
from tsuzuri.text.masking import mask_contacts


class _Assembled(NamedTuple):
    verdict: FinalVerdict
    finals: list[FinalDocument]
    picture_uses: list[PictureUse]


def assemble(job: Job[RecipeSettings], of_kept: Path | None = None, of_withdrawn: Path | None = None) -> None:
    """The two files take fingerprints, so that a later run exports no copy of either kind of page."""
    recipe = job.settings["recipe"]
    pages = PageJudge(recipe, job.settings)
    judge = FinalJudge(recipe, pages)
    accountant = Accountant(recipe, pages, judge.images, job.ledger)
    page_signals = [
        *(name for name in measured_pages.signal_names(job.inputs) if name not in recipe["unused_signals"]),
        *(catalogue.DOCUMENT_PICTURES if recipe["with_images"] else ()),
    ]
    image_signals = image_judging.signal_names(job.inputs.get("image_facts", ()))
    with (
        FINAL.write(job.outputs["final"]) as exported,
        PICTURE_USES.write(job.outputs["picture_uses"]) if "picture_uses" in job.outputs else nullcontext() as uses,
        FINGERPRINTS.write(of_kept) if of_kept else nullcontext() as kept,
        FINGERPRINTS.write(of_withdrawn) if of_withdrawn else nullcontext() as withdrawn,
        VERDICTS.write(job.outputs["verdicts"], number_columns(page_signals)) as verdicts,
        IMAGE_VERDICTS.write(job.outputs["image_verdicts"], number_columns(image_signals)) as images,
    ):
        verdicts.note(RECIPE_KEY, canonical_json(recipe))
        for verdict, finals, pictures in _assembled(job, judge):
            accountant.enter(verdict, finals)
            verdicts.add(_row(verdict, recipe))
            for image in verdict.images:
                identity = {"doc_id": verdict.page.head["doc_id"], "url": image.url, "sha256": image.facts["sha256"]}
                images.add({**identity, **image.signals, "rejected_by": image.rejected_by})
            for final in finals:
                # With images, the documents of `text` are those that assemble_text wrote without waiting for them.
                if final["in_interleaved"] or not recipe["with_images"]:
                    exported.add(final, size_of(final))
            if kept and finals:
                kept.add(verdict.page.fingerprint)
            if withdrawn and verdict.withdrawn:
                withdrawn.add(verdict.page.fingerprint)
            if uses:
                for use in pictures:
                    uses.add(use)
        job.ledger.check_error_budget("documents", "measure", job.runtime["error_share"])
    accountant.close()


def assemble_text(job: Job[RecipeSettings]) -> None:
    """It counts nothing: `assemble` comes to the same verdicts later, and enters them."""
    recipe = job.settings["recipe"]
    with FINAL.write(job.outputs["final"]) as exported:
        for each in _assembled(job, FinalJudge(recipe, PageJudge(recipe, job.settings))):
            for final in each.finals:
                exported.add(final, size_of(final))


def _assembled(job: Job[RecipeSettings], judge: FinalJudge) -> Iterator[_Assembled]:
    recipe = job.settings["recipe"]
    for verdict in job.progress(judge.each(job.inputs, job.wildcards["shard"]), "documents"):
        try:
            with blamed_on(verdict.page.head["url"]):
                uses = list(picture_uses(verdict, recipe)) if recipe["with_pairs"] else []
                assembled = _Assembled(verdict, final_documents(verdict, recipe), uses)
        except ItemError as error:
            assembled = _Assembled(judge.failed(verdict, error), [], [])
        yield assembled


def _row(verdict: FinalVerdict, recipe: RunRecipe) -> dict[str, object]:
    page, evidence = verdict.page, None if verdict.withdrawn else verdict.page.evidence
    return {
        **capture_of(page.head),
        **page.signals,
        **verdict.picture_signals,
        **verdict.duplicate,
        "copies": verdict.copies("text", "interleaved"),
        "topic": page.topic,
        "evidence": mask_contacts(evidence) if evidence and recipe["mask_contacts"] else evidence,
        "rejected_by": verdict.rejected_by,
        "in_interleaved": recipe["with_interleaved"] and verdict.goes_to("interleaved"),
        "in_text": verdict.goes_to("text"),
    }
