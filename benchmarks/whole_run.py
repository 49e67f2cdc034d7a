"""Rehearsals of the stages over the whole run, on synthetic tables: python -m benchmarks.whole_run FOLDER SIZE...

A size is a number of image uses in millions, for count_lines, index, gather and choose. One such as 5x50 is millions of
documents and of another corpus's fingerprints, for index alone. Each stage is a process of its own with one thread, and
is told that it has MEMORY_MB.

With images, two pages in three pass their recipe. Every page has 10 lines, two of which its host repeats, and 5 images:
its host's banner, and four of its own. One blog platform holds a third of the images, and a tenth of all URLs are dead.
One page in fifteen nearly copies another. Against a corpus, all pages pass, a fifth are captures of one page, and the
corpus holds a near copy of one other page in ten.
"""

import json
import math
import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from benchmarks.timing import PROJECT, last_json, timed
from tsuzuri.config.settings import Config
from tsuzuri.core.job import Job
from tsuzuri.planning.corpora import find_corpora
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.plan import Plan
from tsuzuri.planning.recipes import flat_recipes, for_run, resolved
from tsuzuri.planning.stage import stage_named
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.images import FETCHED, INSPECTED
from tsuzuri.storage.schemas.lines import PAGE_LINES, RECURRING_LINES
from tsuzuri.storage.schemas.signals import FINGERPRINTS
from tsuzuri.storage.schemas.verdicts import (
    CANDIDATES,
    CHOSEN,
    FINDINGS,
    GROUP_MEMBERS,
    IMAGE_FACTS,
    IMAGE_USES,
    WANTED_URLS,
)

MEMORY_MB = 4000
SHARD_PAGES, USES_IN_A_SHARD = 150_000, 500_000
PAGES_ON_A_HOST = 60
COPIES = SHARD_PAGES // 15
"""The first so many of every third page."""
OUTPUTS = {
    "count_lines": {"recurring": RECURRING_LINES},
    "index": {"findings": FINDINGS, "group_members": GROUP_MEMBERS, "image_uses": IMAGE_USES, "wanted": WANTED_URLS},
    "gather": {"image_facts": IMAGE_FACTS},
    "choose": {"chosen": CHOSEN},
}


def signatures(shard):
    rng = np.random.default_rng(shard)
    own = random_signatures(rng, SHARD_PAGES)
    own[1 : 3 * COPIES : 3] = nearly(own[2 : 3 * COPIES : 3], rng)
    return own


def random_signatures(rng, count):
    return rng.bit_generator.random_raw(count * 32).view("<u2").reshape(count, 128)


def nearly(originals, rng):
    return np.where(rng.random(originals.shape) < 0.9, originals, random_signatures(rng, len(originals)))


def as_column(signatures):
    return pa.FixedSizeBinaryArray.from_buffers(pa.binary(256), len(signatures), [None, pa.py_buffer(signatures)])


def write_pages(shards, with_images):
    db, hosts = duckdb.connect(config={"threads": 1}), shards * SHARD_PAGES // PAGES_ON_A_HOST
    images = """[{
        url: if(image = 0, 'https://' || host || '/images/common/campaign.png',
                'https://' || image_host || '/wp-content/uploads/2024/03/' || hash(5 * n + image) || '.jpg'),
        occurrences: 1, judged: passed, partition: if(passed, hash(if(image = 0, host, image_host)) % 256, NULL)
    } FOR image IN range(5)]"""
    for shard in range(shards):
        is_one_page = not with_images and shard % 5 == 4
        minhash = np.ones((SHARD_PAGES, 128), "<u2") if is_one_page else signatures(shard)
        db.register(
            "numbers", pa.table({"n": np.arange(SHARD_PAGES) + shard * SHARD_PAGES, "minhash": as_column(minhash)})
        )
        pages = db.sql(f"""
            SELECT md5(n::VARCHAR) AS doc_id, 'https://' || host || '/archives/2024/' || n || '.html' AS url,
                   '2024-03-01T00:00:00Z' AS date, 'crawl-data/CC-MAIN-{shard}.warc.gz' AS warc_filename,
                   n AS warc_offset, 9000 AS warc_length, hash(url) AS address, hash(site) AS split_key, site, minhash,
                   hash(if({is_one_page}, -1, n)) AS text_hash, text_hash AS extracted_hash, text_hash AS text,
                   false AS truncated, 1010 AS characters, passed, true AS passes_texts, false AS declares_listing,
                   [if(line < 2, hash(site * 2 + line), hash(-10 * n - line)) FOR line IN range(10)] AS line_hashes,
                   [101 FOR line IN range(10)] AS line_lengths, {images if with_images else "NULL"} AS images,
                   if(passed AND {with_images}, '{{"characters": 1010, "steps": [1, 3, 5, 7, 9]}}', NULL) AS layout
            FROM (
                SELECT *, (hash(n) % {hosts})::BIGINT AS site, 'www.site' || site || '.example' AS host,
                       n % 3 > 0 OR NOT {with_images} AS passed,
                       if(site % 3 = 0, 'img.blogs.example', host) AS image_host
                FROM numbers
            )
        """).to_arrow_table()
        tables = {"candidates": CANDIDATES, "documents": DOCUMENTS} | ({"lines": PAGE_LINES} if with_images else {})
        for folder, table_format in tables.items():
            given = [
                name
                for name, _ in table_format.fields
                if name in pages.column_names and pages[name].null_count < len(pages)
            ]
            rows = pa.table(
                {
                    name: pages[name] if name in given else pa.nulls(len(pages), kind)
                    for name, kind in table_format.fields
                }
            )
            with table_format.write(Path(f"{folder}/{shard:04d}.parquet")) as table:
                for batch in rows.to_batches(5000):
                    table.add_batch(batch)
    return {"pages": shards * SHARD_PAGES}


