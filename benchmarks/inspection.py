"""The inspect stage's CPU time against that of the five-class model alone.

    python benchmarks/inspection.py IMAGES FIVE_CLASS_FOLDER

IMAGES is a folder of real pictures, of every size. The stage runs in a fresh process with an empty cache, so its time
includes imports, loading the model and writing the table. The model's time is that of inference alone, timed before and
after the stage, for as many pictures as the stage scored.
"""

import argparse
import hashlib
import json
import os
import platform
import resource
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

LEAST_SIDE = 150


def write_inputs(folder: Path, arguments: argparse.Namespace) -> int:
    from tsuzuri.images.tfjs_to_onnx import convert
    from tsuzuri.storage.schemas.images import FETCHED

    (folder / "model.onnx").write_bytes(convert(arguments.five_class).SerializeToString())
    files = {hashlib.sha256(path.read_bytes()).hexdigest(): path.resolve() for path in arguments.images.iterdir()}
    with FETCHED.write(folder / "fetched.parquet") as table:
        for sha256, path in sorted(files.items()):
            ref = {"sha256": sha256, "path": str(path), "offset": 0, "length": path.stat().st_size}
            table.add(ref | {"url": f"http://images.example/{sha256}", "outcome": "ok"})
    return len(files)


def model_seconds(model: Path, runs: int) -> float:
    """For one picture."""
    import numpy as np
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    feed = {session.get_inputs()[0].name: np.random.default_rng(0).random((1, 224, 224, 3), np.float32)}
    session.run(None, feed)
    start = time.process_time()
    for _ in range(runs):
        session.run(None, feed)
    return (time.process_time() - start) / runs


def run_stage(folder: Path) -> Counter[str]:
    from tsuzuri.core.job import Job
    from tsuzuri.stages import inspect

    os.chdir(folder)
    small = {"name": "small", "signal": "short_side", "reject_if": "<", "threshold": LEAST_SIDE}
    settings = {"bucket": 0, "buckets": 1, "classifiers": {"five_class": "0"}, "size_criteria": [[small]]}
    job = Job(
        settings | {"own_signals": {}, "exclude_images": []},
        {"fetched": [Path("fetched.parquet")]},
        {"inspected": Path("inspected.parquet")},
        runtime={"models": {"five_class": "model.onnx"}},
    )
    inspect.run(job)
    return job.ledger.tallies["inspection"]


def stage_seconds(folder: Path) -> tuple[float, Counter[str]]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        outcomes = fresh.submit(run_stage, folder).result()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("images", type=Path, help="a folder of pictures")
    parser.add_argument("five_class", type=Path, help="the folder with the model's TensorFlow.js files")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        images = write_inputs(folder, parser.parse_args())
        before = model_seconds(folder / "model.onnx", -(-images // 4))
        stage, outcomes = stage_seconds(folder)
        model = (before + model_seconds(folder / "model.onnx", -(-images // 4))) / 2 * outcomes["scored"]
    seconds = {"model_cpu_seconds": round(model, 2), "inspect_cpu_seconds": round(stage, 2)}
    setup = {"machine": platform.machine(), "images": images, "scored": outcomes["scored"]}
    print(json.dumps(setup | seconds | {"ratio": round(stage / model, 3)}))


if __name__ == "__main__":
    main()
