"""The exports' work over a whole run, on synthetic rows: CPU time and peak memory of each job, in a process of its own.

python benchmarks/exporting.py FOLDER shuffle 20000000   # small samples, through the sort and back
python benchmarks/exporting.py FOLDER tars 50000         # the stages that write `pairs`, with and without `shuffle`
python benchmarks/exporting.py FOLDER pair 30000000      # the stage's joins, after it has read its input
python benchmarks/exporting.py FOLDER subset 30000000    # the same, with a mix and a limit for each host
"""

import argparse
import hashlib
import io
import os
import resource
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
from PIL import Image

from tsuzuri.config.export_options import ExportOptions
from tsuzuri.core.job import Job
from tsuzuri.exports import pairing, shuffling, subsets, whole_run
from tsuzuri.exports.draw import draw_of
from tsuzuri.exports.earlier_pairs import earlier_pairs
from tsuzuri.stages import export, export_numbered, pair, shuffle
from tsuzuri.storage.ledgers import checksums_of
from tsuzuri.storage.schemas.exports import DRAWN, PAIRED
from tsuzuri.storage.schemas.verdicts import PICTURE_USES
from tsuzuri.storage.scratch import BATCH_ROWS, scratch_database

SHARDS, PARTS = 20, 5
RUNTIME = {"memory_mb": 4000, "error_share": 0.2}
OUTPUT = {"with_copy": True, "blur_faces": False, "tokenizer_file": None}


def measured(function, *arguments):
    function(*arguments)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def jobs(name, function, *argument_lists):
    costs = []
    for arguments in argument_lists:
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            costs.append(pool.submit(measured, function, *arguments).result())
    seconds = sum(cpu for cpu, _ in costs)
    print(
        f"{name}: {len(costs)} jobs, {seconds:.1f} CPU s, at most {max(peak for _, peak in costs):,.0f} MB", flush=True
    )
    return seconds


def run_stage(stage, fields):
    stage(job := Job(*fields))
    checksums_of([*job.outputs.values(), *job.extra_outputs])


