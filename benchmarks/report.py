"""Times the report stage, `tsuzuri status` and `tsuzuri show` on the sample, and on a run folder of many shards.

    python benchmarks/report.py [--shards 1000] [--pages 2000]

The ledgers are the sample's, copied for each shard and swollen to a crawl's: 100 WARC files, 500 hosts of their own,
wide histograms, and examples of their own with thumbnails of noise, which compresses worse than any photograph.
Each shard's tables repeat the sample's pages under URLs of their own.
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
from contextlib import chdir
from pathlib import Path
from random import Random

import pyarrow as pa
from PIL import Image

from tsuzuri.core.ledger import EXAMPLES_PER_GROUP, ExamplePart, bin_of
from tsuzuri.core.locations import workflow_folder
from tsuzuri.judging.accounting import LISTED_HOSTS
from tsuzuri.judging.examples import KEPT_IMAGES, THUMBNAIL_SIDE
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.stage import all_stages
from tsuzuri.progress.state import STATE
from tsuzuri.running.wiring import Wiring
from tsuzuri.storage.ledgers import JobRecord, read_record, write_record
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.verdicts import FINAL, IMAGE_VERDICTS, VERDICTS
from tsuzuri.storage.tables import TableFormat

FILES_PER_SHARD = 100
RUN_STAGE = (
    "import sys, pathlib, tsuzuri.running.runner as r;"
    "sys.exit(r.run_stage('report', pathlib.Path('report.log'), sys.stdin))"
)
RUN_COMMAND = "import sys, tsuzuri.commands.main as m; sys.exit(m.main())"


def noise_thumbnail(random: Random) -> ExamplePart:
    file = io.BytesIO()
    pixels = random.randbytes(3 * THUMBNAIL_SIDE**2)
    Image.frombytes("RGB", (THUMBNAIL_SIDE, THUMBNAIL_SIDE), pixels).save(file, "JPEG", quality=70)
    return {"kind": "image", "text": "", "jpeg": base64.b64encode(file.getvalue()).decode()}


def swell(record: JobRecord, shard: int, random: Random, thumbnails: list[ExamplePart]) -> JobRecord:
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


def whole(table: TableFormat, pattern: str) -> pa.Table:
    return pa.concat_tables(batch for path in sorted(Path().glob(pattern)) for batch in table.batches(path))


def write(table: TableFormat, rows: pa.Table, path: Path) -> None:
    with table.write(path, [(each.name, each.type) for each in rows.schema][len(table.fields) :]) as file:
        for start in range(0, len(rows), table.group_rows):
            file.add_batch(rows.slice(start, table.group_rows))


def multiply(shards: int, pages: int) -> None:
    """Turn the sample's run folder into one of that many shards."""
    plan, random = Plan.load(), Random(0)
    first, names = next(iter(plan.shards)), [f"copy_{shard:04}" for shard in range(shards)]
    thumbnails = [noise_thumbnail(random) for _ in range(KEPT_IMAGES)]
    for original in (Path(path) for path in Wiring(plan).ledgers("default", all_stages()) if first in path):
        for shard, name in enumerate(names):
            copy = Path(str(original).replace(first, name))
            write_record(copy, swell(read_record(original), shard, random, thumbnails))

    verdicts = whole(VERDICTS, "results/default/verdicts/*")
    repeated = [row % len(verdicts) for row in range(pages)]
    verdicts = verdicts.take(repeated)
    linked = {
        "work/documents/fast": (DOCUMENTS, repeated),
        "work/final/default": (FINAL, None),
        "work/final_text/default": (FINAL, None),
        "results/default/image_verdicts": (IMAGE_VERDICTS, None),
    }
    for folder, (table, rows) in linked.items():
        stored = whole(table, f"{folder}/*")
        write(table, stored.take(rows) if rows else stored, Path(folder, "all"))
        for name in names:
            Path(folder, f"{name}.parquet").hardlink_to(Path(folder, "all"))
    for name in names:
        urls = pa.array(f"https://{name}.example/{row}" for row in range(pages))
        own = verdicts.set_column(verdicts.schema.get_field_index("url"), "url", urls)
        write(VERDICTS, own, Path(f"results/default/verdicts/{name}.parquet"))

    plan.sources, plan.remembered = dict.fromkeys(names, plan.sources[first]), {}
    plan.shards = dict.fromkeys(names, plan.shards[first])
    plan.config = plan.config.model_copy(update={"images": plan.config.images.model_copy(update={"buckets": 1})})
    plan.save()
    STATE.unlink()


def timed(*arguments: str, told: str = "") -> dict[str, float]:
    Path("request").write_text(told, encoding="utf-8")
    started = time.perf_counter()
    with Path("request").open("rb") as request:
        process = subprocess.Popen([sys.executable, "-c", *arguments], stdin=request, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    return {
        "wall_seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
    }


def time_all() -> dict[str, object]:
    wiring = Wiring(Plan.load())
    inputs = {
        "ledgers": wiring.ledgers("default", all_stages()),
        "releases": ["work/ledgers/release/default.json"],
        "verdicts": [],
    }
    outputs = {"html": "timed/report.html", "figures": "timed/figures", "tables": "timed/tables"}
    return {
        "shards": len(wiring.plan.shards),
        "ledgers": len(inputs["ledgers"]),
        "report": timed(RUN_STAGE, told=wiring.request("report", {"recipe": "default"}, inputs, outputs, 1, None)),
        "html_mb": round(Path(outputs["html"]).stat().st_size / 1e6, 2),
        "status": timed(RUN_COMMAND, "status"),
        "show_kept": timed(RUN_COMMAND, "show", "--kept", "--output", "kept.html"),
        "show_rejected": timed(RUN_COMMAND, "show", "--rejected-by", "too_short", "--output", "rejected.html"),
    }


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shards", type=int, default=1000)
    parser.add_argument("--pages", type=int, default=2000, help="in each shard")
    arguments = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        sample = ["--snakefile", str(workflow_folder() / "Snakefile"), "--cores", "2"]
        subprocess.run([sys.executable, "-m", "snakemake", *sample], check=True, capture_output=True)
        small = time_all()
        multiply(arguments.shards, arguments.pages)
        print(json.dumps({"machine": platform.machine(), "sample": small, "large": time_all()}))


if __name__ == "__main__":
    main(sys.argv[1:])
