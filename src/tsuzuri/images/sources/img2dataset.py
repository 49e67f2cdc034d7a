"""A first pass with the real img2dataset, which reaches the network only through our gateway."""

import asyncio
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.sources import webdataset
from tsuzuri.images.sources.gateway import open_gateway
from tsuzuri.net import outcomes
from tsuzuri.net.client import Client, Result
from tsuzuri.net.scheduler import Keep

BATCH_URLS = 10_000
"""A kill loses at most the batch under way."""
FAILURES_TO_LEAVE_A_HOST = 4
THREADS_FOR_A_CONNECTION = 4
"""Most of them wait for their host's turn."""
# Our client keeps the time, and a request may wait in it for its host's turn.
NO_TIMEOUT_SECONDS = 86_400


class FirstPass:
    """Tries each URL once. One whose failure may pass gets no result, since img2dataset cannot wait for a host."""

    def __init__(self, client: Client, keep: Keep, scratch: Path, stopped: asyncio.Event) -> None:
        """`scratch` is a folder of this job's own."""
        self._client, self._keep, self._scratch = client, keep, scratch.absolute()
        self._program = _find_program()
        self._failures_in_a_row: Counter[str] = Counter()
        self._stopped = stopped

    async def run(self, wanted: Iterator[str]) -> None:
        while not self._stopped.is_set() and (batch := list(islice(wanted, BATCH_URLS))):
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir(parents=True)
            await self._run_batch(batch)
        shutil.rmtree(self._scratch, ignore_errors=True)

    async def _run_batch(self, batch: list[str]) -> None:
        delivered: dict[int, Result] = {}

        async def get(number: int) -> bytes:
            host = urls.host_of(batch[number])
            if self._stopped.is_set() or self._failures_in_a_row[host] >= FAILURES_TO_LEAVE_A_HOST:
                return b""
            result = await self._client.fetch(batch[number])
            if result.outcome in outcomes.TRANSIENT:
                self._failures_in_a_row[host] += 1
                return b""
            del self._failures_in_a_row[host]
            if result.outcome == outcomes.OK:
                delivered[number] = replace(result, body=b"")
            else:
                await self._keep(result)
            return result.body

        async with open_gateway(get) as gateway:
            await self._call_program([f"{gateway}{number}" for number in range(len(batch))])
        for tar in sorted((self._scratch / "out").glob("*.tar")):
            with tar.open("rb") as stream:
                for address, offset, length in webdataset.read(tar):
                    result = delivered[int(address.removeprefix(gateway))]
                    await self._keep(replace(result, body=os.pread(stream.fileno(), length, offset)))

    async def _call_program(self, addresses: list[str]) -> None:
        folder = self._scratch
        pq.write_table(pa.table({"url": addresses}), folder / "urls.parquet")
        options = {
            "url_list": str(folder / "urls.parquet"),
            "input_format": "parquet",
            "output_folder": str(folder / "out"),
            "output_format": "webdataset",
            "number_sample_per_shard": BATCH_URLS,
            "resize_mode": "no",
            "disable_all_reencoding": True,
            "extract_exif": False,
            "compute_hash": None,
            "thread_count": min(THREADS_FOR_A_CONNECTION * self._client.network.connections, len(addresses)),
            "timeout": NO_TIMEOUT_SECONDS,
        }
        # It has a Python of its own, and the gateway is not behind the user's proxy.
        foreign = re.compile(r".*_proxy|PYTHON(PATH|HOME)", re.IGNORECASE)
        environment = {name: value for name, value in os.environ.items() if not foreign.fullmatch(name)}
        environment["NO_ALBUMENTATIONS_UPDATE"] = "1"
        with (folder / "log").open("wb") as log:
            # It reads each value as a Python literal.
            arguments = [f"--{name}={value!r}" for name, value in options.items()]
            process = await asyncio.create_subprocess_exec(
                self._program, *arguments, env=environment, stdout=log, stderr=log
            )
            status = await process.wait()
        # It exits with 0 even when a shard has failed.
        if status or not any((folder / "out").glob("*_stats.json")):
            last_lines = (folder / "log").read_text(encoding="utf-8", errors="replace").splitlines()[-8:]
            raise TsuzuriError("\n".join([f"img2dataset failed (exit status {status}):", *last_lines]))


def _find_program() -> str:
    program = shutil.which(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset")
    if program is None:
        raise TsuzuriError(
            "images.source: img2dataset needs that program. Run with `--sdm conda`, which builds "
            "envs/img2dataset.yaml, or put it on PATH, or name it in TSUZURI_IMG2DATASET."
        )
    return program
