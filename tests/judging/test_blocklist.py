import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging import blocklist
from tsuzuri.judging.blocklist import Blocklist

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
        ("https://a.example/1,https://a.example/2", "several"),
        ("https://a.example/1,", "several"),
        ("https://a.example/*.jpg", r"\* stands"),
        ("https://a.example/2024*", r"\* stands"),
        ("*", r"\* stands"),
        ("tanaka@mail.example", "e-mail"),
        ("ttps://a.example/post", "starts with http"),
        ("https:/a.example/post", "starts with http"),
        ("https://a.example/#/post/1", "after #"),
        ("a.example,b.example", "neither"),
        ("a..example", "neither"),
    ],
)
def test_an_unclear_entry_is_refused_with_its_line_and_cause(tmp_path, entry, cause):
    (tmp_path / "list.txt").write_text(f"b.example\n{entry}\n")
    with pytest.raises(TsuzuriError, match=f"list.txt, line 2.*{cause}"):
        Blocklist({"file": str(tmp_path / "list.txt"), "sha256": ""}, "takedown")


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
    monkeypatch.setattr(blocklist, "key_of_entry", None)
    lists.append(Blocklist(source, "words.block_hosts"))
    for listed in lists:
        assert len(listed) == 20_000
        assert [n for n in range(19_990, 20_010) if f"http://a.host{n}.example/" in listed] == [*range(19_990, 20_000)]
