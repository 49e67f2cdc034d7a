"""A rehearsal of the stages over the whole run, on synthetic tables: python -m benchmarks.whole_run FOLDER MILLIONS...

For each number of image uses in millions, it prints the time, memory and disk that index, gather and choose take.
Each is a process of its own with one thread, and is told that it has MEMORY_MB.

Two pages in three pass their recipe. Every page has 10 lines, two of which its host repeats, and 5 images: its
host's banner, and four of its own. One blog platform holds a third of the images, and a tenth of all URLs are dead.
A tenth of the pages that pass nearly copy another.
"""

import json
import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.timing import PROJECT, last_json, timed
from tsuzuri.config.settings import Config
from tsuzuri.core.job import Job
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.planning.stage import stage_named
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.images import FETCHED, INSPECTED
from tsuzuri.storage.schemas.verdicts import CANDIDATES, DUPLICATES, IMAGE_FACTS, WANTED_URLS

MEMORY_MB = 4000
SHARD_PAGES, USES_IN_A_SHARD = 150_000, 500_000
PAGES_ON_A_HOST = 60
COPIES = SHARD_PAGES // 15
"""The first so many of every third page."""
OUTPUTS = {
    "index": ("findings", "contenders", "duplicates", "image_uses", "wanted"),
    "gather": ("image_facts",),
    "choose": ("chosen",),
}


def signatures(rng):
    own = rng.integers(0, 1 << 16, (SHARD_PAGES, 128), dtype="<u2")
    copies, originals = own[1 : 3 * COPIES : 3], own[2 : 3 * COPIES : 3]
    copies[:] = np.where(rng.random(copies.shape) < 0.9, originals, copies)
    return pa.FixedSizeBinaryArray.from_buffers(pa.binary(256), SHARD_PAGES, [None, pa.py_buffer(own)])


def write_candidates(shards):
    db, hosts = duckdb.connect(config={"threads": 1}), shards * SHARD_PAGES // PAGES_ON_A_HOST
    for shard in range(shards):
        rows = np.arange(SHARD_PAGES)
        minhash = signatures(np.random.default_rng(shard))
        db.register("pages", pa.table({"row": rows, "n": rows + shard * SHARD_PAGES, "minhash": minhash}))
        query = f"""
            SELECT '{shard:04d}' AS shard, row, md5(n::VARCHAR) AS doc_id, 'https://' || url_key AS url, url_key, host,
                   '2024-03-01T00:00:00Z' AS date, 'crawl-data/CC-MAIN-{shard}.warc.gz' AS warc_filename,
                   n AS warc_offset, 9000 AS warc_length, hash(n) AS text_hash, minhash, false AS truncated,
                   1010 AS characters, passed, true AS passes_texts, NULL::VARCHAR AS covers,
                   [if(line < 2, hash(site * 2 + line), hash(-10 * n - line)) FOR line IN range(10)] AS line_hashes,
                   [101 FOR line IN range(10)] AS line_lengths,
                   [{{
                       url: if(image = 0, 'https://' || host || '/images/common/campaign.png',
                               'https://' || image_host || '/wp-content/uploads/2024/03/'
                               || hash(5 * n + image) || '.jpg'),
                       occurrences: 1, judged: passed,
                       partition: if(passed, hash(if(image = 0, host, image_host)) % 256, NULL)
                   }} FOR image IN range(5)] AS images,
                   if(passed, '{{"characters": 1010, "steps": [1, 3, 5, 7, 9]}}', NULL) AS layout
            FROM (
                SELECT *, (hash(n) % {hosts})::BIGINT AS site, 'www.site' || site || '.example' AS host,
                       row % 3 > 0 AS passed, host || '/archives/2024/' || n || '.html' AS url_key,
                       if(site % 3 = 0, 'img.blogs.example', host) AS image_host
                FROM pages
            )
        """
        with CANDIDATES.write(Path(f"candidates/{shard:04d}.parquet")) as table:
            for batch in db.sql(query).to_arrow_reader(5000):
                table.add_batch(batch)
    return {"pages": shards * SHARD_PAGES, "planted_duplicates": shards * COPIES}


