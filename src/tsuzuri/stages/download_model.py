"""Fetch one model file from its publisher, and check it against its pinned checksum."""

from tsuzuri.core.job import Job
from tsuzuri.net.download import download


def run(job: Job) -> None:
    download(job.settings["url"], job.outputs["model"], job.runtime["network"], job.settings["sha256"])
