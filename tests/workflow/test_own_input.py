import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import jobs_run, read_funnel, read_momiji, read_table, run_workflow

# log10 of 1/10 for あ and the line's end, 1/1000 for the rest.
ARPA = (
    "\\data\\\nngram 1=4\nngram 2=1\n\n"
    "\\1-grams:\n-3\t<unk>\t0\n-99\t<s>\t0\n-1\t</s>\t0\n-1\tあ\t0\n\n"
    "\\2-grams:\n-1\t<s> あ\n\n\\end\\\n"
)


def test_a_config_mistake_gets_one_line_and_no_work(tmp_path):
    result = run_workflow(tmp_path, {"input": {"warc": ["x"]}}, check=False)
    assert result.returncode == 1
    assert result.stdout.strip().splitlines()[-1] == "Error: config: unknown key `input.warc`. Did you mean `warcs`?"
    assert "Traceback" not in result.stdout
    assert not (tmp_path / "work").exists()


def test_sections_that_are_commented_out_leave_the_offline_models_in_place(tmp_path):
    write_warc(tmp_path / "a.warc", [response("http://a.example/", "あ")])
    config = {"input": {"warcs": "a.warc"}, "images": {"source": "none"}, "models": None}
    assert "download_model" not in jobs_run(run_workflow(tmp_path, config, "--dry-run"))


@pytest.mark.slow
def test_odd_paths_own_signals_lists_and_pages_past_the_limits(tmp_path):
    run = tmp_path / "実験 {1} [a]*"
    text = {name: prose(random.Random(name)) for name in ("plain", "asks", "blocked", "fruit", "noai")}
    text["asks"].append("これは何でしょうか？なぜでしょうか？")
    text["fruit"].insert(2, "りんごとみかんとぶどうとももが、かごいっぱいに並んでいました。")
    write_warc(
        run / "a {x}/crawl [1].warc.gz",
        [response(f"http://{name}.example/", article(text[name])) for name in ("plain", "asks", "blocked", "fruit")],
    )
    write_warc(
        run / "b 'y'/crawl [1].warc.gz",
        [
            response(
                "http://noai.example/", article(text["noai"]), ["Content-Type: text/html", "X-Robots-Tag: noimageai"]
            ),
            response("http://deep.example/", article(["<div>" * 10_000 + "ふかいところ"])),
            response("http://large.example/", article(["あ" * 400_000])),
        ],
    )
    write_warc(run / "english.warc", [response("http://en.example/", "<p>Hello</p>")])
    (run / "my signals.py").write_text("def questions(text):\n    return text.count('？')\n", encoding="utf-8")
    criterion = {"name": "too_curious", "signal": "questions", "reject_if": ">=", "threshold": 2}
    run_workflow(
        run,
        {
            "input": {"warcs": ["a {x}", "b 'y'/*.gz", "english.warc", "./english.warc"]},
            "recipes": [{"name": "私の", "extends": "default", "documents": [criterion]}],
            "exports": ["momiji"],
            "signals": {"questions": "my signals.py:questions"},
            "words": {"add": {"violence": ["りんご", "みかん", "ぶどう", "もも"]}, "block_hosts": ["blocked.example"]},
            "images": {"source": "none"},
            "limits": {"page_bytes": 1_000_000},
        },
    )
    verdicts = {row["url"][7:-9]: row for row in read_table(run, "verdicts", "私の")}
    assert {name: row["rejected_by"] for name, row in verdicts.items()} == {
        "plain": [],
        "asks": ["too_curious"],
        "blocked": ["blocked_host"],
        "fruit": ["words_violence"],
        "noai": ["opted_out"],
        "deep": ["error:too_deep"],
        "large": ["error:too_large"],
    }
    assert (verdicts["asks"]["questions"], verdicts["noai"]["warc_filename"]) == (2, "b 'y'/crawl [1].warc.gz")
    assert [(record["text"], record["image_info"]) for record in read_momiji(run, "私の")] == [
        ("\n".join(text["plain"]), [])
    ]
    funnel = read_funnel(run, "私の")
    assert [funnel["documents", step]["errors"] for step in ("html", "kana", "extract")] == [0, 1, 1]
    assert "too_curious" in (run / "results/私の/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_parquet_is_refiltered_in_abejas_layout(tmp_path):
    (tmp_path / "model.arpa").write_text(ARPA, encoding="utf-8")
    texts = ["あああ\n\n あ\n", None, "", " \n", "んんん", "あ\n" * 3 + "ん"]
    for source in ("common_crawl_0", "common_crawl_1"):
        (tmp_path / "abeja" / source).mkdir(parents=True)
        table = pa.table({"link": [f"http://{source}.example/{n}" for n in range(6)], "body": texts})
        pq.write_table(table, tmp_path / "abeja" / source / "part.parquet", row_group_size=2)
    config = {
        "input": {"parquet": ["abeja"], "parquet_columns": {"url": "link", "text": "body"}},
        "recipes": ["abeja", "default"],
        "models": {"perplexity": "model.arpa"},
    }
    run_workflow(tmp_path, config, offline=False)
    written = pq.read_table(tmp_path / "results/abeja/text/common_crawl_1/common_crawl_1_filtered_0000.parquet")
    # The last text has three lines at 10 and one at 100.
    assert written.select([0, 1, 2]).to_pylist() == [
        {"url": "http://common_crawl_1.example/0", "content": texts[0], "perplexity": pytest.approx(10)},
        {"url": "http://common_crawl_1.example/5", "content": texts[5], "perplexity": pytest.approx(32.5)},
    ]
    funnel = read_funnel(tmp_path, "abeja")
    assert funnel["documents", "has_text"] == {"entered": 12, "rejected": 6, "errors": 0, "kept": 6}
    assert funnel["texts", "perplexity"] == {"entered": 6, "rejected": 2, "errors": 0, "kept": 4}
    assert read_table(tmp_path, "text", "default") == []


@pytest.mark.slow
def test_default_finds_the_real_japanese_pages_and_no_chinese_one(web_sample, web_manifest, tmp_path):
    pages = {
        f"http://pages.example/{entry['file']}": entry for entry in web_manifest if entry["kind"] in ("ja", "other")
    }
    write_warc(
        tmp_path / "real.warc",
        [response(url, (web_sample / entry["file"]).read_bytes()) for url, entry in pages.items()],
    )
    run_workflow(tmp_path, {"input": {"warcs": ["real.warc"]}, "images": {"source": "none"}, "exports": ["momiji"]})
    verdicts = read_table(tmp_path, "verdicts")
    found = [
        pages[row["url"]]["lang"]
        for row in verdicts
        if not any(name.startswith(("language", "error:")) for name in row["rejected_by"])
    ]
    print(f"{len(found)} of 323 Japanese pages found")
    assert set(found) == {"ja"}
    assert len(found) >= 0.99 * sum(entry["kind"] == "ja" for entry in pages.values())
    assert not any("\ufffd" in record["text"] for record in read_momiji(tmp_path))
