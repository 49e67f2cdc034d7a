"""Checking a recipe's exports and their options, once its own are laid over the config's."""

from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.export import export_named
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.signals import catalogue, content


def check_exports(config: Config, recipe: RunRecipe) -> None:
    """`config` is the recipe's own, from `Config.for_recipe`."""
    options = config.export_options
    for name in config.exports:
        if export_named(name).takes == "pairs" and not recipe["with_images"]:
            raise TsuzuriError(f"`exports`: `{name}` needs WARC input, and an `images.source` other than `none`.")
    needs = {
        "`subset_tokens` needs `tokenizer`": options.subset_tokens and not options.tokenizer,
        "the `tokens` export needs `tokenizer`": "tokens" in config.exports and not options.tokenizer,
        "`subset_by` needs `subset_size`, `subset_share`, `subset_tokens` or `max_per_host`": (
            options.subset_by and not options.is_drawn
        ),
        "`mix` needs `subset_size`, `subset_share` or `subset_tokens`": options.mix and not options.has_budget,
        "`pairs_subset_by` needs `pairs_subset_size`, `pairs_subset_share` or `pairs_max_per_host`": (
            options.pairs_subset_by and not options.are_pairs_drawn
        ),
        "`pairs_subset_by: similarity` needs `models.similarity`": (
            options.pairs_signal == "similarity" and not config.models.similarity
        ),
        "`subset_by: quality` needs a fastText classifier in `models.quality`": (
            options.subset_signal == "quality" and not config.models.quality and "quality" not in config.signals
        ),
    }
    for problem, is_found in needs.items():
        if is_found:
            raise TsuzuriError(f"`export_options` of recipe `{recipe['name']}`: {problem}.")
    of_documents = {"perplexity", *catalogue.PAGE, *catalogue.TEXT, *catalogue.PERPLEXITY, *config.signals}
    _check_name("subset_by", "signal", options.subset_signal, of_documents)
    _check_name("pairs_subset_by", "signal", options.pairs_signal, {"similarity", *catalogue.IMAGE, *config.signals})
    if options.mix:
        from tsuzuri.learning.model import load

        topics = set(load(content.MODEL, "topic").heads["topic"]["classes"])
        for topic in options.mix:
            _check_name("mix", "topic", topic, topics)


def _check_name(key: str, kind: str, name: str | None, known: set[str]) -> None:
    if name and name not in known:
        raise TsuzuriError(f"`export_options.{key}`: there is no {kind} `{name}`.{suggestion(name, known)}")
