"""From the config's recipes, which may extend one another, to the flat data that jobs apply."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tsuzuri.cleaning.settings import Cleaning, removes_lines
from tsuzuri.config.recipe import CRITERIA_LISTS, Duplicates, Recipe
from tsuzuri.config.recipe import Criterion as WrittenCriterion
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion, validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import workflow_folder
from tsuzuri.dedup.likeness import Likeness, removes_duplicates
from tsuzuri.exports.export import export_named
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.judging.funnel import FIXED_STEPS, names
from tsuzuri.judging.recipe import RunRecipe
from tsuzuri.planning.corpora import corpus_steps
from tsuzuri.planning.own_names import OwnNames, beside_own_steps
from tsuzuri.signals import catalogue, pictures
from tsuzuri.storage.paths import existing
from tsuzuri.storage.yaml_files import read_yaml

BUILT_IN = {path.stem: path for path in (workflow_folder() / "config/recipes").glob("*.yaml")}


def resolved(config: Config) -> Config:
    """With flat recipes, and with the user's signals kept apart from built-in ones of their names."""
    own = OwnNames(config)
    return own.in_config(config).model_copy(update={"recipes": _flat_recipes(config, own)})


def flat_recipes(config: Config) -> list[Recipe]:
    """Each with all that it inherits written out."""
    return _flat_recipes(config, OwnNames(Config()))


def _flat_recipes(config: Config, own: OwnNames) -> list[Recipe]:
    written = [
        own.in_recipe(entry) if isinstance(entry, Recipe) else _load(entry, "recipes", Path(), own)
        for entry in config.recipes
    ]
    recipes: dict[str, Recipe] = {}
    for recipe in written:
        flat = _flatten(recipe, written, (), own)
        if recipes.setdefault(recipe.name, flat) != flat:
            raise TsuzuriError(f"`recipes`: two different recipes are named `{recipe.name}`.")
    return list(recipes.values())


def _load(entry: str, key: str, base: Path, own: OwnNames) -> Recipe:
    if entry in BUILT_IN:
        path = BUILT_IN[entry]
    elif entry.lower().endswith((".yaml", ".yml")):
        path = existing(str(base / Path(entry).expanduser()), key)
    else:
        raise TsuzuriError(f"`{key}`: there is no recipe `{entry}`.{suggestion(entry, BUILT_IN)}")
    data = read_yaml(path)
    recipe = validate(Recipe, {"name": path.stem} | data if isinstance(data, dict) else data, str(path))
    recipe = recipe if entry in BUILT_IN else own.in_recipe(recipe)
    if recipe.extends and recipe.extends.lower().endswith((".yaml", ".yml")):
        return recipe.model_copy(update={"extends": str(path.parent / Path(recipe.extends).expanduser())})
    return recipe


def _flatten(recipe: Recipe, siblings: list[Recipe], children: tuple[Recipe, ...], own_signals: OwnNames) -> Recipe:
    if recipe in children or len(children) > 20:
        raise TsuzuriError(f"Recipe `{recipe.name}` extends itself.")
    inherited = Recipe(name=recipe.name).model_dump()
    if recipe.extends:
        # A built-in name always means the built-in recipe, so that `name: default, extends: default` works.
        listed = [other for other in siblings if other.name == recipe.extends and other.name not in BUILT_IN]
        parent = listed[0] if listed else _load(recipe.extends, f"{recipe.name}.extends", Path(), own_signals)
        inherited = beside_own_steps(_flatten(parent, siblings, (*children, recipe), own_signals), recipe).model_dump()
    own = recipe.model_dump(exclude_unset=True)
    flat: dict[str, Any] = inherited | {"description": ""} | own | {"extends": None, "thresholds": {}, "remove": []}
    for section in ("extraction", "duplicates", "export_options"):
        flat[section] = inherited[section] | own.get(section, {})
    known = [name for section in CRITERIA_LISTS for name in names(inherited[section] + own.get(section, []))]
    for name in (*recipe.thresholds, *recipe.remove, *recipe.pairs_despite):
        if name not in known:
            raise TsuzuriError(f"Recipe `{recipe.name}` has no criterion `{name}`.{suggestion(name, known)}")
    own_names = [name for section in CRITERIA_LISTS for name in names(own.get(section, []))]
    _require_distinct(recipe.name, own_names)
    for section in CRITERIA_LISTS:
        by_name = {criterion["name"]: criterion for criterion in inherited[section] + own.get(section, [])}
        moved = set(own_names) - set(names(own.get(section, [])))
        flat[section] = [
            criterion | ({"threshold": recipe.thresholds[name], "enabled": True} if name in recipe.thresholds else {})
            for name, criterion in by_name.items()
            if name not in (*recipe.remove, *moved)
        ]
    flat["pairs_despite"] = [name for name in flat["pairs_despite"] if name not in recipe.remove]
    return Recipe(**flat)


