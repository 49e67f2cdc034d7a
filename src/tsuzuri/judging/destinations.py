"""Which exports take a document that has passed its recipe's `documents`. The workflow and `explain` both ask here."""

from tsuzuri.judging.recipe import RunRecipe


def in_text(recipe: RunRecipe, failed_texts: list[str]) -> bool:
    return recipe["with_text"] and not failed_texts


def in_interleaved(recipe: RunRecipe, pictures: int) -> bool:
    return recipe["with_interleaved"] and (pictures > 0 or not recipe["with_images"])
