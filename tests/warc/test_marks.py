"""What a record's headers say of its page: that it was cut, or that its use for mining is reserved."""

import pytest

from tests.archives import members, record, response
from tests.warc.test_reader import PAGE, read
from tsuzuri.net.opt_outs import opts_out
from tsuzuri.warc.kana import decode_page
from tsuzuri.warc.truncation import CRAWLER_LIMITS, was_cut

HTML = "Content-Type: text/html"
LONG = "<html><body>" + "<p>きょうは朝から雨が降っています。</p>" * 40_000


@pytest.mark.parametrize("pack", [members, b"".join])
@pytest.mark.parametrize(
    ("body", "header", "fields", "truncated", "reserved"),
    [
        (PAGE, "X: y", {}, False, False),
        (PAGE, "X: y", {"WARC_Truncated": "length"}, True, False),
        (PAGE, "X: y", {"warc_truncated": "time"}, True, False),
        (PAGE[:20], "Content-Length: 9999", {}, True, False),
        (PAGE, "Content-Length: 9999", {}, False, False),
        pytest.param(LONG.encode()[: 1 << 20], "X: y", {}, True, False, id="unmarked"),
        (PAGE, "tdm-reservation: 1", {}, False, True),
        (PAGE, "TDM-Reservation: 0, 1", {}, False, True),
        (PAGE, "tdm-reservation: 0", {}, False, False),
        (PAGE, "X-Robots-Tag: noindex\r\nx-robots-tag: NoAI", {}, False, True),
        (PAGE, "X-Robots-Tag: noindex", {}, False, False),
        (PAGE, "Content-Signal: search=yes, ai-train=no", {}, False, True),
        (PAGE, "Content-Signal: ai-train=yes, ai-input=no", {}, False, False),
        (PAGE, "content-usage: search=y\r\nContent-Usage: train-ai=n;why=1", {}, False, True),
        (PAGE, "Content-Usage: bots=n", {}, False, True),
        (PAGE, "Content-Usage: bots=n, train-ai=y", {}, False, False),
    ],
)
def test_marks(pack, body, header, fields, truncated, reserved):
    (page,), _ = read(pack([response("http://a.example/", body, [HTML, header], **fields)]))
    assert (page["truncated"], opts_out(page["headers"])) == (truncated, reserved)


def test_headers_are_kept_without_cookies_or_credentials():
    private = [f"{name}: hush" for name in ("Set-Cookie", "X-Archive-Orig-set-cookie", "Authorization", "X-CSRF-Token")]
    http = "\r\n".join(["HTTP/1.1 200 OK", HTML, "Next-Standard: no", *private, "X-Name: 猫", "", ""]).encode("cp932")
    (page,), _ = read(members([record("response", http + PAGE.encode())]))
    assert page["headers"].pop("x-name").encode()
    assert page["headers"] == {"content-type": "text/html", "next-standard": "no"}


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "euc_jp"])
def test_a_cut_is_told_from_the_decoded_text(codec):
    body = LONG.encode(codec)[: CRAWLER_LIMITS[0]]
    assert was_cut(*decode_page(body))
    assert not was_cut(*decode_page(body[:900_000]))
    assert not was_cut(*decode_page(body[:-8] + b" </html>"))
