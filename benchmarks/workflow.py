"""The whole workflow, its stages, its exports and the commands, beside the baseline and datatrove."""

import gzip
import json
import shutil
import statistics
from itertools import product
from pathlib import Path

from benchmarks.timing import TSUZURI, last_json, stage_costs, timed, workflow
from tsuzuri.storage.checksums import fingerprint

# The crawl repeats its pages, so duplicate removal would leave the later stages little to do.
TEXT_ONLY = {"images": {"source": "none"}, "dedup": {"enabled": False}}
EVERY_EXPORT = ["momiji", "text", "vila", "obelics", "webdataset", "public"]


def baseline_cost(inputs, warc, scratch):
    def on(file):
        return last_json(timed("uv", "run", "--script", inputs.baseline, file, scratch / "baseline.jsonl"))

    on(next((inputs.web_sample / "warc").glob("dolma*")))  # So that it does not pay for compiling its bytecode.
    return on(warc)


def _median_run(folder, warc, recipe, hints, baseline, runs=3):
    config = {"input": {"warcs": [warc], "language_hints": hints}, "recipes": [recipe], **TEXT_ONLY}
    costs = sorted(((workflow(folder, config), stage_costs(folder)) for _ in range(runs)), key=lambda run: run[0].cpu)
    cost, stages = costs[runs // 2]
    checksums = (folder / "results" / recipe / "SHA256SUMS").read_text().splitlines()
    return {
        "cpu": cost.cpu,
        "cpu_of_each_run": [run[0].cpu for run in costs],
        "times_baseline": baseline["cpu"] / cost.cpu,
        "peak_mb": cost.peak_mb,
        "stages": stages,
        "snakemake_and_report_cpu": cost.cpu - sum(stage["cpu"] for stage in stages.values()),
        "exports": fingerprint([line for line in checksums if "  momiji/" in line or "  text/" in line]),
    }


def against_baseline(inputs, scratch):
    """`exports` is a fingerprint of the exported files, which the guesses must not change."""
    found = {"baseline": (baseline := baseline_cost(inputs, inputs.crawl, scratch))}
    for recipe, hints in product(("default", "momiji", "abeja"), (True, False)):
        name, runs = f"{recipe} {'with' if hints else 'without'} guesses", 3 if recipe == "default" else 1
        found[name] = _median_run(scratch / "run", inputs.crawl, recipe, hints, baseline, runs)
    return found


def with_books(inputs, scratch):
    baseline = baseline_cost(inputs, inputs.crawl_with_books, scratch)
    return {"baseline": baseline, "default": _median_run(scratch, inputs.crawl_with_books, "default", True, baseline)}


def against_datatrove(inputs, scratch):
    def on(warc):
        return last_json(timed("uv", "run", "--script", Path(__file__).with_name("peer_datatrove.py"), warc))

    on(next((inputs.web_sample / "warc").glob("dolma*")))
    peer = on(inputs.crawl)
    return {"datatrove": peer, "default": _median_run(scratch, inputs.crawl, "default", True, peer)}


def changed_threshold(inputs, scratch):
    config = {"input": {"warcs": [inputs.crawl]}, **TEXT_ONLY}
    workflow(scratch, config)
    start_up = workflow(scratch, config, fresh=False)
    recipes = ({"name": "default", "extends": "default", "thresholds": {"too_short": n}} for n in (300, 200, 100))
    again = [workflow(scratch, config | {"recipes": [recipe]}, fresh=False).cpu for recipe in recipes]
    return {"start_up_cpu": start_up.cpu, "again_cpu": statistics.median(again), "cpu_of_each_run": again}


def _copies(crawl, folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    return [shutil.copy(crawl, folder / f"{number}.warc.gz") for number in range(count)]


def two_cores(inputs, scratch):
    config = {"input": {"warcs": _copies(inputs.crawl, scratch / "copies", 6)}, **TEXT_ONLY}
    one, two = (workflow(scratch / "run", config, cores=cores).wall for cores in (1, 2))
    return {"shards": 6, "one_core_wall": one, "two_cores_wall": two, "speed_up": one / two}


def ten_times_the_input(inputs, scratch):
    """One shard, so that each job sees ten times as much."""
    copies, found = _copies(inputs.crawl, scratch / "copies", 10), {}
    for count in (1, 10):
        config = {"input": {"warcs": copies[:count], "shard_size": 10}, **TEXT_ONLY}
        cost = workflow(scratch / "run", config)
        stored = {
            part.name: sum(file.stat().st_size for file in part.rglob("*")) >> 10
            for part in [*(scratch / "run/work").glob("*/"), scratch / "run/results"]
        }
        found[count] = {"cpu": cost.cpu, "stages": stage_costs(scratch / "run"), "kilobytes": stored}
    return found


def whole_crawl_plan(_, scratch):
    crawl = "CC-MAIN-2024-10"
    paths = "".join(f"crawl-data/{crawl}/segments/{n // 900}/warc/CC-MAIN-{n:05d}.warc.gz\n" for n in range(90_000))
    (scratch / "work/crawls").mkdir(parents=True)
    (scratch / f"work/crawls/{crawl}.paths.gz").write_bytes(gzip.compress(paths.encode()))
    config = {"input": {"crawls": [crawl], "base_url": "http://127.0.0.1:9/"}, "network": {"allow": True}}
    cost = workflow(scratch, config, "--dry-run", fresh=False, cores=8)
    jobs = int(next(line for line in cost.output.splitlines() if line.startswith("total")).split()[1])
    return {"files": 90_000, "jobs": jobs, "wall": cost.wall, "peak_mb": cost.peak_mb}


def exports_and_commands(inputs, scratch):
    found = {"sample": workflow(scratch / "sample", {}, cores=8)._asdict() | {"output": None}}
    for size, config in (("small", {}), ("large", {"input": {"warcs": [inputs.crawl]}, **TEXT_ONLY})):
        run = scratch / size
        workflow(run, config | {"exports": EVERY_EXPORT})
        shard = next((run / "results/default/public").glob("*.jsonl.gz"))
        url = json.loads(gzip.decompress(shard.read_bytes()).splitlines()[0])["url"]
        archive = inputs.crawl.parent if config else run / "sample/warcs"
        found[size] = {
            "stages": stage_costs(run),
            "explain_url_wall": timed(TSUZURI, "explain", url, "--directory", run).wall,
            "regenerate_cpu": timed(
                TSUZURI, "regenerate", shard.parent, "--archive", archive, "--output", run / "again"
            ).cpu,
            "verify_wall": workflow(run, config | {"exports": EVERY_EXPORT}, "verify", fresh=False).wall,
        }
    pages = sorted((inputs.web_sample / "ja").iterdir(), key=lambda page: page.stat().st_size)
    commands = {
        "help": ["--help"],
        "explain_median_page": ["explain", pages[len(pages) // 2]],
        "explain_largest_page": ["explain", pages[-1]],
        "explain_largest_page_momiji": ["explain", pages[-1], "--recipe", "momiji"],
        "explain_all_pages": ["explain", "--json", *pages],
    }
    for name, arguments in commands.items():
        found[f"{name}_wall"] = statistics.median(timed(TSUZURI, *arguments, cwd=scratch).wall for _ in range(3))
    found["init_wall"] = timed(TSUZURI, "init", scratch / "new").wall
    return found
