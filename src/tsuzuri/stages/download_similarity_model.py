"""Fetch the similarity model from its hub, and note the checksum by which its embeddings are stored."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    revision: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.similarity_model import REVISIONS

    return {"revision": REVISIONS.get(wildcards["name"], "main")}


def run(job: Job[Settings]) -> None:
    from huggingface_hub import snapshot_download

    from tsuzuri.planning.similarity_model import FILES, model_files
    from tsuzuri.storage.atomic import write_text
    from tsuzuri.storage.checksums import fingerprint, sha256_of_file

    name, folder = job.wildcards["name"], job.outputs["checksum"].with_suffix("")
    try:
        snapshot_download(name, revision=job.settings["revision"], local_dir=folder, allow_patterns=list(FILES))
    except Exception as error:  # The client's exceptions share no narrower base.
        raise TsuzuriError(
            f"`models.similarity`: {name} is no folder, and the model hub does not give it ({type(error).__name__})."
        ) from None
    write_text(job.outputs["checksum"], fingerprint(list(map(sha256_of_file, model_files(folder)))))


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["huggingface-hub", "pydantic", "charset-normalizer"],
    environment="similarity",
    needs=Needs(1000, 0, "run", set_up_minutes=120, online=lambda plan, wildcards: True),
    ledger="models/similarity/{name}",
)
