"""Convert the five-class NSFW model from its published TensorFlow.js weights to ONNX."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.atomic import write_bytes

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    weights: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"weights": plan.models["five_class"].checksum}


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.tfjs_to_onnx import convert

    model = convert(Path(job.runtime["models"]["five_class_weights"]))
    write_bytes(job.outputs["model"], model.SerializeToString(deterministic=True))


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["onnx", "numpy", "charset-normalizer"],
    environment="inspect",
    needs=Needs(1000, 0, "run"),
    ledger="models/five-class.onnx",
)