def write_fingerprints(files, shards):
    planted = 0
    for number in range(files):
        rng = np.random.default_rng(10**6 + number)
        minhash = random_signatures(rng, SHARD_PAGES)
        if number < shards and number % 5 != 4:
            minhash[::10] = nearly(signatures(number)[::10], rng)
            planted += len(minhash[::10])
        hashes = rng.bit_generator.random_raw(SHARD_PAGES)
        with FINGERPRINTS.write(Path(f"corpus/{number:04d}.parquet")) as table:
            table.add_batch(pa.table({"text_hash": hashes, "extracted_hash": hashes, "minhash": as_column(minhash)}))
    return {"fingerprints": files * SHARD_PAGES, "planted": planted}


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
    against = ["corpus"] if Path("corpus").exists() else []
    written = {"input": {"warcs": ["unread.warc"]}, "dedup": {"against": against}}
    config = resolved(Config.model_validate(written | ({"exports": ["text"]} if against else {})))
    plan = Plan(config, False, {"default": for_run(flat_recipes(config)[0], config)}, stamp_lists(config, Stamps()))
    plan.corpora = find_corpora(against)
    stage, wildcards = stage_named(name), {"recipe": "default", "cleaning": plan.cleaning("default")}
    inputs = {path.stem: [path] for path in Path().glob("*.parquet")}
    inputs |= {folder: sorted(Path(folder).glob("*")) for folder in ("candidates", "documents", "lines")}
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
    in_corpus = FINDINGS.batches(outputs["findings"], ["corpora"]) if against else ()
    return {
        **{output: table.count([outputs[output]]) for output, table in OUTPUTS[name].items()},
        **({"in_corpus": sum(len(batch.drop_null()) for batch in in_corpus)} if against else {}),
        "scratch_gb": round(max(scratch) / 1e9, 2),
        "output_gb": round(sum(path.stat().st_size for path in outputs.values()) / 1e9, 2),
        "phases_cpu": {phase: round(times["cpu"], 1) for phase, times in job.phases.items()},
    }


def rehearse(folder, size):
    def step(name):
        cost = timed(sys.executable, "-m", "benchmarks.whole_run", "--step", name, folder, size, cwd=PROJECT)
        result = {"cpu": round(cost.cpu, 1), "peak_mb": round(cost.peak_mb), **last_json(cost)}
        print(f"{size} million, {name}: {result}", file=sys.stderr, flush=True)
        return result

    folder.mkdir(parents=True)
    if "x" in size:
        found = {name: step(name) for name in ("pages", "fingerprints", "index")}
    else:
        found = {name: step(name) for name in ("pages", "count_lines", "index")}
        shutil.rmtree(folder / "candidates")
        found |= {name: step(name) for name in ("images", "gather", "choose")}
    shutil.rmtree(folder)
    return found


def at_scale(_, scratch):
    return {size: rehearse(scratch / "rehearsal", size) for size in ("5", "30", "1x10", "5x50")}


def take_step(name, size):
    millions, _, fingerprints = size.partition("x")
    shards = math.ceil(float(millions) * 1e6 / (SHARD_PAGES if fingerprints else USES_IN_A_SHARD))
    if name == "pages":
        return write_pages(shards, with_images=not fingerprints)
    if name == "fingerprints":
        return write_fingerprints(math.ceil(float(fingerprints) * 1e6 / SHARD_PAGES), shards)
    return write_images() if name == "images" else run_stage(name)


if __name__ == "__main__":
    if sys.argv[1] == "--step":
        os.chdir(sys.argv[3])
        print(json.dumps(take_step(sys.argv[2], sys.argv[4])))
    else:
        print(json.dumps({size: rehearse(Path(sys.argv[1]).resolve() / "rehearsal", size) for size in sys.argv[2:]}))
