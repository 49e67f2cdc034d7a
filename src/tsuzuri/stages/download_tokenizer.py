"""Fetch a tokenizer from the Hugging Face Hub, with the user's own token and cache."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.planning.stage import Needs, Stage
from tsuzuri.storage.atomic import write_bytes

if TYPE_CHECKING:
    from tsuzuri.planning.plan import Plan


class Settings(TypedDict):
    name: str


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    return {"name": wildcards["tokenizer"]}


def run(job: Job[Settings]) -> None:
    from huggingface_hub import hf_hub_download

    try:
        cached = hf_hub_download(job.settings["name"], "tokenizer.json")
    except Exception as error:  # Those of the Hub, of its HTTP library and of the cache share no class.
        raise TsuzuriError(
            f"`export_options.tokenizer`: {job.settings['name']} is no file, and the Hub did not give its "
            f"tokenizer.json ({type(error).__name__}). For a gated model, log in with `hf auth login`."
        ) from None
    write_bytes(job.outputs["tokenizer"], Path(cached).read_bytes())


STAGE = Stage(
    run=run,
    settings=settings,
    revision=1,
    tools=["huggingface-hub"],
    environment="export",
    needs=Needs(500, 0, "run", online=lambda plan, wildcards: True),
    ledger="models/tokenizers/{tokenizer}",
)
