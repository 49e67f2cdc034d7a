import gzip
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.archives import response, write_warc
from tests.servers import Server
from tests.workflow.running import PROJECT
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.config_files import merged, read_config
from tsuzuri.planning.plan import PLAN, Plan
from tsuzuri.planning.planner import make_plan
from tsuzuri.planning.provenance import shareable
from tsuzuri.planning.resources import resources
from tsuzuri.planning.stage import Needs
from tsuzuri.storage.user_files import read_list

LOCAL = {
    "input": {"warcs": ["a.warc.gz"]},
    "images": {"source": "none"},
    "models": {"language": "bundled", "perplexity": "bundled"},
}


@pytest.fixture(autouse=True)
def in_run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warc("a.warc.gz")


def warc(name):
    return write_warc(Path(name), [response("http://a.example/", name)])


def plan(**settings):
    return make_plan(merged(LOCAL, settings))


def names(made):
    return {shard: [source["name"] for source in members] for shard, members in made.sources.items()}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"recipe": ["default"]}, "unknown key `recipe`. Did you mean `recipes`?"),
        ({"images": {"sorce": "none"}}, "unknown key `images.sorce`. Did you mean `source`?"),
        ({"recipes": [{"name": "a", "extend": "default"}]}, "unknown key `recipes[0].extend`. Did you mean `extends`?"),
        ({"recipes": [{"name": "../a"}]}, "`recipes[0].name` is '../a'"),
        ({"exports": ["momiji", "csv"]}, "`exports[1]` is 'csv'"),
        ({"input": {"shard_size": 0}}, "`input.shard_size` is '0': should be greater than or equal to 1"),
        ({"input": {"limit": 3}}, "`limit` applies only to `crawls`"),
        ({"input": {"warcs": []}}, "`warcs` is empty"),
        ({"input": ["a.warc.gz"]}, "`input` is \"['a.warc.gz']\": should be a section"),
        ({"input": {"warcs": ["b/*.gz"]}}, "`input.warcs`: b/*.gz matches no file (relative paths start at"),
        ({"input": {"warcs": ["b.warc"]}}, "`input.warcs`: b.warc does not exist"),
        ({"input": {"warcs": ["s3://commoncrawl/a.warc.gz"]}}, "is not an http(s) URL or a local path"),
        ({"input": {"parquet": ["a.warc.gz"]}}, "a.warc.gz cannot be read as Parquet"),
        ({"input": {"warcs": ["s3://me:hunter2@b/a?key=hunter2"]}}, ": s3://b/a is not an http(s) URL"),
        ({"input": {"base_url": "ftp://me:hunter2@b/"}}, "`input.base_url` is 'ftp://b/'"),
        ({"exports": ["pairs"]}, "`pairs` needs WARC input, and an `images.source`"),
        ({"export_options": {"subset_size": 9, "mix": {"sciense": 1}}}, "Did you mean `science`?"),
        ({"recipes": [{"name": "a", "extends": "default", "exports": "tokens"}]}, "`tokens` export needs `tokenizer`"),
        ({"export_options": {"subset_tokens": 9}}, "`subset_tokens` needs `tokenizer`"),
        ({"export_options": {"subset_by": "characters"}}, "`subset_by` needs `subset_size`"),
        ({"export_options": {"subset_by": "caracters", "subset_size": 1}}, "Did you mean `characters`?"),
        ({"export_options": {"tokenizer": "my/tokenizer.json"}}, "my/tokenizer.json does not exist"),
        ({"export_options": {"tokenizer": "a/b"}}, "export_options.tokenizer. Set `network.allow: true`, or name"),
        ({"export_options": {"tokenizer": "a/b"}}, "local files. A tokenizer may be the path of its tokenizer.json"),
        ({"images": {"source": "manifest"}}, "`source: manifest` needs `path`"),
        ({"models": {"perplexity": "my.arpa"}}, "`models.perplexity`: my.arpa does not exist"),
        ({"takedown": "gone.txt"}, "`takedown`: gone.txt does not exist"),
        ({"takedown": ["a.example b.example"]}, "is unclear: it has a space in it"),
        ({"signals": {"mine": "a.py:f"}}, "`signals.mine`: a.py does not exist"),
        ({"input": {"crawls": ["CC-MAIN-2024-10"]}}, "needs the network for input.crawls. Set `network.allow: true`"),
        ({"input": {"warcs": ["http://127.0.0.1:9/a.warc.gz"]}}, "needs the network for the URLs in input.warcs"),
        ({"models": {"perplexity": "publisher"}}, "needs the network for models.perplexity"),
        ({"images": {"source": "download"}}, "needs the network for images.source: download, models.five_class"),
    ],
)
def test_one_short_message_names_the_mistake(settings, words):
    with pytest.raises(TsuzuriError) as raised:
        plan(**settings)
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)


def test_own_input_never_picks_the_small_models_by_itself():
    made = make_plan({"input": {"warcs": "a.warc.gz"}, "network": {"allow": True}})
    assert {name: model.origin for name, model in made.models.items()} == dict.fromkeys(
        ("language", "perplexity", "five_class"), "publisher"
    )


