"""Times the report stage on the ledgers of many shards.

    python benchmarks/report.py [--shards 1000]

The ledgers are the sample's, copied for each shard and swollen to a crawl's: 100 WARC files, 500 hosts of their own,
wide histograms, and examples of their own with thumbnails of noise, which compresses worse than any photograph.
"""

import argparse
import base64
import io
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from PIL import Image

from tsuzuri.core.ledger import EXAMPLES_PER_GROUP, bin_of
from tsuzuri.core.locations import workflow_folder
from tsuzuri.judging.examples import KEPT_IMAGES, THUMBNAIL_SIDE
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.rule_settings import rule_settings
from tsuzuri.planning.wiring import Wiring
from tsuzuri.stages.assemble import LISTED_HOSTS
from tsuzuri.storage.ledgers import JobRecord, read_record, write_record

FILES_PER_SHARD = 100
RUN_STAGE = (
    "import sys, pathlib, tsuzuri.running.runner as r;"
    "sys.exit(r.run_stage('report', pathlib.Path('report.log'), sys.stdin))"
)


def noise_thumbnail(random: Random) -> dict[str, str]:
    file = io.BytesIO()
    pixels = random.randbytes(3 * THUMBNAIL_SIDE**2)
    Image.frombytes("RGB", (THUMBNAIL_SIDE, THUMBNAIL_SIDE), pixels).save(file, "JPEG", quality=70)
    return {"kind": "image", "text": "", "jpeg": base64.b64encode(file.getvalue()).decode()}


def swell(record: JobRecord, shard: int, random: Random, thumbnails: list[dict[str, str]]) -> JobRecord:
    ledger = record.ledger
    for bins in ledger.histograms.values():
        bins.update(random.choices(range(bin_of(0), max(bins) + 1), k=300))
    for group, examples in ledger.examples.items():
        example = next(iter(examples.values()))
        if group == "kept":
            example["segments"] = [each for each in example["segments"] if each["kind"] == "text"] + thumbnails
        ledger.examples[group] = {random.randbytes(8).hex(): example for _ in range(EXAMPLES_PER_GROUP)}
    if "hosts" in ledger.tallies:
        ledger.tallies["hosts"] = Counter({f"{shard}-{host}.example": 1 + host for host in range(LISTED_HOSTS)})
    if "files" in record.facts:
        names = (
            f"crawl-data/CC-MAIN-2024-10/segments/{shard:016}/warc/{n:060}.warc.gz" for n in range(FILES_PER_SHARD)
        )
        record.facts["files"] = [record.facts["files"][0] | {"name": name, "bytes": 10**9} for name in names]
    return record


def write_ledgers(folder: Path, wiring: Wiring, shards: int) -> list[Path]:
    random = Random(0)
    thumbnails = [noise_thumbnail(random) for _ in range(KEPT_IMAGES)]
    originals = [folder / path for path in wiring.ledgers("default")]
    paths = [path for path in originals if path.stem not in wiring.shards]
    for shard in range(shards):
        for original in (path for path in originals if path.stem == wiring.shards[shard % len(wiring.shards)]):
            paths.append(original.with_stem(f"copy_{shard:04}"))
            write_record(paths[-1], swell(read_record(original), shard, random, thumbnails))
    return paths


def time_report(folder: Path, wiring: Wiring, ledgers: list[Path]) -> dict[str, float]:
    wildcards = {"recipe": "default"}
    inputs = {"ledgers": list(map(str, ledgers)), "releases": ["work/ledgers/release/default.json"]}
    outputs = {"html": "timed/report.html", "figures": "timed/figures", "tables": "timed/tables"}
    job = wiring.describe_job(wildcards, inputs.items(), outputs, 1, None)
    (folder / "request").write_text(f"{rule_settings(wiring.plan, 'report', wildcards)}\n{job}\n", encoding="utf-8")
    started = time.perf_counter()
    with (folder / "request").open("rb") as request:
        process = subprocess.Popen([sys.executable, "-c", RUN_STAGE], stdin=request, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The report stage failed.")
    return {
        "wall_seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_memory_mb": round(usage.ru_maxrss / 1000),
        "html_mb": round((folder / outputs["html"]).stat().st_size / 1e6, 2),
    }


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shards", type=int, default=1000)
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sample = ["--snakefile", workflow_folder() / "Snakefile", "--directory", folder, "--cores", "2"]
        subprocess.run([sys.executable, "-m", "snakemake", *map(str, sample)], check=True, capture_output=True)
        wiring = Wiring(Plan.load(folder))
        ledgers = write_ledgers(folder, wiring, arguments.shards)
        setup = {"machine": platform.machine(), "shards": arguments.shards, "ledgers": len(ledgers)}
        setup["ledger_mb"] = round(sum(path.stat().st_size for path in ledgers) / 1e6)
        print(json.dumps(setup | time_report(folder, wiring, ledgers)))


if __name__ == "__main__":
    main(sys.argv[1:])
