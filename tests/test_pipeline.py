import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pandas as pd
import pyarrow as pa
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import tsuzuri
from tests.archives import article, prose, response, write_warc
from tests.conftest import folder_from_environment
from tests.workflow.running import read_table, run_workflow
from tsuzuri.commands.main import main
from tsuzuri.core.errors import TsuzuriError

BODY = prose(Random(0), 24)
TEXT = "\n".join(BODY)
FIGURE = '<figure><img src="/port.jpg" width="800" height="600"><figcaption>朝の港</figcaption></figure>'


@pytest.fixture(scope="module")
def pipeline():
    return tsuzuri.Pipeline()


def test_a_page_as_text_or_bytes_gives_what_explain_prints(pipeline, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    html = article([BODY[0], FIGURE, *BODY[1:], "スポンサーリンク"])
    Path("page.html").write_bytes(html.encode("cp932"))
    result = pipeline.page(Path("page.html").read_bytes(), "https://a.example/b")
    assert (result.text, result.in_text, result.in_interleaved) == (TEXT, True, True)
    assert [(image["url"], image["caption"]) for image in result.images] == [("https://a.example/port.jpg", "朝の港")]
    assert pipeline.page(html, "https://a.example/b").signals == result.signals
    main(["explain", "--json", "--url", "https://a.example/b", "page.html"])
    printed = json.loads(capsys.readouterr().out)
    assert {key: getattr(result, key) for key in printed} == printed | {"file": None}
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]


@pytest.mark.parametrize("column", [list, iter, pd.Series, pa.array, lambda texts: pa.chunked_array([texts])])
def test_a_column_of_texts_gives_a_row_for_each(pipeline, column):
    rows = pipeline.texts(column([f"{TEXT}\nスポンサーリンク", None, "短い。"])).to_pylist()
    assert [(row["text"], row["in_text"]) for row in rows] == [(TEXT, True), ("", False), ("短い。", False)]
    alone = pipeline.text(f"{TEXT}\nスポンサーリンク")
    assert (alone.removed_lines, alone.topic) == (["スポンサーリンク"], rows[0]["topic"])
    assert alone.signals.items() <= rows[0].items()


def test_a_recipe_by_name_or_as_a_dictionary_and_wrong_arguments(pipeline):
    assert tsuzuri.Pipeline("momiji").text("短い。").recipe == "momiji"
    strict = tsuzuri.Pipeline({"extends": "default", "thresholds": {"too_short": 5000}})
    assert strict.text(TEXT).rejected_by == ["too_short"]
    assert pipeline.texts([]).schema == pipeline.texts([TEXT]).schema
    with pytest.raises(TsuzuriError, match="no recipe `defualt`"):
        tsuzuri.Pipeline("defualt")
    with pytest.raises(TypeError, match="call `text`"):
        pipeline.texts(TEXT)


def test_importing_the_package_loads_no_library():
    code = "import sys, tsuzuri; print('pyarrow' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.slow
def test_the_workflow_agrees_on_all_the_labelled_pages(tmp_path):
    folders = map(folder_from_environment, ("TSUZURI_LABELLED_PAGES", "TSUZURI_MORE_PAGES"))
    files = [file for folder in folders for file in sorted((folder / "pages").iterdir())]
    pages = {f"https://{number}.example/a/b.html": file.read_bytes() for number, file in enumerate(files)}
    write_warc(tmp_path / "a.warc.gz", [response(url, body) for url, body in pages.items()])
    config = {"input": {"warcs": ["a.warc.gz"]}, "exports": ["text"], "dedup": {"enabled": False}}
    run_workflow(tmp_path, config)
    exported = {row["url"]: row["content"] for row in read_table(tmp_path, "text")}
    pipeline = tsuzuri.Pipeline(config=config)
    results = {url: pipeline.page(body, url) for url, body in pages.items()}
    assert {url: result.text for url, result in results.items() if result.in_text} == exported
    measured = [row for row in read_table(tmp_path, "verdicts") if row["characters"] is not None]
    assert len(exported) > 100 and len(measured) > 400
    for verdict in measured:
        result = results[verdict["url"]]
        assert (result.rejected_by, result.topic) == (verdict["rejected_by"], verdict["topic"])
        assert result.signals.items() <= verdict.items()


def blas_threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_matrices_are_multiplied_on_one_thread_and_the_callers_setting_comes_back(tmp_path):
    (tmp_path / "own.py").write_text(
        "from threadpoolctl import threadpool_info\n"
        "def threads(text):\n"
        "    return min(each['num_threads'] for each in threadpool_info() if each['user_api'] == 'blas')\n"
    )
    pipeline = tsuzuri.Pipeline(config={"signals": {"threads": f"{tmp_path / 'own.py'}:threads"}})
    before = blas_threads()
    with threadpool_limits(2, "blas"):
        assert pipeline.text(TEXT).signals["threads"] == 1
    with ThreadPoolExecutor(4) as pool:
        assert all(result.in_text for result in pool.map(pipeline.text, [TEXT] * 16))
    assert blas_threads() == before
