"""How a training subset is drawn, as `export_options` asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from tsuzuri.config.export_options import ExportOptions
    from tsuzuri.exports.export import Population, Release
    from tsuzuri.judging.criteria import Criterion
    from tsuzuri.judging.recipe import RunRecipe

OTHER_TOPICS = "(the other topics)"


class Draw(TypedDict):
    validation_share: float
    size: int | None
    share: float | None
    tokens: int | None
    mix: dict[str, float]
    """Shares that add up to 1, by topic or `OTHER_TOPICS`. Empty if the topics play no part."""
    max_per_host: int | None
    by: str | None
    lowest_first: bool
    seed: int


def drawn_populations(release: Release) -> list[Population]:
    """Those of which only some training samples are exported."""
    options = release.options
    return [
        each for each in release.populations() if (options.are_pairs_drawn if each == "pairs" else options.is_drawn)
    ]


def draw_of(options: ExportOptions, recipe: RunRecipe, population: str) -> Draw:
    if population == "pairs":
        return {
            "validation_share": options.validation_share,
            "size": options.pairs_subset_size,
            "share": options.pairs_subset_share,
            "tokens": None,
            "mix": {},
            "max_per_host": options.pairs_max_per_host,
            "by": options.pairs_signal,
            "lowest_first": _is_lower_better(options.pairs_subset_by or "+", recipe["images"]),
            "seed": options.subset_seed,
        }
    return {
        "validation_share": options.validation_share,
        "size": options.subset_size,
        "share": options.subset_share,
        "tokens": options.subset_tokens,
        "mix": shares_of(options.mix),
        "max_per_host": options.max_per_host,
        "by": options.subset_signal,
        "lowest_first": _is_lower_better(options.subset_by or "+", recipe["documents"] + recipe["texts"]),
        "seed": options.subset_seed,
    }


def shares_of(mix: dict[str, float]) -> dict[str, float]:
    """Numbers that add up to more than 1 are weights.

    >>> shares_of({"food": 3, "law": 1}), shares_of({"food": 0.25})
    ({'food': 0.75, 'law': 0.25}, {'food': 0.25, '(the other topics)': 0.75})
    """
    total = sum(mix.values())
    # Three times 0.33 is meant to be all.
    if mix and total < 0.985:
        return {**mix, OTHER_TOPICS: 1 - total}
    return {topic: weight / total for topic, weight in mix.items()}


def described(draw: Draw) -> str:
    """For the card."""
    limits = [
        *([f"{draw['size']:,}"] if draw["size"] else []),
        *([f"{100 * draw['share']:g}%"] if draw["share"] else []),
        *([f"{draw['tokens']:,} tokens"] if draw["tokens"] else []),
        *([f"{draw['max_per_host']:,} of each host"] if draw["max_per_host"] else []),
    ]
    order = f"those with the {'lowest' if draw['lowest_first'] else 'highest'} `{draw['by']}`"
    mix = ", ".join(f"{topic} {share:.1%}" for topic, share in sorted(draw["mix"].items()))
    return f"at most {' and '.join(limits)}, {order if draw['by'] else 'drawn'} with seed {draw['seed']}" + (
        mix and f", shared among the topics as far as each has enough ({mix})"
    )


def _is_lower_better(written: str, criteria: list[Criterion]) -> bool:
    if written[0] in "+-":
        return written[0] == "-"
    sides = {each["reject_if"][0] for each in criteria if each["signal"] == written}
    return written.startswith("perplexity") or sides == {">"}