def _require_distinct(recipe: str, steps: list[str]) -> None:
    for name, uses in Counter(steps).items():
        if uses > 1 or name in FIXED_STEPS:
            raise TsuzuriError(f"Recipe `{recipe}` has two steps named `{name}`. Give one a `name` of its own.")


def _check_signals(recipe: Recipe, config: Config) -> None:
    on_images = {name for name, own in config.signals.items() if not isinstance(own, str) and own.reads == "image"}
    documents = {*catalogue.PAGE, *catalogue.TEXT, *catalogue.PERPLEXITY, *config.signals.keys() - on_images}
    allowed = {
        "interleaved": {*catalogue.DOCUMENT_PICTURES},
        "image_urls": {*catalogue.IMAGE_URL},
        "images": {*catalogue.IMAGE, *on_images},
    }
    needed_settings = {
        "contaminated": ("decontaminate", config.decontaminate),
        "quality": ("models.quality", config.models.quality or "quality" in config.signals),
        **dict.fromkeys(pictures.SIMILARITY.signals, ("models.similarity", config.models.similarity)),
    }
    for section in CRITERIA_LISTS:
        signals = allowed.get(section, documents)
        for criterion in getattr(recipe, section):
            if (signal := criterion.signal) not in signals:
                raise TsuzuriError(
                    f"Recipe `{recipe.name}`: `{section}` have no signal `{signal}`.{suggestion(signal, signals)}"
                )
            setting, is_set = needed_settings.get(signal, ("", True))
            if criterion.enabled and not is_set:
                raise TsuzuriError(f"Recipe `{recipe.name}` judges `{signal}`, which needs `{setting}`.")


def _flag(name: str, signal: str | None = None, reject_if: str = "==") -> Criterion:
    return {"name": name, "signal": signal or name, "reject_if": reject_if, "threshold": 1.0}


def wants_images(config: Config) -> bool:
    return config.images.source != "none" and any(export_named(name).takes != "text" for name in config.exports)