def test_the_sample_does_not_replace_a_real_run():
    plan().save()
    with pytest.raises(TsuzuriError, match="would replace the results"):
        make_plan({})


def test_the_sample_does_not_overwrite_a_folder_of_its_name():
    warc("sample/warcs/sample-0.warc.gz")
    with pytest.raises(TsuzuriError, match="would overwrite files"):
        make_plan({})


def test_a_key_given_twice_is_refused_unless_one_is_an_empty_section():
    template = (PROJECT / "config/config.yaml").read_text(encoding="utf-8")
    own = "input:\n  warcs: a.warc.gz\n"
    for text in (own + template, template + own):
        Path("my.yaml").write_text(text, encoding="utf-8")
        assert read_config([Path("my.yaml")])["input"] == {"warcs": "a.warc.gz"}
    Path("my.yaml").write_text(own + own)
    with pytest.raises(TsuzuriError, match="`input` appears a second time in line 3"):
        read_config([Path("my.yaml")])


@pytest.mark.parametrize("folder", ["with space", "日本語", "{braces}", "[glob]*?", "it's $HOME"])
def test_odd_folders_as_a_file_a_folder_and_a_glob(folder):
    warc(f"{folder}/x [1].warc.gz")
    for entry in (f"{folder}/x [1].warc.gz", folder, f"{folder}/*.gz", str(Path(folder).absolute() / "**/*.gz")):
        assert names(plan(input={"warcs": [entry]})) == {"warcs_0000": ["x [1].warc.gz"]}


def test_one_file_listed_twice_is_read_once_and_two_of_one_name_are_told_apart():
    warc("one/x.warc"), warc("two/x.warc")
    Path("link.warc.gz").symlink_to("a.warc.gz")
    made = plan(
        input={"warcs": ["a.warc.gz", "./one/../a.warc.gz", "link.warc.gz", "two", "one", "*/x.warc"], "shard_size": 2}
    )
    assert names(made) == {"warcs_0000": ["a.warc.gz", "one/x.warc"], "warcs_0001": ["two/x.warc"]}


def test_a_shard_that_was_read_keeps_its_files_and_its_name():
    for name in "bcd":
        warc(f"{name}.warc.gz")
    plan(input={"warcs": ["b.warc.gz", "c.warc.gz", "d.warc.gz"], "shard_size": 2}).save()
    Path("work/ledgers/harvest").mkdir(parents=True)
    Path("work/ledgers/harvest/warcs_0000.json").touch()
    grown = plan(input={"warcs": ["*.gz"], "shard_size": 3})
    assert names(grown) == {"warcs_0000": ["b.warc.gz", "c.warc.gz"], "warcs_0001": ["a.warc.gz", "d.warc.gz"]}
    plan().save()
    assert names(plan(input={"warcs": ["*.gz"], "shard_size": 3})) == names(grown)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_lists_and_configs_as_windows_saves_them(encoding):
    warc("髙橋①.warc.gz")
    Path("lists").mkdir()
    Path("lists/warcs.txt").write_bytes("../髙橋①.warc.gz \r\n\r\n# old\r\n".encode(encoding))
    Path("語.txt").write_bytes("りんご\r\n\r\nみかん\u3000\r\n".encode(encoding))
    written = "words:\r\n  exempt: 語.txt\r\n\r\ninput:\r\n  warcs: []\r\n  warc_lists: lists/warcs.txt\r\n"
    Path("my.yaml").write_bytes(written.encode(encoding))
    made = plan(**read_config([Path("my.yaml")]))
    assert names(made) == {"warcs_0000": ["髙橋①.warc.gz"]}
    assert read_list(Path(made.lists["words"]["exempt"]["file"])) == ["りんご", "みかん"]


@settings(max_examples=300)
@given(
    st.lists(st.text("猫表髙橋①〜㈱賭博りんごアダルトｱﾀﾞﾙﾄab/.-1", min_size=1, max_size=5), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "cp932", "utf-16"]),
)
def test_even_the_shortest_list_is_read_in_its_own_encoding(tmp_path_factory, words, encoding):
    path = tmp_path_factory.getbasetemp() / "short list.txt"
    path.write_bytes("\r\n".join(words).encode(encoding))
    # A few pairs of characters in CP932 are also valid UTF-8, and nothing can tell which was meant.
    assume(encoding != "cp932" or "\ufffd" in path.read_bytes().decode(errors="replace"))
    assert read_list(path) == path.read_bytes().decode(encoding).split()


def test_bytes_that_are_no_text_are_refused():
    Path("words.txt").write_bytes(b"\x89PNG\x81\x00\x85\xff")
    with pytest.raises(TsuzuriError, match=r"words\.txt is not text"):
        plan(words={"exempt": "words.txt"})


