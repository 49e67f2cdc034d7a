"""The inspect stage's CPU time against that of the five-class model alone.

    python benchmarks/inspection.py WEB_SAMPLE FIVE_CLASS_FOLDER [--images 5000] [--sizes web|large|original]

Each image is a random crop of one of the sample's, in that image's format, and large enough to be scored. The stage
runs in a fresh process with an empty cache, so its time includes imports, loading the model and writing the table.
The model's time is that of inference alone, half of it taken before the stage and half after.
"""

import argparse
import hashlib
import json
import os
import platform
import random
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

LEAST_SIDE = 150
LONG_SIDES = {(LEAST_SIDE, 256): 145, (256, 512): 156, (512, 1024): 86, (1024, 2048): 26}
"""Millions of LAION-400M's images, which come from Common Crawl, by longer side. The two outer bounds are ours."""
SIZES = {"web": LONG_SIDES, "large": dict(list(LONG_SIDES.items())[1:]), "original": None}
SAVING: dict[str, dict[str, int]] = {"JPEG": {"quality": 85}, "WEBP": {"method": 2}, "AVIF": {"speed": 10}}


def crops(sample: Path, sizes: str) -> Iterator[tuple[bytes, int]]:
    """Distinct files without end, each with its number of pixels."""
    from PIL import Image

    sources = [Image.open(path) for path in sorted((sample / "images").iterdir()) if path.suffix != ".svg"]
    chance, seen = random.Random(0), set()
    for source in cycle(source for source in sources if min(source.size) >= LEAST_SIDE):
        width, height = (max(LEAST_SIDE, round(side * chance.uniform(0.95, 1))) for side in source.size)
        left, top = chance.randint(0, source.width - width), chance.randint(0, source.height - height)
        picture = source.crop((left, top, left + width, top + height))
        if shares := SIZES[sizes]:
            (bounds,) = chance.choices(list(shares), list(shares.values()))
            scale = chance.uniform(*bounds) / max(picture.size)
            picture = picture.resize([max(LEAST_SIDE, round(side * scale)) for side in picture.size])
        options = SAVING.get(str(source.format), {}) | {"progressive": "progressive" in source.info}
        stream = BytesIO()
        picture.save(stream, source.format, exif=source.getexif().tobytes(), **options)
        if (digest := hashlib.sha256(stream.getvalue()).digest()) not in seen:
            seen.add(digest)
            yield stream.getvalue(), picture.width * picture.height


def write_inputs(folder: Path, arguments: argparse.Namespace) -> dict[str, float]:
    from tsuzuri.images.tfjs_to_onnx import convert
    from tsuzuri.storage.schemas.images import FETCHED

    (folder / "model.onnx").write_bytes(convert(arguments.five_class).SerializeToString())
    rows, pixels = [], 0
    with (folder / "images.pack").open("wb") as pack:
        for data, area in islice(crops(arguments.web_sample, arguments.sizes), arguments.images):
            sha256 = hashlib.sha256(data).hexdigest()
            rows.append({"sha256": sha256, "path": pack.name, "offset": pack.tell(), "length": pack.write(data)})
            pixels += area
        stored = pack.tell()
    with FETCHED.write(folder / "fetched.parquet") as table:
        for row in sorted(rows, key=lambda row: row["sha256"]):
            table.add(row | {"url": f"http://images.example/{row['sha256']}", "outcome": "ok"})
    return {"mean_megapixels": round(pixels / len(rows) / 1e6, 2), "mean_kilobytes": round(stored / len(rows) / 1e3)}


def model_seconds(model: Path, runs: int) -> float:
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
    return time.process_time() - start


def run_stage(folder: Path) -> Counter[str]:
    from tsuzuri.core.job import Job
    from tsuzuri.stages import inspect

    os.chdir(folder)
    small = {"name": "small", "signal": "short_side", "reject_if": "<", "threshold": LEAST_SIDE}
    job = Job(
        {"bucket": 0, "buckets": 1, "classifiers": {"five_class": "0"}, "size_criteria": [[small]], "revision": 1},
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


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("web_sample", type=Path, help="the unpacked sample, with its images/ folder")
    parser.add_argument("five_class", type=Path, help="the folder with the model's TensorFlow.js files")
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument(
        "--sizes", choices=SIZES, default="web", help="LAION-400M's, those from 256 px, or the sample's"
    )
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = write_inputs(folder, arguments)
        model = model_seconds(folder / "model.onnx", arguments.images // 2)
        stage, outcomes = stage_seconds(folder)
        model += model_seconds(folder / "model.onnx", arguments.images - arguments.images // 2)
    if outcomes != {"scored": arguments.images}:
        sys.exit(f"Not every image was scored: {dict(outcomes)}")
    seconds = {"model_cpu_seconds": round(model, 2), "inspect_cpu_seconds": round(stage, 2)}
    setup = {"machine": platform.machine(), "images": arguments.images, "sizes": arguments.sizes}
    print(json.dumps(setup | made | seconds | {"ratio": round(stage / model, 3)}))


if __name__ == "__main__":
    main(sys.argv[1:])
