"""The manual's commands, configs and code, run as it gives them. A mirror on loopback stands in for Common Crawl."""

import json
import os
import random
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest
import yaml

from tests.archives import article, prose
from tests.exports.readers import jsonl
from tests.servers import Server, common_crawl_mirror, reply
from tests.workflow.running import OFFLINE, PROJECT, clone_environment, read_funnel, read_table, workflow_clone
from tsuzuri.config.reference import generated_files
from tsuzuri.config.settings import Config
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.planning.stage import all_stages
from tsuzuri.storage.ledgers import read_record
from tsuzuri.storage.tables import TableFormat

PAGES = [*sorted(PROJECT.glob("*.md")), *sorted((PROJECT / "docs").glob("*.md"))]
FILE_NAME = re.compile(r"# (\S+\.\w+)(, added)?\n")
NOT_RUN_HERE = {
    "uv run pytest": "it is the command that runs the tests",
    "-m benchmarks.": "it needs real pages and an idle machine",
    "--profile": "test_schedulers.py runs the profiles",
    "--sdm conda": "test_deployment.py makes the environments",
}


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", (PROJECT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, block) for language, block in found if language in languages]


@pytest.fixture
def clone(sample_run, tmp_path):
    """Its base config has the small models, and the sample's files as two crawls and as their pictures."""
    warcs = {path.name: path.read_bytes() for path in (sample_run / "sample/warcs").iterdir()}
    with (
        common_crawl_mirror("CC-MAIN-2024-10", warcs) as mirror,
        common_crawl_mirror("CC-MAIN-2024-18", warcs) as later,
    ):
        mirror.routes.update(later.routes)
        base = yaml.safe_load(OFFLINE.read_text()) | {"input": {"base_url": mirror.url()}}
        base["images"] |= {"source": "manifest", "path": str(sample_run / "sample/images.csv")}
        base["network"] = {"allow_private_addresses": True, "archive_requests_per_second": 100}
        (workflow_clone(tmp_path) / "config/config.yaml").write_text(yaml.safe_dump(base))
        yield tmp_path