def for_run(recipe: Recipe, config: Config, with_images: bool | None = None, is_sample: bool = False) -> RunRecipe:
    """Add the steps that every recipe has, and leave out those that this run's exports and models do not reach."""
    config = config.for_recipe(recipe)
    _check_signals(recipe, config)
    if config.models.perplexity == "bundled" and not is_sample:
        recipe = _without_perplexity(recipe)
    takes = {export_named(name).takes for name in config.exports}
    with_text, with_pairs, interleaved = "text" in takes, "pairs" in takes, "interleaved" in takes
    if with_images is None:
        with_images = wants_images(config) and config.input.has_html
    blocking = [_flag("blocked_host")] if config.words.block_hosts else []
    written, alone, images = (_enabled(each) for each in (recipe.documents, recipe.without_pictures, recipe.images))
    # The interleaved exports ask every document for a picture. In a run without images, all text stands alone.
    documents = [
        *(criterion for criterion in written if criterion["name"] == "language"),
        _flag("has_text", reject_if="!="),
        *blocking,
        *([_flag("contaminated")] if config.decontaminate else []),
        *(criterion for criterion in written if criterion["name"] != "language"),
        *([] if with_images else alone),
    ]
    texts = [*(alone if with_images else []), *_enabled(recipe.texts)] if with_text else []
    image_urls = [*([_flag("takedown")] if config.takedown else []), *blocking, *_enabled(recipe.image_urls)]
    duplicates = recipe.duplicates if config.dedup.enabled else Duplicates()
    likeness: Likeness = {"urls": duplicates.urls, "texts": duplicates.texts, "near": duplicates.near}
    deduplicates, cleaning = removes_duplicates(likeness), _cleaning(recipe, duplicates)
    finds_copies = deduplicates or bool(duplicates.recurring_line_pages or config.takedown or config.dedup.against)
    held_out = [_flag("validation_picture")] if deduplicates and config.export_options.validation_share else []
    used = {criterion["signal"] for criterion in documents + texts} | {config.export_options.subset_signal}
    measures_text = config.models.quality or config.export_options.mix or used & {*catalogue.TEXT, *config.signals}
    return {
        **cleaning,
        "name": recipe.name,
        "description": recipe.description,
        "documents": documents,
        "texts": texts,
        "interleaved": _enabled(recipe.interleaved) if with_images and interleaved else [],
        "pairs_despite": list(recipe.pairs_despite) if with_pairs else [],
        "image_urls": image_urls if with_images else [],
        "image_sizes": [each for each in images if each["signal"] in pictures.HEADER.signals] if with_images else [],
        "images": [*_pixel_criteria(recipe.name, images, config), *held_out] if with_images else [],
        "extraction": {"engine": recipe.extraction.engine, "tables": recipe.extraction.tables},
        "extraction_name": recipe.extraction.name,
        "duplicates": likeness,
        "corpora": list(corpus_steps(config.dedup.against)),
        "join_broken_lines": recipe.join_broken_lines,
        "first_use_only": with_images and _rejects_repeats(images),
        "perplexity_average": recipe.perplexity_average,
        "takedown": bool(config.takedown),
        "finds_copies": finds_copies,
        "with_interleaved": interleaved,
        "with_pairs": with_pairs,
        "with_text": with_text,
        "with_images": with_images,
        "unused_signals": _unused_signals(used, recipe.perplexity_average if with_text else None, config),
        "with_signals": finds_copies or removes_lines(cleaning) or bool(measures_text),
        "with_perplexity": "text" in config.exports or bool(used & {*catalogue.PERPLEXITY}),
        "with_select": finds_copies or with_images,
        "with_choice": deduplicates and with_images,
    }


def _cleaning(recipe: Recipe, duplicates: Duplicates) -> Cleaning:
    pages, share = duplicates.recurring_line_pages, duplicates.recurring_line_share
    return {
        "junk_lines": recipe.drop_junk_lines,
        "recurring_lines": {"pages": pages, "share": share} if pages else None,
        "drop_captions": recipe.drop_captions,
        "mask_contacts": recipe.mask_contacts,
    }


def _without_perplexity(recipe: Recipe) -> Recipe:
    """The toy model knows only the sample's text, so it judges no other."""
    return recipe.model_copy(
        update={
            section: [each for each in getattr(recipe, section) if each.signal not in catalogue.PERPLEXITY]
            for section in CRITERIA_LISTS
        }
    )


def _unused_signals(judged: Collection[str | None], average: str | None, config: Config) -> list[str]:
    used = {*judged, f"perplexity_{average}", "quality", *config.signals}
    return [name for name, family in catalogue.FAMILY_OF.items() if family.on_demand and name not in used]


def _enabled(criteria: list[WrittenCriterion]) -> list[Criterion]:
    return [
        {"signal": each.signal, "reject_if": each.reject_if, "threshold": each.threshold, "name": each.name}
        for each in criteria
        if each.enabled
    ]


def _rejects_repeats(criteria: list[Criterion]) -> bool:
    repeat = {"repeated_picture": 1.0, "confirmed_repeat": 1.0}
    return bool(failed_criteria((each for each in criteria if each["signal"] in repeat), repeat))


def _pixel_criteria(recipe: str, criteria: list[Criterion], config: Config) -> list[Criterion]:
    scores = {signal: model for model, family in pictures.CLASSIFIER_FAMILIES.items() for signal in family.signals}
    applicable = [
        criterion
        for criterion in criteria
        if criterion["signal"] not in pictures.HEADER.signals
        and scores.get(criterion["signal"]) in (None, *config.images.classifiers)
    ]
    if not any(criterion["signal"] in scores for criterion in applicable):
        raise TsuzuriError(
            f"Recipe `{recipe}` has no criterion on the scores of `images.classifiers` "
            f"({', '.join(config.images.classifiers)}), so its images would go unchecked."
        )
    return [_flag("unchecked", "scored", "!="), *([_flag("excluded")] if config.images.exclude else []), *applicable]