def store_numbers(shard, rows):
    numbers = range(rows * shard // SHARDS, rows * (shard + 1) // SHARDS)
    samples = ((shuffling.random_key(0, str(n)), (n, f"{n:0100}")) for n in numbers)
    shuffling.store(samples, Path(f"shuffled/{shard}.parquet"))


def read_numbers(part):
    order = shuffling.Order(sorted(Path("shuffled").iterdir()))
    files = [[sum(n for n, _ in samples)] for _, samples in order.files(shuffling.Cut(10_000), part, PARTS)]
    np.save(f"sums-{part}.npy", np.array(files, np.int64).reshape(-1))


def shuffle_numbers(rows):
    jobs("sorting", store_numbers, *((shard, rows) for shard in range(SHARDS)))
    jobs("reading", read_numbers, *((part,) for part in range(PARTS)))
    sums = np.concatenate([np.load(f"sums-{part}.npy") for part in range(PARTS)])
    assert len(sums) == -(-rows // 10_000) and sums.sum() == rows * (rows - 1) // 2


def picture_uses(rows, image):
    paths = [Path(f"input/s_{shard:04}.parquet") for shard in range(SHARDS)]
    for shard, path in enumerate(paths):
        with PICTURE_USES.write(path) as table:
            for n in range(rows * shard // SHARDS, rows * (shard + 1) // SHARDS):
                page = {"doc_id": str(n), "page_url": f"https://a.example/{n}", "host": "a.example", "split_key": 0}
                texts = {"title": "港の日記", "caption": f"朝の港に戻る第{n}漁船", "alt": ""}
                table.add(image | page | texts | {"url": f"https://a.example/{n}.jpg", "signals": {}})
    return paths


def hashed(numbers):
    return numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(1)


def row_batches(rows, schema, columns):
    """As the stage makes them of its input, which it reads row by row. A tenth of the rows lie on one host."""
    for start in range(0, rows, BATCH_ROWS):
        numbers = np.arange(start, min(rows, start + BATCH_ROWS))
        hosts = np.where(numbers % 10, numbers * 7919 % (rows // 30 + 1), 0)
        known = {"shard": numbers * SHARDS // rows, "row": numbers} | columns(numbers, hosts)
        yield pa.table({name: known[name] for name in schema.names}).cast(schema)


def joining(name, table_format, rows, join):
    with scratch_database(Job({}, runtime=RUNTIME, threads=4, name=name), rows * whole_run.ROW_BYTES) as db:
        counts = whole_run.write_outcomes(db, join(db), table_format, Path("outcomes"), list(map(str, range(SHARDS))))
    assert counts.total() == rows
    print(dict(counts))


def choose_pairs(rows):
    def columns(numbers, hosts):
        pictures, repeats = hashed(numbers - (numbers % 7 == 0)), np.where(numbers % 5, numbers, -hosts)
        texts = {"caption_said": hashed(repeats), "caption_pair": pictures, "alt_said": hashed(-hosts - rows)}
        flags = {"failed": numbers < 0, "held_out": hosts % 100 == 1}
        return texts | flags | {"use": hashed(numbers), "picture": pictures, "alt_pair": pictures + np.uint64(1)}

    uses = row_batches(rows, pairing.USES, columns)
    joining("pair", PAIRED, rows, lambda db: pairing.choose_pairs(db, uses, rows, earlier_pairs([]), Path("hashes")))


def draw_subset(rows):
    def columns(numbers, hosts):
        drawn = {"value": numbers * 31 % 1000 / 10, "lot": hashed(numbers), "tokens": numbers % 2000}
        return drawn | {"trains": hosts % 100 != 1, "site": hashed(hosts), "pool": (numbers % 7 > 0) * 1}

    def draw(db):
        options = {"validation_share": 0.01, "max_per_host": 1000, "subset_tokens": 100 * rows, "subset_by": "+a"}
        options = ExportOptions(**options, mix={"science": 0.3})
        subset = subsets.Subset(db, draw_of(options, {"documents": [], "texts": []}, "text"), rows)
        subset.draw(row_batches(rows, subsets.CANDIDATES, columns))
        return subset.outcomes

    joining("subset", DRAWN, rows, draw)


def write_tars(rows):
    """Every pair has one JPEG of about 10 kB, so that copying pictures hides little of the shuffle's cost."""
    jpeg = io.BytesIO()
    Image.effect_mandelbrot((400, 300), (-2, -1, 1, 1), 100).convert("RGB").save(jpeg, "JPEG", quality=90)
    Path("picture.jpg").write_bytes(data := jpeg.getvalue())
    image = {"sha256": hashlib.sha256(data).hexdigest(), "path": "picture.jpg", "offset": 0, "length": len(data)}
    paths = picture_uses(rows, image | {"width": 400, "height": 300})
    paired = (
        {"validation_share": 0},
        {"picture_uses": paths, "earlier": []},
        {"paired": Path("paired.parquet"), "fingerprints": Path("hashes")},
        {},
        RUNTIME,
    )
    jobs("pair", run_stage, (pair.run, paired))
    names = {"recipe": "r", "split": "", "format": "pairs", "population": "pairs", "source": "s"}

    def job(stage, settings, inputs, outputs, **wildcards):
        return stage.run, (settings, inputs, outputs, names | wildcards, RUNTIME)

    def of_shard(path):
        return {"source": [path], "paired": [Path("paired.parquet")], "drawn": [], "tokens": []}

    tars = OUTPUT | {"validation_share": 0, "of_format": {"tar_bytes": 10**9, "jpeg_max_side": None}}
    plain = jobs("export", run_stage, *(job(export, tars, of_shard(path), {}, number=path.stem[2:]) for path in paths))
    seed, stored = {"validation_share": 0, "seed": 0}, [Path("shuffled", path.name) for path in paths]
    sorting = (job(shuffle, seed, of_shard(path), {"shuffled": out}) for path, out in zip(paths, stored, strict=True))
    numbered = tars | {"samples_per_file": 1000, "jobs": PARTS}
    writing = (job(export_numbered, numbered, {"shuffled": stored}, {}, part=str(part)) for part in range(PARTS))
    shuffled = jobs("shuffle", run_stage, *sorting) + jobs("export_numbered", run_stage, *writing)
    print(f"Shuffled tars cost {shuffled / plain:.2f} times the unshuffled.")


if __name__ == "__main__":
    tasks = {
        "shuffle": shuffle_numbers,
        "tars": write_tars,
        "pair": lambda rows: jobs("pair", choose_pairs, [rows]),
        "subset": lambda rows: jobs("subset", draw_subset, [rows]),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new folder for the scratch files")
    parser.add_argument("task", choices=tasks)
    parser.add_argument("rows", type=int)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    os.chdir(arguments.folder)
    tasks[arguments.task](arguments.rows)
