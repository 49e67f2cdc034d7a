"""One run of the sample with every export, shared by the tests of exports and of regeneration."""

import shutil
from functools import cache

from tests.workflow.running import run_workflow

EXPORTS = ["momiji", "text", "vila", "obelics", "webdataset", "public", "pairs"]
BROUGHT = ["public_pairs", "public_text"]
TAR_BYTES = 52_000
CONFIG = {
    "recipes": ["default", "momiji"],
    "exports": EXPORTS,
    "export_options": {"vila_pickles": True, "tar_megabytes": TAR_BYTES / 1e6},
}


def release(folder, config, recipes=("default",)):
    """Everything but the report, which takes seconds."""
    return run_workflow(folder, config, *(f"results/{recipe}/SHA256SUMS" for recipe in recipes))


def sample_run(tmp_path_factory):
    return _run_once(tmp_path_factory.getbasetemp() / "all-exports")


@cache
def _run_once(folder):
    release(folder, CONFIG, CONFIG["recipes"])
    return folder


def copy_of_sample_run(tmp_path_factory):
    return shutil.copytree(sample_run(tmp_path_factory), tmp_path_factory.mktemp("copy") / "run")
