from pathlib import Path

import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.images.names import HEADER, PIXELS
from tsuzuri.stages import gather
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.images import FETCHED, INSPECTED
from tsuzuri.storage.schemas.verdicts import IMAGE_USES, WANTED_URLS


def run_gather(outcomes):
    """One bucket for each URL, so that no fetch job could have seen an outage."""
    inputs = {name: [Path(f"{name}.parquet")] for name in ("image_uses", "wanted", "inspected")}
    with (
        IMAGE_USES.write(inputs["image_uses"][0]),
        WANTED_URLS.write(inputs["wanted"][0]),
        INSPECTED.write(inputs["inspected"][0], number_columns([*HEADER, *PIXELS])),
    ):
        inputs["fetched"] = [Path(f"{number}.parquet") for number in range(len(outcomes))]
    for path, outcome in zip(inputs["fetched"], outcomes, strict=True):
        with FETCHED.write(path) as table:
            table.add(
                {"url": f"http://{path.stem}.example/", "outcome": outcome, "sha256": "00" if outcome == "ok" else None}
            )
    output = Path("facts.parquet")
    gather.run(Job({"size_criteria": []}, inputs, {"image_facts": output}, {"recipe": "r"}, {"memory_mb": 1000}))
    return output.exists()


def test_an_outage_that_only_the_whole_run_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TsuzuriError, match=r"no image could be fetched.*images\.retry"):
        run_gather(["server_error"] * 11)
    assert run_gather(["server_error"] * 10 + ["not_found"] * 5)
    assert run_gather(["server_error"] * 11 + ["ok"])
