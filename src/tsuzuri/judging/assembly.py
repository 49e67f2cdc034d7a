"""Writing one shard's final documents and verdicts."""

from contextlib import nullcontext

from tsuzuri.core.captures import capture_of
from tsuzuri.core.job import Job
from tsuzuri.judging import image_judging, stored_pages
from tsuzuri.judging.accounting import Accountant
from tsuzuri.judging.exported_forms import final_documents, picture_uses, size_of
from tsuzuri.judging.final_verdicts import FinalJudge, FinalVerdict
from tsuzuri.judging.page_verdicts import PageJudge
from tsuzuri.judging.recipe import RecipeSettings, RunRecipe
from tsuzuri.signals import catalogue
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_VERDICTS, PICTURE_USES, VERDICTS
from tsuzuri.text.masking import mask_contacts


def assemble(job: Job[RecipeSettings]) -> None:
    recipe = job.settings["recipe"]
    pages = PageJudge(recipe, job.settings)
    judge = FinalJudge(recipe, pages)
    accountant = Accountant(recipe, pages, judge.images, job.ledger)
    page_signals = [
        *(name for name in stored_pages.signal_names(job.inputs) if name not in recipe["unused_signals"]),
        *(catalogue.DOCUMENT_PICTURES if recipe["with_images"] else ()),
    ]
    image_signals = image_judging.signal_names(job.inputs.get("image_facts", ()))
    with (
        FINAL.write(job.outputs["final"]) as exported,
        PICTURE_USES.write(job.outputs["picture_uses"]) if recipe["with_pairs"] else nullcontext() as uses,
        VERDICTS.write(job.outputs["verdicts"], number_columns(page_signals)) as verdicts,
        IMAGE_VERDICTS.write(job.outputs["image_verdicts"], number_columns(image_signals)) as images,
    ):
        for verdict in job.progress(judge.each(job.inputs, job.wildcards["shard"]), "documents"):
            finals = final_documents(verdict, recipe, job.ledger)
            accountant.enter(verdict, finals)
            verdicts.add(_row(verdict, recipe))
            for image in verdict.images:
                identity = {"doc_id": verdict.page.head["doc_id"], "url": image.url, "sha256": image.facts["sha256"]}
                images.add({**identity, **image.signals, "rejected_by": image.rejected_by})
            for final in finals:
                # With images, the documents of `text` are those that assemble_text wrote without waiting for them.
                if final["in_interleaved"] or not recipe["with_images"]:
                    exported.add(final, size_of(final))
            if uses:
                for use in picture_uses(verdict, recipe):
                    uses.add(use)
    accountant.close()


def assemble_text(job: Job[RecipeSettings]) -> None:
    """It counts nothing: `assemble` comes to the same verdicts later, and enters them."""
    recipe = job.settings["recipe"]
    judge = FinalJudge(recipe, PageJudge(recipe, job.settings))
    with FINAL.write(job.outputs["final"]) as exported:
        for verdict in job.progress(judge.each(job.inputs, job.wildcards["shard"]), "documents"):
            for final in final_documents(verdict, recipe):
                exported.add(final, size_of(final))


def _row(verdict: FinalVerdict, recipe: RunRecipe) -> dict[str, object]:
    page, evidence = verdict.page, None if verdict.withdrawn else verdict.page.evidence
    return {
        **capture_of(page.head),
        **page.signals,
        **verdict.picture_signals,
        **(verdict.duplicate or {}),
        "evidence": mask_contacts(evidence) if evidence and recipe["mask_contacts"] else evidence,
        "rejected_by": verdict.rejected_by,
        "in_interleaved": recipe["with_interleaved"] and verdict.goes_to("interleaved"),
        "in_text": verdict.goes_to("text"),
    }
