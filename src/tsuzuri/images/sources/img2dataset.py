"""Fetching with the real img2dataset, behind our address check, robots.txt and limits."""

import asyncio
import os
import re
import shutil
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.images.sources import webdataset
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net import guard, manners, outcomes
from tsuzuri.net.client import Client, Result, parse
from tsuzuri.net.content import IMAGES

BATCH_URLS = 10_000
"""A kill loses at most the batch under way."""
# The guard keeps the time, and a request may wait in it for its host's turn.
NO_TIMEOUT_SECONDS = 86_400


def find_program() -> str:
    program = shutil.which(os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset")
    if program is None:
        raise TsuzuriError(
            "images.source: img2dataset needs that program. Run with `--sdm conda`, which builds "
            "envs/img2dataset.yaml, or put it on PATH, or name it in TSUZURI_IMG2DATASET."
        )
    return program


async def fetch(
    client: Client, worklist: Worklist, keep: Callable[[Result], Awaitable[None]], seed: int, scratch: Path
) -> None:
    """Give `keep` a result for every open URL. `scratch` is a folder of this job's own."""
    program, network = find_program(), client.network

    async def screen(url: str) -> None:
        try:
            await client.permit(parse(url))
        except ItemError as error:
            await keep(Result(url, error.reason))

    await client.each(worklist.open_by_host(seed), screen)
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True, exist_ok=True)
    permitted = worklist.open_shuffled(seed)
    async with guard.guard_proxy(client) as proxy:
        while batch := list(islice(permitted, BATCH_URLS)):
            # Its own retries come at once, and repeat a 404 as well.
            for attempt in range(1, network.attempts + 1):
                again = []
                with tempfile.TemporaryDirectory(dir=scratch) as folder:
                    await _run(program, batch, Path(folder).absolute(), network, proxy)
                    for result in _results(batch, Path(folder), network):
                        if result.outcome in outcomes.TRANSIENT and attempt < network.attempts:
                            again.append(result.url)
                        else:
                            client.host(parse(result.url)).note(answered=result.outcome not in outcomes.TRANSIENT)
                            await keep(result)
                if not (batch := again):
                    break
                await asyncio.sleep(manners.backoff(network, attempt))
    shutil.rmtree(scratch, ignore_errors=True)


async def _run(program: str, batch: list[str], folder: Path, network: Network, proxy: str) -> None:
    pq.write_table(pa.table({"url": batch}), folder / "urls.parquet")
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
        "thread_count": min(network.connections, len(batch)),
        "timeout": NO_TIMEOUT_SECONDS,
        "user_agent_token": manners.user_agent(network),
        "disallowed_header_directives": sorted(IMAGES.opt_outs),
    }
    # It has a Python of its own, and no way to the network but the guard.
    foreign = re.compile(r".*_proxy|PYTHON(PATH|HOME)", re.IGNORECASE)
    environment = {name: value for name, value in os.environ.items() if not foreign.fullmatch(name)}
    environment |= {f"{scheme}_proxy": proxy for scheme in ("http", "https", "ftp")} | {"NO_ALBUMENTATIONS_UPDATE": "1"}
    with (folder / "log").open("wb") as log:
        # It reads each value as a Python literal.
        arguments = [f"--{name}={value!r}" for name, value in options.items()]
        process = await asyncio.create_subprocess_exec(program, *arguments, env=environment, stdout=log, stderr=log)
        status = await process.wait()
    # It exits with 0 even when a shard has failed.
    if status or not any((folder / "out").glob("*_stats.json")):
        last_lines = (folder / "log").read_text(encoding="utf-8", errors="replace").splitlines()[-8:]
        raise TsuzuriError("\n".join([f"img2dataset failed (exit status {status}):", *last_lines]))


def _results(batch: list[str], folder: Path, network: Network) -> Iterator[Result]:
    unseen = set(batch)
    for tar in sorted((folder / "out").glob("*.tar")):
        with tar.open("rb") as stream:
            for url, offset, length in webdataset.read(tar):
                unseen.remove(url)
                body = os.pread(stream.fileno(), length, offset)
                outcome = "too_large" if length > network.max_bytes else IMAGES.judge(body)
                ok = outcome == outcomes.OK
                yield Result(url, outcome, body if ok else b"", private=ok and network.allow_private_addresses)
        for row in pq.ParquetFile(tar.with_suffix(".parquet")).read(["url", "error_message"]).to_pylist():
            if row["url"] in unseen:
                unseen.remove(row["url"])
                yield Result(row["url"], outcome_of(row["error_message"] or "", network.max_bytes))
    yield from (Result(url, "img2dataset_error") for url in sorted(unseen))


def outcome_of(message: str, max_bytes: int) -> str:
    """Our name for an error message of img2dataset.

    >>> outcome_of("HTTP Error 404: Not Found", 10), outcome_of("IncompleteRead(11 bytes read, 5 more expected)", 10)
    ('not_found', 'too_large')
    """
    refusal = re.search(guard.REFUSAL.replace(" ", ":? ") + r"(\w+)", message)
    if refusal and refusal[1] in outcomes.DESCRIPTIONS and refusal[1] != outcomes.OK:
        return refusal[1]
    if status := re.match(r"HTTP Error (\d{3})", message):
        return "too_many_redirects" if "infinite loop" in message else outcomes.of_status(int(status[1]))
    if cut := re.match(r"IncompleteRead\((\d+)", message):
        return "too_large" if int(cut[1]) > max_bytes else "connection_error"
    signs = {"X-Robots-Tag": "opted_out", "SSL": "tls_error", "onnection": "connection_error"}
    return next((outcome for sign, outcome in signs.items() if sign in message), "img2dataset_error")
