"""What the rules ask of the plan: which files a job needs, and what to tell it."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tsuzuri.core.locations import workflow_folder
from tsuzuri.planning import exports
from tsuzuri.planning.plan import Plan

FIVE_CLASS_ONNX = "models/five-class.onnx"
PARQUET = "parquet"
"""In place of an extraction's name, for text that came extracted."""


class Wiring:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.recipes = list(plan.recipes)
        self.shards = list(plan.shards)
        self.buckets = [f"{bucket:03d}" for bucket in range(plan.images["buckets"])]
        self.image_recipes = [name for name, recipe in plan.recipes.items() if recipe["with_images"]]

    def extraction(self, recipe: str, shard: str) -> str:
        is_table = self.plan.shards[shard][0]["kind"] == "parquet"
        return PARQUET if is_table else self.plan.recipes[recipe]["extraction_name"]

    def model_files(self, name: str) -> list[str]:
        """Those that a rule makes. A local model is known by its checksum in the settings instead."""
        return self.plan.models[name]["downloads"]

    def classifier_files(self) -> list[str]:
        names = self.plan.config["images"]["classifiers"]
        return [
            file for name in names for file in ([FIVE_CLASS_ONNX] if name == "five_class" else self.model_files(name))
        ]

    def all_model_files(self) -> list[str]:
        downloads = [file for name in self.plan.models for file in self.model_files(name)]
        return downloads + ([FIVE_CLASS_ONNX] if "five_class" in self.plan.models else [])

    def result_files(self, recipe: str) -> list[str]:
        return [
            *exports.files(self.plan, recipe),
            *(
                f"results/{recipe}/{kind}/{shard}.parquet"
                for kind in ("verdicts", "image_verdicts")
                for shard in self.shards
            ),
        ]

    def ledgers(self, name: str) -> list[str]:
        """Those of every job that the recipe's results rest on."""
        recipe, jobs = self.plan.recipes[name], []
        for shard in self.shards:
            extraction = self.extraction(name, shard)
            jobs += (
                [f"ingest/{shard}"] if extraction == PARQUET else [f"harvest/{shard}", f"extract/{extraction}/{shard}"]
            )
            jobs += [f"measure/{extraction}/{shard}"] if recipe["with_signals"] else []
            jobs += [f"score/{extraction}/{shard}"] if recipe["with_perplexity"] else []
            jobs += [f"select/{name}/{shard}", f"assemble/{name}/{shard}"]
        jobs += [f"index/{name}"] if recipe["with_index"] else []
        if recipe["with_images"]:
            jobs += [f"{stage}/{bucket}" for stage in ("fetch", "inspect") for bucket in self.buckets] + [
                f"gather/{name}"
            ]
        return [*(f"work/ledgers/{job}.json" for job in jobs), *exports.ledgers(self.plan, name)]

    def all_ledgers(self) -> list[str]:
        of_recipes = (
            ledger for name in self.recipes for ledger in (*self.ledgers(name), f"work/ledgers/release/{name}.json")
        )
        of_models = [Path(f"work/ledgers/{file}.json") for file in self.all_model_files()]
        # A model that the user copied into models/ has no ledger.
        return [*map(str, filter(Path.exists, of_models)), *dict.fromkeys(of_recipes)]

    def describe_job(
        self,
        wildcards: Mapping[str, str],
        inputs: Iterable[tuple[str, Any]],
        outputs: Mapping[str, str],
        threads: int,
        memory_mb: object,
    ) -> str:
        """The job's files, and the settings that do not shape its output. `tsuzuri.running.runner` reads it."""
        config = self.plan.config
        models = {name: model["path"] for name, model in self.plan.models.items()}
        if "five_class" in models:
            models |= {"five_class": FIVE_CLASS_ONNX, "five_class_weights": models["five_class"]}
        runtime = {
            "network": config["network"],
            "error_share": config["limits"]["error_share"],
            "profile": config["profile"],
            "memory_mb": memory_mb if isinstance(memory_mb, int) else 2000,
            "models": models,
            "workflow_folder": str(workflow_folder()),
        }
        if "pages" in outputs:
            # It can hold a password, and `snakemake --report` shows what the report's job was told.
            runtime["base_url"] = config["input"]["base_url"]
        if "inspected" in outputs:
            runtime["exclude_images"] = self.plan.images["exclude"]
        return json.dumps(
            {
                "wildcards": dict(wildcards),
                "inputs": {name: [files] if isinstance(files, str) else list(files) for name, files in inputs},
                "outputs": outputs,
                "threads": threads,
                "runtime": runtime,
            }
        )
