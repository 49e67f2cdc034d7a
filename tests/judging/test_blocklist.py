import pytest

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging import blocklist
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.takedown.matching import Matcher

# An entry, addresses that it covers, and addresses that it spares.
MEANINGS = [
    ("https://a.example/post  # by mail", ["a.example/post", "www.a.example/post/"], ["a.example/post2", "a.example/"]),
    ("a.example　＃メールで依頼", ["a.example/", "img.a.example/1.jpg"], ["banana.example/"]),
    ("https://a.example/post#comments", ["a.example/post"], ["a.example/"]),
    ("https://c.example/*", ["c.example/", "c.example/x/y?z"], ["cc.example/"]),
    ("https://*.c.example/*", ["c.example/", "d.c.example/x"], ["d.example/"]),
    (
        "c.example/blog/*",
        ["c.example/blog", "c.example/blog/?p=2", "www.c.example/blog/1/a.jpg"],
        ["c.example/", "c.example/blogs/1", "c.example/x?u=/blog/1"],
    ),
    ("www.b.example", ["b.example/x", "www.b.example/x", "img.www.b.example/"], ["someone.b.example/"]),
    ("https://www.b.example/", ["b.example/x"], ["someone.b.example/"]),
    ("<https://a.example/~me/猫>", ["a.example/%7Eme/%e7%8c%ab", "a.example./~me/猫?utm_source=x"], ["a.example/~me"]),
    ("a.example/%94L", ["a.example/%94L"], ["a.example/%95L"]),
    ("a.example/a/%2A", ["a.example/a/*"], ["a.example/a/b"]),
    ("a.example/?p=1", ["a.example?p=1"], ["a.example/", "a.example/?p=10"]),
    ("a.example/go?to=https://b.example/", ["a.example/go?to=https://b.example/"], ["b.example/"]),
    ('"HTTP://例え.JP"', ["xn--r8jz45g.jp/a"], ["example.jp/"]),
    (".xxx", ["a.xxx/"], ["xxx.example/"]),
    ("a.example,", ["a.example/"], ["b.example/"]),
    ('"a.example",,  # spam, and worse', ["a.example/"], ["b.example/"]),
    (
        "a.example、b.example,c.example\td.example",
        ["a.example/", "b.example/", "c.example/", "d.example/"],
        ["e.example/"],
    ),
    ("https://a.example/1,", ["a.example/1", "a.example/1,"], ["a.example/"]),
    (
        "https://a.example/1,https://a.example/2、b.example",
        ["a.example/1", "a.example/2", "b.example/x"],
        ["a.example/"],
    ),
    ("https://a.example/1,2.html", ["a.example/1,2.html"], ["a.example/1"]),
    ("- 「a.example/猫、犬」", ["a.example/猫、犬"], ["a.example/猫"]),
    ("192.0.2.1", ["192.0.2.1:8080/a"], ["192.0.2.10/"]),
]


@pytest.mark.parametrize(("entry", "covered", "spared"), MEANINGS)
def test_an_entry_does_what_was_meant(entry, covered, spared):
    listed = Blocklist(["# a comment", "", entry], "takedown")
    assert [address for address in covered + spared if f"https://{address}" in listed] == covered


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("https://a.example/post by mail", "space"),
        ("0.0.0.0 a.example", "space"),
        ("https://a.example/1|https://a.example/2", "several"),
        ("https://a.example/*.jpg", r"\* stands"),
        ("https://a.example/2024*", r"\* stands"),
        ("*", r"\* stands"),
        ("tanaka@mail.example", "e-mail"),
        ("ttps://a.example/post", "starts with http"),
        ("https:/a.example/post", "starts with http"),
        ("https://a.example/#/post/1", "after #"),
        ("a.example,jp", "neither"),
        ("a..example", "neither"),
    ],
)
def test_an_unclear_entry_is_refused_with_its_line_and_cause(tmp_path, entry, cause):
    (tmp_path / "list.txt").write_text(f"b.example\n{entry}\n")
    with pytest.raises(TsuzuriError, match=f"list.txt, line 2.*{cause}"):
        Blocklist({"file": str(tmp_path / "list.txt"), "sha256": ""}, "takedown")


@pytest.mark.parametrize(
    "url",
    [
        "gone.example/c",
        "//gone.example/c",
        "GONE.Example/c",
        "\u3000 gone.example/c\n",
        " https://gone.example/c\u3000",
        "gone.example:8080/c",
        "http://gone.example:99999/c",
        "https://me@gone.example.:8443/c",
        "www.gone.example./c#top",
        "ｇｏｎｅ。example/c",
        "<http://gone.example/c>",
        "HTTP:/gone.example/c",
        "ftp://GONE.example/c",
    ],
)
def test_a_corpus_url_is_covered_however_it_is_spelled(url):
    entries = ["gone.example", "https://gone.example/c", "gone.example/c/*", "one.example", "gone.example/d"]
    assert [url in Blocklist([entry], "takedown") for entry in entries] == [True, True, True, False, False]
    assert urls.host_of(url).removeprefix("www.") == "gone.example"


def test_a_japanese_host_is_covered_in_either_spelling():
    hosts = ["例え.jp", "xn--r8jz45g.jp"]
    assert all(f"{host}/a" in Blocklist([entry], "takedown") for host in hosts for entry in hosts)


@pytest.mark.parametrize("url", ["", " ", "N/A", "unknown", "12", "/a.example/c", "http://"])
def test_a_stand_in_for_a_url_is_no_host_and_no_address(url):
    assert (urls.host_of(url), urls.identity(url)) == ("", "")


def test_entries_that_matched_nothing_are_named():
    listed = Blocklist(["a.example", "https://a.example/post", "typo.example", "TYPO.example"], "takedown")
    matched = list(listed.matches("http://a.example/post"))
    assert matched == ["a.example/post", "a.example"]
    assert (len(listed), list(listed.unmatched(matched))) == (3, ["typo.example"])
    assert "" not in listed


def test_a_long_list_is_read_once_and_stored_only_by_a_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hosts").write_text("".join(f"host{n % 20_000}.example\r\n" for n in range(21_000)))
    source = {"file": "hosts", "sha256": "abc"}
    lists = [Blocklist(source, "words.block_hosts")]
    assert not (tmp_path / "work").exists()
    lists.append(Blocklist(source, "words.block_hosts", store=True))
    monkeypatch.setattr(blocklist, "keys_of_line", None)
    lists.append(Blocklist(source, "words.block_hosts"))
    for listed in lists:
        assert len(listed) == 20_000
        assert [n for n in range(19_990, 20_010) if f"http://a.host{n}.example/" in listed] == [*range(19_990, 20_000)]


def test_a_release_without_verdicts_loses_a_url_that_has_no_scheme():
    matcher = Matcher(Blocklist(["gone.example"], "takedown"), verdicts=[])
    assert not matcher.keeps({"id": "1", "url": "gone.example/c"})
    assert matcher.keeps({"id": "2", "url": "", "images": ["gone.example"]})
