"""Records rebuilt from live pages: MOMIJI's, and ours with --live."""

import gzip
import json

import pytest

from tests.exports.readers import jsonl
from tests.servers import Server, redirect, reply
from tsuzuri.sample.pages import all_pages

LIVE = "--allow-network", "--allow-private-addresses"
FIRST = "朝の市場には、近くの港から届いたばかりの魚が並びます。店の人に聞くと、今の時期は鯵がいちばんだそうです。"
SECOND = "帰り道に小さな喫茶店へ寄りました。窓の外には古い商店街が続いていて、ゆっくりとした時間が流れています。"


def page(body, head="", encoding="utf-8"):
    html = f"<html><head><title>市場の朝</title>{head}</head><body><article>{body}</article></body></html>"
    return reply(200, html.encode(encoding), {"Content-Type": "text/html"})


def illustrated(source="魚.jpg", more="", **options):
    return page(f'<p>{FIRST}</p><img src="{source}" alt="鯵"><img src="ad.jpg"><p>{SECOND}{more}</p>', **options)


def momiji_record(site, name):
    image = {"placeholder": "[IMG-7]", "url": site.url("/魚.jpg"), "exif": None}
    return {"docId": name, "url": site.url(f"/{name}"), "image_info": [image], "other": 1}


@pytest.mark.slow
def test_momijis_records_get_their_text_and_the_rest_is_reported(regenerate):
    routes = {
        "/robots.txt": b"User-agent: *\nDisallow: /private",
        "/same": illustrated(more="[IMG-7]", encoding="cp932"),
        "/moved": redirect("/new/place"),
        "/new/place": illustrated("../魚.jpg"),
        "/changed": illustrated("other.jpg"),
        "/emptied": page(""),
        "/pdf": reply(200, b"%PDF-1.4", {"Content-Type": "application/pdf"}),
        "/noai": illustrated(head='<meta name="robots" content="noai">'),
        "/busy": reply(500),
    }
    names = ["same", "moved", "changed", "emptied", "pdf", "gone", "noai", "private", "busy"]
    with Server(routes) as site:
        records = [momiji_record(site, name) for name in names]
        regenerate.give(records)
        assert regenerate(*LIVE, "--contact", "me@example.org") == 0
        same, moved = regenerate.records()
        assert same == records[0] | {
            "text": f"{FIRST}\n[IMG-7]\n{SECOND}［ＩＭＧ－７］",
            "text_list": [
                *(sentence + "。" for sentence in FIRST.split("。")[:-1]),
                "[IMG-7]",
                *(sentence + "。" for sentence in SECOND.split("。")[:-1]),
                "［ＩＭＧ－７］",
            ],
            "image_info": [records[0]["image_info"][0] | {"alt": "鯵", "caption": None}],
        }
        assert moved["text"] == f"{FIRST}\n[IMG-7]\n{SECOND}"
        assert [(r["text"], r["image_info"]) for r in regenerate.records("changed")] == [(f"{FIRST}\n{SECOND}", [])]
        assert regenerate.problems() == {
            "changed": ("changed", "1 of its 1 images not found"),
            "emptied": ("gone", "no_text"),
            "pdf": ("gone", "not_html"),
            "gone": ("gone", "not_found"),
            "noai": ("refused", "opted_out"),
            "private": ("refused", "robots_disallowed"),
            "busy": ("failed", "server_error"),
        }
        assert "/private" not in site.paths() and "me@example.org" in site.log[0].headers["User-Agent"]

        site.routes["/busy"], site.log = illustrated(), []
        assert regenerate(*LIVE) == 0
        assert [record["docId"] for record in regenerate.records()] == ["same", "moved", "busy"]
        assert set(site.paths()) == {"/robots.txt", "/busy", "/noai"}


@pytest.mark.slow
def test_our_records_are_checked_against_their_hash_and_the_archive_mends_the_rest(run, regenerate):
    public, full = (jsonl(run / "results/default" / export) for export in ("public", "momiji"))
    saved = {each.url: each.payload() for each in all_pages() if each.encoding == "UTF-8"}
    kept, edited = [number for number, record in enumerate(public) if record["url"] in saved][:2]

    def served(number):
        url = public[number]["url"]
        return saved[url].replace(b"<head>", f'<head><base href="{url}">'.encode())

    with Server({"/0": served(kept), "/1": served(edited).replace("。".encode(), "！".encode())}) as site:
        urls = [site.url("/0"), site.url("/1")]
        regenerate.give(public[number] | {"url": url} for number, url in zip((kept, edited), urls, strict=True))
        assert regenerate(*LIVE, "--live") == 0
    assert regenerate.records() == [full[kept] | {"url": urls[0]}]
    assert regenerate.problems() == {public[edited]["docId"]: ("changed", "the text differs")}

    assert regenerate("--archive", run / "sample") == 0
    assert [record["text"] for record in regenerate.records()] == [full[kept]["text"], full[edited]["text"]]
    assert regenerate.records("changed") == []


def test_neither_the_network_nor_a_private_address_is_touched_unasked(regenerate, capsys):
    with Server({"/same": illustrated()}) as site:
        regenerate.give([momiji_record(site, "same")])
        assert regenerate() == 1 and "--allow-network" in capsys.readouterr().err
        regenerate("--allow-network")
        assert regenerate.problems() == {"same": ("refused", "private_address")} and site.log == []


def test_a_file_as_an_editor_saves_it_is_read(regenerate):
    with Server({"/same": illustrated()}) as site:
        line = json.dumps(momiji_record(site, "same"), ensure_ascii=False)
        regenerate.input.write_bytes(f"\ufeff{line}\r\n\r\n".encode())
        assert regenerate(*LIVE) == 0 and len(regenerate.records()) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"\n{", "a.jsonl, line 2 is not a public record"),
        ("a.jsonl", b'{"url": "", "image_info": []}', "`docId`: Field required"),
        ("a.jsonl", b'{"docId": "", "url": "", "image_info": [], "replay": {"format": "public/9"}}', "reads public/1"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 99)[:-9], "cannot be read as JSON lines"),
        ("a.parquet", b"PAR1\xff", "cannot be read as JSON lines"),
    ],
)
def test_bad_input_is_named(regenerate, tmp_path, capsys, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert regenerate(inputs=[tmp_path / name]) == 1 and message in capsys.readouterr().err


def test_no_file_of_the_users_is_overwritten(regenerate, capsys):
    regenerate.give([])
    regenerate.output.mkdir()
    (regenerate.output / "records.jsonl.gz").write_bytes(b"mine")
    assert regenerate() == 1 and "would be overwritten" in capsys.readouterr().err
    assert regenerate(inputs=[regenerate.output]) == 1 and "inside the input" in capsys.readouterr().err
    assert (regenerate.output / "records.jsonl.gz").read_bytes() == b"mine"
