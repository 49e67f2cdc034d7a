import shutil

import pytest

from tsuzuri.commands.main import main

pytestmark = pytest.mark.slow


def test_a_page_that_is_only_a_rejected_example_leaves_the_report_of_a_copied_release(sample_run, tmp_path, read_rows):
    url = next(row["URL"] for row in read_rows(sample_run, "examples") if row["Step"] == "too_short")
    release = shutil.copytree(sample_run / "results/default", tmp_path / "published")

    def naming():
        files = [*release.glob("*.html"), *release.glob("tables/*.csv")]
        return [path.name for path in files if url in path.read_text(encoding="utf-8")]

    assert main(["takedown", str(release), "nowhere.example"]) == 0
    assert naming() == ["report.html", "examples.csv"]
    assert main(["takedown", str(release), url]) == 0
    assert naming() == [] and (release / "tables/funnel_documents.csv").exists()
