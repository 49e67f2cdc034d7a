"""What the rules ask of the plan: which jobs and files a recipe has, and what to tell each job."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from tsuzuri.core.job import Request, Runtime, Wildcards
from tsuzuri.core.locations import workflow_folder
from tsuzuri.planning.models import FIVE_CLASS_ONNX
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.provenance import installed_versions
from tsuzuri.planning.stage import MODEL_LEDGERS, all_stages
from tsuzuri.signals import catalogue
from tsuzuri.storage.checksums import canonical_json, fingerprint
from tsuzuri.storage.ledgers import made_with


class Wiring:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.recipes = list(plan.recipes)
        self.shards = list(plan.shards)
        self.image_recipes = [name for name, recipe in plan.recipes.items() if recipe["with_images"]]
        self._settings = cache(self._canonical_settings)
        self.code = cache(self._code)

    def model_files(self, name: str) -> list[str]:
        """Those that a rule makes. A local model is known by its checksum in the settings instead."""
        return self.plan.models[name].downloads

    def picture_model_files(self) -> list[str]:
        names = [*self.plan.config.images.classifiers, *(self.plan.models.keys() & {"faces"})]
        return [
            file for name in names for file in ([FIVE_CLASS_ONNX] if name == "five_class" else self.model_files(name))
        ]

    def all_model_files(self) -> list[str]:
        downloads = [file for name in self.plan.models for file in self.model_files(name)]
        return downloads + ([FIVE_CLASS_ONNX] if "five_class" in self.plan.models else [])

    def result_files(self, recipe: str) -> list[str]:
        return [file for stage in all_stages().values() for file in stage.results(self.plan, self.plan.recipes[recipe])]

    def ledgers_by_stage(self, recipes: Iterable[str]) -> dict[str, list[str]]:
        """Those of every job that these recipes need."""
        found: dict[str, dict[str, None]] = {name: {} for name in all_stages()}
        for recipe in recipes:
            for name, stage in all_stages().items():
                jobs = stage.jobs(self.plan, self.plan.recipes[recipe])
                found[name] |= dict.fromkeys(map(stage.ledger_path.format_map, jobs))
        return {name: list(paths) for name, paths in found.items() if paths}

    def ledgers(self, recipe: str, stages: Iterable[str]) -> list[str]:
        """Those that its release adds up, in the order of `stages`."""
        by_stage = self.ledgers_by_stage([recipe])
        return [path for name in stages if name != "release" for path in by_stage.get(name, ())]

    def settings(self, stage: str, wildcards: Wildcards) -> dict[str, object]:
        return self._settings(stage, tuple(wildcards.items()))

    def _canonical_settings(self, stage: str, wildcards: tuple[tuple[str, str], ...]) -> dict[str, object]:
        # Snakemake compares a parameter's repr, which the order of keys must not change.
        return json.loads(canonical_json(all_stages()[stage].settings(self.plan, dict(wildcards))))

    def tracked_settings(self, stage: str, wildcards: Wildcards) -> dict[str, object]:
        untracked = all_stages()[stage].untracked
        return {key: value for key, value in self.settings(stage, wildcards).items() if key not in untracked}

    def _code(self, stage: str) -> dict[str, int | str]:
        """The revisions of the stage and of its signals, and the versions of the libraries that shape its output."""
        declared = all_stages()[stage]
        signals = catalogue.signals_on(*declared.measures)
        revisions = {"signals": fingerprint({name: catalogue.FAMILY_OF[name].revision for name in signals})}
        return {"revision": declared.revision} | (revisions if signals else {}) | installed_versions(declared.libraries)

    def made_with(self, stage: str, wildcards: Wildcards, inputs: Iterable[str]) -> str:
        return fingerprint([self.code(stage), self.tracked_settings(stage, wildcards), sorted(map(str, inputs))])

    def is_due(self, stage: str, wildcards: Wildcards, inputs: Iterable[str]) -> bool:
        """Whether the job must run, by its own ledger."""
        declared = all_stages()[stage]
        ledger = Path(declared.ledger_path.format_map(wildcards))
        if not ledger.exists():
            return not ledger.is_relative_to(MODEL_LEDGERS)
        is_current = made_with(ledger) == self.made_with(stage, wildcards, inputs)
        return not is_current or declared.due_again(self.plan, wildcards, ledger)

    def request(
        self,
        stage: str,
        wildcards: Wildcards,
        inputs: Mapping[str, str | Sequence[str]],
        outputs: Mapping[str, str],
        threads: int,
        memory_mb: object,
        minutes: object = None,
    ) -> str:
        """All that a job is told, for `running.runner`. Until a job is due, Snakemake may not know its resources."""
        config = self.plan.config
        models = {name: model.path for name, model in self.plan.models.items()}
        if "five_class" in models:
            models |= {"five_class": FIVE_CLASS_ONNX, "five_class_weights": models["five_class"]}
        files = {name: [paths] if isinstance(paths, str) else list(paths) for name, paths in inputs.items()}
        runtime: Runtime = {
            "network": config.network.model_dump(),
            "error_share": config.limits.error_share,
            "profile": config.profile,
            "memory_mb": memory_mb if isinstance(memory_mb, int) else 2000,
            "minutes": minutes if isinstance(minutes, int) else None,
            "models": models,
            "workflow_folder": str(workflow_folder()),
        }
        request: Request = {
            "settings": self.settings(stage, wildcards),
            "wildcards": dict(wildcards),
            "inputs": files,
            "outputs": dict(outputs),
            "threads": threads,
            "runtime": runtime,
            "made_with": self.made_with(stage, wildcards, (path for paths in files.values() for path in paths)),
        }
        return json.dumps(request)
