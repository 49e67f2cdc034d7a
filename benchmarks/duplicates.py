"""The index stage on random signatures, a tenth of them near duplicates. Each step is a process of its own."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks.timing import PROJECT, last_json, timed
from tsuzuri.core.job import Job
from tsuzuri.stages import index
from tsuzuri.storage.schemas.verdicts import CANDIDATES, FINDINGS

SHARD_ROWS = 100_000
LINES = 10
MEMORY_MB = 2000
RULES = {"urls": True, "texts": True, "near": 0.75, "recurring_line_pages": 5, "recurring_line_share": 0.05}


def write_shard(path, number):
    """Its first tenth copies a part of the shard before it, with a tenth of each signature changed."""

    def signatures(seed):
        return np.random.default_rng(seed).integers(0, 1 << 16, (SHARD_ROWS, 128), dtype="<u2")

    rng, own, tenth = np.random.default_rng([number, 1]), signatures(number + 1), SHARD_ROWS // 10
    original = signatures(number if number else 1)[(number == 0) * tenth + tenth :][:tenth]
    own[:tenth] = np.where(rng.random((tenth, 128)) < 0.9, original, own[:tenth])
    urls = [f"https://host{row % 5000}.example/{number}/{row}" for row in range(SHARD_ROWS)]
    lines = rng.integers(0, 1 << 63, SHARD_ROWS * LINES, dtype="u8")
    columns = {name: pa.nulls(SHARD_ROWS, kind) for name, kind in CANDIDATES.fields} | {
        "shard": [path.stem] * SHARD_ROWS,
        "row": np.arange(SHARD_ROWS),
        "doc_id": [rng.bytes(18).hex() for _ in urls],
        "url": urls,
        "url_key": urls,
        "host": [url.split("/")[2] for url in urls],
        "date": ["2024-03-01T00:00:00Z"] * SHARD_ROWS,
        "characters": rng.integers(400, 5000, SHARD_ROWS),
        "text_hash": lines[::LINES].copy(),
        "minhash": [row.tobytes() for row in own],
        "line_hashes": pa.FixedSizeListArray.from_arrays(lines, LINES),
    }
    with CANDIDATES.write(path) as table:
        for batch in pa.table(columns).to_batches(CANDIDATES.group_rows):
            table.add_batch(batch)


def at_scale(_, scratch):
    found = {}
    for count in (1_000_000, 5_000_000, 10_000_000):
        timed(sys.executable, "-m", "benchmarks.duplicates", "write", scratch, count, cwd=PROJECT)
        cost = timed(sys.executable, "-m", "benchmarks.duplicates", "index", scratch, count, cwd=PROJECT)
        found[count] = {
            "wall": cost.wall,
            "cpu": cost.cpu,
            "peak_mb": cost.peak_mb,
            "planted": count // 10,
            **last_json(cost),
        }
    return found


if __name__ == "__main__":
    action, folder, count = sys.argv[1:]
    os.chdir(folder)
    paths = [Path(f"{number:04d}.parquet") for number in range(int(count) // SHARD_ROWS)]
    if action == "write":
        for number, path in enumerate(paths):
            write_shard(path, number)
    else:
        outputs = {name: Path(f"{name}.out") for name in ("findings", "image_uses", "wanted")}
        runtime = {"memory_mb": MEMORY_MB, "profile": True}
        job = Job(
            {"duplicates": RULES, "url_criteria": []}, {"candidates": paths}, outputs, {"recipe": "r"}, runtime, 2
        )
        index.run(job)
        phases = {name: phase["wall"] for name, phase in job.phases.items()}
        print(json.dumps({"found": FINDINGS.open(outputs["findings"]).metadata.num_rows, "phases_wall": phases}))
