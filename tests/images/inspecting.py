"""Running the inspect stage on a few pictures, in the working directory."""

import hashlib
from pathlib import Path

import onnx
import onnx.parser

from tsuzuri.core.job import Job
from tsuzuri.stages import inspect
from tsuzuri.storage.checksums import sha256_of_file
from tsuzuri.storage.schemas.images import FETCHED, INSPECTED


def small_model(classes, step="Abs"):
    """Scores that follow the picture's brightness, in no time. With `step="Log"`, a black picture gets NaN."""
    path = Path(f"{classes}-{step}.onnx")
    text = f"""<ir_version: 8, opset_import: ["": 17]>
    small (float[1, 224, 224, 3] picture) => (float[1, {classes}] scores)
    <float[1, {classes}] weights = {{{", ".join(f"0.{n + 1}" for n in range(classes))}}}> {{
        mean = ReduceMean<keepdims=0>(picture)
        level = {step}(mean)
        logits = Mul(level, weights)
        scores = Softmax(logits)
    }}"""
    onnx.save(onnx.parser.parse_model(text), path)
    return path


def checksum(data):
    return hashlib.sha256(data).hexdigest()


def fetched(images, name="a"):
    pack, table, refs = Path(f"{name}.pack"), Path(f"{name}.parquet"), []
    with pack.open("wb") as stream:
        for data in images:
            refs.append({"sha256": checksum(data), "path": str(pack), "offset": stream.tell(), "length": len(data)})
            stream.write(data)
    with FETCHED.write(table) as rows:
        for ref in sorted(refs, key=lambda ref: ref["sha256"]):
            rows.add({"url": "http://a.example/", "outcome": "ok", **ref})
        rows.add({"url": "http://a.example/gone", "outcome": "http_404"})
    return table


def at_least(side):
    return [{"name": "small", "signal": "short_side", "reject_if": "<", "threshold": side}]


def run(tables, models=None, threads=1, exclude=(), **settings):
    """The rows by checksum, and the tally."""
    models = models or {"five_class": small_model(5)}
    classifiers = {name: sha256_of_file(path) for name, path in models.items() if name != "faces"}
    defaults = {"bucket": 0, "buckets": 1, "classifiers": classifiers, "size_criteria": [at_least(150)]}
    defaults |= {"on_demand": [], "screened_criteria": None}
    defaults |= {"face_model": None, "blur_faces": False, "own_signals": {}, "exclude_images": exclude}
    job = Job(
        defaults | settings,
        {"fetched": tables},
        {"inspected": Path("inspected.parquet")},
        runtime={"models": models, "error_share": 0.2},
        threads=threads,
    )
    inspect.run(job)
    rows = list(INSPECTED.read(job.outputs["inspected"]))
    assert [row["sha256"] for row in rows] == sorted({row["sha256"] for row in rows})
    return {row["sha256"]: row for row in rows}, job.ledger.tallies.get("inspection", {})
