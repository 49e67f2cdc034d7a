"""The whole job, from a WARC file through pictures on loopback to tar files, and what one more picture costs it.

The server's time is not counted. `TSUZURI_IMG2DATASET` names the img2dataset program.
"""

import os
import sys
import time

import numpy as np
import pyarrow.parquet as pq

from benchmarks.illustrated_crawl import serving
from benchmarks.plain_pictures import open_model
from benchmarks.timing import PROJECT, last_json, stage_costs, timed, workflow
from benchmarks.workflow import baseline_cost

MODEL = "models/five-class.onnx"
DEAD_SHARE = 0.4
"""These pages would give 4,000 pictures. A file of Common Crawl gives about 2,400, going by MOMIJI's yield."""


def _tsuzuri(inputs, warc, folder):
    """The crawl repeats its pages, so duplicate removal is off."""
    config = {
        "input": {"warcs": [warc]},
        "images": {"source": "download", "classifiers": ["five_class"]},
        "models": {"five_class": inputs.five_class},
        "network": {"allow": True, "allow_private_addresses": True},
        "dedup": {"enabled": False},
        "exports": ["webdataset"],
    }
    cost = workflow(folder, config)
    quick = pq.read_table(folder / "work/inspected", columns=["quick_score"])["quick_score"].to_pylist()
    counts = {"fetched": len(quick), "scored": len(quick) - quick.count(None), "scored_exactly": quick.count(0)}
    stages = {name: stage["cpu"] for name, stage in stage_costs(folder).items()}
    return {"cpu": cost.cpu, **counts, "stages": stages}


def _plainly(text_cpu, ours, scratch):
    """It is given the URLs that Tsuzuri fetched and the converted model, and re-encodes only what is no JPEG."""
    urls = pq.read_table(ours / "work/fetched", columns=["url"])
    pq.write_table(urls, scratch / "urls.parquet")  # img2dataset would split a line of text at its commas.
    options = "--output_format=webdataset --resize_mode=no --skip_reencode=True --extract_exif=False --thread_count=64"
    files = f"--url_list={scratch / 'urls.parquet'}", "--input_format=parquet", f"--output_folder={scratch / 'tars'}"
    download = timed(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset", *files, *options.split())
    script = PROJECT / "benchmarks/plain_pictures.py"
    model = timed(sys.executable, script, ours / MODEL, scratch / "tars", scratch / "kept.tar")
    stages = {"baseline": text_cpu, "img2dataset": download.cpu, "model": model.cpu}
    return {"cpu": sum(stages.values()), "urls": len(urls), **last_json(model), "stages": stages}


def against_plain_job(inputs, scratch):
    os.environ.update(no_proxy="*", NO_ALBUMENTATIONS_UPDATE="1")
    warc, found = inputs.illustrated_crawl, {}
    text_cpu = baseline_cost(inputs, warc, scratch)["cpu"]
    for name, dead_share in (("some_hosts_dead", DEAD_SHARE), ("all_live", 0)):
        with serving(inputs.site_images, dead_share):
            ours = _tsuzuri(inputs, warc, scratch / name / "run")
            plain = _plainly(text_cpu, scratch / name / "run", scratch / name)
        found[name] = {"tsuzuri": ours, "plainly": plain, "times_as_fast": plain["cpu"] / ours["cpu"]}
    return found


def _model_seconds(model, runs=100):
    classify, batch = open_model(model), np.random.default_rng(0).random((1, 224, 224, 3), np.float32)
    classify(batch)
    start = time.thread_time()
    for _ in range(runs):
        classify(batch)
    return (time.thread_time() - start) / runs


def one_more_picture(inputs, scratch):
    """The same pages with and without their pictures. The difference includes exporting the pages that have some."""
    os.environ.update(no_proxy="*")
    bare, illustrated = inputs.japanese_pages(with_pictures=False), inputs.japanese_pages(with_pictures=True)
    with serving(inputs.site_images):
        without = _tsuzuri(inputs, bare, scratch / "without")
        before = _model_seconds(scratch / "without" / MODEL)
        ours = _tsuzuri(inputs, illustrated, scratch / "with")
    model = (before + _model_seconds(scratch / "with" / MODEL)) / 2
    ratios = {f"each_{kind}": (ours["cpu"] - without["cpu"]) / ours[kind] / model for kind in ("fetched", "scored")}
    return {"without": without, "with": ours, "model_ms": 1000 * model, "times_the_model": ratios}
