"""Renaming the user's signals that a release has a built-in one of. `core.signal_names` gives the scheme."""

from tsuzuri.config.export_options import ExportOptions
from tsuzuri.config.recipe import CRITERIA_LISTS, Criterion, Recipe
from tsuzuri.config.settings import Config
from tsuzuri.core.signal_names import BUILT_IN_PREFIX, OWN_SUFFIX
from tsuzuri.signals import catalogue

_ON_DOCUMENTS = ("documents", "without_pictures", "texts")


class OwnNames:
    """In what the user wrote, such a name means the user's signal, and builtin_NAME the built-in one."""

    def __init__(self, config: Config) -> None:
        self._sections = {
            name: ("images",) if not isinstance(entry, str) and entry.reads == "image" else _ON_DOCUMENTS
            for name, entry in config.signals.items()
            if _is_taken(name)
        }

    def in_config(self, config: Config) -> Config:
        signals = {name + OWN_SUFFIX if name in self._sections else name: each for name, each in config.signals.items()}
        return config.model_copy(update={"signals": signals, "export_options": self._in_options(config.export_options)})

    def _in_options(self, options: ExportOptions) -> ExportOptions:
        rankings = {
            "subset_by": (options.subset_by, options.subset_signal, "documents"),
            "pairs_subset_by": (options.pairs_subset_by, options.pairs_signal, "images"),
        }
        return options.model_copy(
            update={
                key: written.replace(signal, self._renamed(signal, section))
                for key, (written, signal, section) in rankings.items()
                if written and signal
            }
        )

    def in_recipe(self, recipe: Recipe) -> Recipe:
        return recipe.model_copy(
            update={
                section: [each.model_copy(update={"signal": self._renamed(each.signal, section)}) for each in criteria]
                for section in CRITERIA_LISTS
                if (criteria := getattr(recipe, section))
            }
            | {"export_options": self._in_options(recipe.export_options)}
        )

    def _renamed(self, signal: str, section: str) -> str:
        if section in self._sections.get(signal, ()):
            return signal + OWN_SUFFIX
        built_in = signal.removeprefix(BUILT_IN_PREFIX)
        return built_in if built_in in self._sections else signal


def beside_own_steps(parent: Recipe, recipe: Recipe) -> Recipe:
    """The parent, of whose criteria none is replaced only because both steps are named after their signals."""
    own = {each.signal for section in CRITERIA_LISTS for each in getattr(recipe, section) if _is_named_after(each)}
    new_names = {
        each.name: BUILT_IN_PREFIX + each.name
        for section in CRITERIA_LISTS
        for each in getattr(parent, section)
        if each.name + OWN_SUFFIX in own and not _is_named_after(each)
    }
    criteria = {
        section: [
            each.model_copy(update={"name": new_names.get(each.name, each.name)}) for each in getattr(parent, section)
        ]
        for section in CRITERIA_LISTS
    }
    return parent.model_copy(
        update=criteria | {"pairs_despite": [new_names.get(name, name) for name in parent.pairs_despite]}
    )


def _is_named_after(criterion: Criterion) -> bool:
    """Whether it judges a renamed signal, under that signal's name."""
    return criterion.signal == criterion.name + OWN_SUFFIX


def _is_taken(name: str) -> bool:
    from tsuzuri.storage.schemas.verdicts import RESERVED_COLUMNS

    return name in catalogue.DESCRIPTIONS or name in RESERVED_COLUMNS