def write_images():
    """What fetch and inspect would find for the wanted URLs. One picture in fifty is one of a few common ones."""
    db, numbers = duckdb.connect(config={"threads": 1}), catalogue.signals_on("header", "pixels")
    fixed = {"width": 800, "height": 600, "short_side": 600, "long_side": 800, "aspect_ratio": 4 / 3}
    fixed |= {"scored": 1, "excluded": 0, "banner": 0}
    values = ", ".join(f"{fixed.get(name, '(random() / 4)::FLOAT')} AS {name}" for name in numbers)
    with (
        FETCHED.write(Path("fetched.parquet")) as fetched,
        INSPECTED.write(Path("inspected.parquet"), number_columns(numbers)) as inspected,
    ):
        for wanted in WANTED_URLS.batches(Path("wanted.parquet")):
            db.register("wanted", wanted)
            db.execute("""
                CREATE OR REPLACE TABLE found AS
                SELECT url, if(alive, 'ok', 'not_found') AS outcome, if(alive, sha256(url), NULL) AS sha256,
                       if(alive, 'work/store/packs/' || partition || '/0000.pack', NULL) AS path,
                       if(alive, lot >> 34, NULL) AS "offset", if(alive, lot % 99999, NULL) AS length, lot
                FROM (SELECT *, hash(url) AS lot, lot % 10 > 0 AS alive FROM wanted)
            """)
            fetched.add_batch(db.sql("FROM found").to_arrow_table())
            picture = "printf('%016x', if(lot % 50 = 1, hash(lot % 5000), lot))"
            columns = f"sha256, NULL::VARCHAR AS error, {picture} AS picture, NULL::BLOB AS face_boxes, {values}"
            inspected.add_batch(db.sql(f"SELECT {columns} FROM found WHERE sha256 NOT NULL").to_arrow_table())
    return {}


def run_stage(name):
    config = Config.model_validate({"input": {"warcs": ["unread.warc"]}})
    plan = SimpleNamespace(
        recipes={"default": for_run(flat_recipes(config)[0], config)}, lists=stamp_lists(config, Stamps())
    )
    stage, wildcards = stage_named(name), {"recipe": "default"}
    inputs = {path.stem: [path] for path in Path().glob("*.parquet")} | {
        "candidates": sorted(Path().glob("candidates/*"))
    }
    outputs = {output: Path(f"{output}.parquet") for output in OUTPUTS[name]}
    job = Job(stage.settings(plan, wildcards), inputs, outputs, wildcards, {"memory_mb": MEMORY_MB, "profile": True})
    scratch, done = [0], threading.Event()

    def watch():
        while not done.wait(1):
            with suppress(FileNotFoundError):
                scratch.append(sum(path.stat().st_size for path in Path("work/scratch").rglob("*")))

    threading.Thread(target=watch, daemon=True).start()
    stage.run(job)
    done.set()
    counted = {
        "index": ("duplicates", DUPLICATES),
        "gather": ("image_facts", IMAGE_FACTS),
        "choose": ("chosen", DUPLICATES),
    }
    output, table = counted[name]
    return {
        output: table.open(outputs[output]).metadata.num_rows,
        "scratch_gb": round(max(scratch) / 1e9, 2),
        "output_gb": round(sum(path.stat().st_size for path in outputs.values()) / 1e9, 2),
        "phases_cpu": {phase: round(times["cpu"], 1) for phase, times in job.phases.items()},
    }


def rehearse(folder, millions):
    def step(name):
        cost = timed(sys.executable, "-m", "benchmarks.whole_run", "--step", name, folder, millions, cwd=PROJECT)
        result = {"cpu": round(cost.cpu, 1), "peak_mb": round(cost.peak_mb), **last_json(cost)}
        print(f"{millions} million, {name}: {result}", file=sys.stderr, flush=True)
        return result

    folder.mkdir(parents=True)
    found = {name: step(name) for name in ("candidates", "index")}
    shutil.rmtree(folder / "candidates")
    found |= {name: step(name) for name in ("images", "gather", "choose")}
    shutil.rmtree(folder)
    return found


def at_scale(_, scratch):
    return {millions: rehearse(scratch / "rehearsal", millions) for millions in (5, 30)}


if __name__ == "__main__":
    if sys.argv[1] == "--step":
        action, folder, size = sys.argv[2:]
        os.chdir(folder)
        makers = {
            "candidates": lambda: write_candidates(int(size) * 1_000_000 // USES_IN_A_SHARD),
            "images": write_images,
        }
        print(json.dumps(makers[action]() if action in makers else run_stage(action)))
    else:
        print(
            json.dumps({size: rehearse(Path(sys.argv[1]).resolve() / "rehearsal", int(size)) for size in sys.argv[2:]})
        )
