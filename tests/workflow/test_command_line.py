import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.archives import article, prose
from tests.workflow.running import read_table
from tsuzuri.commands.main import main


def explain(capsys, *arguments, status=0):
    assert main(["explain", *map(str, arguments)]) == status
    captured = capsys.readouterr()
    return captured.out + captured.err


def test_help_imports_nothing_heavy():
    script = "import sys, tsuzuri.commands.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pydantic", "pyarrow", "numpy", "snakemake", "aiohttp", "yaml"} & set(loaded)


def test_init_never_overwrites(tmp_path, capsys):
    assert main(["init", str(tmp_path / "run")]) == 0
    (tmp_path / "run/config.yaml").write_text("mine")
    assert main(["init", str(tmp_path / "run")]) == 1
    assert (tmp_path / "run/config.yaml").read_text() == "mine"
    assert "File exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x89PNG\x81\x00\x85\xff", "is not text"),
        (b"input:\n\twarcs: x", "not valid YAML"),
        (b"- a", "should hold keys"),
    ],
)
def test_run_names_what_is_wrong_with_a_config_file(tmp_path, content, words):
    (tmp_path / "config.yaml").write_bytes(content)
    command = [Path(sys.executable).with_name("tsuzuri"), "run", "--directory", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1 and words in result.stderr and "Traceback" not in result.stderr


def test_saved_pages_in_any_language(tmp_path, capsys):
    text = prose(random.Random(0))
    images = ['<img src="../猫.jpg" alt="ねこ">', '<img src="/logo.png">']
    (tmp_path / "ja.html").write_bytes(article([*text[:2], *images, *text[2:], "バイクで帰った。"]).encode("cp932"))
    english = "A page in another language is extracted too, so that its text can be looked at."
    (tmp_path / "en.html").write_text(article([english], title="English"))
    options = ("--json", "--url", "https://a.example/x/y/", "-d", tmp_path)
    japanese, other = map(
        json.loads, explain(capsys, tmp_path / "ja.html", tmp_path / "en.html", *options).splitlines()
    )
    assert (japanese["text"], japanese["rejected_by"]) == ("\n".join([*text, "バイクで帰った。"]), [])
    assert japanese["images"][0] == {
        "url": "https://a.example/x/%E7%8C%AB.jpg",
        "alt": "ねこ",
        "caption": None,
        "rejected_by": [],
    }
    assert japanese["signals"]["characters"] == len(japanese["text"])
    assert other["text"] == english
    assert {"language", "too_short", "fragments"} <= set(other["rejected_by"])
    assert "words_adult_ja: adult_ja_hits is 1; rejected if > 0" in explain(
        capsys, tmp_path / "ja.html", "--recipe", "momiji", "-d", tmp_path
    )
    assert "No such file" in explain(capsys, tmp_path / "none.html", "-d", tmp_path, status=1)


def test_urls_of_a_finished_run(sample_run, capsys):
    verdicts = {row["url"].rsplit("/", 1)[1]: row for row in read_table(sample_run, "verdicts")}
    short, copy = verdicts["too-short"], verdicts["same-text"]
    said = explain(capsys, short["url"].replace("https", "http") + "/", "-d", sample_run)
    assert "stopped at too_short" in said
    assert f"characters is {short['characters']:.0f}; rejected if < 80" in said
    assert f"it duplicates {copy['duplicate_of_url']}" in explain(capsys, copy["url"], "-d", sample_run)
    assert "kept in the text export\n  has_image" in explain(capsys, verdicts["no-images"]["url"], "-d", sample_run)
    assert "not in this run" in explain(capsys, "https://nowhere.example/", "-d", sample_run, status=1)

    images = {tuple(row["rejected_by"]): row for row in read_table(sample_run, "image_verdicts")}
    small = images["too_small",]
    assert f"short_side is {small['short_side']:.0f}; rejected if < 150" in explain(
        capsys, small["url"], "-d", sample_run
    )
    assert "does not have this URL" in explain(capsys, images["error:not_listed",]["url"], "-d", sample_run)
    assert json.loads(explain(capsys, "--json", small["url"], "-d", sample_run))["rejected_by"] == ["too_small"]
