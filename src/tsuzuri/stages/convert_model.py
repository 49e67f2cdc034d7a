"""Convert the five-class NSFW model from its published TensorFlow.js weights to ONNX."""

from pathlib import Path

from tsuzuri.core.job import Job
from tsuzuri.images.tfjs_to_onnx import convert
from tsuzuri.storage.atomic import write_bytes


def run(job: Job) -> None:
    model = convert(Path(job.runtime["models"]["five_class_weights"]))
    write_bytes(job.outputs["model"], model.SerializeToString(deterministic=True))
