"""From the config's recipes, which may extend one another, to the flat data that jobs apply."""

from collections import Counter
from pathlib import Path
from typing import Any

from tsuzuri.config.recipe import CRITERIA_LISTS, Duplicates, Recipe
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion, validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.locations import workflow_folder
from tsuzuri.images import names as image_signals
from tsuzuri.judging.criteria import Criterion
from tsuzuri.judging.funnel import FIXED_STEPS, names
from tsuzuri.planning.files import existing
from tsuzuri.signals import catalogue
from tsuzuri.storage.yaml_files import read_yaml

BUILT_IN = {path.stem: path for path in (workflow_folder() / "config/recipes").glob("*.yaml")}


def flat_recipes(config: Config) -> list[Recipe]:
    """Each with all that it inherits written out."""
    written = [entry if isinstance(entry, Recipe) else _load(entry, "recipes", Path()) for entry in config.recipes]
    recipes: dict[str, Recipe] = {}
    for recipe in written:
        flat = _flatten(recipe, written, ())
        if recipes.setdefault(recipe.name, flat) != flat:
            raise TsuzuriError(f"`recipes`: two different recipes are named `{recipe.name}`.")
    return list(recipes.values())


def _load(entry: str, key: str, base: Path) -> Recipe:
    if entry in BUILT_IN:
        path = BUILT_IN[entry]
    elif entry.lower().endswith((".yaml", ".yml")):
        path = existing(str(base / Path(entry).expanduser()), key)
    else:
        raise TsuzuriError(f"`{key}`: there is no recipe `{entry}`.{suggestion(entry, BUILT_IN)}")
    data = read_yaml(path)
    recipe = validate(Recipe, {"name": path.stem} | data if isinstance(data, dict) else data, str(path))
    if recipe.extends and recipe.extends.lower().endswith((".yaml", ".yml")):
        return recipe.model_copy(update={"extends": str(path.parent / Path(recipe.extends).expanduser())})
    return recipe


def _flatten(recipe: Recipe, siblings: list[Recipe], children: tuple[Recipe, ...]) -> Recipe:
    if recipe in children or len(children) > 20:
        raise TsuzuriError(f"Recipe `{recipe.name}` extends itself.")
    inherited = Recipe(name=recipe.name).model_dump()
    if recipe.extends:
        # A built-in name always means the built-in recipe, so that `name: default, extends: default` works.
        listed = [other for other in siblings if other.name == recipe.extends and other.name not in BUILT_IN]
        parent = listed[0] if listed else _load(recipe.extends, f"{recipe.name}.extends", Path())
        inherited = _flatten(parent, siblings, (*children, recipe)).model_dump()
    own = recipe.model_dump(exclude_unset=True)
    flat: dict[str, Any] = inherited | {"description": ""} | own | {"extends": None, "thresholds": {}, "remove": []}
    for section in ("extraction", "duplicates"):
        flat[section] = inherited[section] | own.get(section, {})
    known = [name for section in CRITERIA_LISTS for name in names(inherited[section] + own.get(section, []))]
    for name in (*recipe.thresholds, *recipe.remove):
        if name not in known:
            raise TsuzuriError(f"Recipe `{recipe.name}` has no criterion `{name}`.{suggestion(name, known)}")
    for section in CRITERIA_LISTS:
        _require_distinct(recipe.name, names(own.get(section, [])))
        by_name = {criterion["name"]: criterion for criterion in inherited[section] + own.get(section, [])}
        flat[section] = [
            criterion | {"threshold": recipe.thresholds.get(name, criterion["threshold"])}
            for name, criterion in by_name.items()
            if name not in recipe.remove
        ]
    return Recipe(**flat)


def _require_distinct(recipe: str, steps: list[str]) -> None:
    for name, uses in Counter(steps).items():
        if uses > 1 or name in FIXED_STEPS:
            raise TsuzuriError(f"Recipe `{recipe}` has two steps named `{name}`. Give one a `name` of its own.")


def _check_signals(recipe: Recipe, config: Config) -> None:
    documents = {*catalogue.PAGE, *catalogue.TEXT, *catalogue.PERPLEXITY, *config.signals}
    allowed = {"documents": documents, "texts": documents, "image_urls": catalogue.IMAGE_URL, "images": catalogue.IMAGE}
    for section, signals in allowed.items():
        for criterion in getattr(recipe, section):
            if criterion.signal not in signals:
                raise TsuzuriError(
                    f"Recipe `{recipe.name}`: `{section}` have no signal `{criterion.signal}`."
                    + suggestion(criterion.signal, signals)
                )
    _require_distinct(recipe.name, [each.name for section in CRITERIA_LISTS for each in getattr(recipe, section)])


def _flag(name: str, signal: str | None = None, reject_if: str = "==") -> Criterion:
    return {"name": name, "signal": signal or name, "reject_if": reject_if, "threshold": 1.0}


def for_run(recipe: Recipe, config: Config, with_images: bool = False) -> dict[str, Any]:
    """Add the steps that every recipe has, and leave out those that this run's exports and models do not reach."""
    _check_signals(recipe, config)
    flat = recipe.model_dump(exclude={"extends", "thresholds", "remove"})
    interleaved = any(export != "text" for export in config.exports)
    with_images |= interleaved and config.images.source != "none" and config.input.has_warcs
    blocking = [_flag("blocked_host")] if config.words.block_hosts else []
    language = [criterion for criterion in flat["documents"] if criterion["name"] == "language"]
    others = [criterion for criterion in flat["documents"] if criterion["name"] != "language"]
    flat["documents"] = [*language, _flag("has_text", reject_if="!="), *blocking, *others]
    flat["texts"] = flat["texts"] if "text" in config.exports else []
    flat["duplicates"] = flat["duplicates"] if config.dedup.enabled else Duplicates().model_dump()
    flat["image_urls"] = [*([_flag("takedown")] if config.takedown else []), *blocking, *flat["image_urls"]]
    flat["image_sizes"] = [criterion for criterion in flat["images"] if criterion["signal"] in image_signals.HEADER]
    flat["images"] = _pixel_criteria(recipe.name, flat["images"], config) if with_images else []
    if not with_images:
        flat["image_urls"] = flat["image_sizes"] = []
    used = {criterion["signal"] for criterion in flat["documents"] + flat["texts"]}
    deduplicates = any(flat["duplicates"][key] for key in ("urls", "texts", "near", "recurring_line_pages"))
    return flat | {
        "extraction_name": recipe.extraction.name,
        "takedown": bool(config.takedown),
        "with_interleaved": interleaved,
        "with_text": "text" in config.exports,
        "with_images": with_images,
        "with_signals": deduplicates or bool(used & {*catalogue.TEXT, *config.signals}),
        "with_perplexity": "text" in config.exports or bool(used & {*catalogue.PERPLEXITY}),
        "with_index": deduplicates or with_images,
    }


def _pixel_criteria(recipe: str, criteria: list[Criterion], config: Config) -> list[Criterion]:
    scores = {signal: model for model, signals in image_signals.BY_CLASSIFIER.items() for signal in signals}
    applicable = [
        criterion
        for criterion in criteria
        if criterion["signal"] not in image_signals.HEADER
        and scores.get(criterion["signal"]) in (None, *config.images.classifiers)
    ]
    if not any(criterion["signal"] in scores for criterion in applicable):
        raise TsuzuriError(
            f"Recipe `{recipe}` has no criterion on the scores of `images.classifiers` "
            f"({', '.join(config.images.classifiers)}), so its images would go unchecked."
        )
    return [_flag("unchecked", "scored", "!="), *([_flag("excluded")] if config.images.exclude else []), *applicable]
