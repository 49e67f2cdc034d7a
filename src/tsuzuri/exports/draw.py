"""How a training subset is drawn, as `export_options` asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from tsuzuri.config.export_options import ExportOptions
    from tsuzuri.judging.recipe import RunRecipe


class Draw(TypedDict):
    validation_share: float
    size: int | None
    tokens: int | None
    max_per_host: int | None
    by: str | None
    lowest_first: bool
    seed: int


def draw_of(options: ExportOptions, recipe: RunRecipe) -> Draw:
    return {
        "validation_share": options.validation_share,
        "size": options.subset_size,
        "tokens": options.subset_tokens,
        "max_per_host": options.max_per_host,
        "by": options.subset_signal,
        "lowest_first": _is_lower_better(options.subset_by or "+", recipe),
        "seed": options.subset_seed,
    }


def described(draw: Draw) -> str:
    """For the card."""
    limits = {"size": "documents", "tokens": "tokens", "max_per_host": "documents of each host"}
    asked = [f"{count:,} {noun}" for key, noun in limits.items() if (count := draw.get(key))]
    order = f"those with the {'lowest' if draw['lowest_first'] else 'highest'} `{draw['by']}`"
    return f"at most {' and '.join(asked)}, {order if draw['by'] else 'drawn'} with seed {draw['seed']}"


def _is_lower_better(written: str, recipe: RunRecipe) -> bool:
    if written[0] in "+-":
        return written[0] == "-"
    sides = {each["reject_if"][0] for each in recipe["documents"] + recipe["texts"] if each["signal"] == written}
    return written.startswith("perplexity") or sides == {">"}
