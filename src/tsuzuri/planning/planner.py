"""From the config as it was written to the plan. Everything that can be checked before any work is checked here."""

from pathlib import Path

from tsuzuri.config.settings import Config
from tsuzuri.config.validation import validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.secrets import lend_secrets
from tsuzuri.core.urls import without_secrets
from tsuzuri.planning import crawls, models, shards, sources
from tsuzuri.planning.config_files import Written
from tsuzuri.planning.corpora import find_corpora
from tsuzuri.planning.exports import check_exports
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.plan import ImageInputs, Plan, Shard, tokenizer_key
from tsuzuri.planning.recipes import flat_recipes, for_run, resolved
from tsuzuri.planning.sample import with_sample
from tsuzuri.planning.similarity_model import locate_similarity
from tsuzuri.planning.stamps import Stamps
from tsuzuri.planning.used_signals import used_image_signals
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.paths import distinct, expand

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".bmp")


def make_plan(written: Written, *, dry: bool = False) -> Plan:
    """The working directory is the run folder. With `dry`, nothing is written there but a crawl's list of paths."""
    config, earlier = validate(Config, written, "config"), Plan.earlier()
    is_sample = config.input.is_empty
    if is_sample:
        if earlier and not earlier.is_sample:
            raise TsuzuriError(
                "No `input` is configured, and the sample would replace the results in this folder. "
                "Pass your --configfile, or run the sample in another --directory."
            )
        config = with_sample(config, dry)
    elif not config.input.has_html and "exports" not in config.model_fields_set:
        config = config.model_copy(update={"exports": ["text"]})
    lend_secrets(sources.urls_in(config.input))
    stamps, config = Stamps(), resolved(config).model_copy(update={"exports": sorted(set(config.exports))})
    for_jobs = {recipe.name: for_run(recipe, config, is_sample=is_sample) for recipe in flat_recipes(config)}
    plan = Plan(_without_secrets(config), is_sample, for_jobs, stamp_lists(config, stamps))

    remembered = dict(earlier.remembered) if earlier else {}
    known_names = {source["location"]: source["name"] for members in remembered.values() for source in members}
    inputs = sources.named_sources(config.input, "sample" if is_sample else "warcs", known_names)
    sources.check_tables(inputs, config)
    for name, recipe in plan.recipes.items():
        check_exports(plan.config_of(name), recipe)
    _check_takedown_reaches_all_results(plan)
    plan.models = {name: models.locate(name, config.models, stamps) for name in _needed_models(plan)}
    for name in plan.recipes:
        if choice := plan.release(name).options.tokenizer:
            plan.models[tokenizer_key(choice)] = models.locate_tokenizer(choice, stamps)
    if config.models.similarity and plan.with_images:
        plan.models["similarity"] = locate_similarity(config.models.similarity, stamps)
    plan.images = _image_inputs(config, stamps) if plan.with_images else ImageInputs()
    plan.corpora = find_corpora(config.dedup.against)
    _check_network(plan, inputs)

    named = {source["location"] for source in inputs}
    for crawl in sorted(set(map(crawls.crawl_name, config.input.crawls))):
        drawn, plan.crawl_sizes[crawl] = crawls.drawn_files(crawl, config)
        inputs += [source for source in drawn if source["location"] not in named]
    assigned, plan.remembered = shards.assign(inputs, remembered, config.input.shard_size)
    shards.stamp_local_files(assigned, stamps)
    plan.sources, plan.shards = assigned, {name: Shard.of(members) for name, members in assigned.items()}
    if not dry:
        stamps.save()
    return plan


def _without_secrets(config: Config) -> Config:
    shown = {
        "warcs": [without_secrets(entry) if sources.is_url(entry) else entry for entry in config.input.warcs],
        "base_url": without_secrets(config.input.base_url),
    }
    return config.model_copy(update={"input": config.input.model_copy(update=shown)})


def _needed_models(plan: Plan) -> list[str]:
    return [
        *(["language"] if plan.config.input.has_warcs else []),
        *(["perplexity"] if any(recipe["with_perplexity"] for recipe in plan.recipes.values()) else []),
        *(sorted(set(plan.config.images.classifiers)) if plan.with_images else []),
        *(["faces"] if "faces" in used_image_signals(plan) else []),
    ]


def _check_takedown_reaches_all_results(plan: Plan) -> None:
    current = fingerprint(plan.lists["takedown"])
    for ledger in sorted(Path("work/ledgers/release").glob("*.json")) if plan.lists["takedown"] else []:
        folder = Path("results", ledger.stem)
        if ledger.stem not in plan.recipes and folder.exists() and read_record(ledger).facts["takedown"] != current:
            raise TsuzuriError(
                f"{folder} was made without this `takedown` list, and this run would leave it as it is. "
                f"Add `{ledger.stem}` to `recipes`, or delete that folder."
            )


def _image_inputs(config: Config, stamps: Stamps) -> ImageInputs:
    images = config.images
    excluded = distinct(path for entry in images.exclude for path in expand(entry, "images.exclude", IMAGE_SUFFIXES))
    found = ImageInputs(excluded, stamps.of_many(map(Path, excluded)))
    if images.source in ("manifest", "webdataset"):
        from tsuzuri.images.sources.local import source_files

        found.source_stamp = stamps.of_many(source_files(images.source, images.path))
    return found


def _check_network(plan: Plan, inputs: list[sources.Source]) -> None:
    config = plan.config
    if config.network.allow:
        return
    missing = [name for name, model in plan.models.items() if not model.is_at_hand]
    kinds = {source["kind"] for source in inputs}
    needs = [
        *(["input.crawls"] if config.input.crawls else []),
        *(["the URLs in input.warcs"] if "url" in kinds else []),
        *(["the paths of Common Crawl in input.warc_lists"] if "crawl" in kinds else []),
        *([f"images.source: {config.images.source}"] if plan.with_images and not plan.images.source_stamp else []),
        *("export_options.tokenizer" if name.startswith("tokenizer") else f"models.{name}" for name in missing),
    ]
    if needs:
        trial = " For a trial, config/offline.yaml (`tsuzuri run --offline`) selects small bundled models."
        tokenizer = " A tokenizer may be the path of its tokenizer.json."
        raise TsuzuriError(
            f"This run needs the network for {', '.join(needs)}. Set `network.allow: true`, or name local files."
            + (trial if {"language", "perplexity", "five_class", "open_nsfw"}.intersection(missing) else "")
            + (tokenizer if "export_options.tokenizer" in needs else "")
        )