def call(clone, *words):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = clone_environment(clone) | {"PATH": path, "HF_DATASETS_CACHE": str(clone / "cache")}
    result = subprocess.run(words, cwd=clone, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, f"{words}: {result.stderr[-3000:]}"
    return result.stdout


def label_as_a_reader(clone):
    """Save what the labelling page would, for a reader who likes the pages that the sample has to be kept."""
    rows = []
    for card in lxml.html.parse(clone / "label.html").iterfind(".//article[@data-id]"):
        label = "poor" if "/rejected/" in card.find_class("url")[0].text_content() else "good"
        stratum = {"stratum": card.get("data-stratum"), "stratum_size": card.get("data-size")}
        rows.append(json.dumps({"id": card.get("data-id"), "label": label, **stratum}) + "\n")
    (clone / "labels.jsonl").write_text("".join(rows))


def follow(clone, page, languages=("sh", "yaml", "python", "snakemake"), unnamed="my.yaml"):
    """Run a page from top to bottom, and give each command's output.

    A block that starts with a file's name is written or added to it.
    """
    printed = {}
    for language, block in blocks(page, *languages):
        if named := FILE_NAME.match(block):
            with (clone / named[1]).open("a" if named[2] else "w", encoding="utf-8") as file:
                file.write(f"\n\n{block}")
        elif language == "yaml":
            (clone / unnamed).write_text(block, encoding="utf-8")
        elif language == "python":
            printed[block] = call(clone, "python", "-c", block)
        else:
            for line in block.splitlines():
                if not any(words in line for words in NOT_RUN_HERE):
                    words = shlex.split(line.removeprefix("uv run ").replace(" RUN", " run"), comments=True)
                    printed[line] = call(clone, *words)
                    if "init" in words:  # It has copied the clone's stand-in for the base config.
                        shutil.copy(PROJECT / "config/config.yaml", clone / words[-1])
                    if "--label" in words:
                        label_as_a_reader(clone)
    return printed


@pytest.mark.slow
def test_the_readme_and_the_pages_that_go_on_from_its_run(clone):
    follow(clone, "README.md")
    # The toy model's perplexity judges only the sample.
    kept = {row["doc_id"] for row in read_table(clone, "verdicts") if row["in_text"]}
    kept |= {row["doc_id"] for row in read_table(clone, "verdicts") if row["rejected_by"] == ["perplexity"]}
    assert {row["id"] for row in read_table(clone / "run", "text")} == kept
    with (clone / "my.yaml").open("a") as config:
        config.write("exports: [momiji, text, pairs]\n")
    call(clone, "snakemake", "--cores", "2", "--directory", "run", "--configfile", "my.yaml")
    follow(clone, "docs/report.md", ["sh"])
    follow(clone, "docs/labels.md", ["sh"])
    follow(clone, "docs/clusters.md", ["sh"])
    assert "too-short" in (clone / "short.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("japanese", "english"), [("README.ja.md", "README.md"), ("docs/guide.ja.md", "docs/guide.md")]
)
def test_a_japanese_page_has_the_same_commands(japanese, english):
    languages = ("sh", "yaml", "python", "latex")
    assert blocks(japanese, *languages) == blocks(english, *languages)


@pytest.mark.slow
def test_the_guide(clone):
    printed = follow(clone, "docs/guide.md")
    release = clone / "pilot/results/mine"
    assert "mine" in printed["tsuzuri evaluate labels.jsonl --directory pilot"]
    for folder in re.findall(r"\| `(\w+)/` \|", (PROJECT / "docs/guide.md").read_text(encoding="utf-8")):
        assert list((release / folder).glob("00000.*"))
        assert folder in (release / "README.md").read_text(encoding="utf-8")
    assert 0 < len(read_table(clone / "pilot", "text", "mine")) < len(read_table(clone / "pilot", "text"))
    assert "/rejected/listing" in (clone / "listings.html").read_text(encoding="utf-8")
    for path in re.findall(r"\{(\w+/\S+?)\}", blocks("docs/guide.md", "latex")[0][1]):
        assert (release / path).exists()
    assert read_funnel(clone / "next", "mine")["documents", "against:pilot/mine"]["rejected"] > 0
    earlier, later = ({row["content"] for row in read_table(clone / run, "text", "mine")} for run in ("pilot", "next"))
    assert not earlier & later
    assert "removed from text" in printed["tsuzuri takedown published kawa.example"]


@pytest.mark.slow
def test_the_python_page_prints_what_its_comments_say(tmp_path):
    printed = follow(workflow_clone(tmp_path), "docs/python.md")
    assert any(printed.values())
    for block, output in printed.items():
        assert output.splitlines() == re.findall(r"^print\(.*  # (.*)", block, re.MULTILINE)


@pytest.mark.slow
def test_an_export_and_a_stage_are_added_as_shown(clone):
    follow(clone, "docs/extending.md")
    call(clone, "snakemake", "--cores", "2", "--config", "exports=[titles,text]")
    texts = read_table(clone, "text")
    assert jsonl(clone / "results/default/titles") == [{"url": row["url"], "title": row["title"]} for row in texts]
    assert "`titles` lists the pages" in (clone / "results/default/README.md").read_text(encoding="utf-8")
    records = map(read_record, (clone / "work/ledgers/count_headings").rglob("*.json"))
    assert sum(record.ledger.tallies.get("headings", {}).get("h1", 0) for record in records) == 2
    assert "count_headings" in (clone / "results/default/tables/cost.csv").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_page_on_outputs(clone, sample_run):
    call(clone, "snakemake", "--cores", "2", "--config", "exports=[momiji,public]")
    page = article(prose(random.Random(0)))
    (clone / "page.html").write_text(page, encoding="utf-8")
    # The same records, as a run on the mirror names their files.
    segment = "crawl-data/CC-MAIN-2024-10/segments/1700000000000.0/warc/"
    public = [
        each | {"warc_filename": segment + each["warc_filename"]} for each in jsonl(clone / "results/default/public")
    ]
    with Server({"/a": reply(200, page.encode(), {"Content-Type": "text/html"})}) as site:
        for name, records in (
            ("public", public),
            ("momiji", [{"docId": "1", "url": site.url("/a"), "image_info": []}]),
        ):
            (clone / name).mkdir()
            (clone / name / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        follow(clone, "docs/outputs.md", ["sh", "python"])
    exported = jsonl(clone / "results/default/momiji")
    live, *rebuilt = jsonl(clone / "text")
    assert (live["text"], rebuilt) == ("\n".join(prose(random.Random(0))), exported * 2)


@pytest.mark.slow
def test_own_files_offline(clone, sample_run):
    shutil.copytree(sample_run / "sample/warcs", clone / "data")
    shutil.copy(PROJECT / "config/config.yaml", clone / "config")
    (clone / "my.yaml").write_text(blocks("docs/configuration.md", "yaml")[0][1])
    follow(clone, "docs/configuration.md", ["sh"])
    assert len(jsonl(clone / "results/default/momiji")) > 10


def test_every_page_with_commands_is_followed_above():
    followed = Path(__file__).read_text(encoding="utf-8")
    for page in (page.relative_to(PROJECT) for page in PAGES):
        programs = [block for _, block in blocks(page, "sh", "python") if not FILE_NAME.match(block)]
        lines = [line for program in programs for line in program.splitlines()]
        assert f'"{page}"' in followed or all(any(words in line for words in NOT_RUN_HERE) for line in lines), page


@pytest.mark.parametrize("block", [block for page in PAGES for _, block in blocks(page, "yaml")])
def test_configs(block):
    config = Config(**yaml.safe_load(block))
    assert [for_run(recipe, config)["documents"] for recipe in flat_recipes(config)]


def test_generated_files_have_not_drifted():
    for name, content in generated_files().items():
        assert (PROJECT / name).read_text(encoding="utf-8") == content, "run python -m tsuzuri.config.reference"
    assert Config(**yaml.safe_load((PROJECT / "config/config.yaml").read_text(encoding="utf-8"))) == Config()


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in anchors, f"{page.name}: {anchor}"


def test_the_architecture_names_every_stage_and_table_with_its_version():
    page = (PROJECT / "docs/architecture.md").read_text(encoding="utf-8")
    assert [
        name for name in all_stages() if f"`{name}`" not in page and not name.endswith(("model", "tokenizer"))
    ] == []
    rows = re.findall(r"^\| (`.*?) \| (\d) \|", page, re.MULTILINE)
    listed = {(name, int(version)) for names, version in rows for name in re.findall("`(.*?)`", names)}
    for module in (PROJECT / "src/tsuzuri/storage/schemas").glob("*.py"):
        tables = [each for each in runpy.run_path(module).values() if isinstance(each, TableFormat)]
        newest = {table.name: table.version for table in sorted(tables, key=lambda table: table.version)}
        assert set(newest.items()) <= listed
