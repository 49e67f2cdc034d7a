"""Runs the fetch stage on a list of URLs."""

import pickle
import subprocess
import sys
from pathlib import Path

from tsuzuri.config.network import Network
from tsuzuri.core import partitions, urls
from tsuzuri.core.job import Job
from tsuzuri.net.content import IMAGES
from tsuzuri.net.outcomes import DESCRIPTIONS
from tsuzuri.net.scheduler import fetch_all
from tsuzuri.stages import fetch as stage
from tsuzuri.storage.schemas.images import FETCHED
from tsuzuri.storage.schemas.verdicts import WANTED_URLS

OPEN = {
    "allow": True,
    "allow_private_addresses": True,
    "contact": "me@example.org",
    "backoff_seconds": 0.002,
    "max_wait_seconds": 0.03,
    "host_requests_per_second": 10_000,
}


def fetch(wanted, kind=IMAGES, **network):
    """The client's results, without the stage."""
    results = {}
    fetch_all(wanted, Network(**OPEN | network), lambda result: results.update({result.url: result}), kind)
    assert {result.outcome for result in results.values()} <= DESCRIPTIONS.keys()
    return [results[url] for url in wanted]


def outcomes_of(wanted, **options):
    return [result.outcome for result in fetch(wanted, **options)]


def write_wanted(path, wanted):
    """An item is a URL, or a list of one document's URLs. Their order is their priority."""
    rows = sorted(
        (partitions.of_host(urls.host_of(url)), urls.normalise(url), priority)
        for priority, document in enumerate(wanted)
        for url in ([document] if isinstance(document, str) else document)
    )
    with WANTED_URLS.write(path) as table:
        for partition, url, priority in rows:
            table.add({"partition": partition, "url": url, "priority": priority})
    return path


def fetch_job(wanted, network=None, minutes=None, **settings):
    """The working directory is the run folder."""
    return Job(
        settings={"source": "download", "path": None, "bucket": 0, "buckets": 1, "retry": 0, "host_budget": 1000}
        | settings,
        inputs={"wanted": [write_wanted(Path("wanted.parquet"), wanted)]},
        outputs={"fetched": Path("fetched.parquet")},
        runtime={"network": Network(**OPEN | (network or {})).model_dump(), "minutes": minutes, "error_share": 0.1},
    )


def run_fetch(wanted, network=None, **settings):
    """The rows by URL, in the order of the table."""
    job = fetch_job(wanted, network, **settings)
    stage.run(job)
    return {row["url"]: row for row in FETCHED.read(job.outputs["fetched"])}


def outcomes(rows):
    return {url: row["outcome"] for url, row in rows.items()}


def bytes_of(row):
    with Path(row["path"]).open("rb") as stream:
        stream.seek(row["offset"])
        return stream.read(row["length"])


def start_fetch(folder_name, wanted, network=None, prelude="", **settings):
    """The stage in a process of its own, which shares the working directory's store."""
    Path(folder_name).mkdir()
    job = fetch_job(wanted, network, **settings)
    job.inputs["wanted"] = [job.inputs["wanted"][0].rename(Path(folder_name, "wanted.parquet"))]
    job.outputs["fetched"] = Path(folder_name, "fetched.parquet")
    job.phases = {}
    Path(folder_name, "job").write_bytes(pickle.dumps(job))
    code = f"import pickle, sys, tsuzuri.stages.fetch as stage\n{prelude}\nstage.run(pickle.load(sys.stdin.buffer))"
    with Path(folder_name, "job").open("rb") as stdin:
        return subprocess.Popen([sys.executable, "-c", code], stdin=stdin, stderr=subprocess.PIPE, text=True)