def test_common_crawls_own_list_names_its_files_here_or_there():
    paths = [f"crawl-data/CC-MAIN-2024-10/segments/1/warc/{name}.warc.gz" for name in "xy"]
    Path("warc.paths.gz").write_bytes(gzip.compress("\n".join(paths).encode()))
    warc(paths[0])
    made = plan(input={"warcs": [], "warc_lists": ["warc.paths.gz"], "shard_size": 2}, network={"allow": True})
    assert names(made) == {"CC-MAIN-2024-10_0000": paths}
    assert [source["kind"] for source in made.sources["CC-MAIN-2024-10_0000"]] == ["file", "crawl"]


@pytest.mark.parametrize("written", ["CC-NEWS/2024/03", "CC-NEWS-2024-03"])
def test_cc_news_is_a_crawl(written):
    path = "crawl-data/CC-NEWS/2024/03/CC-NEWS-20240301-1.warc.gz"
    with Server({"/crawl-data/CC-NEWS/2024/03/warc.paths.gz": gzip.compress(path.encode())}) as mirror:
        made = plan(input={"warcs": [], "crawls": [written], "base_url": mirror.url()}, network={"allow": True})
    assert names(made) == {"CC-NEWS-2024-03_0000": [path]}


@pytest.mark.parametrize("pattern", [".", "**/*.parquet", "*", "..", "*/*/*"])
def test_no_pattern_matches_what_the_run_wrote(pattern, monkeypatch):
    Path("run").mkdir()
    monkeypatch.chdir("run")
    for name in ("mine/2024/a", "work/final/b", "results/default/c"):
        Path(name).parent.mkdir(parents=True)
        pq.write_table(pa.table({"url": ["u"], "content": ["c"]}), f"{name}.parquet")
    assert list(names(plan(input={"warcs": [], "parquet": [pattern]})).values()) == [["a.parquet"]]
    with pytest.raises(TsuzuriError, match="own results"):
        plan(input={"warcs": [], "parquet": ["results/default"]})


def test_a_url_is_the_same_file_under_a_new_signature_and_another_under_a_new_id():
    def locations(*queries):
        made = plan(input={"warcs": [f"http://a.example/get?{query}" for query in queries]}, network={"allow": True})
        return {source["location"] for members in made.sources.values() for source in members}

    assert locations("id=1&X-Amz-Signature=a&Expires=1") == locations("id=1&X-Amz-Signature=b&Expires=2")
    assert len(locations("id=1", "id=2")) == 2


def test_a_loaded_plan_is_the_saved_one_and_parses_only_the_shard_that_is_asked_for():
    warc("b.warc.gz")
    made = plan(input={"warcs": ["*.gz"]})
    made.save()
    assert Plan.load().config.model_dump() == made.config.model_dump()
    assert (Plan.load().shards, dict(Plan.load().sources)) == (made.shards, made.sources)
    PLAN.write_text(PLAN.read_text().replace('"location": "a.warc.gz"', "not JSON"))
    assert Plan.load().sources["warcs_0001"] == made.sources["warcs_0001"]


def test_the_saved_config_holds_no_secret_and_plans_the_same_run():
    secret = "http://me:hunter2@127.0.0.1:9/a.warc.gz?signature=hunter2"
    made = plan(input={"warcs": [secret]}, network={"allow": True}, takedown=["hunter2.example"])
    assert "hunter2" not in str(shareable(made)) + str(names(made))
    made = plan(recipes=["default", "abeja", {"name": "mine", "extends": "momiji", "thresholds": {"too_short": 9}}])
    again = make_plan(shareable(made))
    assert (shareable(again), again.recipes, again.sources) == (shareable(made), made.recipes, made.sources)


def test_a_takedown_does_not_pass_over_urls_in_a_column_of_another_name():
    Path("a.jsonl").write_text('{"text": "猫", "link": "https://gone.example/"}', encoding="utf-8")
    with pytest.raises(TsuzuriError, match="If `link` is their address"):
        plan(input={"jsonl": "a.jsonl"}, takedown=["gone.example"])
    for url in ("link", ""):
        planned = plan(
            input={"warcs": [], "jsonl": "a.jsonl", "parquet_columns": {"url": url}}, takedown=["gone.example"]
        )
        assert (planned.config.exports, planned.shards["jsonl_0000"].is_table) == (["text"], True)


def test_wet_files_alone_give_text_and_ask_for_no_images():
    Path("a.warc.wet.gz").touch()
    planned = plan(input={"warcs": "*.wet.gz"}, images={"source": "download"})
    assert (planned.config.exports, planned.with_images, "language" in planned.models) == (["text"], False, True)


def test_a_large_corpus_file_gets_more_time_on_a_cluster():
    Path("a.jsonl").write_text('{"text": "猫"}', encoding="utf-8")
    minutes = resources(plan(input={"jsonl": "a.jsonl"}), Needs(1000, 0.5, "shard"))["runtime"]
    assert minutes({"shard": "jsonl_0000"}, 1) == 60
    os.truncate("a.jsonl", 2 * 10**9)
    assert minutes({"shard": "jsonl_0000"}, 1) == 510
