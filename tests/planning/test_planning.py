from pathlib import Path

import pytest

from tests.archives import response, write_warc
from tests.workflow.running import PROJECT
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.config_files import merged, read_config
from tsuzuri.planning.plan import make_plan
from tsuzuri.planning.provenance import shareable
from tsuzuri.storage.user_files import read_entries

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
    return {shard: [source["name"] for source in members] for shard, members in made.shards.items()}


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
        ({"images": {"source": "manifest"}}, "`source: manifest` needs `path`"),
        ({"models": {"perplexity": "my.arpa"}}, "`models.perplexity`: my.arpa does not exist"),
        ({"takedown": "gone.txt"}, "`takedown`: gone.txt does not exist"),
        ({"takedown": ["a.example, b.example"]}, "neither a URL nor a host name"),
        ({"signals": {"characters": "a.py:f"}}, "that name is taken"),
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
    assert {name: model["origin"] for name, model in made.models.items()} == dict.fromkeys(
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
    Path("work/partial/warcs_0000").mkdir(parents=True)
    grown = plan(input={"warcs": ["*.gz"], "shard_size": 3})
    assert names(grown) == {"warcs_0000": ["b.warc.gz", "c.warc.gz"], "warcs_0001": ["a.warc.gz", "d.warc.gz"]}
    plan().save()
    assert names(plan(input={"warcs": ["*.gz"], "shard_size": 3})) == names(grown)


def test_lists_and_configs_as_windows_saves_them():
    Path("lists").mkdir()
    Path("lists/warcs.txt").write_bytes("\ufeff../a.warc.gz \r\n\r\n# old\r\n".encode())
    Path("words.txt").write_bytes("\ufeffりんご\r\n\r\nみかん\u3000\r\n".encode())
    Path("my.yaml").write_bytes(
        "\ufeffwords:\r\n  exempt: words.txt\r\n\r\ninput:\r\n  warcs: []\r\n  warc_lists: lists/warcs.txt\r\n".encode()
    )
    made = plan(**read_config([Path("my.yaml")]))
    assert names(made) == {"warcs_0000": ["a.warc.gz"]}
    assert read_entries(made.lists["words"]["exempt"]) == ["りんご", "みかん"]
    Path("words.txt").write_bytes("りんご\r\n".encode("cp932"))
    with pytest.raises(TsuzuriError, match=r"words\.txt is not UTF-8 .*CP932"):
        plan(words={"exempt": "words.txt"})


def test_the_saved_config_holds_no_secret_and_plans_the_same_run():
    secret = "http://me:hunter2@127.0.0.1:9/a.warc.gz?signature=hunter2"
    made = plan(input={"warcs": [secret]}, network={"allow": True}, takedown=["hunter2.example"])
    assert "hunter2" not in str(shareable(made)) + str(names(made))
    made = plan(recipes=["default", "abeja", {"name": "mine", "extends": "momiji", "thresholds": {"too_short": 9}}])
    assert make_plan(shareable(made)) == made
